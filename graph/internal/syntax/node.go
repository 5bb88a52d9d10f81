package syntax

import (
	"iter"
	"sort"
	"unsafe"
)

// Tree is the syntax of one file.
type Tree struct {
	Source []byte
	// Errors counts the places that the grammar could not read.
	Errors int
	// Tables are the spans of numbers that have no nodes.
	Tables  []Span
	skipped []Span
	grammar *Grammar
	nodes   []node  // in source order, parents first; slot 0 stands for an absent node
	notes   []int32 // for each node, once any has a note
}

type node struct {
	kind, field uint16
	start, end  uint32
	after       uint32 // the index of the first node that is no descendant
	parent      uint32
}

// Root returns the node that spans the file.
func (t *Tree) Root() Node { return Node{t, 1} }

// SkippedAt returns the span that was left out of the parse at an offset, if there is one.
func (t *Tree) SkippedAt(offset uint32) (Span, bool) {
	i := sort.Search(len(t.skipped), func(i int) bool { return t.skipped[i].End > offset })
	if i == len(t.skipped) || t.skipped[i].Start > offset {
		return Span{}, false
	}
	return t.skipped[i], true
}

// damage measures how much of the source lies in errors.
func (t *Tree) damage() (size uint32) {
	for n := range t.Root().Descendants() {
		if n.Kind() == "ERROR" {
			size += n.End() - n.Start() + 1
		}
	}
	return size
}

// Node is a node of a [Tree]. A lookup that finds nothing returns an absent node, on which every
// method works and finds nothing, so that broken source needs no checks along the way.
type Node struct {
	tree *Tree
	at   uint32
}

func (n Node) raw() *node  { return &n.tree.nodes[n.at] }
func (n Node) info() *kind { return &n.tree.grammar.kinds[n.raw().kind] }

// Ok reports whether the node is present. It alone may be called on the zero Node.
func (n Node) Ok() bool { return n.at != 0 }

// Or returns n if it is present, else other.
func (n Node) Or(other Node) Node {
	if n.Ok() {
		return n
	}
	return other
}

// Kind returns the grammar's name for the node; for a keyword or punctuation, that is its text.
func (n Node) Kind() string { return n.info().name }

// Named reports whether the node is a rule of the grammar, and not a keyword, punctuation or comment.
func (n Node) Named() bool { return n.info().named }

// IsComment reports whether the node is a comment.
func (n Node) IsComment() bool { return n.info().comment }

// IsString reports whether the node is one of the grammar's Strings.
func (n Node) IsString() bool { return n.info().string }

// IsPunctuated reports whether the node is one of the grammar's Punctuated.
func (n Node) IsPunctuated() bool { return n.info().punctuated }

// IsLineStart reports whether the node is one of the grammar's LineStarts.
func (n Node) IsLineStart() bool { return n.info().lineStart }

// IsLeaf reports whether the node has no children.
func (n Node) IsLeaf() bool { return n.raw().after <= n.at+1 }

// Start returns the offset of the node's first byte.
func (n Node) Start() uint32 { return n.raw().start }

// End returns the offset after the node's last byte.
func (n Node) End() uint32 { return n.raw().end }

// Text returns the node's source. It shares the tree's memory.
func (n Node) Text() string {
	text := n.tree.Source[n.raw().start:n.raw().end]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// FieldName returns the name of the field that the node fills in its parent, or "".
func (n Node) FieldName() string { return n.tree.grammar.fields[n.raw().field] }

// Parent returns the node's parent.
func (n Node) Parent() Node { return Node{n.tree, n.raw().parent} }

// Tokens yields every child, keywords, punctuation and comments included.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		nodes := n.tree.nodes
		for at := n.at + 1; at < nodes[n.at].after; at = nodes[at].after {
			if !yield(Node{n.tree, at}) {
				return
			}
		}
	}
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Tokens() {
			if child.Named() && !yield(child) {
				return
			}
		}
	}
}

// Descendants yields the node and all nodes below it, in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at := n.at; at < n.raw().after; at++ {
			if !yield(Node{n.tree, at}) {
				return
			}
		}
	}
}

// Fields yields the named children that fill a field.
func (n Node) Fields(name string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Tokens() {
			if child.FieldName() == name && child.Named() && !yield(child) {
				return
			}
		}
	}
}

// Field returns the first child that fills a field.
func (n Node) Field(name string) Node {
	for child := range n.Tokens() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{n.tree, 0}
}

// Child returns the first child of a kind, which may be a keyword or punctuation.
func (n Node) Child(kind string) Node {
	for child := range n.Tokens() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{n.tree, 0}
}

// Has reports whether the node has a child of that kind.
func (n Node) Has(kind string) bool { return n.Child(kind).Ok() }

// First returns the first named child.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{n.tree, 0}
}

// Last returns the last named child.
func (n Node) Last() Node {
	last := Node{n.tree, 0}
	for child := range n.Children() {
		last = child
	}
	return last
}

// Next returns the next named sibling.
func (n Node) Next() Node {
	nodes := n.tree.nodes
	for at := n.raw().after; n.Ok() && at < nodes[n.raw().parent].after; at = nodes[at].after {
		if next := (Node{n.tree, at}); next.Named() {
			return next
		}
	}
	return Node{n.tree, 0}
}

// Following returns the next sibling that is no comment, be it a keyword or punctuation.
func (n Node) Following() Node {
	nodes := n.tree.nodes
	for at := n.raw().after; n.Ok() && at < nodes[n.raw().parent].after; at = nodes[at].after {
		if next := (Node{n.tree, at}); !next.IsComment() {
			return next
		}
	}
	return Node{n.tree, 0}
}

// Count returns the number of named children.
func (n Node) Count() (count int) {
	for range n.Children() {
		count++
	}
	return count
}
