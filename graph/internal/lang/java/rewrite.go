package java

import (
	"strings"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

var newerSyntax = []rewrite.Rule{
	rewrite.Replace("import module", `(import module [\w.]+;)`, ""),
	rewrite.Replace("...", `(@[\w.]+) *\.\.\.`, ""), // String @Nullable ... names
}

// rewriteNewer replaces what Java has gained since the grammar.
func rewriteNewer(_ *syntax.Tree, draft []byte) {
	rewrite.Apply(newerSyntax, draft)
	for t := range rewrite.Tokens(source.Scanner{Source: draft, Quotes: `"'`, TextBlocks: true}) {
		switch {
		case t.Is("super", "this") && t.Next().Is("(") && t.Previous().Is(";", "}"):
			t.Set(strings.ToUpper(t.Text())) // after other statements, it passes for a method; see [extractor.invocation]
		case t.Is("case", "instanceof"):
			if rest, isPattern := rewritePattern(t.Next()); isPattern && t.Is("case") {
				blankFurtherPatterns(rest)
			}
		}
	}
}

// rewritePattern drops a final, and joins the parts of Shape.Circle(int r) into one name, which [extractor.typ] splits.
// It returns the token after the pattern.
func rewritePattern(t rewrite.Token) (rest rewrite.Token, isPattern bool) {
	if t.Is("final") {
		t.Set("")
		t = t.Next()
	}
	var dots []rewrite.Token
	for ; t.IsWord() && t.Next().Is("."); t = t.Next().Next() {
		dots = append(dots, t.Next())
	}
	rest = t.Next().SkipTypeArguments()
	if !t.IsWord() || !rest.Is("(") {
		return rest.Next(), rest.Is("_")
	}
	for _, dot := range dots {
		dot.Set("_")
	}
	for part := range rest.Inside() {
		if part.Previous().Is("(", ",") {
			rewritePattern(part)
		}
	}
	return rest.Skip(), true
}

// blankFurtherPatterns leaves the first of case Circle _, Square _. The others hold only types.
func blankFurtherPatterns(comma rewrite.Token) {
	end := comma
	for comma.Is(",") && end.Ok() && !end.Is("when", "-", ":", ";") {
		end = end.Skip()
	}
	comma.SetThrough(end.Previous(), "")
}
