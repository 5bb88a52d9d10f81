// Package rewrite helps a language to overwrite, in a draft of a file, syntax that is newer than its grammar.
//
// Invariant: a draft is as long as its source, and the tree gets the source back. So every position is true, and an
// extractor knows a rewritten token by its text. What holds a call is never just blanked: it is rewritten in place,
// or the extractor parses it as an excerpt.
package rewrite

import (
	"bytes"
	"regexp"
	"sync"

	"ripple/graph/internal/syntax"
)

// Rule overwrites the first group of each match of a pattern with a text, and then with spaces.
type Rule struct {
	hint, with string
	pattern    func() *regexp.Regexp
}

// Replace returns a rule. It is tried only on a draft that holds the hint, which spares most files the pattern.
func Replace(hint, pattern, with string) Rule {
	return Rule{hint, with, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// Apply applies rules in their order.
func Apply(rules []Rule, draft []byte) {
	for _, r := range rules {
		if !bytes.Contains(draft, []byte(r.hint)) {
			continue
		}
		for _, match := range r.pattern().FindAllSubmatch(draft, -1) {
			Overwrite(match[1], r.with)
		}
	}
}

// Overwrite fills a span with a text, and then with spaces.
func Overwrite(span []byte, text string) {
	syntax.Blank(span)
	copy(span, text)
}
