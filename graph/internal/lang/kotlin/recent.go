package kotlin

import (
	"bytes"
	"unicode"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// This file reads the guards and the context parameters of Kotlin 2.2.

func scanner(src []byte) source.Scanner {
	return source.Scanner{Source: src, Quotes: `"'`, RawQuote: '`', TextBlocks: true}
}

// rewriteGuardsAndContexts makes a guard one more condition of its branch, and a context clause a modifier.
//
//	is Int if heavy(x) ->         is Int ,  heavy(x) ->
//	else if heavy(x) ->           0    ,  heavy(x) ->
//	context(log: Log) fun f()     suspend           fun f()
func rewriteGuardsAndContexts(draft []byte) {
	if !bytes.Contains(draft, []byte("when")) && !bytes.Contains(draft, []byte("context")) {
		return
	}
	for t := range rewrite.Tokens(scanner(draft)) {
		switch {
		case t.Is("if") && startsGuard(t.Next()):
			if t.Set(","); t.Previous().Is("else") {
				t.Previous().Set("0")
			}
		case t.Is("context") && !t.Previous().Is(".", "fun") && opensContext(t.Next()):
			t.SetThrough(t.Next().Partner(), "suspend")
		}
	}
}

// startsGuard tells what follows the if of a guard from the (condition) and the statement of any other.
func startsGuard(t rewrite.Token) bool {
	rest := t.Skip()
	return !t.Is("(") || rest.Is("is", "in") || rest.Starts("->", "&&", "||", ".", "?", "==", "!=", "<", ">")
}

// opensContext tells context(log: Log) and the type context(Log) () -> Unit from the call context(log) {…}.
func opensContext(open rewrite.Token) bool {
	first, after := open.Next(), open.Skip()
	if !open.Is("(") || !first.IsWord() || !after.IsWord() && !after.Is("@", "(") {
		return false
	}
	if first.Next().Is(":") {
		return !first.Next().Starts("::")
	}
	for part := range open.Inside() {
		if part.Is("(") { // context(Log())
			return false
		}
	}
	return unicode.IsUpper(rune(first.Text()[0]))
}

// isGuard reports whether a condition of a branch was written after an if, whose first letter its comma lies over.
func isGuard(condition, before syntax.Node) bool {
	return condition.Kind() == "when_condition" && before.Ok() && before.Following().Text() == "i"
}

// contextParams declares the context parameters of the function or the property being built. No call passes them.
func (x *extractor) contextParams(n syntax.Node) {
	for modifier := range n.Child("modifiers").Children() {
		if modifier.Text() != "context" {
			continue
		}
		s := scanner(x.excerpts.Draft())
		s.At = int(modifier.End())
		root, _ := x.excerpts.Parse("fun f", modifier.End(), uint32(max(s.At, rewrite.BracketEnd(s))), "")
		for p := range root.First().Child("function_value_parameters").Children() {
			if p.Kind() == "parameter" {
				x.annotate(x.local(p.Child("simple_identifier")), p)
			}
		}
	}
}
