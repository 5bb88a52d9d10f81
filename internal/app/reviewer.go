package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/app/config"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm"
)

// Reviewer is the session's reviewer. Its Prompts, Ask, Call and Ready are those of [llm.Reviewer].
type Reviewer struct{ *llm.Reviewer }

// Reviewer returns the session's one reviewer, which keeps the settings of the first call. It costs nothing until used.
func (s *Session) Reviewer(settings *config.Config) Reviewer {
	return partFor(s, settings.Model.Name, func() Reviewer { return Reviewer{llm.New(s.Change, s.Analysis, &settings.Review, config.CacheDir())} })
}

// Review runs a job and saves each hunk's findings in saved as they come, so that neither a fault nor
// cancelling loses them. The findings in its events and its result are the saved ones, with their ids.
func (r Reviewer) Review(ctx context.Context, saved *review.Review, job llm.Job) (llm.Result, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	job.Rejected = slices.DeleteFunc(slices.Clone(saved.Findings()), func(f finding.Finding) bool {
		return f.State != finding.Rejected || f.Source != finding.Model
	})
	fresh, listen := map[string]bool{}, job.OnEvent
	var unsaved error
	job.OnEvent = func(event llm.Event) {
		if event.Kind == llm.Found && unsaved == nil {
			if event.Findings, unsaved = saved.Add(event.Findings...); unsaved != nil {
				stop()
			}
		}
		for _, f := range event.Findings {
			fresh[f.ID] = true
		}
		if listen != nil {
			listen(event)
		}
	}
	result, err := r.Reviewer.Review(ctx, job)
	result.Findings = slices.DeleteFunc(slices.Clone(saved.Findings()), func(f finding.Finding) bool { return !fresh[f.ID] })
	switch {
	case unsaved != nil:
		return result, unsaved
	case err == nil && job.File == nil && result.Total > 0:
		err = saved.SetSummary(review.Summary{Text: result.Summary, Score: result.Score})
	}
	return result, err
}

// FindHunk returns the hunk at a place typed as FILE:LINE, or only the file for FILE alone. The path counts from
// the repository's root or from dir. The line is one of the new side, or else of the old.
func (s *Session) FindHunk(dir, place string) (*change.File, *change.Hunk, error) {
	name, line := place, 0
	if i := strings.LastIndexByte(place, ':'); i >= 0 && s.changedFile(dir, place) == nil {
		var err error
		if line, err = strconv.Atoi(place[i+1:]); err != nil || line < 1 {
			return nil, nil, fmt.Errorf("%q is not FILE:LINE; lines count from 1", place)
		}
		name = place[:i]
	}
	file := s.changedFile(dir, name)
	if file == nil {
		return nil, nil, fmt.Errorf("%q is not among the changed files; `ripple diff` lists them", name)
	}
	if line == 0 {
		return file, nil, nil
	}
	hunk, err := hunkAt(file, line)
	return file, hunk, err
}

func (s *Session) changedFile(dir, name string) *change.File {
	absolute := name
	if !filepath.IsAbs(name) {
		absolute, _ = filepath.Abs(filepath.Join(dir, name)) // if this fails, only the path from the root is tried
	}
	relative, _ := filepath.Rel(s.Repo.Root(), absolute)
	for _, name := range []string{name, relative} {
		for _, side := range []change.Side{change.New, change.Old} {
			if file := s.Change.File(path.Clean(filepath.ToSlash(name)), side); file != nil {
				return file
			}
		}
	}
	return nil
}

func hunkAt(file *change.File, line int) (*change.Hunk, error) {
	diff, err := file.Diff()
	if err != nil {
		return nil, err
	}
	if len(diff.Hunks) == 0 {
		return nil, errors.New(file.Path + " has no changed lines of text; choose another file")
	}
	for _, at := range []func(change.Line) bool{
		func(l change.Line) bool { return l.New == line },
		func(l change.Line) bool { return l.Op == change.Delete && l.Old == line },
	} {
		if i := slices.IndexFunc(diff.Hunks, func(h change.Hunk) bool { return slices.ContainsFunc(h.Lines, at) }); i >= 0 {
			return &diff.Hunks[i], nil
		}
	}
	away := func(h change.Hunk) int { return max(h.NewStart-line, line-h.NewStart-h.NewLines) }
	near := slices.MinFunc(diff.Hunks, func(a, b change.Hunk) int { return away(a) - away(b) })
	return nil, fmt.Errorf("no hunk holds %s:%d; the nearest starts at %s:%d", file.Path, line, file.Path, max(near.NewStart, 1))
}
