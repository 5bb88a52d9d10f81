// Package app runs the pipeline from a repository to a change, its impact, its findings and their export.
//
// Invariant: the commands, the explorer and the MCP server do their work through a Session, so that they agree.
package app

import (
	"context"
	"sync"

	"ripple/diff"
	"ripple/internal/data/change"
)

// Session is one loaded change. It is safe for concurrent use, and its Change is never replaced.
type Session struct {
	Repo   *diff.Repo
	Target diff.Target
	Change *change.Change

	request *request // nil unless the change is a request
	// whole and round are nil unless the change is what is new in whole since round.
	whole *Session
	round *change.Round
	parts sync.Map // see part
}

// Load loads a change from an open repository.
func Load(ctx context.Context, repo *diff.Repo, t diff.Target) (*Session, error) {
	c, err := repo.Load(ctx, t)
	if err != nil {
		return nil, err
	}
	return &Session{Repo: repo, Target: t, Change: c}, nil
}

// Reload loads the same target as it is now, in full.
func (s *Session) Reload(ctx context.Context) (*Session, error) {
	if s.whole != nil {
		whole, err := s.whole.Reload(ctx)
		if err != nil {
			return nil, err
		}
		return whole.since(ctx, s.round)
	}
	t := s.Target
	t.Quick = false
	if t.Request != nil && s.request != nil {
		return loadRequest(ctx, s.Repo, s.request.remote, s.request.number, t)
	}
	return Load(ctx, s.Repo, t)
}

// OpenCommit loads one commit of the change, with the same paths and the same findings.
func (s *Session) OpenCommit(ctx context.Context, id string) (*Session, error) {
	return Load(ctx, s.Repo, diff.Target{Commit: id, Paths: s.Target.Paths, PartOf: s.Change})
}

// PickBase compares the current branch with another base, now and from now on. "" goes back to its own.
func (s *Session) PickBase(ctx context.Context, rev string) (*Session, error) {
	if err := s.Repo.RememberBase(ctx, rev); err != nil {
		return nil, err
	}
	return Load(ctx, s.Repo, diff.Target{Paths: s.Target.Paths, KeepEmpty: rev != ""})
}

// part returns the session's one value of type T, which build makes on first use.
func part[T any](s *Session, build func() T) T { return partFor(s, "", build) }

// partFor is like [part] for a type of which there is one value for each name.
func partFor[T any](s *Session, name string, build func() T) T {
	key := [2]any{(*T)(nil), name}
	get, ok := s.parts.Load(key)
	if !ok {
		get, _ = s.parts.LoadOrStore(key, sync.OnceValue(build))
	}
	return get.(func() T)()
}
