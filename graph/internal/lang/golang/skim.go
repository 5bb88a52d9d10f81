package golang

import (
	"bytes"

	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// The keys that skim lists besides bare names, so that a lookup parses only the file that it needs.
func topKey(name string) string              { return "." + name }
func methodKey(receiver, name string) string { return receiver + "." + name }

// skimmer finds a file's declared names and its bodies from its tokens alone.
type skimmer struct {
	src      []byte
	at       int
	unclosed int
	source.Outline
}

func skim(src []byte) source.Outline {
	s := &skimmer{src: src}
	depth := 0        // of the brackets around, bodies aside
	inFunc := false   // in the head of a function declaration
	declaring := true // a name here may be one that is declared
	previous := ""
	for token := s.next(); token != ""; previous, token = token, s.next() {
		switch token {
		case "{":
			if previous != "struct" && previous != "interface" {
				s.body()
				declaring = false
				continue
			}
			fallthrough
		case "(", "[":
			depth, declaring = depth+1, token != "["
		case "}", ")", "]":
			depth, declaring = max(depth-1, 0), false
		case "\n", ";":
			declaring, inFunc = true, inFunc && depth > 0
		case ",", "type", "var", "const":
			declaring = true
		case "func":
			if depth == 0 && declaring {
				inFunc = true
				s.function()
			}
			declaring = false
		default:
			if declaring && !inFunc && isLetter(token[0]) {
				s.Names = append(s.Names, token, topKey(token))
			}
			declaring = declaring && (token == "*" || token == ".") || token == "." // an embedded field
		}
	}
	return s.Outline
}

// function reads the receiver and the name that follow the keyword func.
func (s *skimmer) function() {
	name := s.next()
	if name != "(" {
		s.Names = append(s.Names, name, topKey(name))
		return
	}
	receiver := ""
	for depth, generic := 1, false; depth > 0; {
		switch token := s.next(); {
		case token == "":
			return
		case token == "(":
			depth++
		case token == ")":
			depth--
		case token == "[":
			generic = true
		case isLetter(token[0]) && !generic:
			receiver = token
		}
	}
	name = s.next()
	s.Names = append(s.Names, name, methodKey(receiver, name), methodKey(receiver, ""))
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

// next returns the next word or other byte outside comments and literals, or "" at the end.
func (s *skimmer) next() string {
	for s.at < len(s.src) {
		start := s.at
		switch c := s.src[start]; {
		case c == ' ' || c == '\t' || c == '\r':
			s.at++
		case isLetter(c) || c >= '0' && c <= '9':
			for s.at < len(s.src) && (isLetter(s.src[s.at]) || s.src[s.at]-'0' <= 9) {
				s.at++
			}
			return string(s.src[start:s.at])
		default:
			if s.at = s.pastOpaque(start); s.at == start {
				s.at++
				return string(s.src[start:s.at])
			}
			if c != '/' {
				return `"`
			}
		}
	}
	return ""
}

// pastOpaque returns the end of the comment or literal that starts at an offset, or that offset if none does.
func (s *skimmer) pastOpaque(at int) int {
	past := func(from int, end string, keep int) int {
		if i := bytes.Index(s.src[from:], []byte(end)); i >= 0 {
			return from + i + len(end) - keep
		}
		return len(s.src)
	}
	switch quote := s.src[at]; quote {
	case '`':
		return past(at+1, "`", 0)
	case '"', '\'':
		for at++; at < len(s.src) && s.src[at] != quote && s.src[at] != '\n'; at++ {
			if s.src[at] == '\\' {
				at++
			}
		}
		return min(at+1, len(s.src))
	case '/':
		if bytes.HasPrefix(s.src[at:], []byte("//")) {
			return past(at, "\n", 1)
		} else if bytes.HasPrefix(s.src[at:], []byte("/*")) {
			return past(at+2, "*/", 0)
		}
	}
	return at
}

var endsRun = [256]bool{'{': true, '}': true, '"': true, '\'': true, '`': true, '/': true}

// body passes over a function's body or a literal's elements, whose opening brace has been read.
func (s *skimmer) body() {
	start, src := s.at, s.src
	for at, depth := start, 1; at < len(src); at++ {
		if !endsRun[src[at]] {
			continue
		}
		switch src[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				s.Bodies = append(s.Bodies, syntax.Span{Start: uint32(start), End: uint32(at)})
				s.at = at + 1
				return
			}
		default:
			at = max(at, s.pastOpaque(at)-1)
		}
	}
	// It never closes. Go on from the next declaration, so that the rest of a broken file is found.
	s.at = len(src)
	if next := bytes.Index(src[start:], []byte("\nfunc ")); next >= 0 && s.unclosed < maxUnclosed {
		s.at, s.unclosed = start+next, s.unclosed+1
	}
}

// maxUnclosed bounds the retries in one file, each of which may read to its end.
const maxUnclosed = 8
