package syntax

import "slices"

// maxFrame bounds the text that an excerpt may be given on either side.
const maxFrame = 16

// Excerpts parses anew the parts of a file that its grammar leaves as raw tokens, such as the text of a macro.
type Excerpts struct {
	tree          *Tree
	padded, draft []byte
}

// Excerpts returns a parser of parts of the node's file. It costs nothing until it is used.
func (n Node) Excerpts() *Excerpts { return &Excerpts{tree: n.tree} }

// Draft returns a copy of the source, in which the next excerpt may be rewritten before it is parsed.
func (x *Excerpts) Draft() []byte {
	if x.draft == nil {
		x.padded = slices.Concat(x.tree.Source, make([]byte, maxFrame))
		x.draft = slices.Clone(x.padded)
	}
	return x.draft
}

// Parse parses a range of the draft between two short texts, and reports whether it met no error.
// The nodes have the places and the text that they have in the file. If the parser gives up, the root is absent.
func (x *Excerpts) Parse(before string, start, end uint32, after string) (root Node, clean bool) {
	draft := x.Draft()
	from, to := uint32(max(int(start)-len(before), 0)), end+uint32(len(after))
	copy(draft[from:start], before)
	copy(draft[end:], after)
	tree := x.tree.grammar.parse(draft[:to], []Span{{End: from}})
	copy(draft[from:to], x.padded[from:to])
	if tree == nil {
		return Node{x.tree, 0}, false
	}
	tree.Source = x.padded
	return tree.Root(), tree.Errors == 0
}
