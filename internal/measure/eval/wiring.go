package eval

import (
	"context"
	"fmt"
	"slices"

	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/measure/eval/report"
)

var wiring = benchmark{
	report.Table{
		Name: "wiring", Title: "Edits that break wiring",
		Method: "A row renames a route, key, column, template or the like where it is declared. It is reported if a break or a warning " +
			"points at the very line that the suite says is now broken.",
		Measures: []report.Measure{
			{Name: "reported", Of: report.Ratio("reported", report.Count), Key: true},
			{Name: "as a break", Of: report.Ratio("proved", report.Count)},
		},
	},
	func(_ context.Context, p *project) ([]step, error) { return p.namesStep(p.Edits, breakWiring), nil },
}

var reached = benchmark{
	report.Table{
		Name: "reached", Title: "Functions that only a framework calls",
		Method: "A row is a live function that no code calls by name, in a change. It is reached if `ripple impact` gives it an entry point, " +
			"or a caller that is no test and no guess by name. Where the suite names a test that requests it, that test must be listed.",
		Measures: []report.Measure{
			{Name: "reached", Of: report.Ratio("reached", report.Count), Key: true},
			{Name: "shown with its test", Of: report.Ratio("shown", "requested")},
		},
	},
	func(_ context.Context, p *project) ([]step, error) {
		return p.namesStep(p.CalledByFramework, findReached), nil
	},
}

// namesStep returns no step for a repository that lists no such names, as a library does not.
func (p *project) namesStep(names []Name, measure measurer) []step {
	if len(names) == 0 {
		return nil
	}
	return []step{p.pinnedStep("", measure)}
}

func (s subject) reportOnRenaming(ctx context.Context, backwards bool, names ...Name) (*impact.Report, error) {
	c, err := renaming(s.Head, backwards, names...)
	if err != nil {
		return nil, err
	}
	return s.analysis.Another(c).Report(ctx, 1)
}

func breakWiring(ctx context.Context, s subject) (rows []row, err error) {
	for _, edit := range s.Edits {
		found, err := s.reportOnRenaming(ctx, false, edit)
		if err != nil {
			return nil, err
		}
		v := values{"reported": 0, "proved": 0}
		for _, c := range found.Checks {
			if fmt.Sprintf("%s:%d", c.File, c.Line) != edit.Breaks || c.Rule == "untested-change" {
				continue
			}
			if v["reported"] = 1; c.Level == impact.Break {
				v["proved"] = 1
			}
		}
		rows = append(rows, row{Subject: edit.At + " " + edit.Name, Values: v})
	}
	return rows, nil
}

func findReached(ctx context.Context, s subject) (rows []row, err error) {
	found, err := s.reportOnRenaming(ctx, true, s.CalledByFramework...)
	if err != nil {
		return nil, err
	}
	for _, function := range s.CalledByFramework {
		v := values{"reached": 0}
		if function.Test != "" {
			v["requested"], v["shown"] = 1, 0
		}
		for _, changed := range found.Symbols {
			if !known(function.At).matches(changed.Symbol) || changed.Change == impact.Deleted {
				continue
			}
			isReal := func(c impact.Caller) bool { return !c.From.Test && c.Confidence != symbol.Possible }
			if len(changed.Entries) > 0 || slices.ContainsFunc(changed.Callers, isReal) {
				v["reached"] = 1
			}
			if slices.ContainsFunc(changed.Tests, func(test symbol.Symbol) bool { return test.File == function.Test }) {
				v["shown"] = 1
			}
		}
		rows = append(rows, row{Subject: function.At + " " + function.Name, Values: v})
	}
	return rows, nil
}
