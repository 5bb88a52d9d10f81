package store

import (
	"encoding/binary"
	"errors"
	"os"
	"sort"
	"strings"
	"sync/atomic"
)

// The layout of a version 2 pack index: a header, a table of counts by first byte, then four columns
// (ids, checksums, offsets, large offsets). See gitformat-pack(5).
const (
	indexHeader = "\xfftOc\x00\x00\x00\x02"
	indexIDs    = len(indexHeader) + 256*4
	largeOffset = 1 << 31
)

// packIndex looks ids up in a pack's index, reading only the parts that are asked for.
// go-git's idxfile reads all of it, at a cost that grows with the history (BenchmarkFirstObject).
type packIndex struct {
	file   *os.File
	idSize int
	// before[b] counts the ids whose first byte is less than b.
	before  [257]int
	buckets [256]atomic.Pointer[bucket]
}

// bucket holds the rows whose ids share a first byte.
type bucket struct{ ids, offsets []byte }

func (x *packIndex) open(path string) (err error) {
	if x.file, err = openRemovable(path); err != nil {
		return err
	}
	head := x.readAt(0, indexIDs)
	ok := strings.HasPrefix(string(head), indexHeader)
	for b := 0; ok && b < 256; b++ {
		x.before[b+1] = int(binary.BigEndian.Uint32(head[len(indexHeader)+4*b:]))
		ok = x.before[b+1] >= x.before[b]
	}
	if !ok || x.readAt(indexIDs+x.before[256]*(x.idSize+8), 1) == nil {
		return errors.Join(errors.New("unknown pack index format"), x.file.Close())
	}
	return nil
}

// readAt returns nil if the file lacks those bytes.
func (x *packIndex) readAt(offset, n int) []byte {
	data := make([]byte, n)
	if _, err := x.file.ReadAt(data, int64(offset)); err != nil {
		return nil
	}
	return data
}

func (x *packIndex) bucket(first byte) *bucket {
	b := x.buckets[first].Load()
	if b == nil {
		start, n := x.before[first], x.before[int(first)+1]-x.before[first]
		b = &bucket{
			ids:     x.readAt(indexIDs+start*x.idSize, n*x.idSize),
			offsets: x.readAt(indexIDs+x.before[256]*(x.idSize+4)+start*4, n*4),
		}
		x.buckets[first].Store(b)
	}
	return b
}

func (x *packIndex) find(id ID) (offset int64, ok bool) {
	b := x.bucket(id[0])
	n := min(len(b.ids)/x.idSize, len(b.offsets)/4)
	i := sort.Search(n, func(i int) bool { return string(b.ids[i*x.idSize:][:x.idSize]) >= string(id) })
	if i == n || string(b.ids[i*x.idSize:][:x.idSize]) != string(id) {
		return 0, false
	}
	small := binary.BigEndian.Uint32(b.offsets[4*i:])
	if small < largeOffset {
		return int64(small), true
	}
	large := x.readAt(indexIDs+x.before[256]*(x.idSize+8)+8*int(small-largeOffset), 8)
	if large == nil {
		return 0, false
	}
	return int64(binary.BigEndian.Uint64(large)), true
}

func (x *packIndex) withPrefix(digits string) (found []ID) {
	least := ParseID(digits + strings.Repeat("0", 2*x.idSize-len(digits)))
	for ids := x.bucket(least[0]).ids; len(ids) > 0; ids = ids[x.idSize:] {
		if id := ID(ids[:x.idSize]); strings.HasPrefix(Hex(id), digits) {
			found = append(found, id)
		}
	}
	return found
}
