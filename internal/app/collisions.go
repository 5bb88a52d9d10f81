package app

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// DefaultStaleDays is the age at which a branch is taken to be abandoned.
const DefaultStaleDays = 30

// Collisions merges the change, in memory, with each other live branch and worktree, and returns what breaks.
func (s *Session) Collisions(ctx context.Context, staleDays int) (impact.Collisions, error) {
	if s.whole != nil { // a branch is merged whole, however much of it has been reviewed
		return s.whole.Collisions(ctx, staleDays)
	}
	rivals, err := s.Repo.Rivals(ctx, s.Change, time.Duration(staleDays)*24*time.Hour)
	if err != nil {
		return impact.Collisions{}, err
	}
	all := impact.Collisions{Merged: rivals.Merged, Stale: rivals.Stale, Trunk: cmp.Or(s.Change.Trunk, "the base")}
	known := sync.OnceValues(func() ([]impact.Check, error) { return s.breaksWithoutRivals(ctx) })
	for _, rival := range rivals.Live {
		c, isMerged, err := s.collide(ctx, rival, known)
		if err != nil {
			c.Failure = err.Error()
		}
		if isMerged {
			all.Merged++
		} else {
			all.Live = append(all.Live, c)
		}
	}
	for _, folder := range rivals.Unreadable {
		all.Live = append(all.Live, impact.Collision{Branch: folder, Worktree: folder, Failure: "its uncommitted work cannot be read"})
	}
	return all, ctx.Err()
}

// breaksWithoutRivals returns what the change breaks by itself or with its trunk, for which no other branch is to blame.
func (s *Session) breaksWithoutRivals(ctx context.Context) ([]impact.Check, error) {
	own, err := s.Analysis().Breaks(ctx)
	if err != nil {
		return nil, err
	}
	merged, conflicts, err := s.Repo.MergeWithTrunk(ctx, s.Change)
	if merged == nil || err != nil {
		return own, err
	}
	withTrunk, err := s.Analysis().BreaksWith(ctx, s.Change.Trunk, merged, conflicts, own)
	return append(own, withTrunk...), err
}

// collide checks one rival. isMerged is true if the trunk has all its work, as after a squash.
func (s *Session) collide(ctx context.Context, rival diff.Rival, known func() ([]impact.Check, error)) (c impact.Collision, isMerged bool, err error) {
	c = impact.Collision{Branch: rival.Name, Worktree: rival.Worktree}
	meeting, err := s.Repo.Meet(ctx, s.Change, rival)
	if err != nil {
		return c, false, err
	}
	c.Behind = meeting.Behind
	if !s.Analysis().Overlaps(meeting.Theirs) {
		return c, len(meeting.Theirs.Files)+len(c.Behind) == 0, nil
	}
	merged, conflicts, err := meeting.Merge(ctx)
	if err != nil {
		return c, false, err
	}
	old, err := known()
	if err != nil {
		return c, false, err
	}
	isTheirs := func(path string) bool {
		return meeting.Theirs.File(path, change.New) != nil || meeting.Theirs.File(path, change.Old) != nil
	}
	c.Conflicts = slices.DeleteFunc(slices.Clone(conflicts), func(path string) bool { return !isTheirs(path) }) // the others are with the trunk
	checks, err := s.Analysis().BreaksWith(ctx, rival.Name, merged, conflicts, old)
	c.Checks = slices.DeleteFunc(checks, func(found impact.Check) bool {
		// A line of the trunk has another number in a file that the rival edits, so there the words must do.
		isKnown := func(k impact.Check) bool {
			return k.File == found.File && k.Symbol == found.Symbol && k.OnTrunk == found.OnTrunk && k.Finding() == found.Finding()
		}
		return slices.ContainsFunc(old, isKnown) || s.Analysis().Muting.Mutes(found)
	})
	return c, false, err
}
