package eval

import (
	"context"
	"slices"

	"ripple/internal/data/impact"
	"ripple/internal/measure/eval/report"
)

var flowCompleteness = benchmark{
	report.Table{
		Name: "flows", Title: "Flow completeness",
		Method: "A row is a known entry point. It is found if `ripple flows` lists it, or a route or command that it handles.",
		Measures: []report.Measure{
			{Name: "found", Of: report.Ratio("found", report.Count), Key: true},
			{Name: "definitions in its flow", Format: report.Whole, Of: report.Ratio("reaches", "found")},
		},
	},
	func(_ context.Context, p *project) ([]step, error) { return []step{p.pinnedStep("", findEntries)}, nil },
}

func findEntries(ctx context.Context, s subject) (rows []row, err error) {
	if len(s.EntryPoints) == 0 {
		return nil, skipped("the config lists no entry_points")
	}
	flows, err := s.analysis.Flows(ctx, 1)
	for _, entry := range s.EntryPoints {
		v := values{"found": 0}
		if i := slices.IndexFunc(flows, func(f impact.Flow) bool {
			return entry.matches(f.Symbol) || slices.ContainsFunc(f.Calls, func(c impact.Call) bool { return c.Depth == 0 && entry.matches(c.Symbol) })
		}); i >= 0 {
			v["found"], v["reaches"] = 1, float64(flows[i].Reaches)
		}
		rows = append(rows, row{Subject: string(entry), Values: v})
	}
	return rows, err
}
