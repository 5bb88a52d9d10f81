package index

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

var errDamaged = errors.New("it is damaged")

// file is one index file as written.
type file struct {
	Index
	idSize int
	sparse bool
	// shared names the file that a split index builds on; bitmaps says what to delete and replace in it.
	shared  store.ID
	bitmaps string
}

// cursor reads through a string. Past its end it gives zeros, and remembers that it did.
type cursor struct {
	rest  string
	short bool
}

func (c *cursor) take(n int) (taken string) {
	if n < 0 || n > len(c.rest) {
		c.rest, c.short = "", true
		return ""
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

func (c *cursor) until(end byte) string {
	taken := c.take(strings.IndexByte(c.rest, end))
	c.take(1)
	return taken
}

// number reads n bytes, the highest first.
func (c *cursor) number(n int) (value uint64) {
	for _, b := range []byte(c.take(n)) {
		value = value<<8 | uint64(b)
	}
	return value
}

// word is number(4), unrolled because each entry holds ten.
func (c *cursor) word() uint32 {
	w := c.take(4)
	if w == "" {
		return 0
	}
	return uint32(w[0])<<24 | uint32(w[1])<<16 | uint32(w[2])<<8 | uint32(w[3])
}

// varint reads git's offset encoding.
func (c *cursor) varint() int {
	b := c.number(1)
	value := b & 0x7f
	for b&0x80 != 0 {
		b = c.number(1)
		value = (value+1)<<7 | b&0x7f
	}
	return int(value)
}

// parse reads the layout that git describes in gitformat-index(5): a header, the entries, extensions and a checksum.
func (f *file) parse(data string) error {
	c := &cursor{rest: data}
	magic, version, count := c.take(4), c.word(), int(c.word())
	if magic != "DIRC" || count < 0 || count > len(data)/f.idSize {
		return errDamaged
	}
	if version < 2 || version > 4 {
		return fmt.Errorf("its version is %d", version)
	}
	f.Entries, f.Details = make([]change.Entry, 0, count), make([]Detail, 0, count)
	previous := ""
	for range count {
		previous = f.parseEntry(c, version, previous)
	}
	for len(c.rest) > f.idSize { // a checksum ends the file
		name := c.take(4)
		if err := f.parseExtension(name, &cursor{rest: c.take(int(c.word()))}); err != nil {
			return err
		}
	}
	if c.short {
		return errDamaged
	}
	return nil
}

func (f *file) parseEntry(c *cursor, version uint32, previous string) (path string) {
	const assumeValid, extended, skipWorktree, intentToAdd = 0x8000, 0x4000, 0x4000, 0x2000
	start := len(c.rest)
	var d Detail
	d.Stat.Changed = Time{c.word(), c.word()}
	d.Stat.Modified = Time{c.word(), c.word()}
	c.take(4) // device
	d.Stat.Inode = c.word()
	mode := change.Mode(c.word())
	c.take(8) // owner and group
	d.Stat.Size = c.word()
	id := store.ID(c.take(f.idSize))
	flags, more := c.number(2), uint64(0)
	if flags&extended != 0 {
		more = c.number(2)
	}
	d.stage = uint8(flags >> 12 & 3)
	d.Flags = Assumed.when(flags&assumeValid) | Skipped.when(more&skipWorktree) | Intended.when(more&intentToAdd)
	if version == 4 { // a path is stored as the bytes to drop from the one before, and the bytes to add
		keep := max(len(previous)-max(c.varint(), 0), 0)
		path = previous[:keep] + c.until(0)
	} else {
		path = c.until(0)
		c.take(-(start - len(c.rest)) & 7) // padding to a multiple of eight bytes
	}
	f.add(change.Entry{Path: path, ID: id, Mode: mode}, d)
	return path
}

func (f Flags) when(bit uint64) Flags {
	if bit == 0 {
		return 0
	}
	return f
}

func (f *file) parseExtension(name string, c *cursor) error {
	switch {
	case name == "TREE":
		f.trees = make(map[string]store.ID, len(c.rest)/(f.idSize+12))
		f.parseTree(c, "")
	case name == "link":
		f.shared, f.bitmaps = store.ID(c.take(f.idSize)), c.rest
	case name == "sdir":
		f.sparse = true
	case name[0] < 'A' || name[0] > 'Z': // only those in capitals may be passed over
		return fmt.Errorf("it has the unknown extension %q", name)
	}
	return nil
}

// parseTree reads the cached id of a folder and of those in it. A count of -1 entries marks an id that is out of date.
func (f *file) parseTree(c *cursor, parent string) {
	folder := c.until(0)
	if folder != "" {
		folder = parent + folder + "/"
	}
	valid := !strings.HasPrefix(c.until(' '), "-")
	children, _ := strconv.Atoi(c.until('\n'))
	if valid {
		f.trees[folder] = store.ID(c.take(f.idSize))
	}
	for ; children > 0 && !c.short; children-- {
		f.parseTree(c, folder)
	}
}

// join completes a split index with the entries of the file that it builds on.
func (f *file) join(shared *file) error {
	c := &cursor{rest: f.bitmaps}
	deleted, replaced := parseBitmap(c, len(shared.Entries)), parseBitmap(c, len(shared.Entries))
	type row struct {
		change.Entry
		Detail
	}
	var rows []row
	next := 0 // replacements come first, in order, and have no paths
	for i, e := range shared.Entries {
		r := row{e, shared.Details[i]}
		if replaced[i] {
			if next == len(f.Entries) {
				return errDamaged
			}
			r = row{f.Entries[next], f.Details[next]}
			r.Path = e.Path
			next++
		}
		if !deleted[i] {
			rows = append(rows, r)
		}
	}
	for ; next < len(f.Entries); next++ {
		rows = append(rows, row{f.Entries[next], f.Details[next]})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a.Path, b.Path) })
	f.Entries, f.Details = nil, nil
	for _, r := range rows {
		f.add(r.Entry, r.Detail)
	}
	return nil
}

// parseBitmap reads the first n bits of an EWAH bitmap: runs of equal words, each followed by literal words.
func parseBitmap(c *cursor, n int) []bool {
	c.word() // the number of bits
	words := &cursor{rest: c.take(8 * int(c.word()))}
	c.word() // the place of the last run
	bits := make([]bool, 0, n)
	push := func(word uint64) {
		for i := 0; i < 64 && len(bits) < n; i++ {
			bits = append(bits, word>>i&1 == 1)
		}
	}
	for words.rest != "" {
		marker := words.number(8)
		for run := uint32(marker >> 1); run > 0 && len(bits) < n; run-- {
			push(-(marker & 1))
		}
		for literals := marker >> 33; literals > 0 && words.rest != ""; literals-- {
			push(words.number(8))
		}
	}
	return bits[:n]
}
