package risk

import (
	"slices"
	"strings"

	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

const (
	// riskiest is how many symbols the change's own reasons name.
	riskiest = 3
	// least is the risk of logic that changed and that no symbol stands for. 0 would say that it cannot matter.
	least = 1
)

// Assess fills in the risk of each symbol and file of a report, and of the whole.
func Assess(report *impact.Report) {
	caused, byPath := map[impact.Place][]impact.Check{}, map[string]int{}
	for _, c := range report.Checks {
		caused[c.Cause] = append(caused[c.Cause], c)
		byPath[c.Cause.File] = max(byPath[c.Cause.File], withBreaks(impact.Risk{}, []impact.Check{c}).Score)
	}
	for i := range report.Symbols {
		s := &report.Symbols[i]
		Score(s, caused[impact.Place{File: s.File, Line: s.Line, Side: s.Side}])
		byPath[s.File] = max(byPath[s.File], s.Risk.Score)
	}
	for _, c := range report.Contracts {
		byPath[c.File] = max(byPath[c.File], ofContract(c))
	}
	for i := range report.Files {
		f := &report.Files[i]
		f.Risk = max(byPath[f.Path], byPath[f.OldPath])
		if f.Unscored || f.TopLevel {
			f.Risk = max(f.Risk, least)
		}
	}
	report.Risk = withBreaks(withContracts(ofChange(report), report.Contracts), report.Checks)
}

func ofContract(c impact.Contract) int {
	switch {
	case c.Breaking && c.Kind == impact.SchemaContract && c.Change == impact.ContractRemoved: // a revert does not bring the data back
		return brokenContract + 1
	case c.Breaking:
		return brokenContract
	case c.Kind == impact.SchemaContract:
		return 3
	case c.Kind == impact.APIContract:
		return least
	}
	return 2
}

// withContracts raises a risk to that of the weightiest contract.
func withContracts(risk impact.Risk, contracts []impact.Contract) impact.Risk {
	if len(contracts) == 0 {
		return risk
	}
	worst := slices.MaxFunc(contracts, func(a, b impact.Contract) int { return ofContract(a) - ofContract(b) })
	if ofContract(worst) > risk.Score {
		risk.Score, risk.Reasons = ofContract(worst), append([]string{worst.String()}, risk.Reasons...)
	}
	return risk
}

// ofChange returns the risk of a change, its breaks and contracts aside: that of its riskiest symbol.
func ofChange(report *impact.Report) (risk impact.Risk) {
	symbols := slices.DeleteFunc(slices.Clone(report.Symbols), func(s impact.Radius) bool { return s.Risk.Score == 0 })
	slices.SortStableFunc(symbols, func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score })
	symbols = slices.DeleteFunc(symbols, func(s impact.Radius) bool { return s.Test })
	for _, s := range symbols[:min(len(symbols), riskiest)] {
		risk.Score = max(risk.Score, min(s.Risk.Score, maxWithoutBreak))
		risk.Reasons = append(risk.Reasons, s.Name+": "+strings.Join(s.Risk.Reasons[:min(len(s.Risk.Reasons), 2)], "; "))
	}
	switch {
	case len(symbols) > 0:
	case slices.ContainsFunc(report.Symbols, func(s impact.Radius) bool { return s.Risk.Score > 0 }):
		risk = impact.Risk{Score: 1, Reasons: []string{"only test code changed"}}
	case slices.ContainsFunc(report.Files, func(f impact.File) bool { return f.TopLevel }):
		risk = impact.Risk{Score: least, Reasons: []string{"code outside any definition changed"}}
	case len(report.Symbols) > 0:
		risk.Reasons = []string{"the definitions changed only in comments or layout"}
	case len(report.Files) > 0:
		risk.Reasons = []string{"nothing changed in code that ripple can analyse"}
	}
	if unscored := len(report.Unscored()); unscored > 0 {
		risk.Score, risk.Reasons = max(risk.Score, least), append(risk.Reasons, text.Count(unscored, "file")+" not analysed, and not scored")
	}
	return risk
}
