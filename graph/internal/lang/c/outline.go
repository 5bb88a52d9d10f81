package c

import (
	"strings"

	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// place is where a declaration stands.
type place struct {
	namespace string
	// class is the name of the class around it, or "?" if that has none.
	class string
	depth int
}

// maxNesting bounds the namespaces and classes inside each other that are looked into.
const maxNesting = 200

// declarations scans all from an index to the brace that closes their scope, and returns the index of that.
func (s *prescan) declarations(at int, in place) int {
	for at < len(s.code) && s.text(at) != "}" {
		at = max(s.declaration(at, in), at+1)
	}
	return at
}

// scope scans what the brace at an index encloses, and returns the index that follows.
func (s *prescan) scope(open int, in place) int {
	if in.depth++; in.depth < maxNesting {
		s.declarations(open+1, in)
	}
	return s.after(open)
}

// declaration scans one declaration, or something that stands before one, and returns the index that follows.
func (s *prescan) declaration(at int, in place) int {
	switch word, next := s.text(at), s.text(at+1); {
	case word == ";":
		return at + 1
	case word == "namespace", word == "inline" && next == "namespace":
		return s.namespace(at, in)
	case word == "extern" && strings.HasPrefix(next, `"`) && s.text(at+2) == "{":
		return s.scope(at+2, in)
	case word == "template" && next == "<":
		s.plusPlus = true
		return s.afterAngles(at + 1)
	case word == "using":
		if s.plusPlus = true; next == "namespace" {
			s.Names = append(s.Names, usingKey)
		}
		return s.rest(at, head{}, in)
	case in.class != "" && lower.OneOf(word, " public private protected signals Q_SIGNALS "):
		return s.label(at)
	}
	if end := s.leadingMacro(at, in); end > at {
		return end
	}
	h := s.head(at, in)
	if h.restart {
		return h.end
	}
	return s.rest(h.end, h, in)
}

// label passes an access specifier, and hides what Qt adds to it.
func (s *prescan) label(at int) int {
	switch {
	case s.text(at+1) == ":" && isName(s.text(at)):
		s.erase(s.code[at:at+2], false)
	case s.text(at+2) == ":":
		s.erase(s.code[at+1:at+2], false)
		at++
	}
	return at + 2
}

func (s *prescan) namespace(at int, in place) int {
	s.plusPlus = true
	inline := s.text(at) == "inline"
	if at++; inline {
		at++
	}
	for ; isWord(s.text(at)) || s.text(at) == "::"; at++ {
		switch word := s.text(at); {
		case s.text(at+1) == "=":
			return s.rest(at, head{}, in)
		case isWord(word) && isName(s.text(at-1)):
			at = s.eraseMacro(at) - 1
		case isName(word) && !inline:
			in.namespace = qualify(in.namespace, word)
			s.Names = append(s.Names, namespaceKey(in.namespace))
		}
	}
	if s.text(at) != "{" {
		return at
	}
	return s.scope(at, in)
}

func qualify(scope, name string) string {
	if scope == "" || name == "" {
		return scope + name
	}
	return scope + "::" + name
}

// rest scans a declaration from the end of its head, and returns the index that follows it.
func (s *prescan) rest(at int, h head, in place) int {
	function, assigned, initialisers := false, false, false
	for ; ; at = s.after(at) {
		switch word := s.text(at); {
		case word == "", word == "}":
			return at
		case word == ";":
			s.list(h, !function && !h.external)
			return at + 1
		case word == "=":
			assigned = true
			if function && s.text(at+1) != "0" {
				s.list(h, true)
			}
		case word == "(" && (assigned || initialisers), word == "{" && (assigned || initialisers && s.text(at-1) != ")" && s.text(at-1) != "}"):
			s.body(at-1, s.after(at))
		case word == "(":
			function, at = true, s.parameters(at)-1
		case word == ":":
			initialisers = function
		case word == "{" && (function || h.name == "" && h.tag == ""):
			s.list(h, true)
			return s.functionBody(at)
		case word == "{" && h.tag != "":
			s.members(at, h, in)
			at, h.tag = s.afterMembers(at, h)-1, ""
		case word == "{":
			s.body(at, s.after(at))
		case s.text(at-1) == "]" && (looksLikeMacro(word) || classOf(word) == attributeWord):
			at = s.eraseMacro(at) - 1
		case isName(word) && !initialisers && lower.OneOf(s.text(at+1), " ; , = [ ( "):
			if s.Names = append(s.Names, word); s.text(at+1) != "(" && !h.external {
				s.Names = append(s.Names, definitionKey(word))
			}
		}
	}
}

// list notes the name that a declaration declares, and whether it defines it.
func (s *prescan) list(h head, defines bool) {
	if s.Names = append(s.Names, h.name); defines {
		s.Names = append(s.Names, definitionKey(h.name), definitionKey(qualify(h.owner, h.name)))
	}
}

func (s *prescan) functionBody(open int) int {
	end := s.after(open)
	s.body(open, end)
	if s.text(end-1) == "}" && end-1 > open {
		s.Bodies = append(s.Bodies, syntax.Span{Start: s.code[open].end(), End: s.code[end-1].at})
	}
	if s.text(end) == ";" {
		s.blank(s.code[end].at, s.code[end].end())
	}
	return end
}

// members scans the body of a class or of an enum.
func (s *prescan) members(open int, h head, in place) {
	if h.tag != "enum" {
		if in.class = h.name; h.name == "" {
			in.class = "?"
		}
		s.scope(open, in)
		return
	}
	for at := open + 1; at < s.after(open); at = s.after(at) {
		word, first := s.text(at), lower.OneOf(s.text(at-1), " { , ) ")
		switch {
		case isName(word) && first && s.text(at+1) == "(", looksLikeMacro(word) && isName(s.text(at-1)):
			s.listMacroArguments(at)
			if at = s.eraseMacro(at) - 1; first && s.text(at+1) == "," {
				s.erase(s.code[at+1:at+2], false)
			}
		case isName(word):
			s.Names = append(s.Names, word)
		}
	}
}

// afterMembers hides what marks a struct after its body, as in } PACKED name;, and returns the index that follows.
func (s *prescan) afterMembers(open int, h head) int {
	at := s.after(open)
	for classOf(s.text(at)) == attributeWord ||
		looksLikeMacro(s.text(at)) && (isWord(s.text(at+1)) || s.text(at+1) == "(" || !h.typedef && strings.Contains(s.text(at), "PACK")) {
		at = s.eraseMacro(at)
	}
	return at
}

// listMacroArguments notes the words that a macro is given.
func (s *prescan) listMacroArguments(macro int) {
	for _, t := range s.code[macro+1 : s.afterCall(macro)] {
		if isName(t.text) {
			s.Names = append(s.Names, macroArgumentKey(t.text))
		}
	}
}
