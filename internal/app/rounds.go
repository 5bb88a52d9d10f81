package app

import (
	"context"
	"fmt"
	"strings"

	"ripple/diff"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
)

// Whole returns the session of the whole change if this one shows what is new in it, and else this one.
func (s *Session) Whole() *Session {
	if s.whole != nil {
		return s.whole
	}
	return s
}

// Round returns the number of the round that the session compares with, or 0 if it shows a whole change.
func (s *Session) Round() int {
	if s.round == nil {
		return 0
	}
	return s.round.Number
}

// SinceReview loads what is new since a round of review, or since the last one for 0. It has the same paths and findings.
func (s *Session) SinceReview(ctx context.Context, number int) (since *Session, err error) {
	if s = s.Whole(); s.Change.Provisional {
		if s, err = s.Reload(ctx); err != nil {
			return nil, err
		}
	}
	saved, err := s.Findings()
	if err != nil {
		return nil, err
	}
	round, err := saved.ReadRound(number)
	if err != nil {
		return nil, err
	}
	return s.since(ctx, round)
}

func (s *Session) since(ctx context.Context, round *change.Round) (*Session, error) {
	c, err := s.Change.Rounds.Since(ctx, round)
	if err != nil {
		return nil, err
	}
	return &Session{Repo: s.Repo, Target: s.Target, Change: c, request: s.request, whole: s, round: round}, nil
}

// CheckWhole brings the whole change's checks up to date, if the session shows only what is new. Without that,
// a break from an earlier round would stay open after its fix.
func (s *Session) CheckWhole(ctx context.Context) error {
	if s.whole == nil {
		return nil
	}
	_, err := s.whole.CheckedFindings(ctx)
	return err
}

// ChangedSinceReview counts the files in which something is new since the last round. It is 0 if there was none.
func (s *Session) ChangedSinceReview(ctx context.Context, saved *review.Review) (int, error) {
	rounds := saved.Rounds()
	if len(rounds) == 0 || saved.IsCurrent(rounds[len(rounds)-1]) {
		return 0, nil
	}
	since, err := s.SinceReview(ctx, 0)
	if err != nil {
		return 0, err
	}
	return len(since.Change.Files), nil
}

// recordDecided records a round for a decision that names no change. The change is the one that is checked out if
// the finding shows there, and else the commits that its review was last worked on.
func recordDecided(ctx context.Context, repo *diff.Repo, decided review.Decided) error {
	store := review.NewStore(repo.CommonDir())
	if s, err := Load(ctx, repo, diff.Target{}); err == nil && s.Change.Key == decided.Key() {
		// `--commit HEAD` and the work on a detached HEAD have one key.
		if isCommit := strings.HasPrefix(s.Change.Key, "commit/"); !isCommit || s.Change.BaseCommit == decided.Base {
			return store.RecordRound(decided, s.Change)
		}
	}
	if decided.Base == "" || decided.Head == "" || decided.Base == decided.Head { // a patch, or work that is not committed
		return nil
	}
	s, err := Load(ctx, repo, diff.Target{Revision: fmt.Sprintf("%s..%s", decided.Base, decided.Head)})
	if err != nil {
		return ctx.Err() // git has forgotten the commits, so the last round stands
	}
	return store.RecordRound(decided, s.Change)
}
