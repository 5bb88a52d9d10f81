package kotlin

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"ripple/graph/internal/syntax"
)

// rewrite overwrites the group that a pattern matches with a text and then blanks, in source that holds a hint.
type rewrite struct {
	hint, text string
	pattern    *regexp.Regexp
}

// delegates is what the draft has in place of the "by" after a supertype. The grammar takes the class's body for a lambda.
const delegates = ","

// rewrites hide what the grammar misreads, and what is newer than it.
var rewrites = sync.OnceValue(func() []rewrite {
	return []rewrite{
		{"fun interface", "", regexp.MustCompile(`\b(fun) interface\b`)},
		{"..<", "", regexp.MustCompile(`\.\.(<)`)},
		{`$$"`, "", regexp.MustCompile(`[\s(=,](\$\$+)"`)},
		{"0b", "x", regexp.MustCompile(`\b0(b)[01]`)},
		{">::", "", regexp.MustCompile(`\w(<[^<>()\n]*>)::`)},
		{"context(", "", regexp.MustCompile(`\n\s*(context\([^()\n]*\))`)},
		{".(", "", regexp.MustCompile(`[\s(]((?:\w+\.)+)[A-Z]\w*(?:<[^()\n]*>)?\.\(`)},
		{" if ", "", regexp.MustCompile(`\n *(?:is [\w.]+|else) (if [^\n(][^\n]*?) ->`)},
		{"  as", "", regexp.MustCompile(`(\r?\n) +as\?? \w`)},
		{"  where ", "", regexp.MustCompile(`(\r?\n) +where \w+ :`)},
		{" by ", delegates, regexp.MustCompile(`va[lr] [\w.]+ ?: [^\n=(),]* by |[:,]\s+[A-Z][\w.]*(?:<[^\n()]*>)? (by) [\w.]+(?:\([^\n{}]*\))? \{`)},
		{" ->", ";", regexp.MustCompile(`[\w)'"]\r?\n *( )(?:in |!\w)[^\n{]* ->`)},                // a branch of a when, taken to go on from the last
		{").", "+", regexp.MustCompile(`\n\s*[\w.]+\([^\n={}]*\)(?:!!|\?)?(?:\.\w+)+ (=) [^\n]`)}, // an assignment to part of a result
	}
})

// header matches what lies between a class's name and its constructor.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bclass \w+(?:<[^{(]*?>)?((?:\s+|//[^\n]*|(?s:/\*.*?\*/)|@[\w.]+(?:\([^)]*\))?|private|internal|protected|public|actual)+)constructor\b`)
})

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|\r?\n`) })

func blank(text []byte) { copy(text, bytes.Repeat([]byte{' '}, len(text))) }

// parse parses a draft of the source that has the same length, and gives the tree the source itself.
func parse(g *syntax.Grammar, src []byte, skip []syntax.Span) *syntax.Tree {
	draft := slices.Clone(src)
	for _, r := range rewrites() {
		if bytes.Contains(src, []byte(r.hint)) {
			for _, match := range r.pattern.FindAllSubmatch(draft, -1) {
				blank(match[1])
				copy(match[1], r.text)
			}
		}
	}
	if bytes.Contains(src, []byte("constructor")) { // the grammar ends a class at the end of a line
		for _, match := range header().FindAllSubmatch(draft, -1) {
			for _, gap := range comment().FindAll(match[1], -1) {
				blank(gap)
			}
		}
	}
	tree := g.Parse(draft, skip)
	if tree != nil && hideMisread(tree, draft) {
		tree = g.Parse(draft, skip)
	}
	if tree != nil {
		tree.Source = src
	}
	return tree
}

// hideMisread blanks the annotations that made the grammar take a top-level declaration for an expression.
func hideMisread(tree *syntax.Tree, draft []byte) (found bool) {
	for n := range tree.Root().Children() {
		for ; n.Kind() == "prefix_expression" && n.Has("annotation"); n = n.Last() {
			end := n.First().End()
			if rest := n.Last(); draft[min(int(end), len(draft)-1)] == '(' {
				for rest.Kind() != "parenthesized_expression" && rest.First().Ok() {
					rest = rest.First()
				}
				end = rest.End()
			}
			blank(draft[n.Start():end])
			found = true
		}
	}
	return found
}
