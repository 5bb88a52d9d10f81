package csharp

import (
	"bytes"
	"regexp"
	"sync"

	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// The keys by which a file is found: each is followed by a name, but for the last.
const (
	typeKey      = "type "
	namespaceKey = "namespace "
	extensionKey = "extension "
	globalKey    = "global using"
)

// skim finds a file's namespaces, types and extension methods, and the bodies of its methods, from its tokens alone.
// It looks inside bodies too, since an #if can leave their braces unbalanced.
func skim(src []byte) (o source.Outline) {
	s := source.Scanner{Source: src, Quotes: `"'`, TextBlocks: true, Verbatim: true}
	var previous, callee string // callee is the last name outside angle brackets
	var method, header bool     // whether a brace here would open a method's body, or a type's
	depth, bodyDepth, bodyStart, angles := 0, -1, 0, 0
	for token := s.Next(); token != ""; previous, token = token, s.Next() {
		switch token {
		case "namespace":
			for part := s.Next(); part != "" && part != ";" && part != "{"; part = s.Next() {
				o.Names = append(o.Names, namespaceKey+part)
			}
		case "using":
			if previous == "global" {
				o.Names = append(o.Names, globalKey)
			}
		case "class", "struct", "interface", "enum", "record", "delegate":
			header = header || !method && bodyDepth < 0
		case "<":
			angles++
		case ">":
			angles--
		case "(":
			if header { // a delegate's name comes last
				o.Names = append(o.Names, typeKey+callee)
			}
			if opensWithThis(s) {
				o.Names = append(o.Names, extensionKey+callee)
			}
		case ")":
			method = !header
		case "{":
			if depth++; method && bodyDepth < 0 {
				bodyDepth, bodyStart = depth, s.At
			}
			method, header, angles = false, false, 0
		case "}":
			if depth == bodyDepth {
				if body := src[bodyStart : s.At-1]; !bytes.Contains(body, []byte("new(")) && !bytes.Contains(body, []byte("new (")) && !bytes.Contains(body, []byte("#")) {
					o.Bodies = append(o.Bodies, syntax.Span{Start: uint32(bodyStart), End: uint32(s.At - 1)})
				}
				bodyDepth = -1
			}
			depth, method, angles = max(depth-1, 0), false, 0
		case ";", "]":
			method, header, angles = false, header && token == "]", 0
		default:
			if lower.OneOf(previous, " class struct interface enum record ") {
				o.Names = append(o.Names, typeKey+token)
			}
			if angles <= 0 {
				callee, angles = token, 0
			}
		}
	}
	return o
}

// opensWithThis reports whether the list that a scanner has just entered starts with "this", after any attributes.
func opensWithThis(s source.Scanner) bool {
	inAttribute := false
	for range 40 {
		switch token := s.Next(); {
		case token == "[" || token == "]":
			inAttribute = token == "["
		case !inAttribute && token != "ref" && token != "in":
			return token == "this" && !lower.OneOf(s.Next(), " . , ) [ ")
		}
	}
	return false
}

// newer matches the syntax that is newer than the grammar, and that can be blanked.
var newer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,\s*allows ref struct\b`) })

// rewrite leaves of each #if its first branch alone, since the others need not make sense beside it.
func rewrite(_ *syntax.Tree, src []byte) (changed bool) {
	blank := func(text []byte) {
		for i, c := range text {
			if c != '\n' {
				text[i], changed = ' ', true
			}
		}
	}
	depth, dead := 0, 0 // dead is the depth of the branch being dropped
	for line := range bytes.Lines(src) {
		directive, is := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte("#"))
		switch directive = bytes.TrimSpace(directive); {
		case !is:
		case bytes.HasPrefix(directive, []byte("if")):
			depth++
		case bytes.HasPrefix(directive, []byte("el")) && dead == 0:
			dead = depth
		case bytes.HasPrefix(directive, []byte("endif")):
			if dead == depth {
				dead = 0
			}
			depth--
		}
		if is || dead != 0 {
			blank(line)
		}
	}
	for _, match := range newer().FindAll(src, -1) {
		blank(match)
	}
	return changed
}
