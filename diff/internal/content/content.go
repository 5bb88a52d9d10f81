// Package content compares two versions of a file for display, and tells which files a tool made.
//
// Invariant: a hunk's line numbers are those of the file.
package content

import (
	"bytes"
	"unicode/utf8"

	"ripple/diff/internal/linediff"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

const byteOrderMark = "\ufeff"

// Compare returns the hunks between two versions of a file, or says that it is binary.
func Compare(before, after []byte) *change.Diff {
	oldText, newText := text.Decode(before), text.Decode(after)
	if text.IsBinary(oldText) || text.IsBinary(newText) {
		return &change.Diff{Binary: true}
	}
	d := &change.Diff{OldText: string(oldText), NewText: string(newText), NotUTF8: !utf8.Valid(oldText) || !utf8.Valid(newText)}
	d.OldBOM, d.NewBOM = bytes.HasPrefix(before, []byte(byteOrderMark)), bytes.HasPrefix(after, []byte(byteOrderMark))
	oldShown, oldCompared := lines(before, d.OldText)
	newShown, newCompared := lines(after, d.NewText)
	edits := linediff.Edits(oldCompared, newCompared)
	for _, e := range edits {
		d.Deleted += e.OldEnd - e.Old
		d.Added += e.NewEnd - e.New
	}
	d.Hunks = linediff.Hunks(edits, oldShown, newShown)
	return d
}

// lines splits a file's text. A UTF-8 byte order mark is compared though not shown, so that gaining one
// changes line 1, as it does in git: before "#!/bin/sh" it breaks the script.
func lines(data []byte, decoded string) (shown, compared []string) {
	shown = linediff.Split(decoded)
	if !bytes.HasPrefix(data, []byte(byteOrderMark)) {
		return shown, shown
	}
	compared = linediff.Split(byteOrderMark + decoded)
	return append(shown, "")[:len(compared)], compared // a file that holds only the mark has one line, which is empty
}
