package kotlin

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/syntax"
)

// rewriteRule overwrites the group that a pattern matches with a text and then blanks, in source that holds a hint.
type rewriteRule struct {
	hint, text string
	pattern    *regexp.Regexp
}

// delegates is what the draft has in place of the "by" after a supertype. The grammar takes the class's body for a lambda.
const delegates = ","

// rewriteRules hide what the grammar misreads, and what is newer than it.
var rewriteRules = sync.OnceValue(func() []rewriteRule {
	return []rewriteRule{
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
		{"  (", ";", regexp.MustCompile(`\}(?: *//[^\n]*)?\r?\n +( )\(`)},                         // a statement in brackets, taken to call the block before it
		{" ->", ";", regexp.MustCompile(`[\w)'"]\r?\n *( )(?:in |!\w)[^\n{]* ->`)},                // a branch of a when, taken to go on from the last
		{").", "+", regexp.MustCompile(`\n\s*[\w.]+\([^\n={}]*\)(?:!!|\?)?(?:\.\w+)+ (=) [^\n]`)}, // an assignment to part of a result
	}
})

// header matches what lies between a class's name and its constructor.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bclass \w+(?:<[^{(]*?>)?((?:\s+|//[^\n]*|(?s:/\*.*?\*/)|@[\w.]+(?:\([^)]*\))?|private|internal|protected|public|actual)+)constructor\b`)
})

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|\r?\n`) })

// parse parses a draft of the source that has the same length, and gives the tree the source itself.
func parse(g *syntax.Grammar, src []byte, skip []syntax.Span) *syntax.Tree {
	draft := slices.Clone(src)
	for _, r := range rewriteRules() {
		if bytes.Contains(src, []byte(r.hint)) {
			for _, match := range r.pattern.FindAllSubmatch(draft, -1) {
				syntax.Blank(match[1])
				copy(match[1], r.text)
			}
		}
	}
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
