package php

import (
	"bytes"
	"regexp"
	"sync"

	"ripple/graph/internal/syntax"
)

var (
	setVisibility = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:private|protected|public)\(set\)`) })
	propertyHooks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\w+(?: = [^;{\n]+)?\s*(\{)\s*(?:final )?&?[gs]et\b`)
	})
	bareNew = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ \t]new [\w\\]+\([^()]*\)\s*->`) })
)

// rewrite replaces what PHP 8.4 has added: private(set), property hooks, and new A()->b() with no parentheses.
func rewrite(_ *syntax.Tree, src []byte) bool {
	original := bytes.Clone(src)
	for _, at := range setVisibility().FindAllIndex(src, -1) {
		syntax.Blank(src[at[0]:at[1]])
		copy(src[at[0]:], "readonly")
	}
	for _, at := range propertyHooks().FindAllSubmatchIndex(src, -1) {
		if hooks := braced(src[at[2]:]); hooks != nil {
			syntax.Blank(hooks)
			if rest := bytes.TrimSpace(src[at[2]:]); len(rest) > 0 && rest[0] != ',' && rest[0] != ')' {
				hooks[0] = ';'
			}
		}
	}
	for _, at := range bareNew().FindAllIndex(src, -1) {
		syntax.Blank(src[at[0] : at[0]+len(" new")]) // the extractor finds it again in the source
	}
	return !bytes.Equal(original, src)
}

// braced returns the block that src starts with, or nil.
func braced(src []byte) []byte {
	depth := 0
	for i, c := range src {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 && i > 0 {
			return src[:i+1]
		} else if depth == 0 {
			break
		}
	}
	return nil
}
