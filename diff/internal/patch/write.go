// Package patch writes patches that `git apply` takes, and reads and applies patches as people have them.
//
// Invariant: a patch is applied in memory, to a snapshot. It never touches a file, and its paths cannot leave the tree.
package patch

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"ripple/diff/internal/linediff"
	"ripple/diff/internal/rename"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// Version is one side of a file with its content. The entry of a side that lacks the file is zero.
type Version struct {
	change.Entry
	Data []byte
}

// maxLines is the most lines that are compared or parsed, as each costs about a hundred bytes.
const maxLines = 2_000_000

// Buffer holds the text of a patch.
type Buffer struct {
	bytes.Buffer
	// Spill, if not nil, takes the text whenever there is much of it, in whole lines.
	Spill io.Writer
	err   error
}

// Flush moves the text to w. It returns the first error of any write so far.
func (b *Buffer) Flush(w io.Writer) error {
	if b.err == nil {
		_, b.err = b.WriteTo(w)
	}
	b.Reset()
	return b.err
}

func (b *Buffer) endLine() {
	const much = 64 << 10
	if b.WriteByte('\n'); b.Spill != nil && b.Len() > much {
		_ = b.Flush(b.Spill) // the last flush reports it
	}
}

// Write appends the patch for one file.
func Write(out *Buffer, before, after Version) {
	modeChanged := before.Mode != 0 && after.Mode != 0 && before.Mode != after.Mode
	bothFiles := before.Mode.IsFile() && after.Mode.IsFile()
	if modeChanged && !bothFiles {
		Write(out, before, Version{}) // a change of kind, such as from file to link, has no notation of its own
		Write(out, Version{}, after)
		return
	}
	writeHeader(out, before, after)
	if before.ID == after.ID {
		return
	}
	binary := text.IsBinary(before.Data) || text.IsBinary(after.Data)
	writeIndex(out, before.Entry, after.Entry, binary)
	if binary {
		out.WriteString("GIT binary patch\n")
		writeLiteral(out, after.Data)
		writeLiteral(out, before.Data)
	} else if len(before.Data)+len(after.Data) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", label("a/", before.Entry), label("b/", after.Entry))
		if len(before.Data) == 0 || len(after.Data) == 0 || countLines(before.Data)+countLines(after.Data) > maxLines {
			writeReplacement(out, before.Data, after.Data)
		} else {
			writeHunks(out, linediff.Split(string(before.Data)), linediff.Split(string(after.Data)))
		}
	}
}

func writeHeader(out *Buffer, before, after Version) {
	to := store.Pair{Old: before.Entry, New: after.Entry}.Path()
	from := store.Pair{Old: after.Entry, New: before.Entry}.Path()
	fmt.Fprintf(out, "diff --git %s %s\n", quote("a/"+from), quote("b/"+to))
	switch {
	case before.Mode == 0:
		fmt.Fprintf(out, "new file mode %06o\n", after.Mode)
	case after.Mode == 0:
		fmt.Fprintf(out, "deleted file mode %06o\n", before.Mode)
	case before.Mode != after.Mode:
		fmt.Fprintf(out, "old mode %06o\nnew mode %06o\n", before.Mode, after.Mode)
	}
	if from != to {
		score := 100
		if before.ID != after.ID {
			score = rename.Similarity(before.Data, after.Data)
		}
		fmt.Fprintf(out, "similarity index %d%%\nrename from %s\nrename to %s\n", score, quote(from), quote(to))
	}
}

// writeIndex names the two blobs: in full for a binary patch, which git applies to no other.
func writeIndex(out *Buffer, before, after change.Entry, full bool) {
	spell := func(id store.ID) string {
		if id == "" {
			id = store.ID(make([]byte, max(len(before.ID), len(after.ID))))
		}
		if full {
			return store.Hex(id)
		}
		return store.Short(id)
	}
	fmt.Fprintf(out, "index %s..%s", spell(before.ID), spell(after.ID))
	if before.Mode == after.Mode {
		fmt.Fprintf(out, " %06o", after.Mode)
	}
	out.WriteByte('\n')
}

func label(prefix string, e change.Entry) string {
	switch {
	case e.Mode == 0:
		return "/dev/null"
	case strings.Contains(e.Path, " "):
		return quote(prefix+e.Path) + "\t" // tells patch(1) where the name ends
	}
	return quote(prefix + e.Path)
}

// quote spells a path as git does by default, with C escapes for all but plain ASCII.
func quote(path string) string {
	var out []byte
	for _, b := range []byte(path) {
		switch i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", b); {
		case i >= 0:
			out = append(out, '\\', `abtnvfr"\`[i])
		case b < ' ' || b >= 0x7f:
			out = fmt.Appendf(out, `\%03o`, b)
		default:
			out = append(out, b)
		}
	}
	if len(out) == len(path) {
		return path
	}
	return `"` + string(out) + `"`
}

func countLines(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	return bytes.Count(data[:len(data)-1], []byte("\n")) + 1
}

// writeReplacement writes one hunk that deletes every line and adds every line, which needs no memory for them.
func writeReplacement(out *Buffer, before, after []byte) {
	old, added := countLines(before), countLines(after)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", span(min(old, 1), old), span(min(added, 1), added))
	write := func(op change.Op, data []byte) {
		for line := range bytes.Lines(data) {
			content, ended := bytes.CutSuffix(line, []byte("\n"))
			out.WriteByte(byte(op))
			out.Write(content)
			if out.endLine(); !ended {
				out.WriteString(noNewline)
			}
		}
	}
	write(change.Delete, before)
	write(change.Add, after)
}

const noNewline = "\\ No newline at end of file\n"

func writeHunks(out *Buffer, before, after []string) {
	heading, searched := "", 0
	for _, h := range linediff.Hunks(linediff.Edits(before, after), before, after) {
		for ; searched < h.OldStart-1; searched++ {
			if isHeading(before[searched]) {
				heading = " " + shorten(before[searched])
			}
		}
		fmt.Fprintf(out, "@@ -%s +%s @@%s\n", span(h.OldStart, h.OldLines), span(h.NewStart, h.NewLines), heading)
		for _, line := range h.Lines {
			out.WriteByte(byte(line.Op))
			out.WriteString(line.Text)
			if out.endLine(); line.NoNewline {
				out.WriteString(noNewline)
			}
		}
	}
}

func span(start, lines int) string {
	if lines == 1 {
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start, lines)
}

// isHeading is git's default guess at a line that starts a definition.
func isHeading(line string) bool {
	c := line[0]
	return c == '_' || c == '$' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func shorten(heading string) string {
	const most = 80
	heading = heading[:min(len(heading), most)]
	for !utf8.ValidString(heading) {
		heading = heading[:len(heading)-1]
	}
	return strings.TrimRight(heading, " \t\r\n")
}

const base85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"

var deflaters = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return w
}}

// writeLiteral writes content deflated, in lines of base 85 that each open with a letter for their length.
func writeLiteral(out *Buffer, data []byte) {
	var packed bytes.Buffer
	w := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(data) // a buffer takes every write
	_ = w.Close()
	fmt.Fprintf(out, "literal %d\n", len(data))
	for line := range slices.Chunk(packed.Bytes(), 52) {
		out.WriteByte(base85[9+len(line)])
		for group := range slices.Chunk(line, 4) {
			var value uint32
			for i, b := range group {
				value |= uint32(b) << (24 - 8*i)
			}
			var digits [5]byte
			for i := 4; i >= 0; i, value = i-1, value/85 {
				digits[i] = base85[value%85]
			}
			out.Write(digits[:])
		}
		out.endLine()
	}
	out.WriteByte('\n')
}
