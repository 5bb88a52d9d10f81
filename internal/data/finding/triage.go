package finding

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/data/change"
)

// Severities lists the severities, gravest first.
func Severities() []Severity { return []Severity{Critical, Major, Minor, Nit} }

// WorstFirst returns findings by severity, then by place. Rejected, dismissed and outdated ones follow the others, in that order.
func WorstFirst(findings []Finding) []Finding {
	severities, settled := Severities(), []State{Rejected, Dismissed, Outdated}
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(
			slices.Index(settled, a.State)-slices.Index(settled, b.State),
			slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity),
			cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
}

// cause is what the checks that are one entry have in common.
type cause struct {
	rule, file string
	line       int
	side       change.Side
	severity   Severity
	state      State
}

// ByCause folds the checks that one changed line causes into the first of them, as its Others. Those that were
// decided differently stay apart, and so does one to which the user has added words or code.
func ByCause(findings []Finding) []Finding {
	return ByCauseIf(findings, func(Finding) bool { return true })
}

// ByCauseIf is like [ByCause], but folds only the findings that pass a test.
func ByCauseIf(findings []Finding, foldable func(Finding) bool) []Finding {
	var entries []Finding
	first := map[cause]int{}
	for _, f := range findings {
		if f.Source != Graph || len(f.Evidence) == 0 || len(f.Others) > 0 || !foldable(f) {
			entries = append(entries, f)
			continue
		}
		e := f.Evidence[0]
		key := cause{f.Rule, e.File, e.Line, e.Side, f.Severity, f.State}
		if i, ok := first[key]; ok && entries[i].Body == f.Body && f.Suggestion == "" {
			entries[i].Others = append(entries[i].Others, f)
			continue
		}
		if f.Suggestion == "" {
			first[key] = len(entries)
		}
		entries = append(entries, f)
	}
	return entries
}

// Members returns the finding, and then those that were folded into it.
func (f Finding) Members() []Finding {
	others := f.Others
	f.Others = nil
	return append([]Finding{f}, others...)
}

// Gist tells a finding from the others with its cause, in one line: by its code or, with none, by its title.
func (f Finding) Gist() string { return cmp.Or(strings.Join(strings.Fields(f.Quote), " "), f.Title) }

// IDs returns the ids of the finding's [Finding.Members].
func (f Finding) IDs() []string {
	ids := []string{f.ID}
	for _, other := range f.Others {
		ids = append(ids, other.ID)
	}
	return ids
}
