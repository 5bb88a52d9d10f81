package csharp

import (
	"bytes"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

func scanner(src []byte) source.Scanner {
	return source.Scanner{Source: src, Quotes: `"'`, TextBlocks: true, Verbatim: true}
}

var newerSyntax = []rewrite.Rule{
	rewrite.Replace("allows ", `(,\s*allows ref struct)\b`, ""),
	rewrite.Replace("allows ", `:\s*(allows ref struct)\b`, "notnull"),
	rewrite.Replace("ref partial", `\b(ref) partial struct\b`, ""),
	rewrite.Replace("scoped ", `[(,]\s*(scoped) \w`, ""),
	rewrite.Replace("params ", `\b(params) [\w.]+<[^()=]*> \w+\s*\)`, ""), // of a collection; see [extractor.params]
	rewrite.Replace("operator", `\boperator\s*(?:checked\s*)?(?:[-+*/%&|^]|<<|>>>?)(=)`, ""),
	rewrite.Replace("#", `(?m)^(#[:!].*)`, ""), // what a program of one file asks of dotnet
	// A slice that has a pattern: [first, .. var rest].
	rewrite.Replace("..", `[\[,]\s*(\.\.)\s*(?:[{\[]|(?:var|not|_)\b|\w[\w.<>\[\]?]* (?:\w+\s*[,\]]|\{))`, ""),
	// A type with no body.
	rewrite.Replace("", `\b(?:class|struct|interface) [A-Z][^;{}="\n]*(;\s)`, "{}"),
}

// rewriteNewer replaces what C# has gained since the grammar. If there is none of that, an #if must be to blame.
func rewriteNewer(tree *syntax.Tree, draft []byte) {
	rewrite.Apply(newerSyntax, draft)
	for t := range rewrite.Tokens(scanner(draft)) {
		switch {
		case t.Is("extension"):
			rewriteExtensionBlock(t)
		case t.Starts("?.", "?[") && isAssignedTo(t.Next()): // cart?.Total = 0
			t.Set("")
		case t.Is("(") && t.Skip().Starts("=>"):
			blankUntypedModifiers(t)
		}
	}
	if bytes.Equal(draft, tree.Source) {
		keepFirstBranches(draft)
	}
}

// misreadsExtension knows a block with methods alone, which passes for a constructor with local functions.
func misreadsExtension(tree *syntax.Tree) bool {
	if !bytes.Contains(tree.Source, []byte("extension")) {
		return false
	}
	for n := range tree.Root().Descendants() {
		if n.Kind() == "constructor_declaration" && n.Field("name").Text() == "extension" {
			return true
		}
	}
	return false
}

// rewriteExtensionBlock makes a nested class of an extension block, which [extractor.extensionBlock] knows by its keyword.
//
//	extension(Cart cart) {…}  ->  class   _(Cart cart) {…}
//	extension(Cart) {…}       ->  class   _:Cart  {…}
func rewriteExtensionBlock(keyword rewrite.Token) {
	open := keyword.Next().SkipTypeArguments()
	if !open.Is("(") || !open.Skip().Is("{", "where") || keyword.Previous().Is("new", "void", ".") {
		return
	}
	keyword.Set("class   _")
	last := open.Partner().Previous()
	if isNamed := last.IsWord() && !last.Previous().Is("(", "."); !isNamed {
		open.Set(":")
		open.Partner().Set("")
	}
}

// isAssignedTo reports whether a chain of members and indexes ends at the left of an assignment.
func isAssignedTo(t rewrite.Token) bool {
	const maxLinks = 16
	for range maxLinks {
		switch {
		case t.Starts("?.", "?["):
			t = t.Next()
		case t.Is("."):
			t = t.Next().Next()
		case t.Is("[", "("):
			t = t.Skip()
		}
	}
	return !t.Starts("==", "=>") && t.Starts("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "??=", "<<=", ">>=", ">>>=")
}

// blankUntypedModifiers blanks the out in (text, out result) => ….
func blankUntypedModifiers(open rewrite.Token) {
	for t := range open.Inside() {
		if t.Is("out", "ref", "in", "scoped") && t.Next().Next().Is(",", ")") {
			t.Set("")
		}
	}
}

// keepFirstBranches leaves of each #if its first branch alone, since the others need not make sense beside it.
// The names in those count as unread.
func keepFirstBranches(draft []byte) {
	depth, dead := 0, 0 // dead is the depth of the branch being dropped
	for line := range bytes.Lines(draft) {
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
			syntax.Blank(bytes.TrimSuffix(line, []byte("\n")))
		}
	}
}
