// Package glob matches paths against the wildcard patterns of git's ignore files, attributes and pathspecs.
//
// Invariant: patterns come from untrusted files, so a match takes polynomial time and no pattern is an error.
package glob

import (
	"strings"
	"unicode"
)

// Special holds the characters that make a pattern more than a literal.
const Special = `*?[\`

// Path matches as an ignore file does: only "**" between slashes crosses a slash.
func Path(pattern, name string) bool {
	m := matcher{pattern: pattern, name: name, slashes: true}
	return m.match(0, 0)
}

// Text matches as a pathspec does: a slash is a character like any other.
func Text(pattern, name string) bool {
	m := matcher{pattern: pattern, name: name}
	return m.match(0, 0)
}

type matcher struct {
	pattern, name string
	slashes       bool
	stars         int
	failed        map[[2]int]bool
}

// rememberAfter is the number of stars tried before it pays to remember where they failed.
const rememberAfter = 64

func (m *matcher) match(p, n int) bool {
	for ; p < len(m.pattern); p, n = p+1, n+1 {
		c := m.pattern[p]
		if c == '*' {
			return m.star(p, n)
		}
		if n == len(m.name) {
			return false
		}
		if isWildcard := c == '?' || c == '['; isWildcard && m.slashes && m.name[n] == '/' {
			return false // "a?b" does not match "a/b"
		}
		ok := true
		switch c {
		case '?':
		case '[':
			p, ok = class(m.pattern, p+1, m.name[n])
		case '\\':
			p++
			ok = p < len(m.pattern) && m.pattern[p] == m.name[n]
		default:
			ok = c == m.name[n]
		}
		if !ok {
			return false
		}
	}
	return n == len(m.name)
}

func (m *matcher) star(p, n int) bool {
	if m.stars++; m.stars == rememberAfter {
		m.failed = map[[2]int]bool{}
	}
	if m.failed[[2]int{p, n}] {
		return false
	}
	rest := len(m.pattern) - len(strings.TrimLeft(m.pattern[p:], "*"))
	startsSegment := p == 0 || m.pattern[p-1] == '/'
	endsSegment := rest == len(m.pattern) || m.pattern[rest] == '/'
	folders := rest-p > 1 && startsSegment && endsSegment // "a/**/b", but not "a**b"
	stopsAtSlash := m.slashes && !folders
	if folders && m.slashes && rest < len(m.pattern) && m.match(rest+1, n) {
		return true // "a/**/b" also matches "a/b"
	}
	for i := n; ; i++ {
		if m.match(rest, i) {
			return true
		}
		if i == len(m.name) || stopsAtSlash && m.name[i] == '/' {
			break
		}
	}
	if m.failed != nil {
		m.failed[[2]int{p, n}] = true
	}
	return false
}

// class matches c against the bracket expression whose body starts at p, and returns the place of its "]".
func class(pattern string, p int, c byte) (end int, ok bool) {
	negated := p < len(pattern) && (pattern[p] == '!' || pattern[p] == '^')
	if negated {
		p++
	}
	for first := p; p < len(pattern); p++ {
		if pattern[p] == ']' && p > first {
			return p, ok != negated
		}
		if strings.HasPrefix(pattern[p:], "[:") {
			if name, _, found := strings.Cut(pattern[p+2:], ":]"); found {
				ok = ok || c < unicode.MaxASCII && inNamedClass(name, rune(c))
				p += len(name) + 3
				continue
			}
		}
		if pattern[p] == '\\' && p+1 < len(pattern) {
			p++
		}
		low, high := pattern[p], pattern[p]
		if p+2 < len(pattern) && pattern[p+1] == '-' && pattern[p+2] != ']' {
			p += 2
			high = pattern[p]
		}
		ok = ok || low <= c && c <= high
	}
	return p, false
}

func inNamedClass(name string, c rune) bool {
	switch name {
	case "alpha":
		return unicode.IsLetter(c)
	case "digit":
		return unicode.IsDigit(c)
	case "alnum":
		return unicode.IsLetter(c) || unicode.IsDigit(c)
	case "upper":
		return unicode.IsUpper(c)
	case "lower":
		return unicode.IsLower(c)
	case "space":
		return unicode.IsSpace(c)
	case "blank":
		return c == ' ' || c == '\t'
	case "punct":
		return unicode.IsPunct(c) || unicode.IsSymbol(c)
	case "cntrl":
		return unicode.IsControl(c)
	case "print":
		return unicode.IsPrint(c)
	case "graph":
		return unicode.IsPrint(c) && c != ' '
	case "xdigit":
		return strings.ContainsRune("0123456789abcdefABCDEF", c)
	}
	return false
}
