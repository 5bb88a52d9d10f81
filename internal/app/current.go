package app

import (
	"context"
	"slices"

	"ripple/internal/data/change"
)

// Current is like [Session.Reload], but returns the session itself, with all that it has worked out, if nothing
// has changed. A request stays at the commit that was fetched.
func (s *Session) Current(ctx context.Context) (*Session, error) {
	if s.request != nil {
		return s, nil
	}
	fresh, err := s.Reload(ctx)
	if err != nil {
		return nil, err
	}
	was, now := s.Change, fresh.Change
	if was.Key == now.Key && was.Title == now.Title && was.HeadCommit == now.HeadCommit && slices.Equal(was.Notes, now.Notes) &&
		sameFiles(was.Head, now.Head) && sameFiles(was.Base, now.Base) {
		return s, nil
	}
	return fresh, nil
}

func sameFiles(a, b change.Snapshot) bool {
	these, errA := a.Entries()
	those, errB := b.Entries()
	return errA == nil && errB == nil && slices.Equal(these, those)
}
