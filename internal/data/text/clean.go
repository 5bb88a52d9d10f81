// Package text turns bytes into text, and makes untrusted text safe to show.
//
// Invariant: code, paths, commit messages and model replies reach a terminal only through this package.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line, with every character that could steer a terminal or reorder the text
// replaced by a visible mark. Tabs stay.
func Line(s string) string { return clean(s, false) }

// Block is like [Line], but keeps line breaks.
func Block(s string) string { return clean(strings.ReplaceAll(s, "\r\n", "\n"), true) }

func clean(s string, keepBreaks bool) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isControl) {
		return s
	}
	var out strings.Builder
	for _, r := range s { // an invalid byte arrives as U+FFFD
		switch {
		case !isControl(r), r == '\n' && keepBreaks:
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r) // Unicode's control pictures follow the order of ASCII
		case r == 0x7f:
			out.WriteRune('␡')
		default:
			fmt.Fprintf(&out, "‹U+%04X›", r)
		}
	}
	return out.String()
}

// isControl reports whether r is a control character, a bidirectional control or a line separator.
func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 { // nearly all text, which needs no search of the tables
		return r != '\t' && unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
