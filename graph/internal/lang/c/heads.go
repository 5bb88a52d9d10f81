package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/lower"
)

// head is the start of a declaration, up to the first name that it declares.
type head struct {
	// owner is the last qualifier of the name.
	owner, name string
	// tag is struct, class, union or enum, if the declaration defines one.
	tag               string
	typedef, external bool
	end               int
	// restart says that there were only macros, and that a declaration starts at the end.
	restart bool
}

// leadingMacro hides a macro that starts a declaration or stands for one. It returns the index to go on from.
func (s *prescan) leadingMacro(at int, in place) int {
	word := s.text(at)
	if !isName(word) || word == in.class {
		return at
	}
	if s.text(at+1) != "(" {
		// A macro on a line of its own, such as QT_BEGIN_NAMESPACE, is no part of what follows.
		beforeBlankLine := s.lines(at+1) > 1 && s.text(at+2) != "("
		beforeMacroLine := s.lines(at+1) > 0 && looksLikeMacro(s.text(at+1))
		if looksLikeMacro(word) && strings.Contains(word, "_") && (beforeBlankLine || beforeMacroLine) {
			return s.eraseStatement(at)
		}
		return at
	}
	end := s.afterCall(at)
	switch next := s.text(end); {
	case lower.OneOf(s.text(at+2), " * & ^ ") || next == "(" || next == "[", !looksLikeMacro(word) && (in.class != "" || next == "{"):
		return at // a type before a declarator in brackets, or a function with no type
	case next == "{" && s.code[end].at-s.code[at].at >= uint32(len("v f()")):
		s.heads[s.code[at].at] = s.code[at:end]
		s.erase(s.code[at:end], false)
		s.write(s.code[at].at, "v f()")
		s.listMacroArguments(at)
		_, name, _ := headName(s.code[at:end])
		s.Names = append(s.Names, name)
		return s.functionBody(end)
	case s.isType(end, in):
		return at
	}
	s.listMacroArguments(at)
	if end = s.eraseStatement(at); s.text(end) == ";" {
		s.blank(s.code[end].at, s.code[end].end())
	}
	return end
}

func (s *prescan) eraseStatement(at int) int {
	if strings.Contains(s.text(at), "NAMESPACE") {
		s.Names = append(s.Names, macroNamespaceKey)
	}
	return s.eraseMacro(at)
}

// isType reports whether what ends at an index must be a type, since only a declarator follows.
func (s *prescan) isType(end int, in place) bool {
	at := end
	for s.text(at) == "*" || s.text(at) == "&" {
		at++
	}
	name := s.text(at)
	return isName(name) && name != in.class && lower.OneOf(s.text(at+1), " ( ; , = [ ) ") && (!looksLikeMacro(name) || s.lines(end) == 0) && s.lines(end) < 2
}

// maxHead bounds the words of a head.
const maxHead = 64

// head reads the start of a declaration or of a parameter. Of its names, one is a type and one is declared,
// so any more must be macros, and are hidden.
func (s *prescan) head(at int, in place) (h head) {
	var names []int
	wanted := 2
	for start := at; len(names) < maxHead; {
		switch word, class := s.text(at), classOf(s.text(at)); {
		case class == tagWord && (h.tag == "" || h.tag == "enum" && len(names) == 0):
			names = s.eraseSurplus(names, 0)
			if h.tag == "" {
				h.tag = word
			}
			s.plusPlus = s.plusPlus || word == "class" && isName(s.text(at+1))
			at++
		case class == builtinWord:
			wanted, at = 1, at+1
		case class == specifierWord, word == "*", word == "&", word == "::", strings.HasPrefix(word, `"`):
			s.plusPlus = s.plusPlus || word == "&"
			h.typedef, h.external = h.typedef || word == "typedef", h.external || word == "extern"
			at++
		case class == attributeWord:
			at = s.eraseMacro(at)
		case word == "[" && s.text(at+1) == "[":
			end := s.after(at)
			s.erase(s.code[at:end], false)
			at = end
		case lower.OneOf(word, " decltype typeof __typeof__ __typeof _Atomic "):
			wanted, at = 1, s.afterCall(at)
		case isName(word) && s.text(at+1) == "(" && s.isMacroCall(at, names, wanted, in):
			if len(names) < wanted-1 && h.tag == "" && s.isType(s.afterCall(at), in) {
				wanted, at = 1, s.unwrapType(at)
			} else {
				at = s.eraseMacro(at)
			}
		case isName(word), word == "~", word == "operator":
			names = append(names, at)
			at = s.name(at, &h)
		default:
			h.end = at
			if restarts := lower.OneOf(word, " } namespace template using public private protected ") || word == ""; restarts && at > start {
				h.restart = len(s.eraseSurplus(names, 0)) == 0
			} else {
				s.settleHead(&h, names, wanted, in)
			}
			return h
		}
	}
	return head{end: at}
}

// isMacroCall reports whether the name and the brackets at an index are a macro, and not the function that is declared.
func (s *prescan) isMacroCall(at int, names []int, wanted int, in place) bool {
	end, word := s.afterCall(at), s.text(at)
	if lower.OneOf(s.text(at+2), " * & ^ ") || word == in.class {
		return false
	}
	if len(names) >= wanted && !looksLikeMacro(s.text(names[len(names)-1])) {
		return looksLikeMacro(word) // it follows the declared name
	}
	next := s.text(end)
	// The declaration goes on after the brackets: API(int) open(…), DEPRECATED(2) static int open(…).
	startsDeclarator := next == "*" || isName(next) && !looksLikeMacro(next)
	startsType := classOf(next) == builtinWord || classOf(next) == tagWord || lower.OneOf(next, " static inline ")
	goesOn := startsDeclarator || startsType
	numbered := s.text(at+2) != "" && isDigit(s.text(at + 2)[0])
	return goesOn && (looksLikeMacro(word) || numbered || len(names) < wanted-1)
}

// unwrapType leaves of API(int) f() the type in the brackets, and of LIST(int) x the macro's name as a type.
func (s *prescan) unwrapType(at int) (end int) {
	end = s.afterCall(at)
	next := end
	for !isName(s.text(next)) {
		next++
	}
	inner := s.code[at+2 : max(end-1, at+2)]
	plain := !slices.ContainsFunc(inner, func(t token) bool { return !isWord(t.text) && t.text != "*" && t.text != "::" })
	if s.text(next+1) == "(" && len(inner) > 0 && plain {
		s.erase(s.code[at:at+2], false)
		s.erase(s.code[end-1:end], false)
	} else {
		s.erase(s.code[at+1:end], false)
	}
	s.erasures = append(s.erasures, erasure{tokens: s.code[at : at+1], called: true})
	return end
}

// name reads a name with its qualifiers and template arguments, and returns the index that follows.
func (s *prescan) name(at int, h *head) int {
	h.owner, h.name = "", ""
	for {
		start := at
		switch at++; s.text(start) {
		case "~":
			at = min(at+1, len(s.code))
		case "operator":
			for s.text(at) != "" && s.text(at) != ";" && at < start+maxHead && (s.text(at) != "(" || at == start+1) {
				at++
			}
		}
		h.owner, h.name = h.name, spell(s.code[start:at])
		if at = s.afterAngles(at); s.text(at) != "::" || !isWord(s.text(at+1)) && s.text(at+1) != "~" {
			return at
		}
		s.plusPlus, at = true, at+1
	}
}

// settleHead hides the names that a head has too many, and finds the one that it declares.
func (s *prescan) settleHead(h *head, names []int, wanted int, in place) {
	next := s.text(h.end)
	defines := h.tag != "" && (next == "{" || next == ":")
	untyped := next == "(" && (h.name == in.class || h.name == h.owner || strings.HasPrefix(h.name, "~"))
	bracketed := next == "(" && (s.text(h.end+1) == "*" || s.text(h.end+1) == "&")
	s.plusPlus = s.plusPlus || next == "(" && !bracketed && in.class != ""
	if defines || untyped || h.tag == "class" && next == ";" {
		wanted = 1
	} else if bracketed {
		wanted--
	}
	if !defines {
		h.tag = ""
	}
	if kept := s.eraseSurplus(names, wanted); len(kept) > 0 {
		s.name(kept[len(kept)-1], h)
	}
}

// eraseSurplus hides names until no more than wanted remain, the likeliest macros first, and returns the rest.
func (s *prescan) eraseSurplus(names []int, wanted int) []int {
	likeness := func(at int) int {
		word := s.text(at)
		switch {
		case !isName(word) || s.text(at+1) == "::" || s.text(at+1) == "<", !looksLikeMacro(word) && (wanted == 0 || at == names[len(names)-1]):
			return 0
		case !looksLikeMacro(word):
			return 1
		case s.text(at+1) == "(" || s.text(at+1) == "*":
			return 2
		case strings.Contains(word, "_") || strings.Contains(word, "API") || strings.Contains(word, "CALL") || strings.Contains(word, "EXPORT"):
			return 4
		}
		return 3
	}
	for len(names) > wanted {
		at := slices.MaxFunc(names, func(a, b int) int { return likeness(a) - likeness(b) })
		if likeness(at) == 0 {
			break
		}
		if strings.Contains(s.text(at), "NAMESPACE") {
			s.Names = append(s.Names, macroNamespaceKey)
		}
		s.erase(s.code[at:at+1], true)
		names = slices.DeleteFunc(names, func(other int) bool { return other == at })
	}
	return names
}

// parameters scans a bracket of a declarator with the macros that follow it, and returns the index after them.
func (s *prescan) parameters(open int) int {
	end := s.after(open)
	if name := s.text(end - 2); isName(name) && (s.text(end) == "(" || s.text(end) == "[") || s.text(open+1) == "*" {
		for at := open + 1; at < end-1 && s.text(at) != "("; at++ { // the name is in it, as in (CALL *name)(int)
			if s.Names = append(s.Names, s.text(at), definitionKey(s.text(at))); looksLikeMacro(s.text(at)) && s.text(at+1) == "*" {
				s.erase(s.code[at:at+1], true)
			}
		}
		return end
	}
	for at := open; s.draft != nil && at < end-1; at = s.after(at) {
		if at == open || s.text(at) == "," {
			at = max(at, s.head(at+1, place{}).end-1)
			if at == open {
				at++
			}
		}
	}
	for {
		switch word, next := s.text(end), s.text(end+1); {
		case classOf(word) == attributeWord, looksLikeMacro(word) && next != "*" && (!isName(next) || looksLikeMacro(next)):
			end = s.eraseMacro(end)
		case classOf(word) == specifierWord, word == "noexcept", word == "throw":
			end = s.afterCall(end)
		default:
			return end
		}
	}
}
