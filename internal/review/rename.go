package review

import (
	"errors"
	"io/fs"
	"os"

	"ripple/internal/change"
)

// adopt moves the review of a renamed branch to its new name, unless that has one of its own.
func (s Store) adopt(c *change.Change) error {
	if c.FormerKeys == nil || s.has(c.Key) {
		return nil
	}
	for _, former := range c.FormerKeys() {
		if s.has(former) {
			return s.move(former, c.Key)
		}
	}
	return nil
}

func (s Store) has(key string) bool {
	_, err := os.Stat(s.path(key))
	return !errors.Is(err, fs.ErrNotExist)
}

// move removes the old file only once the new one is saved.
func (s Store) move(from, to string) error {
	unlock, err := s.lock()
	if err != nil {
		return notSaved(err)
	}
	defer unlock()
	if s.has(to) { // another process came first
		return nil
	}
	doc, err := s.load(from)
	if err != nil {
		return err
	}
	doc.Key = to
	data, err := doc.encode()
	if err == nil {
		err = s.save(to, data)
	}
	if err != nil {
		return notSaved(err)
	}
	return os.Remove(s.path(from))
}
