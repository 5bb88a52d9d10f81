package llm_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/settings"
	"ripple/internal/testkit/testchange"
	"ripple/llm"
)

// BenchmarkGrowth builds the prompts for a file with 200 hunks, and for one with ten times as many.
func BenchmarkGrowth(b *testing.B) {
	file := func(n, value int) change.Memory {
		var code strings.Builder
		for i := range n {
			fmt.Fprintf(&code, "def f%d(a):\n    b = a\n    c = b\n    d = c\n    e = d\n    return f%d(e) + %d\n\n\n", i, i/2, value)
		}
		return change.Memory{"a.py": code.String()}
	}
	for _, n := range []int{200, 2000} {
		b.Run(fmt.Sprintf("hunks/%d", n), func(b *testing.B) {
			c := testchange.New(file(n, 1), file(n, 2))
			options := &settings.Review{Context: "graph", Budget: 4000}
			options.TeamLists = func(*change.Change) ([]settings.NeverSend, error) { return nil, nil }
			b.ReportAllocs()
			for b.Loop() {
				analysis := sync.OnceValue(func() *graph.Analysis { return graph.Analyse(c, graph.Cache{}) })
				prompts, err := llm.New(c, analysis, options, "").Prompts(b.Context(), llm.Job{})
				if err != nil || len(prompts) == 0 {
					b.Fatalf("%d prompts, error %v", len(prompts), err)
				}
			}
		})
	}
}
