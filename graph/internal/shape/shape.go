// Package shape answers the questions about the form of code that facts do not: what becomes of a call's result,
// and which code lists several things side by side.
//
// Invariant: it parses a file anew, so a check asks it only about a place that facts have already made suspect.
// It names no language and no kind of syntax node: each language gives its [Kinds].
package shape

import (
	"bytes"
	"slices"
	"strings"

	"ripple/graph/internal/syntax"
)

// Kinds names the syntax of one language. Each string lists kinds of node, with spaces between them.
type Kinds struct {
	// Switches choose a branch by a value, and Tables are literal lists and maps.
	Switches, Tables string
	// Alternatives nest the items of one row, as else-if, a || b and A | B do, or only qualify one of them.
	Alternatives string
	// Assignments start with what is given a value, and end with the value.
	Assignments string
	// BorrowsToRead means that &x cannot be written through.
	BorrowsToRead bool

	// Statements drop a value.
	Statements string

	// The rest is for languages in which a call may return before its work is done.

	// Awaits wait for their operand, and Wrappers hand it on as it is.
	Awaits, Wrappers string
	// Returns hand a value to the caller. So do Lambdas, with a body that is an expression.
	Returns, Lambdas string
	// Members start with an object and end with the name of its member. Arguments hold those of a call.
	Members, Arguments string
	// Unparsed hold raw tokens, as the call of a macro does.
	Unparsed string
}

func oneOf(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// File is the syntax of one file. A nil File has none, and answers that nothing is known.
type File struct {
	kinds *Kinds
	tree  *syntax.Tree
	// leaves holds the tokens that take up room, sorted by offset.
	leaves []syntax.Node
}

// New returns the shapes of a tree, or nil if there is none.
func New(kinds *Kinds, tree *syntax.Tree) *File {
	if kinds == nil || tree == nil {
		return nil
	}
	f := &File{kinds: kinds, tree: tree}
	for n := range tree.Root().Descendants() {
		if n.IsLeaf() && n.Start() < n.End() && !n.IsComment() {
			f.leaves = append(f.leaves, n)
		}
	}
	slices.SortStableFunc(f.leaves, func(a, b syntax.Node) int { return int(a.Start()) - int(b.Start()) })
	return f
}

// index returns the place among the leaves of the first that ends after an offset.
func (f *File) index(pos uint32) int {
	i, _ := slices.BinarySearchFunc(f.leaves, pos+1, func(n syntax.Node, end uint32) int { return int(n.End()) - int(end) })
	return i
}

// spanning returns the smallest node that covers a range.
func (f *File) spanning(start, end uint32) (syntax.Node, bool) {
	if f == nil || f.index(start) == len(f.leaves) {
		return syntax.Node{}, false
	}
	n := f.leaves[f.index(start)]
	for n.Ok() && n.End() < end {
		n = n.Parent()
	}
	return n, n.Ok()
}

// Token is a word, a mark, or the content of a string.
type Token struct {
	// Text has no quotes, and no colon before a symbol.
	Text string
	Pos  uint32
	// Quoted is true for a string or a symbol.
	Quoted bool
	// IsKeyword is true for a word or a mark of the grammar itself.
	IsKeyword bool
}

// Tokens returns those in a range of bytes, less the comments and the quotes.
func (f *File) Tokens(start, end uint32) (tokens []Token) {
	if f == nil {
		return nil
	}
	for _, n := range f.leaves[f.index(start):] {
		if n.Start() >= end {
			break
		}
		text := strings.Trim(n.Text(), "\"'`")
		if n.Named() {
			text = strings.TrimPrefix(text, ":")
		}
		if text != "" {
			isQuoted := text != n.Text() || n.IsString() || n.Parent().IsString()
			tokens = append(tokens, Token{text, n.Start(), isQuoted, !n.Named()})
		}
	}
	return tokens
}

// AreSiblings reports whether two definitions, given by the offsets at which they start, lie side by side in one block.
// Those in the branches of an if do not.
func (f *File) AreSiblings(a, b uint32) bool {
	around, ok := f.spanning(min(a, b), max(a, b)+1)
	isAtMargin := func(pos uint32) bool { // a statement of that block starts on its line
		for statement := range around.Children() {
			if statement.Start() <= pos && pos < statement.End() {
				return !slices.Contains(f.tree.Source[statement.Start():pos], '\n')
			}
		}
		return false
	}
	return ok && isAtMargin(a) && isAtMargin(b)
}

// Arguments returns the text of each argument in the list that ends at an offset.
func (f *File) Arguments(end uint32) (texts []string) {
	if closing, ok := f.spanning(end-1, end); ok {
		for argument := range closing.Parent().Children() {
			texts = append(texts, argument.Text())
		}
	}
	return texts
}

// Hides reports whether a range has a name in code that the parser never saw, such as that for another build.
func (f *File) Hides(start, end uint32, name string) bool {
	around, ok := f.spanning(start, end)
	if !ok {
		return false
	}
	seen := start
	for n := range around.Descendants() {
		isToken := n.IsLeaf() || n.IsComment()
		if !isToken || n.Start() < seen || n.Start() >= end {
			continue
		}
		if bytes.Contains(f.tree.Source[seen:n.Start()], []byte(name)) {
			return true
		}
		seen = n.End()
	}
	return false
}
