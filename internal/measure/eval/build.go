package eval

import (
	"context"
	"slices"
	"time"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/internal/measure/eval/report"
	"ripple/internal/measure/sample"
)

const timedQueries = 20

var buildPerformance = benchmark{
	report.Table{
		Name: "build", Title: "Build performance",
		Method: "The whole graph of the pinned commit is built with an empty cache. A query is the callers of one of 20 functions, spread over " +
			"the repository, asked of a graph that has read nothing: with no cache (cold), and with the one that the build left (warm). " +
			"Times are by the clock; a total's latency is the mean of its medians.",
		Measures: []report.Measure{
			{Name: "files", Format: report.Whole, Of: report.Sum("files")},
			{Name: "seconds", Format: report.Decimal, Of: report.Sum("seconds")},
			{Name: "files/s", Format: report.Whole, Of: report.Ratio("files", "seconds"), Key: true},
			{Name: "nodes/s", Format: report.Whole, Of: report.Ratio("nodes", "seconds")},
			{Name: "edges/s", Format: report.Whole, Of: report.Ratio("edges", "seconds")},
			{Name: "median cold query, ms", Format: report.Whole, Of: report.Ratio("cold_median_ms", report.Count)},
			{Name: "median warm query, ms", Format: report.Whole, Of: report.Ratio("warm_median_ms", report.Count)},
		},
	},
	func(_ context.Context, p *project) ([]step, error) { return []step{p.pinnedStep("", timeGraph)}, nil },
}

func timeGraph(ctx context.Context, s subject) ([]row, error) {
	v := values{}
	err := inScratch("", func(dir string) error {
		cache := graph.Cache{Dir: dir, Repository: s.Name}
		g, start, edges := graph.New(s.Head, cache), time.Now(), 0.0
		if err := g.Edges(ctx, nil, func(symbol.Edge) error { edges++; return nil }); err != nil {
			return err
		}
		v["seconds"], v["edges"] = time.Since(start).Seconds(), edges
		functions, err := countNodes(g, s.Head, v)
		if err != nil {
			return err
		} else if len(functions) == 0 {
			return skipped("the graph finds no function in it")
		}
		for name, cache := range map[string]graph.Cache{"cold": {}, "warm": cache} {
			var times []float64
			for _, function := range sample.Spread(functions, timedQueries) {
				start := time.Now()
				if _, err := graph.New(s.Head, cache).Callers(ctx, function, 1); err != nil {
					return err
				}
				times = append(times, 1000*time.Since(start).Seconds())
			}
			slices.Sort(times)
			v[name+"_median_ms"], v[name+"_slowest_ms"] = times[len(times)/2], times[len(times)-1]
		}
		return nil
	})
	return []row{{Values: v}}, err
}

// countNodes adds a graph's files and definitions to v, and returns its functions outside the tests.
func countNodes(g *graph.Graph, snapshot change.Snapshot, v values) (functions []symbol.Symbol, err error) {
	entries, err := snapshot.Entries()
	for _, entry := range entries {
		outline, analysed := g.Outline(entry.Path)
		if !analysed {
			continue
		}
		v["files"]++
		v["nodes"] += float64(len(outline))
		for _, s := range outline {
			if !s.Test && (s.Kind == symbol.Function || s.Kind == symbol.Method) {
				functions = append(functions, s)
			}
		}
	}
	return functions, err
}
