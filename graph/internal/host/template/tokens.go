package template

import (
	"strings"

	"ripple/graph/internal/host/markup"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	number
	quoted
	symbol
)

type token struct {
	kind tokenKind
	// text leaves out a string's quotes.
	text string
	pos  uint32
	// spaced is true after white space, which tells f(x) from f (x), and a.b from a .b.
	spaced bool
}

func (t token) is(text string) bool { return t.kind != quoted && t.text == text }

func (t token) isAny(texts string) bool {
	return t.kind != quoted && t.kind != end && strings.Contains(texts, " "+t.text+" ")
}

const pairs = " ?. !. || && == != <= >= => := ?? ?: .. :: "

func tokenise(src string, code markup.Span) (tokens []token) {
	src = src[:code.End]
	for from := code.Start; ; {
		at := markup.SkipSpace(src, from)
		if at >= len(src) {
			return tokens
		}
		t, c := token{kind: symbol, pos: uint32(at), spaced: at > from || len(tokens) == 0}, src[at]
		switch from = at + 1; {
		case '0' <= c && c <= '9':
			t.kind, from = number, markup.WordEnd(src, at)
		case markup.IsWord(c):
			t.kind, from = word, markup.WordEnd(src, at)
		case (c == '"' || c == '\'' || c == '`') && markup.StringEnd(src, at) > at:
			t.kind, from = quoted, markup.StringEnd(src, at)+1
		case at+2 <= len(src) && strings.Contains(pairs, " "+src[at:at+2]+" "):
			from = at + 2
		}
		if t.text = src[at:from]; t.kind == quoted {
			t.text = t.text[1 : len(t.text)-1]
		}
		tokens = append(tokens, t)
	}
}

func (r *reader) peek(ahead int) token {
	if ahead < len(r.tokens) {
		return r.tokens[ahead]
	}
	return token{}
}

func (r *reader) next() token {
	t := r.peek(0)
	r.reached = max(r.reached, t.pos)
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return t
}

// take passes over the next token if it is this word or symbol.
func (r *reader) take(text string) bool {
	found := r.peek(0).is(text)
	if found {
		r.next()
	}
	return found
}

func (r *reader) more() bool { return len(r.tokens) > 0 }

// names reads a, b or (a, b).
func (r *reader) names() (names []token) {
	for r.take("("); r.peek(0).kind == word; {
		if names = append(names, r.next()); !r.take(",") {
			break
		}
	}
	r.take(")")
	return names
}

// joined reads the tokens up to the next white space as one, as in the name user/row-item.
func (r *reader) joined() token {
	t := r.next()
	for t.kind != quoted && r.more() && !r.peek(0).spaced && !r.peek(0).isAny(" ( ) | ") {
		part := r.next()
		t.text = r.src[t.pos : int(part.pos)+len(part.text)]
	}
	return t
}
