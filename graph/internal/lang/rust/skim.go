package rust

import (
	"bytes"
	"path"
	"strings"

	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// The keys that skim lists besides bare names, so that a lookup parses only the files that it needs.
func functionKey(name string) string { return "fn " + name }
func implKey(typ string) string      { return "impl " + typ }
func moduleKey(stem string) string   { return "mod " + stem }
func macroKey(name string) string    { return "macro " + name }

// macroArgumentKey is for a word in a macro among the items, which could make an item of that name.
func macroArgumentKey(word string) string { return "made " + word }

// skimmer finds a file's declared names and its bodies from its tokens alone.
type skimmer struct {
	src []byte
	at  int
	source.Outline
}

func skim(src []byte) source.Outline {
	s := &skimmer{src: src}
	previous, inFunction, depth := "", false, 0
	for token := s.next(); token != ""; previous, token = token, s.next() {
		switch {
		case token == "(", token == "[":
			depth++
		case token == ")", token == "]":
			depth = max(depth-1, 0)
		case token == ";" && depth == 0:
			inFunction = false
		case token == "{" && inFunction:
			s.body()
			inFunction = false
		case token == "*" && previous == ":":
			s.Names = append(s.Names, token)
		case token == "impl" && !inFunction:
			s.implHeader()
		case token == "!" && isWord(previous):
			s.macro(previous == "macro_rules")
		case token[0] == '"' && previous == "=" && strings.HasSuffix(token, `.rs"`):
			s.Names = append(s.Names, moduleKey(stem(token[1:len(token)-1])))
		case isWord(token):
			s.Names = append(s.Names, token)
			switch previous {
			case "fn":
				s.Names, inFunction, depth = append(s.Names, functionKey(token)), true, 0
			case "mod":
				s.Names = append(s.Names, moduleKey(token))
			}
		}
	}
	return s.Outline
}

// stem returns the name that a module in this file usually has.
func stem(file string) string {
	if path.Base(file) == "mod.rs" {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), ".rs")
}

func (s *skimmer) body() {
	start := s.at
	if s.group(func(_, _ string) {}) {
		s.Bodies = append(s.Bodies, syntax.Span{Start: uint32(start), End: uint32(s.at - 1)})
	}
}

// group visits the tokens up to the bracket that closes the one just read, and reports whether there is one.
func (s *skimmer) group(visit func(previous, token string)) bool {
	depth, previous := 1, ""
	for token := s.next(); token != ""; previous, token = token, s.next() {
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			if depth--; depth == 0 {
				return true
			}
		}
		visit(previous, token)
	}
	return false
}

// implHeader lists the words that may name the type of an impl block. It leaves them to be read again.
func (s *skimmer) implHeader() {
	const maxHeader = 200
	ahead, first := skimmer{src: s.src, at: s.at}, len(s.Names)
	for range maxHeader {
		switch token := ahead.next(); {
		case token == "" || token == "{" || token == "where":
			return
		case token == "for":
			s.Names = s.Names[:first]
		case token == "[":
			s.Names = append(s.Names, implKey("slice"))
		case isWord(token):
			s.Names = append(s.Names, implKey(token))
		}
	}
}

func (s *skimmer) macro(definition bool) {
	if definition {
		name := s.next()
		s.Names = append(s.Names, name, macroKey(name))
	}
	if open := s.next(); open != "(" && open != "[" && open != "{" {
		return
	}
	s.group(func(previous, token string) {
		switch {
		case !isWord(token):
		case token == "impl":
			s.implHeader()
		case previous == "fn", previous == "mod":
			s.Names = append(s.Names, token, previous+" "+token, macroArgumentKey(token))
		case previous == "!":
			s.Names = append(s.Names, token, macroKey(token))
		case !definition || lower.OneOf(previous, " struct enum trait type const static union as "):
			s.Names = append(s.Names, token, macroArgumentKey(token))
		}
	})
}

func isWordByte(c byte) bool {
	return c >= 128 || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

func isWord(token string) bool { return token != "" && isWordByte(token[0]) }

// next returns the next word, string or mark, or "" at the end.
func (s *skimmer) next() string {
	for s.at < len(s.src) {
		start, rest := s.at, s.src[s.at:]
		switch c := rest[0]; {
		case c <= ' ':
			s.at++
			continue
		case bytes.HasPrefix(rest, []byte("//")):
			s.past("\n")
			continue
		case bytes.HasPrefix(rest, []byte("/*")):
			s.comment()
			continue
		case isWordByte(c):
			s.word()
		case c == '"':
			s.quoted(c)
		case c == '\'' && len(rest) > 2 && (rest[1] == '\\' || rest[1] >= 128 || rest[2] == '\''): // and not a lifetime
			s.quoted(c)
		default:
			s.at++
		}
		return string(s.src[start:s.at])
	}
	return ""
}

func (s *skimmer) past(end string) {
	if i := bytes.Index(s.src[s.at:], []byte(end)); i >= 0 {
		s.at += i + len(end)
	} else {
		s.at = len(s.src)
	}
}

func (s *skimmer) comment() {
	for depth := 0; s.at < len(s.src); s.at++ {
		switch string(s.src[s.at:min(s.at+2, len(s.src))]) {
		case "/*":
			depth, s.at = depth+1, s.at+1
		case "*/":
			if depth, s.at = depth-1, s.at+1; depth == 0 {
				s.at++
				return
			}
		}
	}
}

func (s *skimmer) quoted(quote byte) {
	for s.at++; s.at < len(s.src) && s.src[s.at] != quote; s.at++ {
		if s.src[s.at] == '\\' {
			s.at++
		}
	}
	s.at = min(s.at+1, len(s.src))
}

// word reads a word, and with it the raw string or the raw identifier that it may begin.
func (s *skimmer) word() {
	start := s.at
	for s.at < len(s.src) && isWordByte(s.src[s.at]) {
		s.at++
	}
	if prefix := string(s.src[start:s.at]); prefix != "r" && prefix != "br" && prefix != "cr" {
		return
	}
	rest := bytes.TrimLeft(s.src[s.at:], "#")
	hashes := len(s.src) - s.at - len(rest)
	switch {
	case len(rest) > 0 && rest[0] == '"':
		s.at += hashes + 1
		s.past(`"` + strings.Repeat("#", hashes))
	case hashes == 1:
		for s.at++; s.at < len(s.src) && isWordByte(s.src[s.at]); {
			s.at++
		}
	}
}
