package lower

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// hasher feeds the source to the declarations that it lies in: each token, the end of each construct, and any text that the
// parser never saw. So two declarations hash alike only if they differ in nothing but comments and layout.
type hasher struct {
	builder       *Builder
	waiting, open []*Decl
	tables        []syntax.Span
	// end is the offset after the last token.
	end uint32
	// errors counts the errors around the current node.
	errors int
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
		h.pass(n)
	case n.IsString():
		h.pass(n)
		h.feed(n.Start(), unquoted(n))
		h.feed(n.Start(), n.Kind()) // in Java, 'a' is not "a"
	case n.IsLeaf():
		if n.IsLineStart() && h.end < n.Start() && slices.Contains(h.builder.tree.Source[h.end:n.Start()], '\n') {
			h.feed(n.Start(), "\n")
		}
		h.pass(n)
		h.leaf(n)
	case n.Kind() == "ERROR":
		h.errors++
		h.children(n)
		h.errors--
	default:
		if h.children(n); !n.MayBeInTable() { // a table has tokens and no constructs, and must hash the same once it is reformatted
			h.closes(n)
		}
	}
}

// unquoted returns a string without its own quotes, which a formatter may swap.
func unquoted(n syntax.Node) string {
	text := n.Text()
	if !n.IsLeaf() && (strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'")) {
		return strings.Trim(text, text[:1])
	}
	return text
}

func (h *hasher) leaf(n syntax.Node) {
	switch text := n.Text(); {
	case text == "":
	case text[0] <= ' ' || text[len(text)-1] <= ' ': // the text in JSX, which a formatter wraps
		for word := range strings.FieldsSeq(text) {
			h.feed(n.Start(), word)
		}
	default:
		h.feed(n.Start(), text)
		if h.errors > 0 && n.Named() {
			h.builder.noteIfDropped(n.Start(), n.End())
		} else {
			h.builder.noteIfDroppedCall(n)
		}
	}
}

func (h *hasher) children(n syntax.Node) {
	afterItem, commas := false, 0
	for child := range n.Tokens() {
		if kind := child.Kind(); kind != "," && kind != ";" {
			h.node(child)
			afterItem = child.Named() || afterItem && child.IsComment()
			continue
		}
		if h.pass(child); !isLayout(child, afterItem, commas) {
			h.feed(child.Start(), child.Kind())
		}
		if afterItem = false; child.Kind() == "," {
			commas++
		}
	}
}

// isLayout reports whether a comma or a semicolon says no more than the tree's shape does, so that a formatter may add or drop it.
// commas counts those before it in its list.
func isLayout(separator syntax.Node, afterItem bool, commas int) bool {
	next := separator.Following()
	if separator.Parent().IsPunctuated() { // rows[1,] is not rows[1], but rows[1, 2,] is rows[1, 2]
		closesList := next.Ok() && !next.Named() && !next.Following().Ok()
		return separator.Kind() == "," && commas > 0 && closesList
	}
	endsStatement := separator.Kind() == ";" && !next.Ok()
	return afterItem || endsStatement // [a, , b] has a hole
}

// pass moves past a token. Text between it and the last one was hidden from the parser, as syntax newer than the grammar is.
func (h *hasher) pass(n syntax.Node) {
	from := h.end
	h.end = max(h.end, n.End())
	if n.Start() <= from {
		return
	}
	src := h.builder.tree.Source
	for at := from; at < n.Start(); at++ {
		if c := src[at]; c <= ' ' || c == ';' || c == '\\' { // some grammars make no token of a semicolon, or of a line's continuation
			continue
		}
		if skipped, ok := h.builder.tree.SkippedAt(at); ok {
			at = skipped.End - 1
			continue
		}
		end := at + 1
		for isWordByte(src[at]) && end < n.Start() && isWordByte(src[end]) {
			end++
		}
		h.feed(at, string(src[at:end]))
		h.builder.noteIfDropped(at, end)
		at = end - 1
	}
}

// closes feeds the end of a construct, which is all that tells some code apart:
//
//	if (x) g();      if (x); g();
//	return x + 1     return ⏎ x + 1
func (h *hasher) closes(n syntax.Node) {
	token := hashOf(n.Kind())
	for i, d := range slices.Backward(h.open) {
		// A construct that starts with a declaration may be its wrapper, such as the block of which it is the first statement.
		inside := d.ID == 0 || d.Start < n.Start() && n.End() <= d.End
		switch {
		case i < len(h.open)-maxOwners:
			return
		case !inside:
		case isHolder(d) && d.lastMemberEnd > n.Start(): // it lies in a member, or holds one
		case n.Start() >= d.Body:
			d.BodyHash = mix(d.BodyHash, token)
		case n.End() <= d.Body:
			d.SigHash = mix(d.SigHash, token)
		}
	}
}

func isHolder(d *Decl) bool { return d.ID == 0 || d.Kind == facts.Type }

func (h *hasher) feed(pos uint32, text string) {
	for len(h.open) > 1 && h.open[len(h.open)-1].End <= pos {
		h.open = h.open[:len(h.open)-1]
	}
	for len(h.waiting) > 0 && h.waiting[0].Start <= pos {
		h.open[len(h.open)-1].lastMemberEnd = h.waiting[0].End
		h.open, h.waiting = append(h.open, h.waiting[0]), h.waiting[1:]
	}
	token := hashOf(text)
	for i := len(h.open) - 1; i >= max(0, len(h.open)-maxOwners); i-- {
		d := h.open[i]
		if isHolder(d) && i < len(h.open)-1 && h.open[i+1].Parent == d.ID {
			continue // a member is no part of what holds it
		}
		switch {
		case pos == d.Pos && d.ID != 0, pos >= d.End:
		case pos < d.Body:
			d.SigHash = mix(d.SigHash, token)
		default:
			d.BodyHash = mix(d.BodyHash, token)
		}
	}
}

// mix is a step of FNV-1a.
func mix(hash, token uint32) uint32 { return (hash ^ token) * 16777619 }

func hashOf(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = mix(hash, uint32(text[i]))
	}
	return hash
}
