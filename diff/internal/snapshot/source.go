// Package snapshot makes a commit, the index, the working tree and a patched tree look the same.
//
// Invariant: content is found by its id, so it does not matter which place serves it. The cheapest is asked first.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/diff/internal/store"
	"ripple/diff/internal/worktree"
	"ripple/internal/data/change"
)

// Source finds content for the snapshots of one change. It is safe for concurrent use.
type Source struct {
	Objects *store.Store
	// Work opens the working tree on first use. It gives nil in a bare repository.
	Work func() (*worktree.Tree, error)

	partial bool
	made    sync.Map // store.ID to []byte: content that a patch or a merge produced
	fetch   sync.Mutex
}

// NewSource returns a source over a repository's objects and working tree.
func NewSource(objects *store.Store) *Source {
	s := &Source{Objects: objects, partial: objects.Partial()}
	s.Work = sync.OnceValues(func() (*worktree.Tree, error) {
		if objects.Layout.Root == "" {
			return nil, nil
		}
		return worktree.Open(objects)
	})
	return s
}

// Add keeps content that lies nowhere in the repository, and returns its id.
func (s *Source) Add(content []byte) store.ID {
	id := s.Objects.BlobID(content)
	s.made.Store(id, content)
	return id
}

// nearby returns content that needs no object. A submodule's is the line that a patch shows for it.
func (s *Source) nearby(e change.Entry, buf []byte) ([]byte, bool) {
	switch e.Mode {
	case 0:
		return buf[:0], true
	case change.Submodule:
		return fmt.Appendf(buf[:0], "Subproject commit %s\n", store.Hex(e.ID)), true
	}
	if content, ok := s.made.Load(e.ID); ok {
		return append(buf[:0], content.([]byte)...), true
	}
	if work, _ := s.Work(); work != nil {
		return work.Read(e, buf)
	}
	return nil, false
}

// Read returns an entry's content, which is empty for a zero entry. The result may reuse buf.
func (s *Source) Read(e change.Entry, buf []byte) ([]byte, error) { return s.readIn(nil, e, buf) }

// readIn is like Read. If a partial clone lacks the entry, it fetches it with the rest of the snapshot.
func (s *Source) readIn(in change.Snapshot, e change.Entry, buf []byte) ([]byte, error) {
	if data, ok := s.nearby(e, buf); ok {
		return data, nil
	}
	size, edited := s.unstoredSize(e.ID)
	if size > change.MaxRead {
		return nil, fmt.Errorf("cannot read %s: %w", e.Path, change.ErrTooLarge)
	}
	if edited && !s.Objects.Has(e.ID) {
		return nil, fmt.Errorf("%s changed while it was being read; try again", e.Path)
	}
	if s.partial && in != nil && !s.Objects.Has(e.ID) {
		if err := s.fetchAll(in, e); err != nil {
			return nil, err
		}
	}
	data, err := s.Objects.Blob(e.ID, buf)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", e.Path, err)
	}
	return data, nil
}

func (s *Source) unstoredSize(id store.ID) (int64, bool) {
	if content, ok := s.made.Load(id); ok {
		return int64(len(content.([]byte))), true
	}
	if work, _ := s.Work(); work != nil {
		return work.Size(id)
	}
	return 0, false
}

// Size returns the length of an entry's content, without reading it where that is possible.
func (s *Source) Size(e change.Entry) (int64, error) {
	if e.Mode == 0 || e.Mode == change.Submodule {
		data, err := s.Read(e, nil)
		return int64(len(data)), err
	}
	if size, ok := s.unstoredSize(e.ID); ok {
		return size, nil
	}
	size, err := s.Objects.Size(e.ID)
	if err != nil {
		return 0, fmt.Errorf("cannot read %s: %w", e.Path, err)
	}
	return size, nil
}

// Start returns the first n bytes of a large file, where it can without reading the rest.
func (s *Source) Start(e change.Entry, n int) ([]byte, error) {
	if work, _ := s.Work(); work != nil {
		if start, ok := work.Start(e.ID, n); ok {
			return start, nil
		}
	}
	if start, ok := s.Objects.Start(e.ID, n); ok {
		return start, nil
	}
	data, err := s.Read(e, nil)
	if errors.Is(err, change.ErrTooLarge) { // a delta, of which no part can be had alone
		return nil, nil
	}
	return data[:min(len(data), n)], err
}

// Prefetch gets, in one request, those of the entries that a partial clone lacks.
func (s *Source) Prefetch(ctx context.Context, entries []change.Entry) error {
	if !s.partial {
		return nil
	}
	var ids []store.ID
	for _, e := range entries {
		if _, unstored := s.unstoredSize(e.ID); !unstored && e.Mode != 0 && e.Mode != change.Submodule {
			ids = append(ids, e.ID)
		}
	}
	return s.Objects.Prefetch(ctx, ids)
}

// assets are the extensions of files that are large, and that no search of the code reads.
const assets = " .png .jpg .jpeg .gif .webp .ico .psd .pdf .mp3 .mp4 .mov .wav .ogg .ttf .otf .woff .woff2" +
	" .zip .gz .xz .bz2 .tar .7z .jar .bin .exe .dll .so .a .wasm .onnx .parquet .csv "

func (s *Source) fetchAll(in change.Snapshot, wanted change.Entry) error {
	s.fetch.Lock()
	defer s.fetch.Unlock()
	if s.Objects.Has(wanted.ID) {
		return nil
	}
	entries, err := in.Entries()
	if err != nil {
		return err
	}
	return s.Prefetch(context.Background(), slices.DeleteFunc(slices.Clone(entries), func(e change.Entry) bool {
		return e != wanted && strings.Contains(assets, " "+strings.ToLower(path.Ext(e.Path))+" ")
	}))
}
