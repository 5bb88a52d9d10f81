package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ripple/internal/data/change"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

// disk finds objects in the object folders, and leaves their decoding to go-git. It stands in place of go-git's storage, which
//   - loads every pack's whole index before its first read, once for each goroutine (BenchmarkFirstObject);
//   - in a shared clone, loads those indexes again for each object (BenchmarkAllBlobs);
//   - overlooks the loose-*.pack files of `git maintenance` (TestGoGitMissesThePacksOfMaintenance).
type disk struct {
	root   string
	idSize int

	mu    sync.Mutex
	dirs  []string
	packs []*pack
	bases baseCache
}

// places returns the object folders and their packs, listing them again if asked to or on first use.
func (d *disk) places(again bool) ([]string, []*pack) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.dirs != nil && !again {
		return d.dirs, d.packs
	}
	d.dirs = withAlternates(append([]string{d.root}, filepath.SplitList(os.Getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES"))...))
	for _, dir := range d.dirs {
		files, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, file := range files {
			stem, ok := strings.CutSuffix(filepath.Join(dir, "pack", file.Name()), ".idx")
			if !ok || slices.ContainsFunc(d.packs, func(p *pack) bool { return p.stem == stem }) {
				continue
			}
			if p, err := openPack(stem, d); err == nil { // git is asked for what a bad pack holds
				d.packs = append(d.packs, p)
			}
		}
	}
	return d.dirs, d.packs
}

func withAlternates(dirs []string) []string {
	for i := 0; i < len(dirs); i++ {
		list, _ := os.ReadFile(filepath.Join(dirs[i], "info", "alternates"))
		for line := range strings.Lines(string(list)) {
			dir := strings.TrimSpace(line)
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(dirs[i], dir)
			}
			if line[0] != '#' && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// location is where an object lies: in a pack, or else in a loose file.
type location struct {
	pack   *pack
	offset int64
	loose  string
}

func (d *disk) locate(id ID, again bool) (location, bool) {
	if len(id) != d.idSize {
		return location{}, false
	}
	dirs, packs := d.places(again)
	for _, p := range packs {
		if offset, ok := p.index.find(id); ok {
			return location{pack: p, offset: offset}, true
		}
	}
	digits := Hex(id)
	for _, dir := range dirs {
		path := filepath.Join(dir, digits[:2], digits[2:])
		if _, err := os.Stat(path); err == nil {
			return location{loose: path}, true
		}
	}
	return location{}, false
}

// find is like locate, but looks again after a miss, as a fetch or a repack may have added packs.
func (d *disk) find(id ID) (location, bool) {
	if at, ok := d.locate(id, false); ok {
		return at, true
	}
	return d.locate(id, true)
}

func (d *disk) read(id ID, buf []byte) (o object, err error) {
	at, ok := d.find(id)
	switch {
	case !ok:
		return o, errNotFound
	case at.pack != nil:
		return at.pack.read(at.offset, buf, 0)
	}
	err = openLoose(at.loose, func(r *objfile.Reader) error {
		kind, size, err := r.Header()
		if err != nil {
			return err
		}
		out, err := sized(buf, size)
		if err != nil {
			return err
		}
		_, err = out.ReadFrom(r)
		o = object{kind, out.Bytes()}
		return err
	})
	return o, err
}

func (d *disk) size(id ID) (size int64, err error) {
	at, ok := d.find(id)
	switch {
	case !ok:
		return 0, errNotFound
	case at.pack != nil:
		return at.pack.size(at.offset)
	}
	err = openLoose(at.loose, func(r *objfile.Reader) (err error) {
		_, size, err = r.Header()
		return err
	})
	return size, err
}

// copy streams an object that is stored whole. It writes nothing for a delta.
func (d *disk) copy(w io.Writer, id ID) error {
	at, ok := d.find(id)
	switch {
	case !ok:
		return errNotFound
	case at.pack != nil:
		return at.pack.copy(w, at.offset)
	}
	return openLoose(at.loose, func(r *objfile.Reader) error {
		_, _, err := r.Header()
		if err == nil {
			_, err = io.Copy(w, r)
		}
		return err
	})
}

func openLoose(path string, use func(*objfile.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	r, err := objfile.NewReader(file)
	if err == nil {
		err = errors.Join(use(r), r.Close())
	}
	return errors.Join(err, file.Close())
}

// sized returns an empty buffer that takes size bytes without growing.
func sized(buf []byte, size int64) (*bytes.Buffer, error) {
	if size > change.MaxRead {
		return nil, change.ErrTooLarge
	}
	return bytes.NewBuffer(slices.Grow(buf[:0], int(max(size, 0))+bytes.MinRead)), nil
}

// withPrefix lists the ids that start with at least two hex digits.
func (d *disk) withPrefix(digits string) []ID {
	var ids []ID
	dirs, packs := d.places(true)
	for _, p := range packs {
		ids = append(ids, p.index.withPrefix(digits)...)
	}
	for _, dir := range dirs {
		files, _ := os.ReadDir(filepath.Join(dir, digits[:2]))
		for _, file := range files {
			if id := ParseID(digits[:2] + file.Name()); id != "" && strings.HasPrefix(file.Name(), digits[2:]) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (d *disk) close() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, p := range d.packs {
		for _, file := range []io.Closer{p.file, p.index.file} {
			err = errors.Join(err, file.Close())
		}
	}
	d.dirs, d.packs = nil, nil
	return err
}
