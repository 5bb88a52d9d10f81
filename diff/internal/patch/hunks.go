package patch

import (
	"fmt"
	"slices"
	"strings"

	"ripple/diff/internal/linediff"
	"ripple/internal/data/change"
)

// The penalties, in lines of offset, for a hunk that has no lines to match, and for one that matches only loosely.
const (
	noContextOffset = 1 << 20
	looseOffset     = 1 << 10
)

// onlyIn gives the mark of the lines that one side alone has.
var onlyIn = [2]change.Op{oldSide: change.Delete, newSide: change.Add}

// side returns a hunk's lines on one side.
func (h *hunk) side(side int) (lines []string) {
	for _, line := range h.lines {
		if line.op != onlyIn[1-side] {
			lines = append(lines, line.text)
		}
	}
	return lines
}

func (a *attempt) textContent(f *file, text string) (data []byte, ok bool) {
	lines := linediff.Split(text)
	done, shift, ok := 0, 0, true
	for i := range f.hunks {
		h := &f.hunks[i]
		want := h.side(a.from)
		at, loose := h.find(lines, want, done, h.start[a.from]+shift)
		if at < 0 {
			a.reject(f.sides[a.from].name, h.start[a.from]+1, "starts a hunk that "+firstDifference(lines, want, h.start[a.from]+shift))
			ok = false
			continue
		}
		a.account(at-h.start[a.from]-shift, len(want), loose, len(lines) > 0)
		data = append(data, strings.Join(lines[done:at], "")...)
		data = h.appendResult(data, lines[at:], a.to, loose)
		done, shift = at+len(want), at-h.start[a.from]
	}
	return append(data, strings.Join(lines[done:], "")...), ok
}

func (a *attempt) account(moved, matched int, loose, hasLines bool) {
	a.offset += max(moved, -moved)
	a.matched += matched
	if loose {
		a.offset, a.loose = a.offset+looseOffset, true
	}
	if matched == 0 && hasLines {
		a.offset += noContextOffset
	}
}

// appendResult appends what a hunk makes of the lines at which it was found.
func (h *hunk) appendResult(data []byte, found []string, to int, loose bool) []byte {
	crlf := len(found) > 0 && strings.HasSuffix(found[0], "\r\n")
	for _, line := range h.lines {
		switch line.op {
		case change.Keep:
			data, found = append(data, found[0]...), found[1:]
		case onlyIn[to]:
			text := line.text
			if loose && strings.HasSuffix(text, "\n") { // it takes the file's line endings
				if text = strings.TrimRight(text, "\r\n"); crlf {
					text += "\r"
				}
				text += "\n"
			}
			data = append(data, text...)
		default:
			found = found[1:]
		}
	}
	return data
}

// find returns the place from first on that holds want and is nearest to expected, or -1.
// Loose says that the lines there differ in the white space at their ends, which mail and editors change.
func (h *hunk) find(lines, want []string, first, expected int) (at int, loose bool) {
	last := len(lines) - len(want)
	// Less context at one end than at the other shows that the hunk touches that end of the file.
	isChange := func(l hunkLine) bool { return l.op != change.Keep }
	leading, trailing := slices.IndexFunc(h.lines, isChange), 0
	for trailing < len(h.lines) && !isChange(h.lines[len(h.lines)-1-trailing]) {
		trailing++
	}
	switch {
	case leading == 0 && trailing > 0 && h.start[oldSide] == 0:
		last = min(last, 0)
	case trailing == 0 && leading > 0:
		first = max(first, last)
	}
	if first > last {
		return -1, false
	}
	expected = min(max(expected, first), last)
	for _, loose := range []bool{false, true} {
		same := func(a, b string) bool { return a == b || loose && sameLoosely(a, b) }
		for away := 0; expected-away >= first || expected+away <= last; away++ {
			for _, at := range [2]int{expected + away, expected - away} {
				if first <= at && at <= last && slices.EqualFunc(lines[at:at+len(want)], want, same) {
					return at, loose
				}
			}
		}
	}
	return -1, false
}

func sameLoosely(a, b string) bool {
	if strings.Contains(a, "\x1b[") { // a coloured patch has lost the file's own colour codes too
		a = colourCode().ReplaceAllLiteralString(a, "")
	}
	return strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n") && strings.TrimRight(a, " \t\r\n") == strings.TrimRight(b, " \t\r\n")
}

func firstDifference(lines, want []string, at int) string {
	for i, line := range want {
		if at+i < 0 || at+i >= len(lines) || !sameLoosely(lines[at+i], line) {
			return fmt.Sprintf("expects %.60q on line %d", strings.TrimSpace(line), at+i+1)
		}
	}
	return "expects no more lines beyond it"
}
