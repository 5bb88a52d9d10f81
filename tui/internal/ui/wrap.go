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
