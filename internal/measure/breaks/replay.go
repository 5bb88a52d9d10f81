package main

import (
	"context"
	"fmt"

	"ripple/diff"
	"ripple/internal/data/impact"
)

// replay checks each commit against its first parent, and prints what is found.
func (b bench) replay(ctx context.Context, commits []string, warnings bool) {
	broken, tally := 0, map[string]int{}
	for _, rev := range commits {
		checks, err := b.checksOf(ctx, rev, warnings)
		if err != nil {
			fmt.Printf("%.10s FAILED: %v\n", rev, err) // as when a partial clone lacks a file
			tally["failed"]++
		}
		for _, found := range checks {
			fmt.Printf("%.10s %s:%d: %s: %s [%s]\n", rev, found.File, found.Line, found.Level, found.Message, found.Rule)
			tally[string(found.Level)+" "+found.Rule]++
		}
		if len(checks) > 0 && checks[0].Level == impact.Break {
			broken++
		}
	}
	fmt.Printf("%d commits, %d with a break; checks: %v\n", len(commits), broken, tally)
}

func (b bench) checksOf(ctx context.Context, rev string, warnings bool) ([]impact.Check, error) {
	c, err := b.repo.Load(ctx, diff.Target{Commit: rev})
	if err != nil {
		return nil, err
	}
	a := b.head.Another(c)
	if !warnings {
		return a.Breaks(ctx)
	}
	report, err := a.Report(ctx, 1)
	if err != nil {
		return nil, err
	}
	return report.Checks, nil
}
