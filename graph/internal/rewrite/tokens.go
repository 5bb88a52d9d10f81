package rewrite

import (
	"bytes"
	"iter"

	"ripple/graph/internal/source"
)

// Token is a word, a literal or one other byte of a draft. Past either end of the draft, it is absent and has no text.
type Token struct {
	code *code
	at   int
}

type code struct {
	draft  []byte
	tokens []span
}

type span struct {
	text       string
	start, end int
	partner    int // of a bracket: the index of the other one
}

// Tokens yields the tokens of a scanner's source, which is the draft. They keep their text when that is overwritten.
func Tokens(s source.Scanner) iter.Seq[Token] {
	c := &code{draft: s.Source}
	s.Source = bytes.Clone(s.Source)
	var open []int
	for text := s.Next(); text != ""; text = s.Next() {
		index, partner := len(c.tokens), -1
		switch text {
		case "(", "[", "{":
			open = append(open, index)
		case ")", "]", "}":
			if len(open) > 0 {
				partner, open = open[len(open)-1], open[:len(open)-1]
				c.tokens[partner].partner = index
			}
		}
		c.tokens = append(c.tokens, span{text, s.At - len(text), s.At, partner})
	}
	return func(yield func(Token) bool) {
		for at := range c.tokens {
			if !yield(Token{c, at}) {
				return
			}
		}
	}
}

// Ok reports whether the token is present.
func (t Token) Ok() bool { return 0 <= t.at && t.at < len(t.code.tokens) }

func (t Token) span() span {
	if !t.Ok() {
		return span{partner: -1}
	}
	return t.code.tokens[t.at]
}

// Text returns the token's text, which for any literal is one double quote.
func (t Token) Text() string { return t.span().text }

// Start returns the offset of the token's first byte; for a literal, that of its last.
func (t Token) Start() int { return t.span().start }

// End returns the offset after the token.
func (t Token) End() int { return t.span().end }

// Is reports whether the token has one of some texts.
func (t Token) Is(texts ...string) bool {
	for _, text := range texts {
		if t.Text() == text {
			return true
		}
	}
	return false
}

// IsWord reports whether the token is a name or a keyword.
func (t Token) IsWord() bool {
	text := t.Text()
	return text != "" && (text[0] == '_' || text[0] >= 0x80 || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z')
}

// Starts reports whether the draft has one of some texts here. They may span tokens, as "=>" does.
func (t Token) Starts(texts ...string) bool {
	for _, text := range texts {
		if t.Ok() && bytes.HasPrefix(t.code.draft[t.Start():], []byte(text)) {
			return true
		}
	}
	return false
}

func (t Token) step(by int) Token {
	if t.Ok() {
		t.at += by
	}
	return t
}

// Next returns the next token.
func (t Token) Next() Token { return t.step(1) }

// Previous returns the token before.
func (t Token) Previous() Token { return t.step(-1) }

// Partner returns the other bracket of a pair.
func (t Token) Partner() Token { return Token{t.code, t.span().partner} }

// Skip returns the next token, or after an opening bracket, the one after its partner.
func (t Token) Skip() Token {
	if t.Is("(", "[", "{") {
		return t.Partner().Next()
	}
	return t.Next()
}

// SkipTypeArguments returns the token after <A, B<C>>, or t itself if it starts no such list.
func (t Token) SkipTypeArguments() Token {
	const maxTokens = 200 // so that a file of comparisons costs no more than its length
	for next, depth := t, 0; t.Is("<") && next.Ok() && next.at < t.at+maxTokens; next = next.Skip() {
		switch next.Text() {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return next.Next()
			}
		case ";", "{", ")":
			return t
		}
	}
	return t
}

// Inside yields the tokens between an opening bracket and its partner. Of a nested pair, it yields the first bracket alone.
func (t Token) Inside() iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for next := t.Next(); next.Ok() && next.at < t.Partner().at; next = next.Skip() {
			if !yield(next) {
				return
			}
		}
	}
}

// Set overwrites the token with a text, and then with spaces.
func (t Token) Set(text string) { t.SetThrough(t, text) }

// SetThrough is like [Token.Set] for all from this token to a last one.
func (t Token) SetThrough(last Token, text string) {
	if t.Ok() && last.Ok() && t.at <= last.at {
		Overwrite(t.code.draft[t.Start():last.End()], text)
	}
}

// BracketEnd returns the offset after the partner of the bracket that a scanner is about to read, or 0.
func BracketEnd(s source.Scanner) int {
	depth := 0
	for text := s.Next(); text != ""; text = s.Next() {
		switch text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return s.At
		}
	}
	return 0
}
