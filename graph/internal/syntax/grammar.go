// Package syntax parses source with tree-sitter and flattens each tree into a Go slice.
//
// Invariant: no tree-sitter node outlives Parse. Touching them one by one from Go costs more than
// the parse, so one walk in C copies the tree, and extractors read only the copy.
package syntax

// #include "flatten.h"
import "C"

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	// maxDepth bounds the recursion of whoever walks a tree.
	maxDepth = 30_000
	// parseLimit stops tree-sitter's error recovery, which is quadratic on some input that is not source at all.
	parseLimit = 20 * time.Second
)

// Span is a range of bytes, end excluded.
type Span struct{ Start, End uint32 }

// Grammar parses one language. It costs nothing until its first parse, and is safe for concurrent use.
type Grammar struct {
	// Language is the GetLanguage function of a go-tree-sitter grammar.
	Language func() *sitter.Language
	// Strings are the kinds of node in which white space matters.
	Strings []string
	// Punctuated are the kinds of node in which a comma or a semicolon can change the meaning and leave the tree as it was.
	Punctuated []string
	// LineStarts are the tokens that mean something else at the start of a line, though the grammar reads them alike.
	LineStarts []string
	// Tables says that lines of numbers after a line that ends in "{" can be left out of a parse.
	Tables bool
	// Rewrite, if set, gets a tree with errors. It may overwrite, in a copy of the source, syntax that is newer
	// than the grammar with older syntax of equal length. If errors remain, it gets the new tree once more.
	Rewrite func(t *Tree, draft []byte)
	// Misreads, if set, reports whether the grammar took newer syntax for something else. That counts as an error.
	Misreads func(t *Tree) bool

	once   sync.Once
	kinds  []kind
	fields []string
	raw    unsafe.Pointer
}

// Blank overwrites part of a draft with spaces, which hides it from the grammar and moves nothing.
func Blank(span []byte) {
	for i := range span {
		span[i] = ' '
	}
}

type kind struct {
	name                                          string
	named, comment, string, punctuated, lineStart bool
}

func (g *Grammar) load() {
	language := g.Language()
	for id := range language.SymbolCount() {
		name := language.SymbolName(sitter.Symbol(id))
		named := language.SymbolType(sitter.Symbol(id)) == sitter.SymbolTypeRegular
		comment := named && strings.HasSuffix(name, "comment")
		g.kinds = append(g.kinds, kind{name, named && !comment, comment, named && slices.Contains(g.Strings, name), slices.Contains(g.Punctuated, name), slices.Contains(g.LineStarts, name)})
	}
	g.kinds = append(g.kinds, kind{name: "ERROR", named: true}, kind{})
	g.raw = *(*unsafe.Pointer)(unsafe.Pointer(language)) // go-tree-sitter keeps the C object as its first field
	g.fields = []string{""}
	for id := range C.ts_language_field_count(g.raw) {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(g.raw, C.uint16_t(id+1))))
	}
}

type arena struct{ c *C.Arena }

var arenas = sync.OnceValue(func() *sync.Pool {
	C.arena_install()
	return &sync.Pool{New: func() any {
		a := &arena{C.arena_new()}
		runtime.AddCleanup(a, func(c *C.Arena) { C.arena_delete(c) }, a.c)
		return a
	}}
})

// Parse parses src as if the sorted spans in skip were not there; positions still count them.
// It returns nil if the parser gives up.
func (g *Grammar) Parse(src []byte, skip []Span) *Tree {
	g.once.Do(g.load)
	if g.Tables {
		if found := tables(src, skip); len(found) > 0 {
			all := slices.SortedFunc(slices.Values(slices.Concat(skip, found)), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
			if tree := g.parse(src, all); tree != nil && tree.Errors == 0 {
				tree.Tables = found
				return tree
			}
		}
	}
	tree := g.parse(src, skip)
	if tree != nil && g.Misreads != nil && g.Misreads(tree) {
		tree.Errors++
	}
	if tree != nil && g.Rewrite != nil {
		tree = g.rewritten(tree, skip)
		tree.Source = src
	}
	return tree
}

// rewritten returns the least damaged of a tree and those of its drafts.
func (g *Grammar) rewritten(tree *Tree, skip []Span) *Tree {
	const maxDrafts = 2
	best := tree
	for drafts := 0; drafts < maxDrafts && tree.Errors > 0; drafts++ {
		draft := slices.Clone(tree.Source)
		if g.Rewrite(tree, draft); bytes.Equal(draft, tree.Source) {
			break
		}
		if tree = g.parse(draft, skip); tree == nil {
			break
		}
		if cmp.Or(cmp.Compare(tree.damage(), best.damage()), tree.Errors-best.Errors) < 0 {
			best = tree
		}
	}
	return best
}

func (g *Grammar) parse(src []byte, skip []Span) *Tree {
	a, text := arenas().Get().(*arena), without(src, skip)
	defer func() {
		C.arena_reset(a.c)
		arenas().Put(a)
	}()
	parsed := C.flat_parse(a.c, g.raw, (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)), C.uint64_t(parseLimit.Microseconds()))
	if parsed.tree == nil {
		return nil
	}
	nodes := make([]node, parsed.count+1)
	walk := C.flat_walk(parsed.tree, (*C.FlatNode)(unsafe.Pointer(&nodes[0])), C.uint32_t(len(nodes)), maxDepth)
	nodes = nodes[:walk.count]
	errorKind := uint16(len(g.kinds) - 2)
	for i := range nodes {
		nodes[i].kind = min(nodes[i].kind, errorKind)
	}
	nodes[0].kind = errorKind + 1
	restore(nodes[1:], skip)
	return &Tree{Source: src, Errors: int(walk.errors), grammar: g, nodes: nodes, skipped: skip}
}

func without(src []byte, skip []Span) []byte {
	if len(skip) == 0 {
		return src
	}
	size := len(src)
	for _, span := range skip {
		size -= int(span.End - span.Start)
	}
	kept, from := make([]byte, 0, size), uint32(0)
	for _, span := range skip {
		kept = append(kept, src[from:span.Start]...)
		from = span.End
	}
	return append(kept, src[from:]...)
}

// restore turns positions in the shortened source back into positions in the whole.
func restore(nodes []node, skip []Span) {
	if len(skip) == 0 {
		return
	}
	cuts := make([]uint32, len(skip))      // where each span was cut out
	removed := make([]uint32, len(skip)+1) // the bytes that the first i spans held
	for i, span := range skip {
		cuts[i] = span.Start - removed[i]
		removed[i+1] = removed[i] + span.End - span.Start
	}
	passed := 0
	for i := range nodes {
		n := &nodes[i]
		for passed < len(cuts) && cuts[passed] <= n.start {
			passed++
		}
		inside := 0
		if rest := cuts[passed:]; len(rest) > 0 && rest[0] < n.end {
			inside = sort.Search(len(rest), func(j int) bool { return rest[j] >= n.end })
		}
		n.start += removed[passed]
		n.end += removed[passed+inside]
	}
}
