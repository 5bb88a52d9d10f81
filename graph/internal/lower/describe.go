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
	for child := range b.tree.Root().Tokens() {
		h.node(child)
	}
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

// hasher feeds each token to the declarations that it lies in.
type hasher struct {
	builder       *Builder
	waiting, open []*Decl
	tables        []syntax.Span
}

// maxOwners bounds how many nested declarations one token counts for.
const maxOwners = 8

func (h *hasher) node(n syntax.Node) {
	for ; len(h.tables) > 0 && h.tables[0].Start < n.Start(); h.tables = h.tables[1:] {
		for token := range h.builder.tree.TableTokens(h.tables[0]) {
			h.feed(h.tables[0].Start, token)
		}
	}
	switch {
	case n.IsComment(), h.builder.ignored != nil && h.builder.ignored[n]:
	case n.IsString():
		h.feed(n.Start(), strings.Trim(n.Text(), `"'`)+`"`)
	case n.IsLeaf():
		// A formatter adds and drops separators; the tree's shape says all that they do.
		if text := n.Text(); text != "," && text != ";" && text != "" && text[0] > ' ' {
			h.feed(n.Start(), text)
		}
	default:
		for child := range n.Tokens() {
			h.node(child)
		}
		if n.Kind() == "block" { // where indentation is syntax, nothing else marks its end
			h.feed(n.End()-1, "\n")
		}
	}
}

func (h *hasher) feed(pos uint32, text string) {
	for len(h.open) > 1 && h.open[len(h.open)-1].End <= pos {
		h.open = h.open[:len(h.open)-1]
	}
	for len(h.waiting) > 0 && h.waiting[0].Start <= pos {
		h.open, h.waiting = append(h.open, h.waiting[0]), h.waiting[1:]
	}
	const offset, prime = 2166136261, 16777619 // FNV-1a
	token := uint32(offset)
	for i := range len(text) {
		token = (token ^ uint32(text[i])) * prime
	}
	for i := len(h.open) - 1; i >= max(0, len(h.open)-maxOwners); i-- {
		d := h.open[i]
		if holder := d.ID == 0 || d.Kind == facts.Type; holder && i < len(h.open)-1 && h.open[i+1].Parent == d.ID {
			continue // a member is no part of what holds it
		}
		switch {
		case pos == d.Pos && d.ID != 0, pos >= d.End:
		case pos < d.Body:
			d.SigHash = (d.SigHash ^ token) * prime
		default:
			d.BodyHash = (d.BodyHash ^ token) * prime
		}
	}
}
