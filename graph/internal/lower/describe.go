package lower

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// maxSignature is the length at which a signature is cut.
const maxSignature = 240

// Ignore leaves a node out of the hashes, as if it were a comment.
func (b *Builder) Ignore(n syntax.Node) {
	if b.ignored == nil {
		b.ignored = map[syntax.Node]bool{}
	}
	b.ignored[n] = true
}

// describe gives each listed declaration its signature and its hashes, in one pass over the tree.
func (b *Builder) describe() {
	var listed []*Decl
	for _, d := range b.decls {
		if d.Is(facts.Listed) {
			head := max(d.Start, d.Head)
			d.Signature = b.Str(oneLine(b.tree.Source[head:max(head, d.Body)]))
			listed = append(listed, d)
		}
	}
	slices.SortStableFunc(listed, func(x, y *Decl) int { return cmp.Compare(x.Start, y.Start) })
	h := hasher{builder: b, waiting: listed, open: []*Decl{b.decls[0]}, tables: b.tree.Tables}
	b.markLowered()
	h.children(b.tree.Root())
}

func oneLine(src []byte) string {
	var line strings.Builder
	line.Grow(min(len(src), maxSignature) + 4)
	gap, last := false, byte('(')
	for _, c := range src {
		if c <= ' ' {
			gap = true
			continue
		}
		if line.Len() >= maxSignature && c&0xc0 != 0x80 {
			return line.String() + "…"
		}
		if gap && last != '(' && c != ')' {
			line.WriteByte(' ')
		}
		line.WriteByte(c)
		gap, last = false, c
	}
	return strings.TrimRight(strings.TrimSuffix(line.String(), "=>"), " :;=")
}
