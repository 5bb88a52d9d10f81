package worktree

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/index"
	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/parallel"
)

// maxQuickFiles is the number of files that a quick scan will hash.
const maxQuickFiles = 300

// examine hashes the candidates, and keeps those that differ.
func (s *scanner) examine(ctx context.Context, quick bool) (*Status, error) {
	slices.SortFunc(s.candidates, func(a, b candidate) int { return strings.Compare(a.Path(), b.Path()) })
	var guessed atomic.Bool
	err := parallel.Each(ctx, len(s.candidates), func(i int) (err error) {
		switch p := &s.candidates[i]; p.New.Mode {
		case 0:
		case change.Submodule:
			p.New.ID = s.submoduleHead(ctx, p.Old)
		default:
			if quick && s.sizeDiffers(p) {
				p.New.ID = s.placeholderID(p.New, p.now)
				guessed.Store(true)
				return nil
			}
			p.New.ID, err = s.identify(p.New, p.now.size, s.stagedID(p.Old))
			if errors.Is(err, fs.ErrNotExist) { // removed since it was listed
				p.New, err = change.Entry{}, nil
			} else if p.Old.Mode == 0 {
				err = nil
			}
		}
		return err
	})
	result := &Status{Folders: s.folders, Provisional: guessed.Load()}
	for _, p := range s.candidates {
		if p.New.Mode != 0 && p.New.ID == "" {
			result.Unreadable = append(result.Unreadable, p.New.Path)
		} else if p.Old != p.New {
			result.Pairs = append(result.Pairs, p.Pair)
		}
	}
	return result, err
}

// sizeDiffers reports whether a file's size alone shows that it is not the staged one.
func (s *scanner) sizeDiffers(p *candidate) bool {
	attributes := s.Attributes(p.New.Path)
	if !p.New.Mode.IsFile() || rules.IsNamed(attributes.Filter) {
		return false
	}
	i, tracked := s.Index.Find(p.New.Path)
	if !tracked {
		return true
	}
	staged := s.Index.Details[i].Stat.Size // 0 is git's mark for a racy entry, whose size is unknown
	return staged != 0 && staged != p.now.Size
}

// placeholderID gives a working file a random id, under which it is read for as long as it stays untouched.
func (t *Tree) placeholderID(e change.Entry, now status) store.ID {
	id := make([]byte, t.objects.IDSize)
	_, _ = rand.Read(id) // never fails
	t.edited.Store(store.ID(id), edit{entry: e, size: now.size, unhashed: &now.Stat})
	return store.ID(id)
}

// stagedID returns the entry's id if the object database holds it, which `git add -N` does not promise.
func (s *scanner) stagedID(e change.Entry) store.ID {
	if i, ok := s.Index.Find(e.Path); ok && s.Index.Details[i].Flags&index.Intended != 0 {
		return ""
	}
	return e.ID
}

// submoduleHead returns the commit that is checked out in a submodule, or else the staged one.
func (s *scanner) submoduleHead(ctx context.Context, staged change.Entry) store.ID {
	if layout := gitdir.Nested(s.abs(staged.Path)); layout != nil {
		if refs, err := store.Open(layout).Refs(ctx); err == nil && refs.ID("HEAD") != "" {
			return refs.ID("HEAD")
		}
	}
	return staged.ID
}
