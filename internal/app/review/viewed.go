package review

import (
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

const hunkHashLength = 16

// Viewed reports whether a hunk is marked as viewed or, for a nil hunk, whether all of the file is.
// A mark holds for as long as the hunk adds and deletes the same lines.
func (r *Review) Viewed(file *change.File, hunk *change.Hunk) bool {
	viewed := r.view.Load().viewed
	if len(viewed) == 0 {
		return false
	}
	for _, hash := range r.hashes(file, hunk) {
		if !slices.ContainsFunc(viewed[hash], func(path string) bool { return r.marks(path, file) }) {
			return false
		}
	}
	return true
}

// SetViewed marks or unmarks some hunks, or all of the file if none is given, as a step that can be undone.
func (r *Review) SetViewed(file *change.File, viewed bool, hunks ...*change.Hunk) error {
	parts := []impact.Part{{Of: file}}
	if len(hunks) > 0 {
		parts = nil
	}
	for _, hunk := range hunks {
		parts = append(parts, impact.Part{Of: file, Hunk: hunk})
	}
	return r.SetPartsViewed(parts, viewed)
}

// SetPartsViewed is like [Review.SetViewed] for the hunks of any files.
func (r *Review) SetPartsViewed(parts []impact.Part, viewed bool) error {
	var marks, removed []mark
	files := map[string][]*change.File{} // by the hash of a hunk
	for _, p := range parts {
		for _, hash := range r.hashes(p.Of, p.Hunk) {
			marks, files[hash] = append(marks, mark{Path: p.Of.Path, Hunk: hash}), append(files[hash], p.Of)
		}
	}
	unmark := func(doc *document) (gone []mark) {
		doc.Viewed = slices.DeleteFunc(doc.Viewed, func(m mark) bool {
			mine := slices.ContainsFunc(files[m.Hunk], func(file *change.File) bool { return r.marks(m.Path, file) })
			if mine {
				gone = append(gone, m)
			}
			return mine
		})
		return gone
	}
	return r.undoable("viewed mark", func(doc *document) error {
		if removed = unmark(doc); viewed {
			doc.Viewed = append(doc.Viewed, marks...)
		}
		return nil
	}, func(doc *document) {
		unmark(doc)
		doc.Viewed = append(doc.Viewed, removed...)
	})
}

// marks reports whether a mark made under path is for file. A path that is gone may have become any other.
func (r *Review) marks(path string, file *change.File) bool {
	if path == file.Path || path == file.OldPath {
		return true
	}
	_, inHead := r.change.Head.Lookup(path)
	_, inBase := r.change.Base.Lookup(path)
	return !inHead && !inBase
}

// hashes returns the hash of one hunk of a file, or of each for a nil hunk.
func (r *Review) hashes(file *change.File, hunk *change.Hunk) []string {
	d, err := file.Diff()
	if err != nil || len(d.Hunks) == 0 {
		return []string{digest(string(file.Old.ID), string(file.New.ID))[:hunkHashLength]}
	}
	cached, ok := r.hunks.Load(file)
	if !ok {
		cached, _ = r.hunks.LoadOrStore(file, hashHunks(d.Hunks))
	}
	hashes := cached.([]string)
	if hunk == nil {
		return hashes
	}
	i, found := slices.BinarySearchFunc(d.Hunks, hunk, func(a change.Hunk, b *change.Hunk) int {
		return a.OldStart + a.NewStart - b.OldStart - b.NewStart
	})
	if !found { // it was cut from another diff of the file, such as one that ignores spacing
		return hashHunks([]change.Hunk{*hunk})
	}
	return hashes[i : i+1]
}

// hashHunks leaves out context and line numbers, which a rebase moves, and numbers the hunks that are alike.
func hashHunks(hunks []change.Hunk) []string {
	hashes := make([]string, len(hunks))
	alike := map[string]int{}
	for i, hunk := range hunks {
		var changed strings.Builder
		for _, line := range hunk.Lines {
			if line.Op != change.Keep {
				changed.WriteString(string(line.Op) + line.Text + "\n")
			}
		}
		hashes[i] = digest(changed.String(), strconv.Itoa(alike[changed.String()]))[:hunkHashLength]
		alike[changed.String()]++
	}
	return hashes
}
