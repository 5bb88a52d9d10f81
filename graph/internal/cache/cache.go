// Package cache keeps records on disk between runs, and shares them between processes.
//
// Invariant: the cache only saves time. Every record is checked when it is read, every failure is a
// miss, and a file is never changed once it has its final name, so no process needs a lock.
package cache

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxBytes bounds the whole folder. The files that were used longest ago go first.
	MaxBytes = 1 << 30
	// segmentBytes is the size at which a file is finished and the next one begun.
	segmentBytes = 64 << 20
	// maxSegments is the number of files in one scope above which the small ones are merged.
	maxSegments = 24
	// abandonedAfter is the age at which an unfinished file is taken to have lost its writer.
	abandonedAfter = 24 * time.Hour
)

// Key identifies a record.
type Key [2]uint64

// Cache is the records of one scope in a folder. A nil Cache holds nothing. It is safe for concurrent use.
type Cache struct {
	dir, scope string
	open       sync.Once
	segments   []*segment

	mu      sync.Mutex
	writer  *writer
	changed bool
	failed  bool
}

// Open returns the cache of a scope, which must be fit for a file name. It touches no file yet.
func Open(dir, scope string) *Cache { return &Cache{dir: dir, scope: scope + "-"} }

// Get returns a record, or nil. It sees what was on disk at its first call.
func (c *Cache) Get(key Key) []byte {
	if c == nil {
		return nil
	}
	c.open.Do(c.openSegments)
	for _, s := range c.segments {
		if data := s.get(key); data != nil {
			return data
		}
	}
	return nil
}

func (c *Cache) openSegments() {
	for _, file := range c.list() {
		if c.owns(file) {
			if s := openSegment(filepath.Join(c.dir, file.Name())); s != nil {
				c.segments = append(c.segments, s)
			}
		}
	}
}

// Put adds a record. Other processes see it after [Cache.Flush].
func (c *Cache) Put(key Key, data []byte) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.put(key, data)
}

func (c *Cache) put(key Key, data []byte) {
	if c.writer == nil && !c.failed {
		c.writer = newWriter(c.dir, c.scope)
		c.failed = c.writer == nil
	}
	if c.failed {
		return
	}
	if c.writer.add(key, data); c.writer.size >= segmentBytes {
		c.finish()
	}
}

func (c *Cache) finish() {
	if c.writer != nil {
		c.failed = !c.writer.finish()
		c.writer, c.changed = nil, true
	}
}

// Flush publishes what was put, and keeps the folder within its bounds.
func (c *Cache) Flush() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.finish(); !c.changed {
		return
	}
	c.merge()
	c.evict()
	c.changed = false
}

// list returns the folder's files, the most recently used first.
func (c *Cache) list() []os.FileInfo {
	entries, _ := os.ReadDir(c.dir) // no folder, no records
	var files []os.FileInfo
	for _, entry := range entries {
		ours := strings.HasSuffix(entry.Name(), finished) || strings.HasSuffix(entry.Name(), unfinished)
		if info, err := entry.Info(); err == nil && ours && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

func (c *Cache) owns(file os.FileInfo) bool {
	return strings.HasPrefix(file.Name(), c.scope) && strings.HasSuffix(file.Name(), finished)
}

// merge joins the smallest files of the scope, since every run that misses leaves one more.
func (c *Cache) merge() {
	files := slices.DeleteFunc(c.list(), func(file os.FileInfo) bool { return !c.owns(file) })
	if len(files) <= maxSegments {
		return
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return cmp.Compare(a.Size(), b.Size()) })
	files = files[:len(files)-maxSegments/2]
	for _, file := range files {
		if s := openSegment(filepath.Join(c.dir, file.Name())); s != nil {
			for key, data := range s.all() {
				c.put(key, data)
			}
			s.close()
		}
	}
	if c.finish(); !c.failed {
		for _, file := range files {
			c.remove(file)
		}
	}
}

func (c *Cache) evict() {
	var total int64
	for _, file := range c.list() {
		total += file.Size()
		if strings.HasSuffix(file.Name(), unfinished) {
			if time.Since(file.ModTime()) > abandonedAfter {
				c.remove(file)
			}
		} else if total > MaxBytes {
			c.remove(file)
		}
	}
}

func (c *Cache) remove(file os.FileInfo) {
	_ = os.Remove(filepath.Join(c.dir, file.Name())) // another process may be first, or hold it open
}
