package ui

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// Wrap breaks prose into rows of at most width columns, between words where it can.
func (l Line) Wrap(width int) []Line { return l.split(width, true) }

// Fold breaks code into rows of at most width columns, between any two characters.
func (l Line) Fold(width int) []Line { return l.split(width, false) }

func (l Line) split(width int, atWords bool) []Line {
	width = max(width, 2) // a wide character must fit
	if l.Width() <= width {
		return []Line{l}
	}
	var rows []Line
	start, column, afterSpace := 0, 0, 0
	for _, s := range l {
		for g := displaywidth.StringGraphemes(s.text); g.Next(); {
			blank := atWords && g.Value() == " "
			for !blank && column+g.Width()-start > width && column > start {
				end := column
				if afterSpace > start {
					end = afterSpace
				}
				rows = append(rows, l.Cut(start, min(end, start+width)))
				start = end
			}
			column += g.Width()
			if blank {
				afterSpace = column
			}
		}
	}
	return append(rows, l.Cut(start, min(column, start+width)))
}

// WrapCode breaks a line of code into rows of at most width columns, and drops no character. A row ends after a
// space or a separator if one lies in its second half, and the later rows hang below the line's indentation.
func (l Line) WrapCode(width int) []Line {
	width = max(width, 2) // a wide character must fit
	if l.Width() <= width {
		return []Line{l}
	}
	text := l.String()
	hanging := Space(min(len(text)-len(strings.TrimLeft(text, " "))+2, width/4))
	var rows []Line
	var indent Span
	start, column, afterSpace, afterSeparator := 0, 0, 0, 0
	for _, s := range l {
		for g := displaywidth.StringGraphemes(s.text); g.Next(); {
			if room := width - indent.width; column+g.Width()-start > room && column > start {
				end := column
				if half := start + room/2; afterSpace > half {
					end = afterSpace
				} else if afterSeparator > half {
					end = afterSeparator
				}
				rows, start, indent = append(rows, append(Line{indent}, l.Cut(start, end)...)), end, hanging
			}
			switch column += g.Width(); g.Value() {
			case " ":
				afterSpace = column
			case ",", ";", ".", "(", "[", "{", "/":
				afterSeparator = column
			}
		}
	}
	return append(rows, append(Line{indent}, l.Cut(start, column)...))
}

// Paragraphs wraps plain text, keeping its own line breaks.
func Paragraphs(style Style, text string, width int) []Line {
	var rows []Line
	for line := range strings.Lines(text) {
		rows = append(rows, Line{style.Text(strings.TrimRight(line, "\r\n"))}.Wrap(width)...)
	}
	return rows
}

// Indent puts first before the first row, and rest before the others.
func Indent(rows []Line, first, rest Span) []Line {
	out := make([]Line, len(rows))
	for i, row := range rows {
		out[i] = append(Line{first}, row...)
		first = rest
	}
	return out
}
