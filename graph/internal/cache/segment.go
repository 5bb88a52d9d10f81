package cache

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"
)

// A segment file holds its records end to end, then one index entry for each, sorted by key, then their number.
const (
	finished   = ".seg"
	unfinished = ".part"
	entryBytes = 28
	countBytes = 4
)

var order = binary.LittleEndian

type entry struct {
	key               Key
	offset, size, sum uint32
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k[0], other[0]), cmp.Compare(k[1], other[1]))
}

// checksum covers the key too, so that a damaged index cannot pass one record off as another.
func checksum(key Key, data []byte) uint32 {
	mixed := key[0] ^ key[1]*31
	return crc32.ChecksumIEEE(data) ^ uint32(mixed) ^ uint32(mixed>>32)
}

type segment struct {
	file  *os.File
	size  int64
	index []byte
}

// openSegment returns nil for a file that is no segment.
func openSegment(path string) *segment {
	file, err := os.OpenInRoot(filepath.Split(path)) // on Windows, os.Open would keep a merge from deleting the file
	if err != nil {
		return nil
	}
	s := &segment{file: file}
	if info, err := file.Stat(); err == nil {
		s.size = info.Size()
		if time.Since(info.ModTime()) > time.Hour {
			_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as used; a read-only cache just ages
		}
	}
	if count := s.read(s.size-countBytes, countBytes); count != nil {
		size := int64(order.Uint32(count)) * entryBytes
		s.index = s.read(s.size-countBytes-size, size)
	}
	if s.index == nil {
		s.close()
		return nil
	}
	return s
}

func (s *segment) close() { _ = s.file.Close() }

func (s *segment) read(offset, size int64) []byte {
	if offset < 0 || offset+size > s.size {
		return nil
	}
	data := make([]byte, size, (size+7)&^7) // a whole number of words is aligned for any reader
	if _, err := s.file.ReadAt(data, offset); err != nil {
		return nil
	}
	return data
}

func (s *segment) key(i int) Key {
	raw := s.index[i*entryBytes:]
	return Key{order.Uint64(raw), order.Uint64(raw[8:])}
}

func (s *segment) record(i int) []byte {
	raw := s.index[i*entryBytes:]
	data := s.read(int64(order.Uint32(raw[16:])), int64(order.Uint32(raw[20:])))
	if data == nil || checksum(s.key(i), data) != order.Uint32(raw[24:]) {
		return nil
	}
	return data
}

func (s *segment) get(key Key) []byte {
	i, found := sort.Find(len(s.index)/entryBytes, func(i int) int { return key.compare(s.key(i)) })
	if !found {
		return nil
	}
	return s.record(i)
}

// all yields the records that are whole.
func (s *segment) all() iter.Seq2[Key, []byte] {
	return func(yield func(Key, []byte) bool) {
		for i := range len(s.index) / entryBytes {
			if data := s.record(i); data != nil && !yield(s.key(i), data) {
				return
			}
		}
	}
}

type writer struct {
	file    *os.File
	out     *bufio.Writer // keeps its first error for Flush
	size    uint32
	entries []entry
}

// newWriter returns nil if the folder cannot be written.
func newWriter(dir, prefix string) *writer {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil
	}
	file, err := os.CreateTemp(dir, prefix+"*"+unfinished)
	if err != nil {
		return nil
	}
	return &writer{file: file, out: bufio.NewWriterSize(file, 256<<10)}
}

func (w *writer) add(key Key, data []byte) {
	w.entries = append(w.entries, entry{key, w.size, uint32(len(data)), checksum(key, data)})
	w.size += uint32(len(data))
	_, _ = w.out.Write(data)
}

// finish writes the index, gives the file its final name, and reports whether all of that worked.
func (w *writer) finish() bool {
	slices.SortFunc(w.entries, func(a, b entry) int { return a.key.compare(b.key) })
	index := make([]byte, 0, len(w.entries)*entryBytes+countBytes)
	for _, e := range w.entries {
		index = order.AppendUint64(order.AppendUint64(index, e.key[0]), e.key[1])
		index = order.AppendUint32(order.AppendUint32(order.AppendUint32(index, e.offset), e.size), e.sum)
	}
	_, _ = w.out.Write(order.AppendUint32(index, uint32(len(w.entries))))
	name := w.file.Name()
	if cmp.Or(w.out.Flush(), w.file.Close()) == nil && os.Rename(name, strings.TrimSuffix(name, unfinished)+finished) == nil {
		return true
	}
	_ = os.Remove(name)
	return false
}
