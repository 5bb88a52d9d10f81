package risk

import (
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

const (
	// riskiest is how many symbols the change's own reasons name.
	riskiest = 3
	// wide is the number of changed symbols of the product from which a change gains a point for its size.
	wide = 25
	// least is the risk of logic that changed and that no symbol stands for. 0 would say that it cannot matter.
	least = 1
)

// Assess fills in the risk of each symbol and file of a report, and of the whole.
func Assess(report *impact.Report, churn map[string][]change.Commit) {
	caused, byPath := map[impact.Place][]impact.Check{}, map[string]int{}
	for _, c := range report.Checks {
		caused[c.Cause] = append(caused[c.Cause], c)
		byPath[c.Cause.File] = max(byPath[c.Cause.File], withBreaks(impact.Risk{}, []impact.Check{c}).Score)
	}
	for i := range report.Symbols {
		s := &report.Symbols[i]
		s.Risk = Evidence{caused[impact.Place{File: s.File, Line: s.Line, Side: s.Side}], churn}.Of(*s)
		byPath[s.File] = max(byPath[s.File], s.Risk.Score)
	}
	for i := range report.Files {
		f := &report.Files[i]
		f.Risk = max(byPath[f.Path], byPath[f.OldPath])
		if f.Unscored || f.TopLevel {
			f.Risk = max(f.Risk, least)
		}
	}
	report.Risk = withBreaks(ofChange(report), report.Checks)
}

// ofChange returns the risk of a change, its breaks aside: that of its riskiest symbol, and a point for a wide one.
func ofChange(report *impact.Report) (risk impact.Risk) {
	symbols := slices.DeleteFunc(slices.Clone(report.Symbols), func(s impact.Radius) bool { return s.Risk.Score == 0 })
	slices.SortStableFunc(symbols, func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score })
	symbols = slices.DeleteFunc(symbols, func(s impact.Radius) bool { return s.Test })
	for _, s := range symbols[:min(len(symbols), riskiest)] {
		risk.Score = max(risk.Score, min(s.Risk.Score, maxWithoutBreak))
		risk.Reasons = append(risk.Reasons, s.Name+": "+strings.Join(s.Risk.Reasons[:min(len(s.Risk.Reasons), 2)], "; "))
	}
	switch {
	case len(symbols) >= wide:
		risk.Score, risk.Reasons = min(risk.Score+1, maxWithoutBreak), append(risk.Reasons, text.Count(len(symbols), "symbol")+" changed outside tests")
	case len(symbols) > 0:
	case slices.ContainsFunc(report.Symbols, func(s impact.Radius) bool { return s.Risk.Score > 0 }):
		risk = impact.Risk{Score: 1, Reasons: []string{"the definitions that changed are all test code"}}
	case slices.ContainsFunc(report.Files, func(f impact.File) bool { return f.TopLevel }):
		risk = impact.Risk{Score: least, Reasons: []string{"code outside any definition changed"}}
	case len(report.Symbols) > 0:
		risk.Reasons = []string{"the definitions changed only in comments or layout"}
	case len(report.Files) > 0:
		risk.Reasons = []string{"no definition that the graph can read has changed"}
	}
	if unscored := len(report.Unscored()); unscored > 0 {
		risk.Score, risk.Reasons = max(risk.Score, least), append(risk.Reasons, text.Count(unscored, "file")+" not analysed, and not scored")
	}
	return risk
}
