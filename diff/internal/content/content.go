// Package content tells what a file's bytes are (binary, text in some encoding, made by a tool) and
// compares two versions of them for display.
//
// Invariant: decoding never changes the number of a line.
package content

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"ripple/diff/internal/linediff"
	"ripple/internal/data/change"
)

const byteOrderMark = "\ufeff"

// SniffSize is how much of a file's start tells what the file is.
const SniffSize = 8000

// IsBinary is git's test: a NUL near the start.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), SniffSize)], 0) >= 0 }

// FromUTF16 converts UTF-16 that starts with a byte order mark, and returns all else as it is.
func FromUTF16(data []byte) []byte {
	if len(data)%2 != 0 || !bytes.HasPrefix(data, []byte{0xff, 0xfe}) && !bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return data
	}
	decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) || IsBinary(decoded) {
		return data
	}
	return decoded
}

// readable returns text as UTF-8. A line that is not is read as Windows-1252, which includes Latin-1.
func readable(text string) string {
	text = strings.TrimPrefix(text, byteOrderMark)
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	decoder := charmap.Windows1252.NewDecoder()
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			line, _ = decoder.String(line) // every byte decodes
		}
		out.WriteString(line)
	}
	return out.String()
}

// Compare returns the hunks between two versions of a file, or says that it is binary.
func Compare(before, after []byte) *change.Diff {
	before, after = FromUTF16(before), FromUTF16(after)
	if IsBinary(before) || IsBinary(after) {
		return &change.Diff{Binary: true}
	}
	oldRaw, newRaw := string(before), string(after)
	d := &change.Diff{OldText: readable(oldRaw), NewText: readable(newRaw)}
	// The raw lines are compared, so that a change of encoding or of the byte order mark shows.
	oldLines, newLines := linediff.Split(oldRaw), linediff.Split(newRaw)
	edits := linediff.Edits(oldLines, newLines)
	for _, e := range edits {
		d.Deleted += e.OldEnd - e.Old
		d.Added += e.NewEnd - e.New
	}
	if d.OldText != oldRaw || d.NewText != newRaw {
		// A file that holds only a byte order mark has one raw line, and no readable one.
		oldLines = append(linediff.Split(d.OldText), "")[:len(oldLines)]
		newLines = append(linediff.Split(d.NewText), "")[:len(newLines)]
	}
	d.Hunks = linediff.Hunks(edits, oldLines, newLines)
	return d
}
