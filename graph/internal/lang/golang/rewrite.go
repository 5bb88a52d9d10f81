package golang

import (
	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// rewriteNewer replaces what Go has gained since the grammar: new(expression) and generic aliases.
func rewriteNewer(_ *syntax.Tree, draft []byte) {
	for t := range rewrite.Tokens(source.Scanner{Source: draft, Quotes: `"'`, RawQuote: '`'}) {
		switch {
		case t.Is("new") && t.Next().Is("(") && !isType(t.Next().Next()):
			t.Set("nEw")
		case t.Is("[") && t.Skip().Is("=") && opensTypeParams(t):
			t.Skip().Set("")
		}
	}
}

// isType reports whether the argument that starts at a token can be a type, which the grammar's new takes.
func isType(t rewrite.Token) bool {
	for t.Is("*", "[", "map", "chan", "<", "-") {
		if t.Is("-") && !t.Previous().Is("<") || t.Is("<") && !t.Previous().Is("chan") && !t.Next().Next().Is("chan") {
			return false // new(-n), new(<-results)
		}
		t = t.Skip()
	}
	switch {
	case t.Is("struct", "interface"):
		return t.Next().Skip().Is(")")
	case t.Is("func"):
		for t.Ok() && !t.Is(")", "{") {
			t = t.Skip()
		}
		return t.Is(")") || t.Previous().Is("struct", "interface")
	case !t.IsWord():
		return false
	}
	if t = t.Next(); t.Is(".") {
		t = t.Next().Next()
	}
	if t.Is("[") { // List[int], and not rows[i+1]
		for part := range t.Inside() {
			if !part.IsWord() && !part.Is(".", ",", "*", "[", "{") {
				return false
			}
		}
		t = t.Skip()
	}
	return t.Is(")")
}

// opensTypeParams tells Set[T any] = … from counts[key] = ….
func opensTypeParams(open rewrite.Token) bool {
	first := open.Next()
	second := first.Next()
	isSliceConstraint := second.Is("[") && second.Next().Is("]")
	return open.Previous().Previous().Is("type") || first.IsWord() && (second.IsWord() || second.Is(",", "~") || isSliceConstraint)
}
