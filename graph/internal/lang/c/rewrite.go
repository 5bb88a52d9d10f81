package c

import (
	"slices"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/syntax"
)

// newerC is what C23 has added to the grammar.
var newerC = []rewrite.Rule{
	rewrite.Replace("typeof", `\b((?:__)?typeof(?:_unqual|__)?\s*\([^()]*\))\s*[\w*]`, "long"),
	rewrite.Replace("_BitInt", `\b(_BitInt\s*\(\w+\))`, "int"),
	rewrite.Replace("enum ", `\benum \w+\s*(:[\w ]+)\{`, ""),
	rewrite.Replace("auto ", `\b(auto) \w+\s*=`, "long"),
	rewrite.Replace("", `[;{}]\s*(\w+:)\s*(?:const|struct|unsigned|int|char|long|bool|double|size_t)\b`, ""), // a label before a declaration
}

// newerCPP is what C++23 and C++26 have added.
var newerCPP = slices.Concat(newerC[:2], []rewrite.Rule{
	rewrite.Replace("consteval", `\bif\s*((?:!\s*|not )?consteval)\b`, "(1)"),
	rewrite.Replace("auto(", `[(,=]\s*(auto)\(`, ""),
	rewrite.Replace("static", `[)\]]\s*(static)\s*(?:\{|->|noexcept)`, ""), // a lambda
	rewrite.Replace("[[assume", `(\[\[assume\([^;]*\)\]\])`, ""),           // it is never evaluated
})

func rewriter(rules []rewrite.Rule) func(*syntax.Tree, []byte) {
	return func(_ *syntax.Tree, draft []byte) { rewrite.Apply(rules, draft) }
}
