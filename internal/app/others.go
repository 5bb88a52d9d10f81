package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/data/change"
)

// Other is another local repository that may use this one.
type Other struct {
	// Name is its folder as the user wrote it, and Dir is that as a path to open.
	Name, Dir string
	// Source says where the user named it, such as "--with".
	Source string
}

// AnalysisWith is like [Session.Analysis], and also finds callers and breaks in the working trees of other repositories.
// It is for the user's eyes alone. Models, MCP, saved findings and posts use Analysis, which knows nothing of the others.
func (s *Session) AnalysisWith(ctx context.Context, others []Other) (*graph.Analysis, error) {
	if len(others) == 0 {
		return s.Analysis(), nil
	}
	type opened struct {
		analysis *graph.Analysis
		err      error
	}
	wide := partFor(s, fmt.Sprint(others), func() opened {
		// The result is kept for all who ask, so the first of them may not cancel it.
		all, err := s.openOthers(context.WithoutCancel(ctx), others)
		return opened{s.Analysis().With(all), err}
	})
	return wide.analysis, wide.err
}

// openOthers leaves out this repository, so that one list can name all of a user's services, and any that is named twice.
func (s *Session) openOthers(ctx context.Context, others []Other) (all []graph.Other, err error) {
	seen := []string{s.Repo.CommonDir()}
	for _, o := range others {
		repo, err := diff.Open(o.Dir)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot open %q, which must be the folder of a git repository: %w", o.Source, o.Name, err)
		}
		if slices.Contains(seen, repo.CommonDir()) {
			continue
		}
		files, err := workingTree(ctx, repo)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot read %q: %w", o.Source, o.Name, err)
		}
		name := o.Name
		if below, _ := repo.Relative("."); strings.Trim(below, "./") != "" { // paths start at the root, so that is the name to give
			name = repo.Root()
		}
		seen, all = append(seen, repo.CommonDir()), append(all, graph.Other{Name: name, Snapshot: files})
	}
	return all, nil
}

func workingTree(ctx context.Context, repo *diff.Repo) (change.Snapshot, error) {
	c, err := repo.Load(ctx, diff.Target{Revision: "HEAD", KeepEmpty: true})
	if err != nil { // it may have no commit yet
		c, err = repo.Load(ctx, diff.Target{KeepEmpty: true})
	}
	if err != nil {
		return nil, err
	}
	return c.Head, nil
}
