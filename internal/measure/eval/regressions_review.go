package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/measure/eval/cases"
	"ripple/internal/measure/git"
)

// regressionTrials returns a trial for each regression, and beside each one for a clean commit of the same repository.
func (r *runner) regressionTrials(ctx context.Context) (trials []trial, err error) {
	for _, repository := range r.Regressions {
		more, err := r.trialsIn(ctx, repository)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", repository.Name, err)
		}
		trials = append(trials, more...)
	}
	return trials, nil
}

func (r *runner) trialsIn(ctx context.Context, repository Repository) (trials []trial, err error) {
	p, err := openProject(ctx, repository, r.Settings, func(doing string) { r.Progress(repository.Name + ": " + doing) })
	if err != nil {
		return nil, err
	}
	defer p.repo.Close() //nolint:errcheck // only read
	var taken []string
	for _, regression := range p.regressions {
		id, err := p.resolve(ctx, regression.Commit)
		if err != nil {
			return nil, err
		}
		taken = append(taken, id)
	}
	for i, regression := range p.regressions {
		at := regression.At
		issue := cases.Issue{Text: regression.Bug, Comments: []cases.Comment{{File: at.File, Line: at.Line, EndLine: at.Line, Side: string(change.New)}}}
		for _, l := range regression.Evidence {
			issue.Comments = append(issue.Comments, cases.Comment{File: l.File, Line: l.Line, EndLine: l.Line, Side: string(change.New)})
		}
		trials = append(trials, commitTrial(cases.Case{Name: regression.ID, Score: []int{5, 10}, Issues: []cases.Issue{issue}}, p.Path, taken[i]))
		clean, err := p.cleanCommit(ctx, taken[i], at.File, taken)
		if err != nil {
			return nil, err
		}
		if clean != "" {
			taken = append(taken, clean)
			trials = append(trials, commitTrial(cases.Case{Name: "clean " + clean[:shortID], Score: []int{0, 4}}, p.Path, clean))
		}
	}
	return trials, nil
}

func commitTrial(c cases.Case, path, commit string) trial {
	return trial{Case: c, Commit: commit, open: func(ctx context.Context, use func(*change.Change) error) error {
		repo, err := diff.Open(path)
		if err != nil {
			return err
		}
		defer repo.Close() //nolint:errcheck // only read
		loaded, err := repo.Load(ctx, diff.Target{Commit: commit})
		if err != nil {
			return err
		}
		return use(loaded)
	}}
}

// cleanCommit returns the latest commit before another that edits the same file, is small, and that no later commit's
// message names, as a fix or a revert would. It returns "" if there is none nearby.
func (p *project) cleanCommit(ctx context.Context, before, file string, taken []string) (string, error) {
	const tried, mostFiles, shortest = "--max-count=20", 8, 7 // git abbreviates an id to 7 digits or more
	ids, err := git.Run(ctx, p.Path, "rev-list", "--no-merges", "--min-parents=1", tried, before, "--", ":(literal)"+file)
	if err != nil {
		return "", err
	}
	for _, id := range strings.Fields(ids) {
		if slices.Contains(taken, id) {
			continue
		}
		if c, err := p.repo.Load(ctx, diff.Target{Commit: id}); err != nil || len(c.Files) > mostFiles {
			continue
		}
		blaming, err := git.Run(ctx, p.Path, "rev-list", "--all", "--max-count=1", "--grep="+id[:shortest], "^"+id)
		if err != nil || strings.TrimSpace(blaming) == "" {
			return id, err
		}
	}
	return "", nil
}
