package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"ripple/diff"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// Findings opens the change's saved findings, decisions and marks. The Review is never nil: see [review.Store.Open].
func (s *Session) Findings() (*review.Review, error) {
	return review.NewStore(s.Repo.CommonDir()).Open(s.Change)
}

// SaveChecks saves the checks of the session's report as findings.
func (s *Session) SaveChecks(r *review.Review, report *impact.Report) error {
	if s.Change.Provisional { // a rename that was not looked for would count as a deletion
		return nil
	}
	whole := len(s.Target.Paths) == 0 && s.Target.PartOf == nil && s.whole == nil
	// Findings are posted and shown to models, so they hold nothing of another repository.
	return r.SetChecks(slices.DeleteFunc(slices.Clone(report.Checks), func(c impact.Check) bool { return c.Repo != "" }), whole)
}

// CheckedFindings is like [Session.Findings], but first runs the graph's checks and saves them.
func (s *Session) CheckedFindings(ctx context.Context) (*review.Review, error) {
	saved, err := s.Findings()
	if err != nil {
		return saved, err
	}
	return saved, s.check(ctx, saved)
}

// FindingsToShare is like [Session.CheckedFindings], but spares the checks when they cannot alter
// what [review.Review.Shared] returns.
func (s *Session) FindingsToShare(ctx context.Context, open bool) (*review.Review, error) {
	saved, err := s.Findings()
	fromGraph := func(f finding.Finding) bool { return f.Source == finding.Graph }
	checksMatter := open || slices.ContainsFunc(saved.Findings(), fromGraph)
	if err != nil || !checksMatter {
		return saved, err
	}
	return saved, s.check(ctx, saved)
}

func (s *Session) check(ctx context.Context, saved *review.Review) error {
	if err := s.CheckWhole(ctx); err != nil {
		return err
	}
	if _, err := saved.Refresh(); err != nil {
		return err
	}
	report, err := s.Impact(ctx, DefaultDepth)
	if err != nil {
		return err
	}
	return s.SaveChecks(saved, report)
}

// Narrow keeps the findings that lie in, or are caused by, the files that the target's paths select.
func (s *Session) Narrow(findings []finding.Finding) []finding.Finding {
	if len(s.Target.Paths) == 0 {
		return findings
	}
	selected := func(path string, side change.Side) bool { return s.Change.File(path, side) != nil }
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		caused := len(f.Evidence) > 0 && f.Source == finding.Graph && selected(f.Evidence[0].File, f.Evidence[0].Side)
		return !selected(f.File, f.Side) && !caused
	})
}

// LeftOut names the accepted findings that cannot be shared because their code is gone: a heading, then a line each.
func LeftOut(saved *review.Review) (lines []string) {
	outdatedAccepted := saved.OutdatedAccepted()
	if len(outdatedAccepted) > 0 {
		lines = append(lines, fmt.Sprintf("Accepted findings whose code is not in this change are left out: %d. `ripple export --id ID` prints one.", len(outdatedAccepted)))
	}
	for _, f := range outdatedAccepted {
		place := f.File
		if f.Line > 0 {
			place += ":" + strconv.Itoa(f.Line)
		}
		lines = append(lines, text.Line(fmt.Sprintf("  %s  %s  %s", f.ID, place, f.Title)))
	}
	return lines
}

// RootPath returns the path from the root of a file that was typed from the current folder or,
// if no file is there, from the root, as ripple prints paths.
func (s *Session) RootPath(typed string, side change.Side) string {
	if path, inside := s.Repo.Relative(typed); inside {
		if _, ok := s.Change.Snapshot(side).Lookup(path); ok || s.Change.File(path, change.New) != nil {
			return path
		}
	}
	return filepath.ToSlash(filepath.Clean(typed))
}

// Decide saves a decision on findings of any change in the repository that holds dir. With sameCause,
// it holds for the other checks that have their causes too.
func Decide(ctx context.Context, dir string, state finding.State, sameCause bool, ids ...string) ([]review.Decided, error) {
	repo, err := diff.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	store := review.NewStore(repo.CommonDir())
	if sameCause {
		ids = store.WithSameCause(ids)
	}
	decided, err := store.Decide(state, ids...)
	recorded := map[string]bool{}
	for _, d := range decided {
		if err == nil && !recorded[d.Key()] {
			recorded[d.Key()], err = true, recordDecided(ctx, repo, d)
		}
	}
	return decided, err
}
