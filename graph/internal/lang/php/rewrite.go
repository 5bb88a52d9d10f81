package php

import (
	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

var newerSyntax = []rewrite.Rule{
	rewrite.Replace("(set)", `\b(?:public|protected|private)\s+((?:public|protected|private)\(set\))`, ""),
	rewrite.Replace("(set)", `\b((?:public|protected|private)\(set\))`, "public"),
	rewrite.Replace("readonly class", `\bnew\s+(readonly) class\b`, ""),
	rewrite.Replace("final ", `[(,]\s*(final) (?:public|protected|private)\b`, ""), // a promoted property
	rewrite.Replace("|>", `(\|>)`, "|"),
	rewrite.Replace("clone", `\b(clone)\s*\(\s*\$\w+\s*,`, "cl0ne"), // clone($cart, ["total" => 0])
	rewrite.Replace("(void)", `\((void)\)`, "bool"),
	rewrite.Replace("Deprecated", `(#\[\\?Deprecated\b[^\]]*\])\s*const\b`, ""),
}

func scanner(src []byte) source.Scanner { return source.Scanner{Source: src, Quotes: `"'`} }

// rewriteNewer replaces what PHP 8.3 to 8.5 have added. It blanks property hooks, which [extractor.hooks] reads.
func rewriteNewer(_ *syntax.Tree, draft []byte) {
	for t := range rewrite.Tokens(scanner(draft)) {
		if opensHooks(t) {
			t.SetThrough(t.Partner(), "")
			if isPromoted := t.Skip().Is(",", ")"); !isPromoted {
				t.Partner().Set(";")
			}
		}
	}
	rewriteExpressions(draft)
}

func rewriteExpressions(draft []byte) {
	rewrite.Apply(newerSyntax, draft)
	for t := range rewrite.Tokens(scanner(draft)) {
		if t.Is("new") && !t.Previous().Is("$", ">", ":") {
			rewriteBareNew(t, draft)
		}
	}
}

// rewriteBareNew rewrites new Cart()->total(), which needed parentheses around the new before PHP 8.4.
func rewriteBareNew(keyword rewrite.Token, draft []byte) {
	isUsedAtOnce := func(open rewrite.Token) bool { return open.Skip().Starts("->", "?->", "::", "[") }
	next := keyword.Next()
	if next.Is("class") {
		for next.Ok() && !next.Is("{", ";") {
			next = next.Skip()
		}
		before, last := keyword.Start()-1, next.Partner().Start()-1
		if next.Is("{") && isUsedAtOnce(next) && before >= 0 && draft[before] <= ' ' && draft[last] <= ' ' {
			draft[before] = '('
			copy(draft[last:], "})")
		}
		return
	}
	for next.IsWord() || next.Is(`\`) {
		next = next.Next()
	}
	if next.Is("(") && next != keyword.Next() && isUsedAtOnce(next) {
		keyword.Set("") // the extractor finds it again in the source
	}
}
