package app

import (
	"context"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// OpenUncommitted loads what the working tree adds to the last commit, with the same paths and the same findings.
func (s *Session) OpenUncommitted(ctx context.Context) (*Session, error) {
	return Load(ctx, s.Repo, diff.Target{Revision: "HEAD", Paths: s.Target.Paths, PartOf: s.Change})
}

// CommittedBreak is a break in a change's commits, at a line of the last one.
type CommittedBreak struct {
	impact.Check
	// code is the broken line, by which it is found again after edits have moved it.
	code string
}

// CommittedBreaks returns the breaks of the change's commits alone, which is what a push would send. It returns none
// unless the change runs through some commits to the working tree.
func (s *Session) CommittedBreaks(ctx context.Context) ([]CommittedBreak, error) {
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
	var breaks []CommittedBreak
	codeAt := lineReader(commits.Change.Head)
	for _, check := range report.Checks {
		if check.Level == impact.Break {
			breaks = append(breaks, CommittedBreak{check, codeAt(check.Place)})
		}
	}
	return breaks, nil
}

// Fixed returns those of the commits' breaks that the report on the working tree no longer has.
func (s *Session) Fixed(breaks []CommittedBreak, report *impact.Report) []impact.Check {
	type kind struct{ rule, file, symbol string }
	remaining, codeAt := map[kind][]string{}, lineReader(s.Change.Head)
	for _, c := range report.Checks {
		k := kind{c.Rule, c.File, c.Symbol}
		remaining[k] = append(remaining[k], codeAt(c.Place))
	}
	// Of two broken calls in a file, the one whose line is the same remains. A line that was edited may still be broken.
	var edited, fixed []impact.Check
	for _, b := range breaks {
		k := kind{b.Rule, b.File, b.Symbol}
		if i := slices.Index(remaining[k], b.code); i >= 0 {
			remaining[k] = slices.Delete(remaining[k], i, i+1)
		} else {
			edited = append(edited, b.Check)
		}
	}
	for _, c := range edited {
		if k := (kind{c.Rule, c.File, c.Symbol}); len(remaining[k]) > 0 {
			remaining[k] = remaining[k][1:]
		} else {
			fixed = append(fixed, c)
		}
	}
	return fixed
}

// lineReader returns a function that gives a place's line without its indentation, or "" if it cannot be read.
func lineReader(snapshot change.Snapshot) func(impact.Place) string {
	files := map[string][]string{}
	return func(at impact.Place) string {
		if files[at.File] == nil {
			content, _ := change.ReadFile(snapshot, at.File)
			files[at.File] = strings.Split(string(text.Decode(content)), "\n")
		}
		if lines := files[at.File]; at.Line >= 1 && at.Line <= len(lines) {
			return strings.TrimSpace(lines[at.Line-1])
		}
		return ""
	}
}
