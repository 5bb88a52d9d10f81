package review

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 5 * time.Millisecond
	maxSlug      = 40
	// The lock makes one scratch name enough, so what a killed process left is cleared by the next.
	scratchName = "saving.tmp"
)

// Store is the folder that holds all the reviews of a repository, one file each.
type Store struct{ dir string }

// NewStore returns the store under a repository's common git directory. Nothing is created until a write.
func NewStore(commonDir string) Store { return Store{filepath.Join(commonDir, "ripple")} }

func (s Store) reviews() string { return filepath.Join(s.dir, "reviews") }

// path names a key's file. The hash keeps apart keys that a file system would take for the same name.
func (s Store) path(numbered string) string {
	key := withoutNumber(numbered)
	slug := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(key))
	return filepath.Join(s.reviews(), slug[:min(len(slug), maxSlug)]+"-"+digest(key)[:12]+numbered[len(key):]+".json")
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

// load reads a key's document, which is empty if nothing was saved yet. It needs no lock,
// because files are only ever replaced whole.
func (s Store) load(key string) (*document, error) {
	doc, err := readDocument(s.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return &document{Version: formatVersion, Key: key, Findings: []record{}, Viewed: []mark{}}, nil
	}
	if err == nil && doc.Key != key {
		return nil, damaged(s.path(key), fmt.Errorf("it belongs to %q", doc.Key))
	}
	return doc, err
}

func readDocument(path string) (*document, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved review: %w", err)
	}
	doc, err := decode(data)
	switch {
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("%s is left as it is: %w; upgrade ripple", path, err)
	case err != nil:
		return nil, damaged(path, err)
	}
	if info, err := os.Stat(path); err == nil {
		doc.written = info.ModTime()
	}
	return doc, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%w) and is left as it is; repair it, or move it away to start again", path, cause)
}

// update applies edit to the newest saved state of a key, under the lock, and saves the result.
func (s Store) update(key string, edit func(*document) error) error {
	unlock, err := s.lock()
	if err != nil {
		return notSaved(err)
	}
	defer unlock()
	doc, err := s.load(key)
	if err != nil {
		return err
	}
	before, err := doc.encode()
	if err != nil {
		return err
	}
	if err := edit(doc); err != nil {
		return err
	}
	after, err := doc.encode()
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return s.write(doc)
}

// write saves a document in today's format. The caller holds the lock.
func (s Store) write(doc *document) error {
	doc.Version = formatVersion
	data, err := doc.encode()
	if err == nil {
		err = s.save(doc.Key, data)
	}
	if err != nil {
		return notSaved(err)
	}
	return nil
}

func notSaved(cause error) error {
	return fmt.Errorf("not saved: %w; earlier decisions are intact, so check free space and permissions and try again", cause)
}

func (s Store) save(key string, data []byte) error {
	dir, err := os.OpenRoot(s.reviews())
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	_ = dir.Remove(scratchName)
	return replaceFile(dir, filepath.Base(s.path(key)), scratchName, data, 0o666)
}

// lock takes the repository's lock. The system releases it when its holder dies, so it is never stale.
func (s Store) lock() (unlock func(), err error) {
	if err := os.MkdirAll(s.reviews(), 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another ripple has held %s for %s", lock.Path(), lockPatience)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
