package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/lower"
)

// body rewrites, among the statements between two indexes, the macros that would not parse as calls.
func (s *prescan) body(from, to int) {
	var classes []string // whose constructors look like macros with a block
	for at := max(from, 0); s.draft != nil && at < to; at++ {
		word, before := s.text(at), s.text(at-1)
		if classOf(word) == attributeWord || word == "asm" {
			for ; lower.OneOf(s.text(at+1), " volatile __volatile__ __volatile goto "); at++ {
				s.erase(s.code[at:at+1], false)
			}
			end := s.afterCall(at)
			s.erase(s.code[at:end], false)
			at = end - 1
		}
		starts := before == "" || lower.OneOf(before, " ; { } ) else ") || before == ":" && len(classes) == 0
		if starts && before != ")" && isWord(word) && isWord(s.text(at+1)) && s.lines(at+1) == 0 {
			s.head(at, place{})
		}
		if !isName(word) {
			continue
		}
		if (before == "struct" || before == "class") && lower.OneOf(s.text(at+1), " { : final ") {
			classes = append(classes, word)
		}
		end := s.afterCall(at)
		switch next := s.text(end); {
		case end > at+1:
			if !lower.OneOf(next, " ( [ > ") {
				s.arguments(at+1, end-1)
			}
			closes := next == "}" && before != ")" && (before != "{" || s.text(at-2) == ")" && looksLikeMacro(word) && s.lines(at) > 0 && s.text(at+2) != ")")
			if starts && (next == "{" || isWord(next) || closes) && !slices.Contains(classes, word) && s.code[end].at > s.code[end-1].end() {
				s.write(s.code[end-1].end(), ";")
			}
		case starts && looksLikeMacro(word) && (isWord(next) && s.lines(end) > 0 || before == ";" && (next == "}" || next == "{")):
			s.erase(s.code[at:end], true)
		}
	}
}

// arguments rewrites the arguments between two brackets that only a macro takes: types, operators and nothing at all.
func (s *prescan) arguments(open, closing int) {
	for start, at := open+1, open+1; at <= closing; at = s.after(at) {
		if at < closing && s.text(at) != "," {
			continue
		}
		switch argument := s.code[start:at]; {
		case len(argument) == 0:
			if gap := s.code[at-1].end(); closing > open+1 && gap < s.code[at].at {
				s.write(gap, "0")
			}
		case len(argument) <= 2 && !slices.ContainsFunc(argument, func(t token) bool { return !lower.OneOf(t.text, " = ! < > + - * / % & | ^ ") }):
			s.erase(argument, false)
			s.write(argument[0].at, "0")
		case s.typeArgument(argument) && (looksLikeMacro(s.text(open-1)) || s.text(open-1) == "va_arg"):
			s.erase(argument, false)
			s.write(argument[0].at, "0")
		}
		start = at + 1
	}
}

// typeArgument leaves only the name of an argument such as const struct node *. It reports whether that is a keyword.
func (s *prescan) typeArgument(argument []token) (builtin bool) {
	name := len(argument) - 1
	for name > 0 && argument[name].text == "*" {
		name--
	}
	isMark := func(t token) bool {
		return !lower.OneOf(t.text, " const struct union enum unsigned signed long volatile ")
	}
	declaresName := name > 0 && classOf(argument[name-1].text) == builtinWord && isName(argument[name].text) // unsigned count
	if isWord(argument[name].text) && !slices.ContainsFunc(argument[:name], isMark) && !declaresName {
		s.erase(argument[:name], false)
		s.erase(argument[name+1:], false)
		return classOf(argument[name].text) == builtinWord
	}
	return false
}

// simplify rewrites what the grammar cannot read though it is valid, wherever it stands.
func (s *prescan) simplify() {
	for at := 0; s.draft != nil && at < len(s.code); at++ {
		t, before, next := s.code[at], s.text(at-1), s.text(at+1)
		switch {
		case s.draft[t.at] == ' ':
		case t.text == "*" && before == "::" && isName(s.text(at-2)): // (Class::*member)
			s.erase(s.code[at-2:at], false)
		case t.text == "*" && (before == "->" || before == "."):
			s.erase(s.code[at-1:at], false)
		case t.text == "*" && next == "=" && s.code[at+1].at > t.end(), t.text == "*" && next == "[" && s.followsNew(at):
			s.erase(s.code[at:at+1], false) // a parameter with a default and no name; new T*[n]
		case t.text == "const" && before == "new":
			s.erase(s.code[at:at+1], false)
		case lower.OneOf(before, " ( , = { ? : < return ") && (isWord(t.text) || isString(t.text)):
			s.joinPieces(at)
		}
	}
}

func isString(text string) bool { return strings.HasSuffix(text, `"`) }

// joinPieces leaves one of the strings and macros that stand side by side from an index on, as in "%" PRId64.
func (s *prescan) joinPieces(start int) {
	var pieces []int
	end, allMacros := start, true
	for ; isName(s.text(end)) || isString(s.text(end)); end = s.afterCall(end) {
		pieces, allMacros = append(pieces, end), allMacros && looksLikeMacro(s.text(end))
	}
	kept := slices.IndexFunc(pieces, func(at int) bool { return isString(s.text(at)) })
	// With no string among them, macros that make up a whole argument or value are taken for strings: puts(COLOR_RED APP_NAME).
	onlyMacros := kept < 0 && allMacros && len(pieces) > 1 && strings.Contains(s.text(pieces[1]), "_")
	if onlyMacros && lower.OneOf(s.text(start-1), " ( , = ") && lower.OneOf(s.text(end), " ) , ; ") {
		kept = 0
	}
	for i, at := range pieces {
		if kept >= 0 && i != kept && !isString(s.text(at)) && s.draft[s.code[at].at] != ' ' {
			s.eraseMacro(at)
		}
	}
}

func (s *prescan) followsNew(at int) bool {
	for at--; isName(s.text(at)) || classOf(s.text(at)) == builtinWord || lower.OneOf(s.text(at), " :: const "); {
		at--
	}
	return s.text(at) == "new"
}
