package highlight

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"ripple/themes"
	"ripple/tui/internal/ui"
)

// Mark puts a background behind a line's bytes from Start up to End.
type Mark struct {
	Start, End int
	Bg         themes.Role
	// Reveal draws a visible sign in place of the one character that the mark covers.
	Reveal bool
}

// Line styles one line of code. Where marks overlap, the later one shows.
func Line(code string, tokens []Token, marks []Mark) ui.Line {
	line := make(ui.Line, 0, len(tokens)+2*len(marks)+1)
	column := 0
	for at := 0; at < len(code); {
		for len(tokens) > 0 && int(tokens[0].End) <= at {
			tokens = tokens[1:]
		}
		style, end := ui.Plain, len(code)
		if len(tokens) > 0 {
			style.Fg, end = tokens[0].Role, min(int(tokens[0].End), end)
		}
		reveal, nextReveal := false, len(code)
		for _, mark := range marks {
			if mark.Start > at {
				if end = min(end, mark.Start); mark.Reveal {
					nextReveal = min(nextReveal, mark.Start)
				}
			} else if mark.End > at {
				style.Bg, end, reveal = mark.Bg, min(end, mark.End), reveal || mark.Reveal
			}
		}
		var span ui.Span
		if reveal {
			r, size := utf8.DecodeRuneInString(code[at:])
			style.Fg, end = themes.Warning, at+size
			span = style.Text(signOf(r, column))
		} else {
			end = min(at+wholeCharacters(code[at:], end-at), nextReveal)
			span = style.TextAt(code[at:end], column)
		}
		line, column, at = append(line, span), column+span.Width(), end
	}
	return line
}

// signOf returns what stands for an invisible character. That of a space or a tab is as wide as it is.
func signOf(r rune, column int) string {
	switch r {
	case ' ':
		return "·"
	case '\t':
		return "→" + strings.Repeat(" ", ui.TabWidth-1-column%ui.TabWidth)
	case '\ufeff':
		return "‹BOM›"
	}
	return fmt.Sprintf("‹U+%04X›", r)
}

// wholeCharacters lengthens a prefix of s so that it separates no letter from its accent, and splits no emoji.
func wholeCharacters(s string, length int) int {
	if length == len(s) || s[length] < utf8.RuneSelf {
		return length
	}
	for g := graphemes.FromString(s); g.Next(); {
		if g.End() >= length {
			return g.End()
		}
	}
	return len(s)
}
