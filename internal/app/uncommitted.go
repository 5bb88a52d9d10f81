package app

import (
	"context"
	"slices"

	"ripple/diff"
	"ripple/internal/data/impact"
)

// OpenUncommitted loads what the working tree adds to the last commit, with the same paths and the same findings.
func (s *Session) OpenUncommitted(ctx context.Context) (*Session, error) {
	return Load(ctx, s.Repo, diff.Target{Revision: "HEAD", Paths: s.Target.Paths, PartOf: s.Change})
}

// CommittedBreaks returns the breaks of the change's commits alone, which is what a push would send. It returns none
// unless the change runs through some commits to the working tree.
func (s *Session) CommittedBreaks(ctx context.Context) ([]impact.Check, error) {
	c := s.Change
	if c.Uncommitted == nil || c.BaseCommit == "" || c.BaseCommit == c.HeadCommit {
		return nil, nil
	}
	commits, err := Load(ctx, s.Repo, diff.Target{Revision: c.BaseCommit + ".." + c.HeadCommit, Paths: s.Target.Paths, PartOf: c})
	if err != nil {
		return nil, err
	}
	report, err := commits.Impact(ctx, 1)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(report.Checks), func(c impact.Check) bool { return c.Level != impact.Break }), nil
}

// FixedIn returns the breaks that a later report no longer has. Lines are not compared, since edits move them.
func FixedIn(later *impact.Report, breaks []impact.Check) []impact.Check {
	type identity struct{ rule, file, symbol string }
	remaining := map[identity]int{}
	for _, c := range later.Checks {
		remaining[identity{c.Rule, c.File, c.Symbol}]++
	}
	var fixed []impact.Check
	for _, c := range breaks {
		id := identity{c.Rule, c.File, c.Symbol}
		if remaining[id]--; remaining[id] < 0 {
			fixed = append(fixed, c)
		}
	}
	return fixed
}
