// Package sql finds the tables and columns that SQL declares, alters and uses.
//
// It reads tokens and no grammar, since SQL comes in every dialect, in fragments, and with holes.
//
// Invariant: a use is only a candidate. It counts where a schema has its name.
package sql

import "strings"

// Token is a word, a mark, or a value of which nothing is kept.
type Token struct {
	Text string
	Pos  uint32
	// lower is Text in lower case, or "" for a quoted name, which is never a keyword.
	lower  string
	isName bool
}

// Hole is the token for a part that is known only at run time.
func Hole() Token { return Token{Text: "?", lower: "?"} }

// Name returns the token for a name.
func Name(text string, pos uint32) Token { return Token{Text: text, Pos: pos, isName: true} }

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Tokens splits a text that starts at an offset.
func Tokens(text string, offset uint32) (all []Token) {
	wordEnd := func(i int) int {
		for i < len(text) && isWordByte(text[i]) {
			i++
		}
		return i
	}
	past := func(from int, end string) int {
		if at := strings.Index(text[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	for i := 0; i < len(text); {
		c, rest, pos := text[i], text[i:], offset+uint32(i)
		switch {
		case c <= ' ', c == '"', c == '`', c == '[', c == ']':
			i++
		case strings.HasPrefix(rest, `\"`), strings.HasPrefix(rest, `\'`), strings.HasPrefix(rest, "\\`"):
			i++
		case c == '\\': // an escape in a string of code, such as \n
			i += 2
		case strings.HasPrefix(rest, "--"):
			i = past(i, "\n")
		case strings.HasPrefix(rest, "/*"):
			i = past(i, "*/")
		case c == '\'':
			all, i = append(all, Hole()), past(i+1, "'")
		case strings.HasPrefix(rest, "#{"), strings.HasPrefix(rest, "${"), c == '{':
			all, i = append(all, Hole()), past(i, "}")
		case strings.HasPrefix(rest, "%("): // %(name)s
			all, i = append(all, Hole()), wordEnd(past(i, ")"))
		case strings.IndexByte(":@$%", c) >= 0, '0' <= c && c <= '9': // a parameter, a cast or a number
			all, i = append(all, Hole()), wordEnd(i+1)
		case isWordByte(c):
			t := Name(text[i:wordEnd(i)], pos)
			if isQuoted := i > 0 && i+len(t.Text) < len(text) && isQuotePair(text[i-1], text[i+len(t.Text)]); !isQuoted {
				t.lower = strings.ToLower(t.Text)
			}
			all, i = append(all, t), i+len(t.Text)
		default:
			all, i = append(all, Token{Text: rest[:1], Pos: pos, lower: rest[:1]}), i+1
		}
	}
	return all
}

func isQuotePair(open, end byte) bool {
	return open == '[' && end == ']' || open == '"' && end == '\\' || open == end && (open == '"' || open == '`')
}

// is reports whether the token is one of some keywords or marks, which have a space on each side.
func (t Token) is(words string) bool {
	for from := 0; t.lower != ""; {
		at := strings.Index(words[from:], t.lower)
		if at < 0 {
			break
		}
		if from += at + len(t.lower); words[from-len(t.lower)-1] == ' ' && words[from] == ' ' {
			return true
		}
	}
	return false
}

// cursor is the rest of a statement.
type cursor []Token

func (c cursor) at(i int) Token {
	if i < 0 || i >= len(c) {
		return Token{}
	}
	return c[i]
}

// take passes the next token if it is one of some words.
func (c *cursor) take(words string) bool {
	taken := c.at(0).is(words)
	if taken {
		*c = (*c)[1:]
	}
	return taken
}

func (c *cursor) skip(words string) {
	for c.take(words) {
		continue
	}
}

// name passes a name such as public.orders, and returns its last part.
func (c *cursor) name() (last Token) {
	for c.at(0).isName {
		if last, *c = c.at(0), (*c)[1:]; !c.take(" . ") {
			return last
		}
	}
	return Token{}
}

// split cuts at each comma that is in no brackets, and stops at a bracket that it did not open.
func (c cursor) split() (parts []cursor) {
	depth, start := 0, 0
	for i, t := range c {
		switch {
		case t.lower == "(":
			depth++
		case t.lower == ")" && depth == 0:
			return append(parts, c[start:i])
		case t.lower == ")":
			depth--
		case t.lower == "," && depth == 0:
			parts, start = append(parts, c[start:i]), i+1
		}
	}
	return append(parts, c[start:])
}

func statements(tokens []Token) (all []cursor) {
	start := 0
	for i, t := range tokens {
		if t.lower == ";" {
			all, start = append(all, tokens[start:i]), i+1
		}
	}
	return append(all, tokens[start:])
}
