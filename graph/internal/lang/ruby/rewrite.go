package ruby

import (
	"bytes"
	"regexp"
	"sync"

	"ripple/graph/internal/syntax"
)

var logicalOperator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:&&|\|\||and\s|or\s)`) })

// rewriteNewer joins a line that starts with a logical operator to the one before, as Ruby 4.0 does.
func rewriteNewer(t *syntax.Tree, draft []byte) {
	var previousEnd uint32
	for n := range t.Root().Descendants() {
		if !n.IsLeaf() || n.IsComment() || n.Start() == n.End() || n.Start() < previousEnd {
			continue
		}
		gap := draft[previousEnd:n.Start()]
		if !n.IsString() && bytes.Contains(gap, []byte("\n")) && logicalOperator().Match(draft[n.Start():]) {
			syntax.Blank(gap)
		}
		previousEnd = n.End()
	}
}
