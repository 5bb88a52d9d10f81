package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ripple/internal/data/change"
)

// maxWordDiff is the length in bytes above which a line's changes are marked as one range.
const maxWordDiff = 1000

// Range is the bytes of a line from Start up to End.
type Range struct{ Start, End int }

// ChangedWords returns the parts of a changed line that its counterpart lacks. It returns none for a
// line that was rewritten, since marking nearly every word says nothing.
func (d *Doc) ChangedWords(side change.Side, line int) []Range {
	other, ok := d.counterpart(side, line)
	if !ok {
		return nil
	}
	texts := Sides[string]{other, other}
	*texts.On(side) = d.Text(side, line)
	return ChangedWords(texts.Old, texts.New, side)
}

// counterpart returns the text of the line that replaces a changed line, or that it replaces.
func (d *Doc) counterpart(side change.Side, line int) (string, bool) {
	other, ok := (*d.counterparts.On(side))[int32(line)]
	if side == change.Old {
		return d.Text(change.New, int(other)), ok
	}
	return d.Text(change.Old, int(other)), ok
}

// middle returns what lies between the start and the end that a line has in common with another.
func middle(line, other string) Range {
	start, end := 0, len(line)
	for start < min(len(line), len(other)) && line[start] == other[start] {
		start++
	}
	for rest := len(other); min(end, rest) > start && line[end-1] == other[rest-1]; rest-- {
		end--
	}
	for start > 0 && start < len(line) && !utf8.RuneStart(line[start]) {
		start--
	}
	return Range{start, end}
}

// ChangedWords is like [Doc.ChangedWords] for any two versions of a line.
func ChangedWords(before, after string, side change.Side) []Range {
	if len(before) > maxWordDiff || len(after) > maxWordDiff {
		if side == change.Old {
			return []Range{middle(before, after)}
		}
		return []Range{middle(after, before)}
	}
	texts, split := Sides[string]{before, after}, Sides[[]string]{words(before), words(after)}
	mine, text := *split.On(side), *texts.On(side)
	var ranges []Range
	edited := 0
	for _, edit := range lcs.DiffLines(split.Old, split.New) {
		edited += length(split.Old[edit.Start:edit.End]) + length(split.New[edit.ReplStart:edit.ReplEnd])
		spans := Sides[Range]{Range{edit.Start, edit.End}, Range{edit.ReplStart, edit.ReplEnd}}
		span := *spans.On(side)
		start, end := length(mine[:span.Start]), length(mine[:span.End])
		if end <= start {
			continue
		}
		if n := len(ranges); n > 0 && joins(text[ranges[n-1].End:start]) {
			ranges[n-1].End = end
		} else {
			ranges = append(ranges, Range{start, end})
		}
	}
	if total := len(before) + len(after); edited*10 > total*7 && !blank(text) {
		return nil
	}
	return ranges
}

// joins reports whether two changed words with this text between them are marked as one, as in "a.b" or "a  b".
func joins(between string) bool { return len(between) <= 1 || blank(between) }

// words splits a line into names, numbers and single other characters, so that they join to the line again.
func words(line string) []string {
	var list []string
	start, inWord := 0, false
	for i, r := range line {
		// Chinese and Japanese put no spaces between words, so each of their characters counts as one.
		const firstCJK = 0x2e80
		alphanumeric := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		word := alphanumeric && r < firstCJK
		if continues := word && inWord; i > 0 && !continues {
			list, start = append(list, line[start:i]), i
		}
		inWord = word
	}
	if start < len(line) {
		list = append(list, line[start:])
	}
	return list
}

func length(words []string) int {
	n := 0
	for _, word := range words {
		n += len(word)
	}
	return n
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
