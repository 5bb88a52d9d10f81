// Package picture draws a graph as DOT, as Mermaid, or as a page that needs no network.
//
// Invariant: names, paths and code are untrusted, and stay text in all three. No name is ever an identifier.
package picture

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Level is what one node stands for.
type Level string

// The levels, finest first.
const (
	Symbols  Level = "symbol"
	Files    Level = "file"
	Packages Level = "package"
)

// folder is the kind of a node that stands for one.
const folder symbol.Kind = "package"

// broken marks a node that holds a break.
const broken = "broken"

// node is a symbol, a file or a folder.
type node struct {
	symbol.Symbol
	side change.Side
	// mark says how the change alters it, or that it breaks it.
	mark string
}

// group returns the package that a node is drawn in, or "" for a package itself.
func (n node) group() string {
	if n.Kind == folder {
		return ""
	}
	if dir := path.Dir(n.File); dir != "." {
		return dir
	}
	return "(root)"
}

type nodeKey struct {
	file, name string
	line       int
	side       change.Side
}

// link is all the edges from one node to another. It is dashed unless one of them is a sure call.
type link struct {
	from, to int
	dashed   bool
}

// Picture is the nodes and links to draw. The zero value is empty and ready.
type Picture struct {
	Title string
	// Note says what was folded or left out, or is "".
	Note string

	nodes []node
	index map[nodeKey]int
	links map[[2]int]bool // true if solid
}

func (p *Picture) add(n node) int {
	key := nodeKey{n.File, n.Name, n.Line, n.side}
	i, known := p.index[key]
	if !known {
		if i = len(p.nodes); p.index == nil {
			p.index, p.links = map[nodeKey]int{}, map[[2]int]bool{}
		}
		p.index[key], p.nodes = i, append(p.nodes, n)
	}
	if n.mark != "" && p.nodes[i].mark != broken {
		p.nodes[i].mark = n.mark
	}
	return i
}

func (p *Picture) join(from, to int, solid bool) {
	if from != to {
		p.links[[2]int{from, to}] = p.links[[2]int{from, to}] || solid
	}
}

// Add draws an edge of the whole graph: every function and type is a node, and each use of one is a link.
func (p *Picture) Add(e symbol.Edge) error {
	drawn := e.To.Kind == symbol.Function || e.To.Kind == symbol.Method || e.To.Kind == symbol.Type
	switch {
	case e.Confidence == symbol.Possible, e.Relation == symbol.Imports:
	case e.Relation == symbol.Contains:
		if drawn {
			p.add(node{Symbol: e.To, side: change.New})
		}
	case e.Relation != symbol.References || drawn:
		p.join(p.add(node{Symbol: e.From, side: change.New}), p.add(node{Symbol: e.To, side: change.New}), e.Relation == symbol.Calls)
	}
	return nil
}

// OfRadius returns the picture of a change: its symbols, their callers and their supertypes and subtypes.
func OfRadius(report *impact.Report) *Picture {
	p, breaks := &Picture{}, map[impact.Place]bool{}
	for _, c := range report.Checks {
		breaks[c.Place] = breaks[c.Place] || c.Level == impact.Break
	}
	marked := func(s symbol.Symbol, at impact.Place) node {
		return node{s, at.Side, map[bool]string{true: broken}[breaks[at]]}
	}
	for _, s := range report.Symbols {
		root := p.add(node{s.Symbol, s.Side, string(s.Change)})
		callers := make([]int, len(s.Callers))
		for i, c := range s.Callers {
			if c.Confidence == symbol.Possible || s.Change == impact.Cosmetic {
				continue
			}
			callers[i] = p.add(marked(c.From, impact.Place{File: c.File, Line: c.Line, Side: c.Side}))
			if c.Parent < 0 {
				p.join(callers[i], root, c.Relation == symbol.Calls)
			} else {
				p.join(callers[i], callers[c.Parent], c.Relation == symbol.Calls)
			}
		}
		for _, sub := range s.Hierarchy.Subs {
			p.join(p.add(marked(sub.Symbol, impact.Place{File: sub.File, Line: sub.Line, Side: s.Side})), root, false)
		}
	}
	return p
}

// Fold returns the picture with one node for each file or package.
func (p *Picture) Fold(level Level) *Picture {
	if level == Symbols {
		return p
	}
	folded, at := &Picture{Title: p.Title}, make([]int, len(p.nodes))
	for i, n := range p.nodes {
		whole := symbol.Symbol{Name: path.Base(n.File), Kind: symbol.File, File: n.File, Line: 1, Start: 1, End: maxLines + 1, Test: n.Test}
		if level == Packages {
			dir := cmp.Or(n.group(), n.File)
			whole = symbol.Symbol{Name: dir, Kind: folder, File: dir}
		}
		if n.mark != "" && n.mark != broken {
			n.mark = "changed"
		}
		at[i] = folded.add(node{whole, change.New, n.mark})
	}
	for ends, solid := range p.links {
		folded.join(at[ends[0]], at[ends[1]], solid)
	}
	return folded
}

// keep returns the picture with only some nodes: those that are marked, then those with the most links.
func (p *Picture) keep(count int) *Picture {
	weight, order := make([]int, len(p.nodes)), make([]int, len(p.nodes))
	for ends := range p.links {
		weight[ends[0]]++
		weight[ends[1]]++
	}
	for i, n := range p.nodes {
		if order[i] = i; n.mark != "" {
			weight[i] += len(p.links)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return weight[b] - weight[a] })
	kept, at := &Picture{Title: p.Title}, map[int]int{}
	for _, i := range order[:count] {
		at[i] = kept.add(p.nodes[i])
	}
	for ends, solid := range p.links {
		from, hasFrom := at[ends[0]]
		if to, hasTo := at[ends[1]]; hasFrom && hasTo {
			kept.join(from, to, solid)
		}
	}
	return kept
}

// sorted returns the nodes by package, file and line, and the links between their new places.
func (p *Picture) sorted() (nodes []node, links []link) {
	order := slices.SortedFunc(maps.Values(p.index), func(i, j int) int {
		a, b := &p.nodes[i], &p.nodes[j]
		return cmp.Or(cmp.Compare(a.group(), b.group()), cmp.Compare(a.File, b.File), a.Line-b.Line, i-j)
	})
	at := make([]int, len(order))
	for place, i := range order {
		at[i], nodes = place, append(nodes, p.nodes[i])
	}
	for ends, solid := range p.links {
		links = append(links, link{at[ends[0]], at[ends[1]], !solid})
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return nodes, links
}
