package review

import (
	"encoding/hex"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// A finding keeps up to maxEdits of its own changed lines, and as many from the first files of the change.
const maxEdits = 6

// workSample is a sample of the change that a finding was made on, by which that change is known under another key.
type workSample struct {
	// Own holds those of the finding's lines that the change added or deleted.
	Own    []lineEdit `json:"own,omitempty"`
	Sample []lineEdit `json:"sample,omitempty"`
}

// lineEdit is a line that a change added to a file or deleted from it. A change with no such line, as to
// an image, has the file's Blob instead.
type lineEdit struct {
	Path    string `json:"path"`
	Line    string `json:"line,omitempty"`
	Blob    string `json:"blob,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
}

// editFinder finds edits in snapshots. It is not safe for concurrent use.
type editFinder struct {
	change    *change.Change
	lineage   *change.Lineage
	locator   *locator
	sample    []lineEdit
	lines     map[change.BlobID]map[string]bool
	committed map[string][]change.Snapshot
}

func newTracer(l *locator, lineage *change.Lineage) *editFinder {
	return &editFinder{
		change: l.change, lineage: lineage, locator: l,
		lines: map[change.BlobID]map[string]bool{}, committed: map[string][]change.Snapshot{},
	}
}

func lineHash(line string) string { return digest(strings.Join(strings.Fields(line), " "))[:12] }

// editsOf lists the lines that say enough to be recognised: `}` is added by every change.
func editsOf(path string, side change.Side, lines []string) (edits []lineEdit) {
	for _, line := range lines {
		if letters(line) > 1 {
			edits = append(edits, lineEdit{Path: path, Line: lineHash(line), Deleted: side == change.Old})
		}
	}
	return edits
}

// workAt describes the change for a finding.
func (t *editFinder) workAt(a anchor) *workSample {
	if t.sample == nil {
		files := t.change.Files[:min(len(t.change.Files), maxEdits)]
		for _, file := range files {
			t.sample = append(t.sample, t.sampleOf(file, maxEdits/len(files))...)
		}
	}
	return &workSample{Own: t.made(editsOf(a.Path, a.Side, a.Lines), maxEdits), Sample: t.sample}
}

// sampleOf prefers added lines: two changes that rewrite one line in different ways delete the same.
func (t *editFinder) sampleOf(file *change.File, limit int) []lineEdit {
	if d, err := file.Diff(); err == nil {
		var added, deleted []string
		for _, hunk := range d.Hunks {
			for _, line := range hunk.Lines {
				if line.Op == change.Delete {
					deleted = append(deleted, line.Text)
				} else if line.Op != change.Keep {
					added = append(added, line.Text)
				}
			}
		}
		if edits := t.made(editsOf(file.Path, change.New, added), limit); len(edits) > 0 {
			return edits
		}
		if edits := t.made(editsOf(file.PathOn(change.Old), change.Old, deleted), limit); len(edits) > 0 {
			return edits
		}
	}
	if file.Status == change.Deleted {
		return []lineEdit{{Path: file.Path, Blob: hex.EncodeToString([]byte(file.Old.ID)), Deleted: true}}
	}
	return []lineEdit{{Path: file.Path, Blob: hex.EncodeToString([]byte(file.New.ID))}}
}

// made returns the first few edits that the head has and the base has not.
func (t *editFinder) made(edits []lineEdit, limit int) (made []lineEdit) {
	for _, e := range edits {
		if len(made) < limit && t.has(t.change.Head, e) && !t.has(t.change.Base, e) {
			made = append(made, e)
		}
	}
	return made
}

// has reports whether a snapshot is as the edit left it.
func (t *editFinder) has(snapshot change.Snapshot, e lineEdit) bool {
	entry, present := snapshot.Lookup(e.Path)
	if !present {
		if file := t.change.File(e.Path, change.Old); file != nil { // it may have been renamed since
			entry, present = snapshot.Lookup(file.Path)
		}
	}
	switch {
	case !present:
	case e.Line == "":
		present = hex.EncodeToString([]byte(entry.ID)) == e.Blob
	default:
		present = t.linesOf(snapshot, entry)[e.Line]
	}
	return present != e.Deleted
}

func (t *editFinder) linesOf(snapshot change.Snapshot, entry change.Entry) map[string]bool {
	lines, ok := t.lines[entry.ID]
	if !ok {
		lines = map[string]bool{}
		if data, err := snapshot.Read(entry, nil); err == nil && len(data) <= change.MaxSize {
			for line := range strings.Lines(string(text.Decode(data))) {
				lines[lineHash(line)] = true
			}
		}
		t.lines[entry.ID] = lines
	}
	return lines
}

// inAny reports whether one of the snapshots has half of the edits. The rest may have been rewritten since.
func (t *editFinder) inAny(snapshots []change.Snapshot, edits []lineEdit, of int) bool {
	return of > 0 && slices.ContainsFunc(snapshots, func(s change.Snapshot) bool {
		missing := slices.DeleteFunc(slices.Clone(edits), func(e lineEdit) bool { return t.has(s, e) })
		return 2*(len(edits)-len(missing)) >= of
	})
}

// proof returns the edits that show a finding to be on this change's work, or nil if it is on other work.
func (t *editFinder) proof(r *record) []lineEdit {
	w := r.Work
	if w == nil { // version 1 has only the finding's lines
		w = &workSample{Own: editsOf(r.Anchor.Path, r.Anchor.Side, r.Anchor.Lines)}
	}
	for _, edits := range [][]lineEdit{w.Own, w.Sample} {
		pending := slices.DeleteFunc(slices.Clone(edits), func(e lineEdit) bool { return t.has(t.lineage.Base, e) })
		if len(edits) > 0 && len(pending) == 0 { // the work is below this change, as a parent branch's is
			return nil
		}
		if t.inAny(t.lineage.Versions(), pending, len(edits)) {
			return pending
		}
	}
	if len(w.Own) > 0 && r.Anchor.Side == change.New {
		// The code may have gone to another file before it was ever committed.
		if _, moved := t.locator.locateMoved(r.Anchor); moved {
			return w.Own
		}
	}
	return nil
}

// keeps reports whether a branch or commit has the edits committed, so that their findings are still its own.
func (t *editFinder) keeps(key string, edits []lineEdit) bool {
	snapshots, ok := t.committed[key]
	if !ok {
		snapshots = t.lineage.Committed(key)
		t.committed[key] = snapshots
	}
	return t.inAny(snapshots, edits, len(edits))
}
