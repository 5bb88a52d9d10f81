package main

import (
	"context"
	"fmt"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/data/impact"
)

// replay checks each of the last commits against its first parent, and prints what is found.
func (b bench) replay(ctx context.Context, commits int, warnings bool) error {
	done, broken, tally := 0, 0, map[string]int{}
	for rev := b.rev; rev != "" && done < commits; done++ {
		c, err := b.repo.Load(ctx, diff.Target{Commit: rev})
		if err != nil {
			return err
		}
		checks, err := checksOf(ctx, b.head.Another(c), warnings)
		if err != nil {
			return fmt.Errorf("%s: %w", rev, err)
		}
		for _, found := range checks {
			fmt.Printf("%.10s %s:%d: %s: %s [%s]\n", rev, found.File, found.Line, found.Level, found.Message, found.Rule)
			tally[string(found.Level)+" "+found.Rule]++
		}
		if len(checks) > 0 && checks[0].Level == impact.Break {
			broken++
		}
		rev = c.BaseCommit
	}
	fmt.Printf("%d commits, %d with a break; checks: %v\n", done, broken, tally)
	return nil
}

func checksOf(ctx context.Context, a *graph.Analysis, warnings bool) ([]impact.Check, error) {
	if !warnings {
		return a.Breaks(ctx)
	}
	report, err := a.Report(ctx, 1)
	if err != nil {
		return nil, err
	}
	return report.Checks, nil
}
