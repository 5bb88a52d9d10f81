package python

import (
	"bytes"
	"iter"
	"unsafe"
)

// line is a logical line: a statement or a header, with all that brackets, strings and backslashes join to it.
type line struct {
	// text starts at the offset start, and has no blanks or comment around it.
	text          []byte
	start, indent int
	// targets is the length of the text before its last "=" or ":" outside brackets.
	targets int
}

// isPlain marks the bytes that mean nothing to the structure of lines.
var isPlain = func() (plain [256]bool) {
	for c := range plain {
		plain[c] = c > ' ' && bytes.IndexByte([]byte(`#"'()[]{}\=:`), byte(c)) < 0
	}
	return plain
}()

func logicalLines(src []byte) iter.Seq[line] {
	return func(yield func(line) bool) {
		for at, lineStart := 0, 0; at < len(src); {
			switch src[at] {
			case '\n':
				at++
				lineStart = at
			case ' ', '\t', '\r', '\f':
				at++
			case '#':
				at = endOfLine(src, at)
			default:
				l := line{start: at, indent: at - lineStart}
				if at = l.read(src); !yield(l) {
					return
				}
			}
		}
	}
}

// read fills in a line whose start is set, and returns the offset of the line feed that ends it.
func (l *line) read(src []byte) (at int) {
	end, depth := l.start, 0
	for at = l.start; at < len(src) && (src[at] != '\n' || depth > 0); {
		c := src[at]
		switch at++; c {
		case ' ', '\t', '\r', '\f', '\n':
			continue
		case '#':
			at = endOfLine(src, at)
			continue
		case '\\':
			at = min(endOfLine(src, at)+1, len(src))
			continue
		case '"', '\'':
			at = endOfString(src, at-1)
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '=', ':':
			if isComparison := c == '=' && at < len(src) && src[at] == '='; isComparison {
				at++
			} else if depth == 0 {
				l.targets = at - l.start
			}
		default:
			for at < len(src) && isPlain[src[at]] {
				at++
			}
		}
		end = at
	}
	l.text = src[l.start:end]
	return at
}

func endOfLine(src []byte, at int) int {
	if i := bytes.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(src)
}

// endOfString returns the offset after the string whose first quote is at an offset, or else the end of the source.
func endOfString(src []byte, at int) int {
	quotes := src[at : at+1]
	if at+2 < len(src) && src[at+1] == src[at] && src[at+2] == src[at] {
		quotes = src[at : at+3]
	}
	for from := at + len(quotes); ; {
		i := bytes.Index(src[from:], quotes)
		if i < 0 {
			return len(src)
		}
		from += i
		if backslashes := from - len(bytes.TrimRight(src[:from], `\`)); backslashes%2 == 0 {
			return from + len(quotes)
		}
		from++
	}
}

func wordLength(text []byte) (n int) {
	isWord := func(c byte) bool { return c >= 0x80 || c == '_' || c-'0' < 10 || c|0x20-'a' < 26 }
	for n < len(text) && isWord(text[n]) {
		n++
	}
	return n
}

// head returns the first two words of a line, async aside. They share the memory of the source.
func (l line) head() (keyword, name string) {
	rest := l.text
	next := func() string {
		word := rest[:wordLength(rest)]
		rest = bytes.TrimLeft(rest[len(word):], " \t")
		return unsafe.String(unsafe.SliceData(word), len(word))
	}
	if keyword = next(); keyword == "async" {
		keyword = next()
	}
	return keyword, next()
}

// mayAssignTo reports whether the line may give a value or a type to a name that starts with a prefix, such as "self.".
func (l line) mayAssignTo(prefix []byte) bool {
	targets := l.text[:l.targets]
	if !bytes.Contains(targets, prefix) {
		return false
	}
	isHeader := l.targets == len(l.text)
	switch keyword, _ := l.head(); {
	case isHeader && keyword == "for": // for self.row in rows:
		targets, _, _ = bytes.Cut(targets, []byte(" in "))
	case isHeader && keyword == "with": // with open(path) as self.log:
		_, targets, _ = bytes.Cut(targets, []byte("as "))
	case isHeader:
		return false
	}
	return bytes.Contains(targets, prefix)
}
