package main

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/measure/git"
)

// chooseCommits lists the last commits by first parent, and then those of the whole history that delete the most code.
func (b bench) chooseCommits(ctx context.Context, last, deleting int) ([]string, error) {
	recent, err := git.Run(ctx, b.repo.Root(), "rev-list", "--first-parent", "--max-count="+strconv.Itoa(last), b.rev)
	if err != nil || deleting == 0 {
		return strings.Fields(recent), err
	}
	history, err := git.Run(ctx, b.repo.Root(), "rev-list", "--no-merges", b.rev)
	if err != nil {
		return nil, err
	}
	commits, deleted := strings.Fields(history), map[string]int{}
	for _, commit := range commits {
		if c, err := b.repo.Load(ctx, diff.Target{Commit: commit}); err == nil { // a partial clone may lack its files
			deleted[commit] = deletedCode(c)
		}
	}
	slices.SortStableFunc(commits, func(x, y string) int { return deleted[y] - deleted[x] })
	chosen := strings.Fields(recent)
	isChosen := func(commit string) bool { return slices.Contains(chosen, commit) }
	return append(chosen, slices.DeleteFunc(commits[:min(deleting, len(commits))], isChosen)...), nil
}

// deletedCode counts the lines that a change deletes in the languages that ripple reads. It leaves out generated
// and vendored files, and those that a partial clone lacks.
func deletedCode(c *change.Change) (lines int) {
	for _, f := range c.Files {
		if _, isCode := graph.Parses(f.Path, nil); !isCode || f.Status == change.Added {
			continue
		}
		if d, err := f.Diff(); err == nil && d.Folded == "" {
			lines += d.Deleted
		}
	}
	return lines
}
