// Package source turns blobs into facts, and tells cheaply which blobs are worth that.
//
// Invariant: all that it computes depends on a blob's bytes and its dialect alone. So it is kept by
// blob id, in memory for base and head to share, and on disk for the next run.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"ripple/graph/internal/cache"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
)

// Dialect reads the files of one grammar.
type Dialect struct {
	Name       string
	Extensions []string
	// Extract lowers a file to facts, as if the spans in skip were not there. It returns nil if it cannot.
	Extract func(src []byte, skip []syntax.Span) *facts.File
	// Parse, if set, returns the syntax that Extract reads, or nil.
	Parse func(src []byte) *syntax.Tree
	// Skim, if set, looks a file over far faster than a parser could.
	Skim func(src []byte) Outline
	// Uses, if set, reports whether a body that holds a word has it in code, and not only in strings and comments.
	Uses func(body []byte, w Word) bool
	// KeysOnly says that Skim lists no plain names, so that a file may declare any word that it holds.
	KeysOnly bool
	// TypeKey, if set, says that Skim lists the name of each type after this text.
	TypeKey string
	// FoldsCase says that a name may be spelled in any case of letters, as PHP's functions and classes may.
	FoldsCase bool
	// Hosted says that the code lies among other text, which is not read.
	Hosted bool
	// Claims, if set, decides for a file with one of the extensions, which other dialects then may share.
	Claims func(path string, in Neighbours) bool
	// Interpreters lists the programs by which a shebang line shows this dialect in a file with no extension.
	Interpreters []string
}

// Neighbours tells a dialect about the snapshot around a file.
type Neighbours interface {
	// Has reports whether there is a file at a path.
	Has(path string) bool
	// Project returns the name of the language of the nearest project around a path, or "".
	Project(path string) string
}

// Outline is what skimming a file finds.
type Outline struct {
	// Names holds at least every name that the file declares outside its bodies,
	// and any other keys by which its language wants to find it. A key has a dot or a space in it.
	Names []string
	// Bodies are sorted spans that declare nothing for other code and that the rest parses without.
	// If what a function returns is inferred from one, Extract must say so with [facts.OpSkipped].
	Bodies []syntax.Span
}

// Store holds the blobs that have been looked at. It is safe for concurrent use.
type Store struct {
	disk  *cache.Cache
	mu    sync.Mutex
	blobs map[blobKey]*Blob
}

type blobKey struct {
	id      change.BlobID
	dialect *Dialect
}

// NewStore returns a store that also keeps its work in dir, unless that is "".
// Stores with the same repository share what they keep there.
func NewStore(dir, repository string) *Store {
	s := &Store{blobs: map[blobKey]*Blob{}}
	if build, ok := buildID(); ok && dir != "" {
		scope := sha256.Sum256([]byte(build + repository))
		s.disk = cache.Open(filepath.Join(dir, "graph"), hex.EncodeToString(scope[:8]))
	}
	return s
}

// buildID stands for the version of the extractors. Unlike a number, nobody can forget to raise it.
func buildID() (string, bool) {
	path, err := os.Executable()
	if err != nil {
		return "", false
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano(), " "), true
}

// Blob returns the one Blob of this content in this dialect.
func (s *Store) Blob(id change.BlobID, dialect *Dialect) *Blob {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.blobs[blobKey{id, dialect}]
	if b == nil {
		b = &Blob{disk: s.disk, id: id, dialect: dialect}
		s.blobs[blobKey{id, dialect}] = b
	}
	return b
}

// Flush saves what has been computed for the next run.
func (s *Store) Flush() { s.disk.Flush() }
