package kotlin

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/syntax"
)

// delegates is what the draft has in place of the "by" after a supertype. The grammar takes the class's body for a lambda.
const delegates = ","

// rewriteRules hide what the grammar misreads, and what is newer than it.
var rewriteRules = []rewrite.Rule{
	rewrite.Replace("@all:", `@(all):`, "get"),
	// A backing field, which then passes for the initialiser.
	rewrite.Replace("field", `\bval \w+ ?: [^\n={]*[^\s={,](\s+field(?: ?: [^\n=]*)?) ?=`, ""),
	rewrite.Replace("fun interface", `\b(fun) interface\b`, ""),
	rewrite.Replace("..<", `\.\.(<)`, ""),
	rewrite.Replace(`$$"`, `[\s(=,](\$\$+)"`, ""),
	rewrite.Replace("0b", `\b0(b)[01]`, "x"),
	rewrite.Replace(">::", `\w(<[^<>()\n]*>)::`, ""),
	rewrite.Replace(".(", `[\s(]((?:\w+\.)+)[A-Z]\w*(?:<[^()\n]*>)?\.\(`, ""),
	rewrite.Replace("  as", `(\r?\n) +as\?? \w`, ""),
	rewrite.Replace("  where ", `(\r?\n) +where \w+ :`, ""),
	rewrite.Replace(" by ", `va[lr] [\w.]+ ?: [^\n=(),]* by |[:,]\s+[A-Z][\w.]*(?:<[^\n()]*>)? (by) [\w.]+(?:\([^\n{}]*\))? \{`, delegates),
	rewrite.Replace("  (", `\}(?: *//[^\n]*)?\r?\n +( )\(`, ";"),                         // a statement in brackets, taken to call the block before it
	rewrite.Replace(" ->", `[\w)'"]\r?\n *( )(?:in |!\w)[^\n{]* ->`, ";"),                // a branch of a when, taken to go on from the last
	rewrite.Replace(").", `\n\s*[\w.]+\([^\n={}]*\)(?:!!|\?)?(?:\.\w+)+ (=) [^\n]`, "+"), // an assignment to part of a result
}

// header matches what lies between a class's name and its constructor.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bclass \w+(?:<[^{(]*?>)?((?:\s+|//[^\n]*|(?s:/\*.*?\*/)|@[\w.]+(?:\([^)]*\))?|private|internal|protected|public|actual)+)constructor\b`)
})

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|\r?\n`) })

// parse parses a draft of the source that has the same length, and gives the tree the source itself.
func parse(g *syntax.Grammar, src []byte, skip []syntax.Span) *syntax.Tree {
	draft := slices.Clone(src)
	rewriteGuardsAndContexts(draft)
	rewrite.Apply(rewriteRules, draft)
	if bytes.Contains(src, []byte("constructor")) { // the grammar ends a class at the end of a line
		for _, match := range header().FindAllSubmatch(draft, -1) {
			for _, gap := range comment().FindAll(match[1], -1) {
				syntax.Blank(gap)
			}
		}
	}
	const maxParses = 4
	for parses := 1; ; parses++ {
		tree := g.Parse(draft, skip)
		if tree == nil {
			return nil
		}
		if misread, hid := hideMisread(tree, draft); !hid || parses == maxParses {
			tree.Source, tree.Errors = src, tree.Errors+misread
			return tree
		}
	}
}

// hideMisread counts the top-level declarations that the grammar took for expressions, and blanks the annotations that misled it.
func hideMisread(tree *syntax.Tree, draft []byte) (misread int, hid bool) {
	for n := range tree.Root().Children() {
		if !strings.HasSuffix(n.Kind(), "_expression") {
			continue
		}
		misread++
		for part := range n.Descendants() {
			if part.Kind() != "annotation" {
				continue
			}
			end := part.End()
			if rest := part.Next(); int(end) < len(draft) && draft[end] == '(' {
				for rest.Kind() != "parenthesized_expression" && rest.First().Ok() {
					rest = rest.First()
				}
				end = max(end, rest.End())
			}
			syntax.Blank(draft[part.Start():end])
			hid = true
		}
	}
	return misread, hid
}
