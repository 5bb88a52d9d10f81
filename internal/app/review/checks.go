package review

import (
	"slices"

	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
)

// maxWithdrawn is how many undecided findings are kept after the graph has stopped reporting them.
const maxWithdrawn = 100

// SetChecks saves the graph's checks as findings. If they are those of the whole change,
// the graph's earlier findings that are not among them become outdated.
func (r *Review) SetChecks(checks []impact.Check, whole bool) error {
	fromGraph := func(f finding.Finding) bool { return f.Source == finding.Graph }
	if len(checks) == 0 && !slices.ContainsFunc(r.Findings(), fromGraph) {
		return nil
	}
	return r.update(func(doc *document) error {
		if doc.Head == "" {
			doc.Base, doc.Head = r.change.BaseCommit, r.change.HeadCommit
		}
		fresh := make([]record, len(checks))
		for i, check := range checks {
			fresh[i], _ = r.record(findingOf(check.InChange()))
			fresh[i].Subject = check.Symbol
			if r.change.Whole != nil {
				fresh[i].Fingerprint = r.fingerprint()
			}
		}
		if current := doc.merge(fresh, sameCheck); whole {
			doc.withdrawChecks(current, r.fingerprint())
		}
		return nil
	})
}

func findingOf(check impact.Check) finding.Finding {
	f := finding.Finding{
		File: check.File, Line: check.Line, Side: check.Side,
		Severity: finding.Minor, Title: check.Message, Source: finding.Graph, Rule: check.Rule,
	}
	if check.Level == impact.Break {
		f.Severity = finding.Critical
	}
	if cause := check.Cause; cause.File != "" && cause != check.Place {
		f.Evidence = []finding.Evidence{{File: cause.File, Line: cause.Line, Side: cause.Side, Note: "the change that causes it"}}
	}
	return f
}

// withdrawChecks marks the graph's findings that are not current, and forgets the oldest that nobody touched.
// One that was found in what is new since a round stays while the change has that fingerprint: a new parameter of a
// function that the branch itself added breaks its callers, and only the comparison with the round shows that.
func (d *document) withdrawChecks(current []string, fingerprint string) {
	slices.Sort(current)
	surplus := -maxWithdrawn
	for i := range d.Findings {
		saved := &d.Findings[i]
		if saved.Fingerprint != "" && saved.Fingerprint == fingerprint {
			continue
		}
		if _, found := slices.BinarySearch(current, saved.ID); saved.Source == finding.Graph && !found {
			saved.Withdrawn = true
			if !saved.touched() {
				surplus++
			}
		}
	}
	d.Findings = slices.DeleteFunc(d.Findings, func(saved record) bool {
		if !saved.Withdrawn || saved.touched() {
			return false
		}
		surplus--
		return surplus >= 0
	})
}
