package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// promisor names the remote that a partial clone gets its missing objects from, or "".
func (s *Store) promisor() string {
	config := s.Layout.Config
	for _, remote := range config.Subsections("remote", "promisor") {
		if config.Bool("remote."+remote+".promisor", false) {
			return remote
		}
	}
	return config.Get("extensions.partialclone")
}

// Partial reports whether this is a partial clone, which may lack objects.
func (s *Store) Partial() bool { return s.promisor() != "" }

// Has reports whether an object is on the disk.
func (s *Store) Has(id ID) bool {
	_, ok := s.disk.locate(id, false)
	return ok
}

// Prefetch gets, with one request, those of the objects that a partial clone lacks.
func (s *Store) Prefetch(ctx context.Context, ids []ID) error {
	s.Refresh()
	var wanted []string
	for _, id := range ids {
		if !s.Has(id) {
			wanted = append(wanted, Hex(id)+"\n")
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	slices.Sort(wanted)
	_, err := s.Layout.GitWithInput(ctx, strings.Join(slices.Compact(wanted), ""),
		"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", s.promisor())
	if err != nil {
		return fmt.Errorf("this partial clone must fetch %d files from %s, but %w", len(wanted), s.promisor(), err)
	}
	s.Refresh()
	return nil
}

// Refresh lets [Store.Has] see the packs that a fetch has added.
func (s *Store) Refresh() { s.disk.places(true) }
