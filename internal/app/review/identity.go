package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ripple/internal/data/change"
)

// Reviews of different work can have one key: two branches that had one name in turn, or request 7 of two projects.
// The second is saved under "KEY~2", and so on. Git allows no "~" in a branch's name.
const numberMark = "~"

func withoutNumber(key string) string {
	key, _, _ = strings.Cut(key, numberMark)
	return key
}

// lineageOf returns a change's lineage. One that git knows nothing of has its key alone.
func lineageOf(c *change.Change) *change.Lineage {
	if c.Lineage == nil {
		return &change.Lineage{Match: func(change.Saved) change.Match { return change.Own }}
	}
	return c.Lineage()
}

// fileNames lists the store's files. A store that cannot be listed fails where its review is read.
func (s Store) fileNames() (names []string) {
	entries, _ := os.ReadDir(s.reviews())
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// numbered lists the keys, with their numbers, that the files hold for a key.
func (s Store) numbered(key string, files []string) (keys []string) {
	stem := strings.TrimSuffix(filepath.Base(s.path(key)), ".json")
	for _, file := range files {
		number := strings.TrimSuffix(strings.TrimPrefix(file, stem), ".json")
		if strings.HasPrefix(file, stem) && filepath.Base(s.path(key+number)) == file {
			keys = append(keys, key+number)
		}
	}
	return keys
}

// unused returns the key with the first number that has no file.
func (s Store) unused(key string) string {
	free := key
	for n := 2; s.has(free); n++ {
		free = key + numberMark + strconv.Itoa(n)
	}
	return free
}

func (s Store) has(key string) bool {
	_, err := os.Stat(s.path(key))
	return err == nil
}

// identify sets the key that the review is saved under: that of the file which belongs to the change, else a new one.
// It reports whether the file was another branch's until now, and so needs this one's stamp.
func (r *Review) identify(files []string) (resumed bool, err error) {
	best, key := change.Foreign, r.change.Key
	var written time.Time
	for _, name := range append([]string{key}, r.lineage.FormerKeys...) {
		for _, candidate := range r.store.numbered(name, files) {
			doc, unreadable := r.store.load(candidate)
			if unreadable != nil {
				if name == key && best == change.Foreign { // it may be this change's, so it is named and not passed over
					r.key = candidate
				}
				continue
			}
			match := r.match(doc)
			if match == change.Foreign || doc.written.IsZero() {
				continue
			}
			// Once a branch's log has expired, all reviews of its name fit. The last written is the one in use.
			if cmp.Or(cmp.Compare(match, best), doc.written.Compare(written)) > 0 {
				best, written, r.key = match, doc.written, candidate
			}
		}
	}
	r.key = cmp.Or(r.key, r.store.unused(key))
	if withoutNumber(r.key) != key { // the branch was renamed
		if err := r.rename(); !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		r.key = "" // another process has moved the file meanwhile
		return r.identify(r.store.fileNames())
	}
	return best == change.Possible || best == change.Resumed, nil
}

func (r *Review) match(doc *document) change.Match {
	saved := change.Saved{Key: withoutNumber(doc.Key), Stamp: doc.Stamp, Head: doc.Head, Written: doc.written}
	match := r.lineage.Match(saved)
	if match == change.Possible && !slices.ContainsFunc(doc.Findings, func(f record) bool { return r.editFinder.proof(&f) != nil }) {
		return change.Foreign
	}
	return match
}

// rename moves the review's file to the change's key. It removes the old file only once the new one is saved.
func (r *Review) rename() error {
	unlock, err := r.store.lock()
	if err != nil {
		return notSaved(err)
	}
	defer unlock()
	from := r.key
	doc, err := readDocument(r.store.path(from))
	if err != nil {
		return err
	}
	doc.Key, doc.Stamp = r.store.unused(r.change.Key), r.lineage.Stamp
	if err := r.store.write(doc); err != nil {
		return err
	}
	r.key = doc.Key
	if err := os.Remove(r.store.path(from)); err != nil {
		return fmt.Errorf("cannot remove the review's old file: %w", err)
	}
	return nil
}
