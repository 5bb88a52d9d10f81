package input

import (
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/ui"
)

// buffer is text with a cursor, edited by the keys of a shell.
//
// Bubbles' widgets do not serve: they turn tabs into spaces, which spoils suggested code, and their word
// motions hang or panic at the ends of the text. Here every motion is a scan that stops at both ends.
type buffer struct {
	text []rune
	at   int
	// killed is what a key that deletes words or lines took last. Ctrl-y puts it back.
	killed []rune
}

func newBuffer(text string) buffer {
	runes := []rune(text)
	return buffer{text: runes, at: len(runes)}
}

func (b *buffer) String() string { return string(b.text) }

func (b *buffer) key(key tea.KeyMsg) {
	switch Name(key) {
	case "":
		b.insert(typedText(key))
	case "left", "ctrl+b":
		b.at = max(b.at-1, 0)
	case "right", "ctrl+f":
		b.at = min(b.at+1, len(b.text))
	case "alt+left", "ctrl+left", "alt+b":
		b.at = b.wordStart()
	case "alt+right", "ctrl+right", "alt+f":
		b.at = b.wordEnd()
	case "home", "ctrl+a":
		b.at = b.lineStart()
	case "end", "ctrl+e":
		b.at = b.lineEnd()
	case "ctrl+home", "pgup":
		b.at = 0
	case "ctrl+end", "pgdown":
		b.at = len(b.text)
	case "backspace", "ctrl+h":
		b.deleteTo(b.at - 1)
	case "delete", "ctrl+d":
		b.deleteTo(b.at + 1)
	case "alt+backspace", "ctrl+w":
		b.killTo(b.wordStart())
	case "alt+delete", "alt+d":
		b.killTo(b.wordEnd())
	case "ctrl+u":
		b.killTo(min(b.lineStart(), b.at-1))
	case "ctrl+k":
		b.killTo(max(b.lineEnd(), b.at+1))
	case "ctrl+y":
		b.insert(string(b.killed))
	}
}

// Name returns the name of a key, or "" for one that types text. Typed fast, the letters of "enter" come in one
// message, which must not pass for that key.
func Name(key tea.KeyMsg) string {
	if typed := key.Type == tea.KeyRunes || key.Type == tea.KeySpace; typed && !key.Alt {
		return ""
	}
	return key.String()
}

// typedText returns what a key types. Terminals paste a line break as a carriage return, some with a line feed too.
func typedText(key tea.KeyMsg) string {
	if key.Type == tea.KeySpace {
		return " "
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes))
}

func (b *buffer) insert(text string) {
	runes := []rune(text)
	b.text, b.at = slices.Insert(b.text, b.at, runes...), b.at+len(runes)
}

// deleteTo removes the text between the cursor and an index, and returns it.
func (b *buffer) deleteTo(index int) []rune {
	from, to := max(min(b.at, index), 0), min(max(b.at, index), len(b.text))
	gone := slices.Clone(b.text[from:to])
	b.text, b.at = slices.Delete(b.text, from, to), from
	return gone
}

func (b *buffer) killTo(index int) {
	if gone := b.deleteTo(index); len(gone) > 0 {
		b.killed = gone
	}
}

func (b *buffer) back(at int, over func(rune) bool) int {
	for at > 0 && over(b.text[at-1]) {
		at--
	}
	return at
}

func (b *buffer) forward(at int, over func(rune) bool) int {
	for at < len(b.text) && over(b.text[at]) {
		at++
	}
	return at
}

func inWord(r rune) bool   { return !unicode.IsSpace(r) }
func inLine(r rune) bool   { return r != '\n' }
func isIndent(r rune) bool { return r == ' ' || r == '\t' }

func (b *buffer) wordStart() int { return b.back(b.back(b.at, unicode.IsSpace), inWord) }
func (b *buffer) wordEnd() int   { return b.forward(b.forward(b.at, unicode.IsSpace), inWord) }
func (b *buffer) lineStart() int { return b.back(b.at, inLine) }
func (b *buffer) lineEnd() int   { return b.forward(b.at, inLine) }

// indent returns the blanks that start the cursor's line, up to the cursor.
func (b *buffer) indent() string {
	start := b.lineStart()
	return string(b.text[start:min(b.forward(start, isIndent), b.at)])
}

// inCode reports whether the cursor is inside a fenced block of Markdown.
func (b *buffer) inCode() bool {
	return strings.Count("\n"+string(b.text[:b.lineStart()]), "\n```")%2 == 1
}

// row is the part of the text on one row of the screen, without its line break.
type row struct{ start, end int }

// wrap splits the text into rows, between words where it can, and returns the index of the cursor's row too.
func (b *buffer) wrap(width int) (rows []row, cursor int) {
	start, afterSpace, column := 0, 0, 0
	for i := 0; i < len(b.text); i++ {
		switch r := b.text[i]; {
		case r == '\n':
			rows, start, column = append(rows, row{start, i}), i+1, 0
		case column+columns(r) > width && i > start:
			if afterSpace > start {
				i = afterSpace
			}
			rows, start, column = append(rows, row{start, i}), i, 0
			i-- // it starts the next row
		default:
			if column += columns(r); r == ' ' {
				afterSpace = i + 1
			}
		}
	}
	rows = append(rows, row{start, len(b.text)})
	for cursor+1 < len(rows) && rows[cursor+1].start <= b.at {
		cursor++
	}
	return rows, cursor
}

func columns(r rune) int {
	if r >= ' ' && r <= '~' {
		return 1
	}
	return ui.Plain.Text(string(r)).Width()
}

// stepRow moves the cursor to the row above or below.
func (b *buffer) stepRow(delta, width int) {
	rows, cursor := b.wrap(width)
	to := cursor + delta
	if to < 0 || to >= len(rows) {
		return
	}
	last := rows[to].end
	if wraps := to+1 < len(rows) && rows[to+1].start == last; wraps {
		last--
	}
	b.at = min(rows[to].start+b.at-rows[cursor].start, last)
}
