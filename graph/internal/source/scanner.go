package source

import (
	"bytes"
	"strings"
	"unsafe"
)

// Scanner splits the source of a language with C's comments and braces into tokens, for a Skim to read.
type Scanner struct {
	Source []byte
	// Quotes open literals that end with their line and know escapes. RawQuote opens one that does neither.
	Quotes   string
	RawQuote byte
	// TextBlocks says that three double quotes open a literal of many lines.
	TextBlocks bool
	// Verbatim says that @ before a double quote opens a literal of many lines, in which a doubled quote is the only escape.
	Verbatim bool
	// Dollars says that a word may start with $.
	Dollars bool
	// Newlines makes a token of each line's end.
	Newlines bool
	// At is the offset of the next byte.
	At int
}

// Next returns the next word or other byte outside comments, `"` for any literal, or "" at the end.
// The token shares the memory of the source.
func (s *Scanner) Next() string {
	src := s.Source
	for s.At < len(src) {
		start := s.At
		switch c := src[start]; {
		case c <= ' ' && (c != '\n' || !s.Newlines):
			s.At++
			continue
		case isWord(c), c == '$' && s.Dollars:
			for s.At++; s.At < len(src) && (isWord(src[s.At]) || src[s.At] == '$'); {
				s.At++
			}
		default:
			if s.At = s.pastOpaque(start); s.At == start {
				s.At++
			} else if c == '/' {
				continue
			} else {
				return `"`
			}
		}
		return unsafe.String(&src[start], s.At-start)
	}
	return ""
}

// Finds reports whether a word is among the tokens that are left.
func (s *Scanner) Finds(w Word) bool {
	for token := s.Next(); token != ""; token = s.Next() {
		if token == w.text {
			return true
		}
	}
	return false
}

// pastOpaque returns the end of the comment or literal that starts at an offset, or that offset if none does.
func (s *Scanner) pastOpaque(at int) int {
	src := s.Source
	past := func(from int, end string) int {
		if i := bytes.Index(src[from:], []byte(end)); i >= 0 {
			return from + i + len(end)
		}
		return len(src)
	}
	switch c := src[at]; {
	case c == '/' && at+1 < len(src) && src[at+1] == '/':
		if i := bytes.IndexByte(src[at:], '\n'); i >= 0 {
			return at + i
		}
		return len(src)
	case c == '/' && at+1 < len(src) && src[at+1] == '*':
		return past(at+2, "*/")
	case c == s.RawQuote && c != 0:
		return past(at+1, string(c))
	case s.Verbatim && c == '"' && (bytes.HasSuffix(src[:at], []byte("@")) || bytes.HasSuffix(src[:at], []byte("@$"))):
		for at = past(at+1, `"`); at < len(src) && src[at] == '"'; {
			at = past(at+1, `"`)
		}
	case s.TextBlocks && bytes.HasPrefix(src[at:], []byte(`"""`)):
		return past(at+3, `"""`)
	case (c == '"' || c == '\'') && strings.IndexByte(s.Quotes, c) >= 0:
		for at++; at < len(src) && src[at] != c && src[at] != '\n'; at++ {
			if src[at] == '\\' {
				at++
			}
		}
		return min(at+1, len(src))
	}
	return at
}

var endsRun = [256]bool{'{': true, '}': true, '"': true, '\'': true, '`': true, '/': true}

// SkipBlock moves past the brace that closes the one just read, and reports whether there is one.
// If there is none, it moves to the end.
func (s *Scanner) SkipBlock() bool {
	src := s.Source
	for at, depth := s.At, 1; at < len(src); at++ {
		if !endsRun[src[at]] {
			continue
		}
		switch src[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				s.At = at + 1
				return true
			}
		default:
			at = max(at, s.pastOpaque(at)-1)
		}
	}
	s.At = len(src)
	return false
}
