package csharp

import (
	"bytes"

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
	s := scanner(src)
	var previous, callee string // callee is the last name outside angle brackets
	var method, header bool     // whether a brace here would open a method's body, or a type's
	depth, bodyDepth, bodyStart, angles := 0, -1, 0, 0
	blockDepth := -1 // of the members of an extension block
	for token := s.Next(); token != ""; previous, token = token, s.Next() {
		if depth == blockDepth && lower.OneOf(token, " ( { = ") {
			o.Names = append(o.Names, extensionKey+callee)
		}
		if previous == "extension" && (token == "(" || token == "<") && bodyDepth < 0 {
			header, blockDepth = true, depth+1
		}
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
			if depth == blockDepth {
				blockDepth = -1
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
