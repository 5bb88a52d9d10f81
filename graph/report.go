package graph

import (
	"context"
	"fmt"
	"strings"

	"ripple/graph/internal/check"
	"ripple/graph/internal/contract"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/graph/internal/runner"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// Report returns the impact of the whole change, with callers to a depth.
func (a *Analysis) Report(ctx context.Context, depth int) (*impact.Report, error) {
	defer a.Head.store.Flush()
	scope, err := a.scope(ctx)
	if err != nil {
		return nil, err
	}
	report, err := a.report(ctx, scope, depth)
	for i := 0; err == nil && i < len(a.others); i++ {
		err = a.others[i].addTo(ctx, report, depth)
	}
	if err == nil {
		a.conclude(report)
	}
	return report, err
}

// report returns all of a report but what [Analysis.conclude] adds.
func (a *Analysis) report(ctx context.Context, scope check.Scope, depth int) (report *impact.Report, err error) {
	finder := radius.Finder{Set: a.set(), Depth: depth}
	if scope.Reach, err = finder.Callers(ctx, scope.Symbols); err != nil {
		return nil, err
	}
	if err := a.contain(func() error { return finder.Widen(ctx, scope.Reach) }); err != nil {
		return nil, err
	}
	scope.Depth, report = depth, &impact.Report{}
	if report.Checks, err = check.All(ctx, scope); err != nil {
		return nil, err
	}
	if err := a.contain(func() error { return a.checkMerge(ctx, report) }); err != nil {
		report.Notes = append(report.Notes, fmt.Sprintf("The merge with %s was not checked: %v", a.set().Change.Trunk, err))
	}
	if err := a.contain(func() (err error) {
		report.Contracts, err = contract.Find(ctx, a.set(), check.WellRead(ctx, scope), scope.Symbols, report.Checks)
		return err
	}); err != nil {
		return nil, err
	}
	for _, r := range scope.Reach {
		report.Symbols, report.Partial = append(report.Symbols, r.Describe()), report.Partial || r.Trail.Partial
	}
	for _, f := range scope.Edited {
		report.Files = append(report.Files, impact.File{File: f.File, Analysed: f.Analysed(), Unscored: f.Unscored(), TopLevel: f.TopLevelChanged()})
	}
	tests, err := a.Head.query.Runnable(ctx, a.tests(scope.Reach))
	if err != nil {
		return nil, err
	}
	report.ReadingOrder, report.TestCommands = a.readingOrder(report), runner.Commands(a.Head.query.World, languages(), tests)
	return report, ctx.Err()
}

// Breaks returns the checks of a report that prove a break, and spares the work for all else.
func (a *Analysis) Breaks(ctx context.Context) ([]impact.Check, error) {
	defer a.Head.store.Flush()
	scope, err := a.scope(ctx)
	if err != nil {
		return nil, err
	}
	breaks, err := check.Breaks(ctx, scope)
	return a.Muting.without(breaks), err
}

// Checks returns a report with only what some rules find. It spares the work for the blast radius, which only untested-change needs.
func (a *Analysis) Checks(ctx context.Context, rules []string) (*impact.Report, error) {
	defer a.Head.store.Flush()
	scope, err := a.scope(ctx)
	if err != nil {
		return nil, err
	}
	scope.Depth = 2
	found, err := check.Only(ctx, scope, rules)
	report := &impact.Report{Checks: a.Muting.without(found)}
	a.noteFaults(report)
	return report, err
}

func (a *Analysis) scope(ctx context.Context) (check.Scope, error) {
	symbols, err := a.set().Symbols(ctx)
	return check.Scope{Set: a.set(), Symbols: symbols, Edited: a.set().Files()}, err
}

// checkMerge adds what breaks only once the change is merged with a trunk that has moved.
func (a *Analysis) checkMerge(ctx context.Context, report *impact.Report) error {
	if a.History == nil {
		return nil
	}
	own := a.set().Change
	merged, conflicts, err := a.History.MergeWithTrunk(ctx, own)
	if merged == nil || err != nil {
		return err
	}
	if len(conflicts) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("Merging with %s would conflict in %s, which could not be checked: %s.",
			own.Trunk, text.Count(len(conflicts), "file"), strings.Join(conflicts[:min(len(conflicts), 5)], ", ")))
	}
	found, err := a.BreaksWith(ctx, own.Trunk, merged, conflicts, report.Checks)
	report.Checks = check.Sort(append(report.Checks, found...))
	return err
}

// tests returns the tests of the head that reach any changed symbol.
func (a *Analysis) tests(all []*radius.Reach) (tests []eval.Def) {
	seen := map[eval.Key]bool{}
	for _, r := range all {
		for _, test := range r.Tests {
			if seen[test.Key()] {
				continue
			}
			if seen[test.Key()] = true; r.Side() == change.Old {
				test = a.set().Pair(test, change.Old).After
			}
			if test.Ok() && query.IsTest(test) {
				tests = append(tests, test)
			}
		}
	}
	return tests
}
