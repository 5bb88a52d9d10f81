package python

import (
	"regexp"
	"sync"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

var templateStrings = []rewrite.Rule{
	rewrite.Replace("", `(?:^|[^\w"'])[rR]?([tT])[rR]?["']`, "f"),
}

var (
	exceptClause  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*except\b[^:\n]*:`) })
	typeParamList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:class|def|type) \w+\[`) })
)

func scanner(src []byte) source.Scanner { return source.Scanner{Source: src, Quotes: `"'`} }

// rewriteNewer replaces what Python has gained since the grammar.
func rewriteNewer(_ *syntax.Tree, draft []byte) {
	rewrite.Apply(templateStrings, draft)
	for _, clause := range exceptClause().FindAll(draft, -1) { // except KeyError, TypeError, OSError:
		for t := range rewrite.Tokens(scanner(clause)) {
			for ; t.Ok(); t = t.Skip() {
				if t.Is(",") {
					t.Set("|")
				}
			}
			break
		}
	}
	const maxList = 2000
	for _, at := range typeParamList().FindAllIndex(draft, -1) { // class Box[T = int]; see [extractor.typeParams]
		list := draft[at[1]-1 : min(at[1]+maxList, len(draft))]
		for t := range rewrite.Tokens(scanner(list[:rewrite.BracketEnd(scanner(list))])) {
			for part := range t.Inside() {
				if part.Is("=") {
					part.Set(",")
				}
			}
			break
		}
	}
}
