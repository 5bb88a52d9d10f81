package c

import (
	"bytes"
	"strings"
	"unsafe"

	"ripple/graph/internal/lower"
)

// token is a word, a literal or a mark. Its text shares the memory of the source.
type token struct {
	text string
	at   uint32
	// lines counts the ends of lines since the token before, up to two.
	lines uint8
}

func (t token) end() uint32 { return t.at + uint32(len(t.text)) }

func isWordByte(c byte) bool {
	return c >= 128 || c == '_' || c == '$' || 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(text string) bool {
	return text != "" && isWordByte(text[0]) && !isDigit(text[0]) && text[len(text)-1] != '"'
}

// isName reports whether a token is a word, and no keyword.
func isName(text string) bool { return isWord(text) && classOf(text) == plainWord }

// looksLikeMacro goes by the conventions: capitals, or the two underscores of an annotation such as __init.
func looksLikeMacro(text string) bool {
	lower := func(r rune) bool { return 'a' <= r && r <= 'z' }
	return isName(text) && (!strings.ContainsFunc(text, lower) || strings.HasPrefix(text, "__"))
}

// wordClass is the part that a word plays in a declaration.
type wordClass uint8

const (
	plainWord wordClass = iota
	specifierWord
	builtinWord
	tagWord
	attributeWord // takes arguments that say nothing of types
	otherKeyword
)

func classOf(word string) wordClass {
	switch word {
	case "static", "extern", "inline", "const", "volatile", "virtual", "explicit", "constexpr", "consteval", "constinit", "friend", "mutable",
		"typedef", "typename", "register", "restrict", "thread_local", "_Thread_local", "_Noreturn", "__inline", "__inline__", "__thread",
		"__restrict", "__restrict__", "__extension__", "__forceinline", "final", "override":
		return specifierWord
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "auto":
		return builtinWord
	case "struct", "class", "union", "enum":
		return tagWord
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__asm__", "__asm", "_Pragma", "__pragma":
		return attributeWord
	case "if", "else", "for", "while", "do", "switch", "case", "default", "return", "goto", "break", "continue", "sizeof", "alignof", "_Alignof",
		"decltype", "typeof", "__typeof__", "__typeof", "_Atomic", "_Generic", "static_assert", "_Static_assert", "asm", "namespace", "template",
		"using", "operator", "new", "delete", "throw", "try", "catch", "noexcept", "requires", "concept", "public", "private", "protected",
		"co_await", "co_return", "co_yield":
		return otherKeyword
	}
	return plainWord
}

// directive is a line for the preprocessor.
type directive struct {
	name       string
	words      []token // what follows the name
	start, end uint32
	// next is the index of the first token of code after it.
	next int
}

// lexer splits source into the tokens of its code and its directives.
type lexer struct {
	src []byte
	at  int
}

func lex(src []byte) (code []token, directives []directive) {
	l := lexer{src: src}
	code = make([]token, 0, len(src)/6)
	for t := l.next(); t.text != ""; {
		if t.text != "#" || t.lines == 0 && len(code) > 0 {
			code, t = append(code, t), l.next()
			continue
		}
		d := directive{start: t.at, end: t.end(), next: len(code)}
		for t = l.next(); t.text != "" && t.lines == 0; t = l.next() {
			d.words, d.end = append(d.words, t), t.end()
		}
		if len(d.words) > 0 {
			d.name, d.words = d.words[0].text, d.words[1:]
		}
		directives = append(directives, d)
	}
	return code, directives
}

// next returns the next token, whose text is "" at the end.
func (l *lexer) next() (t token) {
	for l.at < len(l.src) {
		start, c, after := l.at, l.src[l.at], l.peek(1)
		switch l.at++; {
		case c == '\n':
			t.lines = min(t.lines+1, 2)
			continue
		case c <= ' ':
			continue
		case c == '\\' && (after == '\n' || after == '\r'):
			l.past("\n")
			continue
		case c == '/' && after == '/':
			for l.past("\n"); l.at < len(l.src) && bytes.HasSuffix(bytes.TrimRight(l.src[start:l.at], "\r\n"), []byte(`\`)); l.past("\n") {
				start = l.at
			}
			t.lines = max(t.lines, 1)
			continue
		case c == '/' && after == '*':
			l.at++
			l.past("*/")
			continue
		case isWordByte(c):
			l.word(start)
		case c == '"', c == '\'':
			l.quoted(c)
		case c == ':' && after == ':', c == '-' && after == '>', c == '#' && after == '#':
			l.at++
		}
		t.text, t.at = unsafe.String(&l.src[start], l.at-start), uint32(start)
		break
	}
	return t
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.src) {
		return l.src[l.at+ahead]
	}
	return 0
}

func (l *lexer) past(end string) {
	if i := bytes.Index(l.src[l.at:], []byte(end)); i >= 0 {
		l.at += i + len(end)
	} else {
		l.at = len(l.src)
	}
}

// word reads the rest of a word, of a number such as 1'000, or of a raw string.
func (l *lexer) word(start int) {
	for isWordByte(l.peek(0)) || l.peek(0) == '\'' && isDigit(l.src[start]) && isWordByte(l.peek(1)) {
		l.at++
	}
	if l.peek(0) != '"' || !lower.OneOf(string(l.src[start:l.at]), " R LR uR UR u8R ") {
		return
	}
	const maxDelimiter = 16
	if delimiter, _, ok := bytes.Cut(l.src[l.at+1:min(l.at+2+maxDelimiter, len(l.src))], []byte("(")); ok {
		l.past(")" + string(delimiter) + `"`)
	}
}

// quoted reads the rest of a literal. One that is not closed, as in #error can't, ends with its line.
func (l *lexer) quoted(quote byte) {
	for l.at < len(l.src) && l.src[l.at] != '\n' {
		c := l.src[l.at]
		if c == '\\' && l.peek(1) == '\r' {
			l.at++
		}
		if c == '\\' {
			l.at++
		}
		if l.at = min(l.at+1, len(l.src)); c == quote {
			return
		}
	}
}
