package store

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// maxDeltaDepth is past the longest chain that git writes; only a damaged pack reaches it.
const maxDeltaDepth = 5000

var errBadDelta = errors.New("bad delta in a pack")

// pack reads one pack file, with a go-git scanner for each goroutine. go-git inflates entries and applies deltas.
// Its Packfile type would follow the deltas too, but needs the whole index in memory and serves one goroutine.
type pack struct {
	stem     string
	file     *os.File
	index    packIndex
	scanners sync.Pool
	bases    *baseCache
}

func openPack(stem string, d *disk) (*pack, error) {
	p := &pack{stem: stem, bases: &d.bases}
	p.index.idSize = d.idSize
	err := p.index.open(stem + ".idx")
	if err != nil {
		return nil, err
	}
	if p.file, err = openRemovable(stem + ".pack"); err != nil {
		return nil, errors.Join(err, p.index.file.Close())
	}
	p.scanners.New = func() any { return packfile.NewScanner(io.NewSectionReader(p.file, 0, math.MaxInt64)) }
	return p, nil
}

// openRemovable opens a file that stays open for the whole run. On Windows, os.Open would keep `git gc` from deleting it.
func openRemovable(path string) (*os.File, error) {
	if runtime.GOOS == "windows" {
		if file, err := os.OpenInRoot(filepath.Split(path)); err == nil { // fails for a link that leaves the folder
			return file, nil
		}
	}
	return os.Open(path)
}

// entry reads what the pack holds at offset. It inflates the content only if want says so.
func (p *pack) entry(offset int64, buf []byte, want func(plumbing.ObjectType) bool) (*packfile.ObjectHeader, []byte, error) {
	scanner := p.scanners.Get().(*packfile.Scanner)
	defer p.scanners.Put(scanner)
	header, err := scanner.SeekObjectHeader(offset)
	if err != nil || !want(header.Type) {
		return header, nil, err
	}
	out, err := sized(buf, header.Length)
	if err != nil {
		return header, nil, err
	}
	_, _, err = scanner.NextObject(out)
	return header, out.Bytes(), err
}

func (p *pack) read(offset int64, buf []byte, depth int) (object, error) {
	if o, ok := p.bases.get(p, offset); ok {
		return object{o.kind, append(buf[:0], o.data...)}, nil
	}
	header, data, err := p.entry(offset, buf, plumbing.ObjectType.Valid)
	if err != nil {
		return object{}, err
	}
	if !header.Type.IsDelta() {
		return object{header.Type, data}, nil
	}
	base, err := p.base(header, depth+1)
	if err != nil {
		return object{}, err
	}
	data, err = packfile.PatchDelta(base.data, data)
	return object{base.kind, data}, err
}

// base returns the object that a delta builds on. The caller must not change it.
func (p *pack) base(delta *packfile.ObjectHeader, depth int) (object, error) {
	offset, found := delta.OffsetReference, true
	if delta.Type == plumbing.REFDeltaObject {
		offset, found = p.index.find(ID(delta.Reference[:]))
	}
	if !found || depth > maxDeltaDepth {
		return object{}, errBadDelta
	}
	if o, ok := p.bases.get(p, offset); ok {
		return o, nil
	}
	o, err := p.read(offset, nil, depth)
	if err == nil {
		p.bases.put(p, offset, o)
	}
	return o, err
}

func (p *pack) copy(w io.Writer, offset int64) error {
	scanner := p.scanners.New().(*packfile.Scanner) // not from the pool, as it may be left in mid-object
	header, err := scanner.SeekObjectHeader(offset)
	if err == nil && !header.Type.IsDelta() {
		_, _, err = scanner.NextObject(w)
	}
	return err
}

func (p *pack) size(offset int64) (int64, error) {
	header, delta, err := p.entry(offset, nil, plumbing.ObjectType.IsDelta)
	if err != nil {
		return 0, err
	}
	if !header.Type.IsDelta() {
		return header.Length, nil
	}
	_, n := binary.Uvarint(delta) // a delta opens with the sizes of its base and its result
	if n <= 0 {
		return 0, errBadDelta
	}
	size, _ := binary.Uvarint(delta[n:])
	return int64(size), nil
}

// baseCache keeps the objects that deltas were lately built on, in two generations of bounded size.
type baseCache struct {
	mu         sync.Mutex
	young, old map[location]object
	youngBytes int
}

const generationBytes = 8 << 20

func (c *baseCache) get(p *pack, offset int64) (object, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := location{pack: p, offset: offset}
	o, ok := c.young[at]
	if !ok {
		o, ok = c.old[at]
	}
	return o, ok
}

func (c *baseCache) put(p *pack, offset int64, o object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.youngBytes > generationBytes {
		c.old, c.young, c.youngBytes = c.young, map[location]object{}, 0
	}
	c.young[location{pack: p, offset: offset}] = o
	c.youngBytes += cap(o.data)
}
