// Package store reads a repository's objects, references and history.
//
// go-git decodes loose objects, packs and references. What it cannot read (SHA-256, reftable, objects
// that a partial clone lacks) comes from the installed git, behind the same methods.
//
// Invariant: every method is safe for concurrent use, and only a fetch writes to the repository.
package store

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"ripple/diff/internal/gitdir"
	"ripple/internal/data/change"
)

// ID is the id of an object of any type, as raw bytes.
type ID = change.BlobID

// Hex spells an id in full.
func Hex(id ID) string { return hex.EncodeToString([]byte(id)) }

// Short spells the first seven digits of an id.
func Short(id ID) string { return Hex(id + "\x00\x00\x00\x00")[:7] }

// ParseID reads a full id, and returns "" for anything else.
func ParseID(digits string) ID {
	raw, err := hex.DecodeString(digits)
	if err != nil || len(raw) != sha1.Size && len(raw) != sha256.Size {
		return ""
	}
	return ID(raw)
}

var errNotFound = errors.New("no such object")

// object is an object's type and content.
type object struct {
	kind plumbing.ObjectType
	data []byte
}

// Store is a repository's object database.
type Store struct {
	Layout *gitdir.Layout
	// IDSize is the length of an id in bytes.
	IDSize int
	disk   disk
	batch  batch
}

// Open returns the object database of a repository. It reads nothing yet.
func Open(layout *gitdir.Layout) *Store {
	s := &Store{Layout: layout, IDSize: sha1.Size, batch: batch{layout: layout}}
	if layout.Config.Get("extensions.objectformat") == "sha256" {
		s.IDSize = sha256.Size
	}
	s.disk.root, s.disk.idSize = layout.Objects, s.IDSize
	return s
}

// Close releases open files and ends the git process, if one was needed.
func (s *Store) Close() error { return errors.Join(s.disk.close(), s.batch.close()) }

// Blob returns a blob's content. The result may reuse buf.
func (s *Store) Blob(id ID, buf []byte) ([]byte, error) {
	o, err := s.read(id, buf)
	return o.data, err
}

func (s *Store) read(id ID, buf []byte) (object, error) {
	if s.IDSize == sha1.Size {
		if o, err := s.disk.read(id, buf); err == nil || errors.Is(err, change.ErrTooLarge) {
			return o, err
		}
	}
	o, err := s.batch.read(id, buf)
	switch {
	case err == nil, errors.Is(err, change.ErrTooLarge):
		return o, err
	case errors.Is(err, gitdir.ErrNoGit) && s.IDSize != sha1.Size:
		return o, fmt.Errorf("this repository uses SHA-256, and %w", err)
	case errors.Is(err, gitdir.ErrNoGit) && s.Partial():
		return o, fmt.Errorf("this partial clone lacks object %s, and %w", Short(id), err)
	case s.Partial():
		return o, fmt.Errorf("this partial clone lacks object %s and could not fetch it; check that `git fetch` works", Short(id))
	}
	return o, fmt.Errorf("object %s is missing or damaged; run `git fsck`", Short(id))
}

// Size returns the length of a blob, where it can without reading it.
func (s *Store) Size(id ID) (int64, error) {
	if s.IDSize == sha1.Size {
		if size, err := s.disk.size(id); err == nil {
			return size, nil
		}
	}
	data, err := s.Blob(id, nil)
	if errors.Is(err, change.ErrTooLarge) {
		return change.MaxRead + 1, nil // at least
	}
	return int64(len(data)), err
}

// Start returns the first n bytes of a longer blob, if it can without reading the rest.
func (s *Store) Start(id ID, n int) (start []byte, ok bool) {
	w := &filling{make([]byte, 0, n)}
	if s.IDSize == sha1.Size && errors.Is(s.disk.copy(w, id), errFull) {
		return w.data, true
	}
	return nil, false
}

var errFull = errors.New("enough was read")

// filling is a writer that fails once its slice is full.
type filling struct{ data []byte }

func (f *filling) Write(p []byte) (int, error) {
	n := min(len(p), cap(f.data)-len(f.data))
	if f.data = append(f.data, p[:n]...); n < len(p) {
		return n, errFull
	}
	return n, nil
}

// WithPrefix lists the objects on the disk whose ids start with four or more hex digits.
func (s *Store) WithPrefix(digits string) []ID {
	digits = strings.ToLower(digits)
	if len(digits) < 4 || len(digits) > 2*s.IDSize || strings.Trim(digits, "0123456789abcdef") != "" {
		return nil
	}
	return s.disk.withPrefix(digits)
}

// NewBlobHash returns a hash that gives a blob's id once its size bytes are written to it.
func (s *Store) NewBlobHash(size int64) hash.Hash {
	h := sha1.New()
	if s.IDSize == sha256.Size {
		h = sha256.New()
	}
	h.Write(append(strconv.AppendInt([]byte("blob "), size, 10), 0))
	return h
}

// BlobID returns the id that git would give to content.
func (s *Store) BlobID(content []byte) ID {
	h := s.NewBlobHash(int64(len(content)))
	h.Write(content)
	return ID(h.Sum(nil))
}
