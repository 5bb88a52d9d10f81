package main

import (
	"context"
	"fmt"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/data/impact"
)

// replay checks each commit against its first parent, and prints what is found.
func (b bench) replay(ctx context.Context, commits []string, warnings bool, rules []string) {
	broken, tally := 0, map[string]int{}
	var n noise
	for _, rev := range commits {
		report, err := b.reportOn(ctx, rev, warnings, rules)
		if err != nil {
			fmt.Printf("%.10s FAILED: %v\n", rev, err) // as when a partial clone lacks a file
			tally["failed"]++
			continue
		}
		for _, found := range report.Checks {
			fmt.Printf("%.10s %s:%d: %s: %s [%s]\n", rev, found.File, found.Line, found.Level, found.Message, found.Rule)
			tally[string(found.Level)+" "+found.Rule]++
		}
		for _, note := range report.Notes {
			fmt.Printf("%.10s NOTE: %s\n", rev, note)
		}
		if len(report.Checks) > 0 && report.Checks[0].Level == impact.Break {
			broken++
		}
		n.add(report)
	}
	fmt.Printf("%d commits, %d with a break; checks: %v\n", len(commits), broken, tally)
	if warnings {
		fmt.Println(n)
	}
}

// reportOn returns a commit's whole report, or else one that holds only what some rules find, or its breaks.
func (b bench) reportOn(ctx context.Context, rev string, whole bool, rules []string) (*impact.Report, error) {
	c, err := b.repo.Load(ctx, diff.Target{Commit: rev})
	if err != nil {
		return nil, err
	}
	a := b.head.Another(c)
	if whole {
		return a.Report(ctx, app.DefaultDepth)
	}
	if len(rules) > 0 {
		return a.Checks(ctx, rules)
	}
	breaks, err := a.Breaks(ctx)
	return &impact.Report{Checks: breaks}, err
}
