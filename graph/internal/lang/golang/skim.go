package golang

import (
	"bytes"

	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// The keys that skim lists besides bare names, so that a lookup parses only the file that it needs.
func topKey(name string) string              { return methodKey("", name) }
func packageKey(name string) string          { return "package " + name }
func methodKey(receiver, name string) string { return receiver + "." + name }

// skimmer finds a file's declared names and its bodies from its tokens alone.
type skimmer struct {
	source.Scanner
	source.Outline
	unclosed int
}

func tokens(src []byte) *source.Scanner {
	return &source.Scanner{Source: src, Quotes: `"'`, RawQuote: '`', Newlines: true}
}

// uses spares the parse of a table such as the list of the standard library's symbols, which has every name as a string.
func uses(body []byte, w source.Word) bool { return tokens(body).Finds(w) }

func skim(src []byte) source.Outline {
	s := &skimmer{Scanner: *tokens(src)}
	depth := 0        // of the brackets around, bodies aside
	inFunc := false   // in the head of a function declaration
	declaring := true // a name here may be one that is declared
	previous := ""
	for token := s.Next(); token != ""; previous, token = token, s.Next() {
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
		case "package":
			s.Names, declaring = append(s.Names, packageKey(s.Next())), false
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
	name := s.Next()
	if name != "(" {
		s.Names = append(s.Names, name, topKey(name))
		return
	}
	receiver := ""
	for depth, generic := 1, false; depth > 0; {
		switch token := s.Next(); {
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
	name = s.Next()
	s.Names = append(s.Names, name, methodKey(receiver, name))
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

// body passes over a function's body or a literal's elements, whose opening brace has been read.
func (s *skimmer) body() {
	start := s.At
	if s.SkipBlock() {
		s.Bodies = append(s.Bodies, syntax.Span{Start: uint32(start), End: uint32(s.At - 1)})
		return
	}
	// It never closes. Go on from the next declaration, so that the rest of a broken file is found.
	if next := bytes.Index(s.Source[start:], []byte("\nfunc ")); next >= 0 && s.unclosed < maxUnclosed {
		s.At, s.unclosed = start+next, s.unclosed+1
	}
}

// maxUnclosed bounds the retries in one file, each of which may read to its end.
const maxUnclosed = 8
