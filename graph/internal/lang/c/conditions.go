package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/lower"
)

// branch is the code between two directives of an #if.
type branch struct {
	start, end uint32
	// first and last bound its tokens, last excluded.
	first, last int
	// usual is true if an ordinary build takes it, never if none does, and guard if it only guards a header.
	usual, never, guard bool
}

// maxConditions is the nesting of #if beyond which branches are no longer compared.
const maxConditions = 64

// selectBranches keeps every branch of an #if where they can follow each other, and else only the usual one.
func (s *prescan) selectBranches() {
	var open [][]branch
	dropped := make([]bool, len(s.code))
	defined := map[string]bool{}
	for i, d := range s.directives {
		untaken := func(group []branch) bool { return !group[len(group)-1].usual }
		if d.name == "define" && len(d.words) > 0 && len(open) < maxConditions && !slices.ContainsFunc(open, untaken) {
			defined[d.words[0].text] = len(d.words) != 2 || d.words[1].text != "0"
		}
		opens := lower.OneOf(d.name, " if ifdef ifndef ")
		if !opens && (len(open) == 0 || !lower.OneOf(d.name, " elif elifdef elifndef else endif ")) {
			continue
		}
		if opens {
			open = append(open, nil)
		}
		group := open[len(open)-1]
		if !opens {
			group[len(group)-1].end, group[len(group)-1].last = d.start, d.next
		}
		if d.name == "endif" {
			if open = open[:len(open)-1]; len(open) < maxConditions {
				s.selectBranch(group, dropped)
			}
			continue
		}
		b := branch{start: d.end, first: d.next, never: len(d.words) == 1 && d.words[0].text == "0"}
		b.usual = !slices.ContainsFunc(group, func(b branch) bool { return b.usual }) && s.holds(d, defined)
		b.guard = d.next == 0 && i+1 < len(s.directives) && guards(d, s.directives[i+1])
		open[len(open)-1] = append(group, b)
	}
	kept := s.code[:0]
	for i, t := range s.code {
		if !dropped[i] {
			kept = append(kept, t)
		}
	}
	s.code = kept
}

func guards(test, next directive) bool {
	return next.name == "define" && len(next.words) > 0 && slices.ContainsFunc(test.words, func(t token) bool { return t.text == next.words[0].text })
}

func (s *prescan) selectBranch(group []branch, dropped []bool) {
	s.branches = append(s.branches, group...)
	chosen := max(slices.IndexFunc(group, func(b branch) bool { return b.usual }), 0)
	apart := len(group) > 1 && (lower.OneOf(s.text(group[0].first-1), " do else ( , = ") || s.text(group[len(group)-1].last) == "else" ||
		slices.ContainsFunc(group, func(b branch) bool { return !b.never && !s.standsAlone(b, dropped) }))
	for i, b := range group {
		if !b.never && (!apart || i == chosen) {
			continue
		}
		for at := b.first; at < b.last; at++ {
			if t := s.code[at]; !dropped[at] && !b.never && isName(t.text) && at+1 < b.last && s.code[at+1].text == "(" && s.callsAt(at) {
				s.erasures = append(s.erasures, erasure{tokens: []token{t}, called: true})
			}
			dropped[at] = true
		}
		if b.first < b.last {
			s.erase(slices.Clone(s.code[b.first:b.last]), false)
		}
	}
}

// callsAt reports whether the name at an index, which a bracket follows, is neither a member nor being declared.
func (s *prescan) callsAt(at int) bool {
	before := s.text(at - 1)
	return before == "return" || !isWord(before) && !lower.OneOf(before, " . -> :: * & ")
}

// standsAlone reports whether a branch holds whole statements or declarations.
func (s *prescan) standsAlone(b branch, dropped []bool) bool {
	depth, last := 0, ";"
	for at := b.first; at < b.last && depth >= 0; at++ {
		if dropped[at] {
			continue
		}
		switch last = s.code[at].text; last {
		case "(", "{":
			depth++
		case ")", "}":
			depth--
		}
	}
	return depth == 0 && (last == ";" || last == "}") && (b.first == b.last || s.text(b.first) != "else")
}

// anyBranch reports whether an offset lies in a branch for which test is true.
func (s *prescan) anyBranch(pos uint32, test func(branch) bool) bool {
	return slices.ContainsFunc(s.branches, func(b branch) bool { return b.start <= pos && pos < b.end && test(b) })
}

// holds guesses whether a condition is true in a build for Linux with no options, given what the file has defined.
func (s *prescan) holds(d directive, defined map[string]bool) bool {
	if d.name == "else" {
		return true
	}
	c := condition{d.words, s.kind, defined}
	return c.either(0) != strings.HasSuffix(d.name, "ndef")
}

// condition is what is left to read of the expression of an #if.
type condition struct {
	words   []token
	kind    fileKind
	defined map[string]bool
}

func (c *condition) take(text string) bool {
	if len(c.words) == 0 || c.words[0].text != text {
		return false
	}
	c.words = c.words[1:]
	return true
}

// takeTwo takes an operator such as &&, which is two tokens.
func (c *condition) takeTwo(text string) bool {
	if !c.take(text) {
		return false
	}
	return c.take(text)
}

// either reads alternatives up to a closing bracket. A comparison counts as its left side, or if "less", as the opposite.
func (c *condition) either(depth int) bool {
	value, all := false, c.term(depth)
	for len(c.words) > 0 && !c.take(")") {
		switch {
		case c.takeTwo("|"):
			value, all = value || all, c.term(depth)
		case c.takeTwo("&"):
			all = c.term(depth) && all
		case c.take("<"):
			all = !all
		default:
			c.term(depth)
		}
	}
	return value || all
}

func (c *condition) term(depth int) bool {
	switch {
	case len(c.words) == 0, depth > maxConditions:
		c.words = nil
		return false
	case c.take("!"):
		return !c.term(depth + 1)
	case c.take("defined"):
		return c.term(depth + 1)
	case c.take("("):
		return c.either(depth + 1)
	}
	word := c.words[0].text
	c.words = c.words[1:]
	if value, ok := c.defined[word]; ok {
		return value
	}
	if word == "__cplusplus" {
		return c.kind != cSource
	}
	if len(c.words) > 0 && (c.words[0].text == ">" || c.words[0].text == "<") { // a version is taken to be high
		return !slices.ContainsFunc([]string{"MSC", "WIN", "APPLE", "MAC", "BSD", "SUN", "BORLAND", "DEBUG"}, func(other string) bool { return strings.Contains(word, other) })
	}
	return isDigit(word[0]) && word != "0" || strings.Contains(word, "HAVE_") || strings.Contains(word, "POSIX") || strings.HasPrefix(word, "__has_") ||
		lower.OneOf(strings.Trim(word, "_"), " linux unix GNUC GNUC_MINOR GLIBC GNU_SOURCE STDC STDC_VERSION x86_64 LP64 ELF ")
}
