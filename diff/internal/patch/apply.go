package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// Fit is a patch laid over a tree.
type Fit struct {
	// Pairs holds, by path, each file before and after the patch.
	Pairs []store.Pair
	// Applied is true if the tree is the patch's new side, and false if it is the old.
	Applied bool
	// Loose is true if some hunk matched only once the white space at the ends of lines was disregarded.
	Loose bool
	// Omitted lists the files whose content the patch does not give.
	Omitted []string
}

// Fit finds out whether the tree has the patch applied or not, and makes the other side in source.
// Start is the folder, from the root, that the user is in.
func (p *Patch) Fit(source *snapshot.Source, tree change.Snapshot, start string) (*Fit, error) {
	err := p.place(start, func(path string) bool {
		_, ok := tree.Lookup(path)
		return ok
	})
	if err != nil {
		return nil, err
	}
	p.files = slices.DeleteFunc(p.files, func(f *file) bool { // a submodule's own files are no part of this tree
		return slices.ContainsFunc(p.submodules, func(path string) bool { return strings.HasPrefix(f.sides[newSide].name, path+"/") })
	})
	forward, backward := p.attempt(source, tree, oldSide), p.attempt(source, tree, newSide)
	if err := cmp.Or(forward.err, backward.err); err != nil {
		return nil, err
	}
	// A patch that only adds lines can fit both ways, so the better fit decides.
	best := slices.MinFunc([]*attempt{forward, backward}, func(a, b *attempt) int {
		return cmp.Or(len(a.rejects)-len(b.rejects), b.sameIDs-a.sameIDs, a.offset-b.offset, b.matched-a.matched)
	})
	if len(best.rejects) > 0 {
		return nil, fmt.Errorf("the patch does not match the working tree, forwards or in reverse: %s; check out the commit that it was made from", best.rejects[0])
	}
	fit := &Fit{Applied: best == backward, Loose: best.loose, Omitted: slices.Concat(best.omitted, p.Omitted, p.submodules)}
	for _, path := range slices.Sorted(maps.Keys(best.entries)) {
		var sides [2]change.Entry
		sides[best.from], _ = tree.Lookup(path)
		if sides[best.to] = best.entries[path]; sides[oldSide] != sides[newSide] {
			fit.Pairs = append(fit.Pairs, store.Pair{Old: sides[oldSide], New: sides[newSide]})
		}
	}
	return fit, nil
}

// attempt applies a patch in one direction, and notes how well it fits.
type attempt struct {
	source   *snapshot.Source
	tree     change.Snapshot
	from, to int
	// entries holds the files made so far; a removed one is zero.
	entries map[string]change.Entry
	omitted []string
	err     error

	rejects []string
	loose   bool
	// sameIDs counts files whose id is the one in the patch, offset the lines by which hunks had
	// moved, and matched the lines that were found.
	sameIDs, offset, matched int
}

func (p *Patch) attempt(source *snapshot.Source, tree change.Snapshot, from int) *attempt {
	a := &attempt{source: source, tree: tree, from: from, to: 1 - from, entries: map[string]change.Entry{}}
	files := slices.Clone(p.files)
	if from == newSide {
		slices.Reverse(files)
	}
	for _, f := range files {
		a.apply(f)
	}
	return a
}

func (a *attempt) lookup(path string) change.Entry {
	e, made := a.entries[path]
	if !made {
		e, _ = a.tree.Lookup(path)
	}
	return e
}

func (a *attempt) reject(path string, line int, why string) {
	a.rejects = append(a.rejects, fmt.Sprintf("%s:%d %s", path, line, why))
}

func (a *attempt) apply(f *file) {
	from, to := f.sides[a.from], f.sides[a.to]
	have := a.input(f)
	switch {
	case from.absent && have.Mode != 0:
		a.reject(from.name, 1, "exists, with other content")
	case !from.absent && have.Mode == 0 && !f.startsEmpty(a.from):
		a.reject(from.name, f.firstLine(a.from), "is in a file that does not exist")
	case from.name != to.name && !f.copied && a.lookup(to.name).Mode != 0:
		a.reject(to.name, 1, "exists already")
	default:
		idMatches := hasID(have, from.id) && from.id != to.id
		modeMatches := from.id == "" && from.mode == have.Mode && from.mode != to.mode // a patch of `chmod +x` alone has no ids
		if idMatches || modeMatches {
			a.sameIDs++
		}
		a.transform(f, have)
	}
}

// input returns the entry that a file's patch starts from.
func (a *attempt) input(f *file) change.Entry {
	from := f.sides[a.from]
	have := a.lookup(from.name)
	if f.copied && a.from == oldSide && !hasID(have, from.id) {
		// A copy is made from the file as it was, though the same patch may have changed it above.
		if original, ok := a.tree.Lookup(from.name); ok && (from.id == "" || hasID(original, from.id)) {
			return original
		}
	}
	return have
}

func hasID(e change.Entry, digits string) bool {
	return digits != "" && strings.HasPrefix(store.Hex(e.ID), digits)
}

// startsEmpty reports whether a plain diff has nothing on one side, which may then be absent.
func (f *file) startsEmpty(side int) bool {
	return !f.fromGit && len(f.hunks) == 1 && f.hunks[0].start[side] == 0 && len(f.hunks[0].side(side)) == 0
}

func (f *file) firstLine(side int) int {
	if len(f.hunks) == 0 {
		return 1
	}
	return f.hunks[0].start[side] + 1
}

func (a *attempt) transform(f *file, have change.Entry) {
	from, to := f.sides[a.from], f.sides[a.to]
	result := change.Entry{Path: to.name, ID: have.ID, Mode: cmp.Or(to.mode, have.Mode, change.Regular)}
	if f.binary || len(f.hunks) > 0 || have.Mode == 0 || to.absent {
		data, ok := a.content(f, have)
		if !ok {
			return
		}
		if result.ID = a.source.Add(data); result.Mode == change.Submodule {
			result.ID = store.ParseID(strings.TrimPrefix(strings.TrimSpace(string(data)), "Subproject commit "))
		}
		if to.absent && len(data) > 0 && !f.omitsContent() {
			a.reject(from.name, 1, "is in a file that holds more than the patch says")
		}
	}
	if !f.copied || a.from == newSide {
		a.entries[from.name] = change.Entry{}
	}
	if !to.absent && (!f.copied || a.from == oldSide) {
		a.entries[to.name] = result
	}
}

// omitsContent reports whether a deletion has no hunk, as after `git diff --irreversible-delete`.
func (f *file) omitsContent() bool { return f.sides[newSide].absent && len(f.hunks) == 0 }

func (a *attempt) content(f *file, have change.Entry) (data []byte, ok bool) {
	data, err := a.source.Read(have, nil)
	if err != nil {
		a.err = err
		return nil, false
	}
	switch {
	case f.binary:
		return a.binaryContent(f, have, data)
	case f.omitsContent() && a.from == newSide:
		return a.storedContent(f)
	}
	return a.textContent(f, string(data))
}

func (a *attempt) binaryContent(f *file, have change.Entry, data []byte) ([]byte, bool) {
	from, to := f.sides[a.from], f.sides[a.to]
	switch {
	case have.Mode != 0 && from.id != "" && !hasID(have, from.id):
		a.reject(from.name, 1, "is in a binary file with other content")
		return nil, false
	case to.absent:
		return nil, true
	case to.data == nil:
		return a.storedContent(f)
	}
	var out bytes.Buffer
	if err := gitdiff.Apply(&out, bytes.NewReader(data), &gitdiff.File{IsBinary: true, BinaryFragment: to.data}); err != nil {
		a.reject(from.name, 1, "is in a binary file that the patch's data does not fit")
		return nil, false
	}
	return out.Bytes(), true
}

// storedContent looks in the repository for a side that the patch names only by its id.
func (a *attempt) storedContent(f *file) ([]byte, bool) {
	to := f.sides[a.to]
	if hasID(change.Entry{ID: a.source.Objects.BlobID(nil)}, to.id) {
		return nil, true
	}
	if ids := a.source.Objects.WithPrefix(to.id); len(ids) == 1 {
		if data, err := a.source.Objects.Blob(ids[0], nil); err == nil {
			return data, true
		}
	}
	a.omitted = append(a.omitted, to.name)
	return nil, false
}
