// Package lower is what every extractor builds its facts with.
//
// An extractor walks its syntax tree once. It declares what it meets, opens and closes scopes, and turns
// expressions into facts bottom up. Finish then binds names to the declarations of the file, so that
// hoisting and shadowing are settled once, here, for all languages.
//
// Invariant: this package names no language and no kind of syntax node.
package lower

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Builder collects the facts of one file.
type Builder struct {
	file     facts.File
	tree     *syntax.Tree
	interned map[string]facts.Str
	text     []byte
	decls    []*Decl
	spare    []Decl // allocated in blocks, so that a *Decl stays valid
	in       *Decl
	nesting  int // of the call being built, in the arguments of others
	scopes   []scope
	scope    Scope
	uses     []use
	assigned []assignment
	members  map[member]bool
	ignored  map[syntax.Node]bool
	lowered  []uint64 // a bit for each offset at which a fact names something
}

// Extract parses src and hands its root to walk. It returns nil if the source cannot be parsed at all.
func Extract(g *syntax.Grammar, src []byte, skip []syntax.Span, walk func(b *Builder, root syntax.Node)) *facts.File {
	tree := g.Parse(src, skip)
	if tree == nil {
		return nil
	}
	return Tree(tree, walk)
}

// Tree is like [Extract], for source that has been parsed already.
func Tree(tree *syntax.Tree, walk func(b *Builder, root syntax.Node)) *facts.File {
	b := newBuilder(tree)
	walk(b, tree.Root())
	return b.finish(b.describe)
}

func newBuilder(tree *syntax.Tree) *Builder {
	b := &Builder{tree: tree, interned: map[string]facts.Str{"": 0}, scopes: []scope{{}}}
	b.file = facts.File{Exprs: make([]facts.Expr, 1, 256), Lists: []int32{0}, Ends: []uint32{0}}
	b.file.Errors = int32(tree.Errors)
	b.in = b.newDecl()
	b.in.End = uint32(len(tree.Source))
	return b
}

// Header returns what holds for the whole file, to be filled in.
func (b *Builder) Header() *facts.Header { return &b.file.Header }

// Tree returns the syntax that is being lowered.
func (b *Builder) Tree() *syntax.Tree { return b.tree }

// Str interns a string.
func (b *Builder) Str(s string) facts.Str {
	id, ok := b.interned[s]
	if !ok {
		id = facts.Str(len(b.file.Ends))
		b.interned[s] = id
		b.text = append(b.text, s...)
		b.file.Ends = append(b.file.Ends, uint32(len(b.text)))
	}
	return id
}

// Text returns an interned string.
func (b *Builder) Text(s facts.Str) string {
	if s == 0 {
		return ""
	}
	return string(b.text[b.file.Ends[s-1]:b.file.Ends[s]])
}

// List stores a list of expressions.
func (b *Builder) List(items ...facts.ExprID) facts.List { return store(b, items) }

// Len returns the length of a stored list.
func (b *Builder) Len(l facts.List) int { return int(b.file.Lists[l]) }

func store[ID ~int32](b *Builder, items []ID) facts.List {
	if len(items) == 0 {
		return 0
	}
	list := facts.List(len(b.file.Lists))
	b.file.Lists = append(b.file.Lists, int32(len(items)))
	for _, item := range items {
		b.file.Lists = append(b.file.Lists, int32(item))
	}
	return list
}

func (b *Builder) finish(describe func()) *facts.File {
	b.bind()
	b.settleAssignments()
	for _, d := range b.decls {
		b.complete(d)
	}
	describe()

	f := b.file // a copy, so that the builder's memory can go
	f.Text = string(b.text)
	f.Exprs = slices.Clone(f.Exprs)
	slices.SortStableFunc(f.Literals, func(x, y facts.Literal) int { return cmp.Compare(x.Of, y.Of) })
	f.Decls = make([]facts.Decl, len(b.decls))
	for i, d := range b.decls {
		f.Decls[i] = d.Decl
		if d.Name != 0 && d.Kind != facts.Local && d.Kind != facts.Param && !d.unreachable {
			f.ByName = append(f.ByName, d.ID)
		}
	}
	slices.SortFunc(f.ByName, func(x, y facts.DeclID) int {
		return cmp.Or(strings.Compare(f.String(f.Decls[x].Name), f.String(f.Decls[y].Name)), cmp.Compare(x, y))
	})
	f.Lines = LineStarts(b.tree.Source)
	return &f
}

// LineStarts returns the offset at which each line starts.
func LineStarts(src []byte) []uint32 {
	starts := make([]uint32, 1, bytes.Count(src, []byte{'\n'})+1)
	for at := 0; ; {
		next := bytes.IndexByte(src[at:], '\n')
		if next < 0 {
			return starts
		}
		at += next + 1
		starts = append(starts, uint32(at))
	}
}
