package c

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
)

// The keys that a prescan lists besides bare names, so that a lookup parses only the files that it needs.
func namespaceKey(qualified string) string { return "namespace " + qualified }
func definitionKey(name string) string     { return "defines " + name }
func includeKey(file string) string        { return "includes " + path.Base(file) }

// macroArgumentKey is for a word that is given to a macro among the declarations, which could declare it.
func macroArgumentKey(word string) string { return "made " + word }

const (
	usingKey = "using namespace"
	// macroNamespaceKey says that a macro seems to open a namespace in the file, and pastesKey that one joins words.
	macroNamespaceKey = "macro namespace"
	pastesKey         = "pastes words"
)

// prescan is what the tokens of a file say without a grammar: its names and bodies, and where macros stand.
type prescan struct {
	source.Outline
	kind       fileKind
	code       []token
	directives []directive
	branches   []branch
	// partner holds, for each opening bracket, the index of the one that closes it.
	partner []int32
	// plusPlus is true once the file has shown that it is not C.
	plusPlus bool

	// draft is the source as the grammar gets it: as long, but without what erasures and directives hold. It may be nil.
	draft    []byte
	erasures []erasure
	// heads holds, by their offsets, the macros that stand for the head of a function, as TEST(a, b) does.
	heads map[uint32][]token
}

// erasure is some code that the grammar does not get to see.
type erasure struct {
	tokens []token
	// macro says that it is the use of a macro, and called that it is a name which is called with unread arguments.
	macro, called bool
}

func newPrescan(src []byte, kind fileKind, drafted bool) *prescan {
	s := &prescan{kind: kind, plusPlus: kind == cppSource, heads: map[uint32][]token{}}
	if s.code, s.directives = lex(src); drafted {
		s.draft = slices.Clone(src)
	}
	s.selectBranches()
	s.pairBrackets()
	for at := 0; at < len(s.code); at++ {
		at = s.declarations(at, place{})
	}
	s.simplify()
	s.listDirectives()
	slices.SortStableFunc(s.erasures, func(a, b erasure) int { return cmp.Compare(a.tokens[0].at, b.tokens[0].at) })
	return s
}

// listDirectives blanks the directives, and lists what they declare. A body that defines a macro cannot be left out.
func (s *prescan) listDirectives() {
	var defines []uint32
	for _, d := range s.directives {
		s.blank(d.start, d.end)
		switch spec, _ := d.included(); {
		case spec != "":
			s.Names = append(s.Names, includeKey(spec))
		case d.name == "define" && len(d.words) > 0:
			s.Names, defines = append(s.Names, d.words[0].text), append(defines, d.start)
			if slices.ContainsFunc(d.words, func(t token) bool { return t.text == "##" }) {
				s.Names = append(s.Names, pastesKey)
			}
		}
	}
	kept := s.Bodies[:0]
	for _, body := range s.Bodies {
		if next, _ := slices.BinarySearch(defines, body.Start); next == len(defines) || defines[next] >= body.End {
			kept = append(kept, body)
		}
	}
	s.Bodies = kept
}

// included returns the file that an #include names, if the directive is one, and whether quotes surround it.
func (d directive) included() (spec string, quoted bool) {
	if !lower.OneOf(d.name, " include include_next import ") || len(d.words) == 0 {
		return "", false
	}
	if first := d.words[0].text; first[0] == '"' {
		return strings.Trim(first, `"`), true
	}
	if d.words[0].text != "<" {
		return "", false
	}
	return strings.Trim(spell(d.words), "<>"), false
}

// spell joins tokens with nothing between them.
func spell(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

// pairBrackets finds the partners. A bracket that has none is its own, but a brace then runs to the end.
func (s *prescan) pairBrackets() {
	s.partner = make([]int32, len(s.code))
	var braces, others []int32
	closeLast := func(open []int32, at int) []int32 {
		if len(open) == 0 {
			return nil
		}
		s.partner[open[len(open)-1]] = int32(at)
		return open[:len(open)-1]
	}
	for at, t := range s.code {
		switch s.partner[at] = int32(at); t.text {
		case "{":
			braces, s.partner[at] = append(braces, int32(at)), int32(len(s.code))
		case "(", "[":
			others = append(others, int32(at))
		case "}":
			braces = closeLast(braces, at)
		case ")", "]":
			others = closeLast(others, at)
		}
	}
}

// text returns the token at an index, or "" outside the code.
func (s *prescan) text(at int) string {
	if at < 0 || at >= len(s.code) {
		return ""
	}
	return s.code[at].text
}

// lines counts the ends of lines before the token at an index, up to two.
func (s *prescan) lines(at int) uint8 {
	if at >= len(s.code) {
		return 2
	}
	return s.code[at].lines
}

// after returns the index that follows a token, or the group that it opens.
func (s *prescan) after(at int) int {
	if at >= len(s.code) {
		return len(s.code)
	}
	return min(int(s.partner[at])+1, len(s.code))
}

// afterCall returns the index that follows a word and its arguments, if it has any.
func (s *prescan) afterCall(at int) int {
	if s.text(at+1) == "(" {
		return s.after(at + 1)
	}
	return at + 1
}

// maxAngles bounds the tokens of a list of template arguments, which may turn out to be a comparison.
const maxAngles = 400

// afterAngles returns the index that follows the template arguments at an index, or that index if there are none.
func (s *prescan) afterAngles(start int) int {
	for at, depth := start, 0; s.text(start) == "<" && at < start+maxAngles; at = s.after(at) {
		switch s.text(at) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return at + 1
			}
		case ";", "{", "}", ")", "":
			return start
		}
	}
	return start
}

func (s *prescan) blank(start, end uint32) {
	for at := start; s.draft != nil && at < end; at++ {
		s.draft[at] = ' '
	}
}

// write puts a short text in the draft.
func (s *prescan) write(pos uint32, text string) {
	if s.draft != nil {
		copy(s.draft[pos:], text)
	}
}

// erase hides some tokens from the grammar.
func (s *prescan) erase(tokens []token, macro bool) {
	if s.draft != nil && len(tokens) > 0 {
		s.blank(tokens[0].at, tokens[len(tokens)-1].end())
		s.erasures = append(s.erasures, erasure{tokens: tokens, macro: macro})
	}
}

// eraseMacro hides the word at an index with its arguments, and returns the index that follows.
func (s *prescan) eraseMacro(at int) int {
	end := s.afterCall(at)
	s.erase(s.code[at:end], classOf(s.text(at)) == plainWord)
	return end
}
