package typescript

import (
	"bytes"
	"regexp"
	"sync"

	"ripple/graph/internal/syntax"
)

// rewriteRule overwrites the first group of each match, padded with spaces.
type rewriteRule struct {
	pattern *regexp.Regexp
	with    string
}

var rewriteRules = sync.OnceValue(func() []rewriteRule {
	return []rewriteRule{
		{regexp.MustCompile(`export (type) \*`), ""},
		{regexp.MustCompile(`[<,]\s*(?:/\*\*.*\*/\s*|//.*\s*)?(in out|in|out) [A-Z]\w*\s*(?:[,>=]|extends )`), ""},
		{regexp.MustCompile(`(import\(['"][^'"\n]+['"]\))\.\w+(?:<|\[\])`), "_"},
		{regexp.MustCompile(`(?m)^\s*((?:await )?using) \w+ =`), "const"},
	}
})

// rewrite replaces the syntax that is newer than the grammars.
func rewrite(t *syntax.Tree, src []byte) bool {
	for _, r := range rewriteRules() {
		for _, match := range r.pattern.FindAllSubmatchIndex(src, -1) {
			span := src[match[2]:match[3]]
			copy(span, bytes.Repeat([]byte{' '}, len(span)))
			copy(span, r.with)
		}
	}
	var previous syntax.Node
	for n := range t.Root().Descendants() {
		if !n.IsLeaf() || n.IsComment() || n.Start() == n.End() {
			continue
		}
		switch text := n.Text(); {
		case text == "<" && previous.Ok() && startsSignature(src, previous, n):
			src[n.Start()-1] = ';'
		case text[0] == '&' && n.Parent().Kind() == "ERROR" && n.Parent().Parent().Kind() == "jsx_element":
			src[n.Start()] = '_'
		}
		previous = n
	}
	return !bytes.Equal(src, t.Source)
}

// startsSignature reports whether a "<" opens a generic call signature after one that no semicolon ends.
func startsSignature(src []byte, previous, n syntax.Node) bool {
	if n.Start() == 0 || src[n.Start()-1] > ' ' || src[n.Start()-1] == '\n' || !bytes.ContainsRune(src[previous.End():n.Start()], '\n') {
		return false
	}
	last := previous.Text()[len(previous.Text())-1]
	ends := last == '>' && previous.Text() != "=>" || last == ']' || last == '}' || last|0x20 >= 'a' && last|0x20 <= 'z'
	for outer := n; ends && outer.Ok(); outer = outer.Parent() {
		if kind := outer.Kind(); kind == "jsx_element" || kind == "jsx_self_closing_element" {
			return false
		}
	}
	return ends
}
