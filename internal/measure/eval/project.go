package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/measure/git"
	"ripple/llm"
)

// shortID is the number of digits by which a report names a commit.
const shortID = 10

// project is a repository of the suite, open, with its Commit and Commits as full ids.
type project struct {
	Repository
	settings *config.Config
	repo     *diff.Repo
	// modes are the context modes that the benchmarks of evidence compare.
	modes []llm.Mode
}

// openProject clones or fetches whatever is missing. A repository that is given by its path is only read.
func openProject(ctx context.Context, r Repository, settings *config.Config, say func(string)) (p *project, err error) {
	p = &project{Repository: r, settings: settings}
	if r.URL != "" {
		if p.Path, err = clone(ctx, r.URL, say); err != nil {
			return nil, fmt.Errorf("cannot clone it (%w); check the address, or give the path of a clone", err)
		}
	}
	if p.repo, err = diff.Open(p.Path); err != nil {
		return nil, err
	}
	ids := append([]string{r.Commit}, r.Commits...)
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = p.resolve(ctx, ids[i])
	}
	if p.Commit, p.Commits = ids[0], ids[1:]; err != nil {
		return nil, errors.Join(err, p.repo.Close())
	}
	return p, nil
}

func clone(ctx context.Context, url string, say func(string)) (string, error) {
	parent, err := cacheFolder("repositories")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(parent, digest(url)+".git")
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	say("cloning")
	return dir, inScratch(parent, func(scratch string) error { // so that an interrupted clone is never taken for a whole one
		if _, err := git.Run(ctx, "", "clone", "--quiet", "--bare", "--", url, filepath.Join(scratch, "clone")); err != nil {
			return err
		}
		return os.Rename(filepath.Join(scratch, "clone"), dir)
	})
}

// resolve returns a revision's commit. In a clone of ours, a name such as HEAD means what it does at the URL today.
func (p *project) resolve(ctx context.Context, revision string) (string, error) {
	id, err := git.Commit(ctx, p.Path, revision)
	if p.URL != "" && (err != nil || !strings.HasPrefix(id, revision)) {
		if _, unfetched := git.Run(ctx, p.Path, "fetch", "--quiet", "--end-of-options", "origin", strings.TrimPrefix(revision, "+")); unfetched == nil {
			id, err = git.Commit(ctx, p.Path, "FETCH_HEAD")
		}
	}
	if err != nil {
		return "", fmt.Errorf("it has no commit %q; fetch it, or correct the config", revision)
	}
	return id, nil
}

// commits returns the listed commits, or else the newest of the history that are no merges.
func (p *project) commits(ctx context.Context) ([]string, error) {
	if len(p.Commits) > 0 {
		return p.Commits, nil
	}
	ids, err := git.Run(ctx, p.Path, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(p.History), p.Commit)
	return strings.Fields(ids), err
}

// eachCommit returns a step for each commit.
func (p *project) eachCommit(ctx context.Context, variant string, measure measurer) ([]step, error) {
	ids, err := p.commits(ctx)
	var steps []step
	for _, id := range ids {
		steps = append(steps, p.changeStep(id[:shortID], variant, diff.Target{Commit: id}, measure))
	}
	return steps, err
}

// eachJudged returns a step for each change that a compiler is to judge. That takes a run of it for each head,
// so a history counts as one change.
func (p *project) eachJudged(ctx context.Context, variant string, measure measurer) ([]step, error) {
	if len(p.Commits) > 0 {
		return p.eachCommit(ctx, variant, measure)
	}
	ids, err := git.Run(ctx, p.Path, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(p.History+1), p.Commit)
	line := strings.Fields(ids)
	if err != nil || len(line) < 2 {
		return p.eachCommit(ctx, variant, measure)
	}
	first := line[len(line)-1]
	return []step{p.changeStep(first[:shortID]+".."+p.Commit[:shortID], variant, diff.Target{Revision: first + ".." + p.Commit}, measure)}, nil
}

// subject is one change under measurement.
type subject struct {
	*project
	*change.Change
	analysis *graph.Analysis
}

// measurer measures one change.
type measurer func(context.Context, subject) ([]row, error)

func (p *project) changeStep(name, variant string, target diff.Target, measure measurer) step {
	return step{subject: name, variant: variant, run: func(ctx context.Context) ([]row, error) {
		c, err := p.repo.Load(ctx, target)
		if err != nil {
			return nil, err
		}
		return measure(ctx, subject{p, c, graph.Analyse(c, graph.Cache{Dir: config.CacheDir(), Repository: p.repo.CommonDir()})})
	}}
}

// pinnedStep returns a step that measures the head of the pinned commit.
func (p *project) pinnedStep(variant string, measure measurer) step {
	return p.changeStep(p.Commit[:shortID], variant, diff.Target{Commit: p.Commit}, measure)
}

func (s subject) reviewer() *llm.Reviewer {
	return llm.New(s.Change, func() *graph.Analysis { return s.analysis }, &s.settings.Review, config.CacheDir())
}
