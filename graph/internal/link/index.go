package link

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Searcher is what an Index needs of the queries above it.
type Searcher interface {
	// Each calls do for each number below n, on all cores.
	Each(ctx context.Context, n int, do func(e *eval.Eval, i int)) error
	// Naming returns the references that name a definition.
	Naming(d eval.Def) []eval.Site
}

// Index applies frameworks to the files of one snapshot, each when it is first asked about. It is safe for concurrent use.
type Index struct {
	world      *eval.World
	searcher   Searcher
	frameworks []*Framework
	declared   sync.Map // partKey to []*Link
	used       sync.Map // partKey to []*Use
	misread    sync.Map // *eval.Unit to true
	nodes      sync.Map // eval.Key to *Link
	// usedIn holds the namespaces that some row reads uses in.
	usedIn map[*Namespace]bool
}

// NewIndex returns an index for one snapshot.
func NewIndex(w *eval.World, searcher Searcher, frameworks []*Framework) *Index {
	x := &Index{world: w, searcher: searcher, frameworks: frameworks, usedIn: map[*Namespace]bool{}}
	for _, f := range frameworks {
		for _, r := range f.Uses {
			x.usedIn[r.As] = true
		}
	}
	return x
}

// role is what the rows of a table do.
type role uint8

const (
	declaring role = iota
	using
	mounting
)

type tableKey struct {
	role role
	// language is nil for the rows that read text.
	language *eval.Language
	part
}

// part is some of the rows, so that a question does not pay for the others. The zero part is all.
type part struct {
	// in is the one namespace, if it is not nil.
	in *Namespace
	// active and passive leave out the namespaces that are [Namespace.Passive], or those that are not.
	active, passive bool
	// noFields leaves out the rows that are [Rule.OnlyFields].
	noFields bool
}

func (p part) has(in *Namespace) bool {
	if in.Passive {
		return !p.active && (p.in == nil || p.in == in)
	}
	return !p.passive && (p.in == nil || p.in == in)
}

type partKey struct {
	unit *eval.Unit
	part
}

func keyFor(of role, f *eval.File, rows part) tableKey {
	if f.IsPlain() {
		return tableKey{of, nil, rows}
	}
	return tableKey{of, f.Language, rows}
}

func (x *Index) table(key tableKey) *table {
	return eval.Memo(x.world, key, func() *table {
		return newTable(x.frameworks, key.language, func(f *Framework) []Rule {
			return slices.DeleteFunc(slices.Clone([...][]Rule{f.Declares, f.Uses, f.Mounts}[key.role]), func(r Rule) bool { return !key.has(r.As) || key.noFields && r.OnlyFields })
		})
	})
}

func (x *Index) apply(of role, rows part, e *eval.Eval, u *eval.Unit, take func(r *row, m Match, pos uint32) bool) {
	x.table(keyFor(of, u.Source, rows)).apply(Match{Eval: e, index: x, Def: eval.Def{Unit: u}, Site: eval.Site{Unit: u}}, take)
}

// Declared returns the links that a unit declares, in the order of their lines. A unit that leaves bodies out lacks theirs.
func (x *Index) Declared(e *eval.Eval, u *eval.Unit) []*Link {
	links := slices.Concat(x.declaredIn(part{active: true}, e, u), x.declaredIn(part{passive: true}, e, u))
	slices.SortStableFunc(links, func(a, b *Link) int { return cmp.Compare(a.Line(), b.Line()) })
	return links
}

func (x *Index) declaredIn(rows part, e *eval.Eval, u *eval.Unit) []*Link {
	if known, ok := x.declared.Load(partKey{u, rows}); ok {
		return known.([]*Link)
	}
	if u.Source.IsTest() {
		return nil
	}
	var links []*Link
	x.apply(declaring, rows, e, u, func(r *row, m Match, pos uint32) bool {
		if m.Def.IsTest() || r.Fallback && len(x.UsesNaming(m.Def)) > 0 {
			return false
		}
		found := r.find(m, pos)
		for _, f := range found {
			if f.Text == Unreadable {
				x.misread.Store(u, true)
				continue
			}
			marksItself := r.Decorator != "" || r.Define != "" || r.Top && r.Finds == nil
			if r.Decorator != "" {
				f.Pos = pos
			}
			if marksItself && f.Runs == nil && r.Runs == nil && !r.As.Passive {
				f.Runs = []eval.Def{m.Def}
			}
			l := &Link{Declares: Name{r.As, f.Text}, Runs: f.Runs, Optional: f.Optional, Registered: !marksItself && !f.Marks}
			l.Def = node(u, l.Declares, f.Pos)
			x.nodes.Store(l.Key(), l)
			links = append(links, l)
		}
		return len(found) > 0
	})
	slices.SortStableFunc(links, func(a, b *Link) int { return cmp.Compare(a.Line(), b.Line()) })
	known, _ := x.declared.LoadOrStore(partKey{u, rows}, links)
	return known.([]*Link)
}

// Unreadable is what a row finds in a file that it cannot parse.
const Unreadable = eval.Hole + "unreadable"

// IsMisread reports whether a row could not parse a unit, which may so declare more than was found.
func (x *Index) IsMisread(e *eval.Eval, u *eval.Unit) bool {
	x.Declared(e, u)
	_, misread := x.misread.Load(u)
	return misread
}

// Used returns the uses of names in a unit.
func (x *Index) Used(e *eval.Eval, u *eval.Unit) []*Use { return x.UsedIn(nil, e, u) }

// UsedIn is like [Index.Used], for one namespace.
func (x *Index) UsedIn(in *Namespace, e *eval.Eval, u *eval.Unit) []*Use {
	return x.usedBy(part{in: in}, e, u)
}

func (x *Index) usedBy(rows part, e *eval.Eval, u *eval.Unit) []*Use {
	if known, ok := x.used.Load(partKey{u, rows}); ok {
		return known.([]*Use)
	}
	var uses []*Use
	x.apply(using, rows, e, u, func(r *row, m Match, pos uint32) bool {
		found := r.find(m, pos)
		for _, f := range found {
			uses = append(uses, &Use{Name{r.As, f.Text}, f.Site, f.Pos, f.Runs, f.Unsure, f.Optional, r.Inert})
		}
		return len(found) > 0
	})
	known, _ := x.used.LoadOrStore(partKey{u, rows}, uses)
	return known.([]*Use)
}

// Mounted returns the namespaces in which a unit bears on the names that other files declare.
func (x *Index) Mounted(e *eval.Eval, u *eval.Unit) (all []*Namespace) {
	x.apply(mounting, part{}, e, u, func(r *row, _ Match, _ uint32) bool {
		if !slices.Contains(all, r.As) {
			all = append(all, r.As)
		}
		return true
	})
	return all
}

// Link returns the link that a node is, or nil if it is a definition.
func (x *Index) Link(d eval.Def) *Link {
	if d.Kind() != facts.Link {
		return nil
	}
	if l, ok := x.nodes.Load(d.Key()); ok {
		return l.(*Link)
	}
	return nil
}

// Own returns the links that run a definition because of its own name, place or decorators.
func (x *Index) Own(e *eval.Eval, d eval.Def) []*Link {
	return slices.DeleteFunc(slices.Clone(x.declaredIn(part{active: true}, e, d.Unit)), func(l *Link) bool {
		return l.Registered || !slices.ContainsFunc(l.Runs, d.Same)
	})
}

// Through returns the links that a reference to d registers it with, or whose inline handler holds the reference.
func (x *Index) Through(e *eval.Eval, at eval.Site, d eval.Def) []*Link {
	return slices.DeleteFunc(slices.Clone(x.declaredIn(part{active: true}, e, at.Unit)), func(l *Link) bool { return !l.Registered || !l.Reaches(d, at) })
}

// IsUsed reports whether any row reads uses in a namespace. If none does, there is nothing to search for.
func (x *Index) IsUsed(in *Namespace) bool { return x.usedIn[in] }

// catalogue is every link of a namespace.
type catalogue struct {
	links []*Link
	byKey map[string][]*Link
	// resolved holds the []*Link that serve each text.
	resolved sync.Map
}

type catalogueKey struct{ in *Namespace }

func (x *Index) catalogue(in *Namespace) *catalogue {
	return eval.Once(x.world, catalogueKey{in}, func() *catalogue {
		files := x.keep(x.files(declaring, part{in: in}), func(f *eval.File) bool { return x.isWorthParsing(f, declaring, part{in: in}, ByString) })
		found := make([][]*Link, len(files))
		x.eachUnit(files, func(e *eval.Eval, i int, u *eval.Unit) {
			found[i] = x.declaredIn(part{active: !in.Passive, passive: in.Passive}, e, u)
		})
		c := &catalogue{byKey: map[string][]*Link{}}
		for _, l := range slices.Concat(found...) {
			if key := l.Declares.Key(); l.Declares.Namespace == in {
				c.links, c.byKey[key] = append(c.links, l), append(c.byKey[key], l)
			}
		}
		return c
	})
}

// All returns every link in a namespace. It parses each file that spells the name of one of its rows.
func (x *Index) All(in *Namespace) []*Link { return x.catalogue(in).links }

// Resolve returns the links that fit a use best.
func (x *Index) Resolve(use Name) (best []*Link) {
	if use.Namespace == Definition || use.Text == eval.Hole {
		return nil
	}
	c := x.catalogue(use.Namespace)
	if use.Namespace.Fit == nil && use.Namespace.Matches == nil {
		return c.byKey[use.Key()]
	}
	if known, ok := c.resolved.Load(use.Text); ok {
		return known.([]*Link)
	}
	most := 1
	for _, l := range c.links {
		if fit := l.Fit(use); fit > most {
			best, most = []*Link{l}, fit
		} else if fit == most {
			best = append(best, l)
		}
	}
	c.resolved.Store(use.Text, best)
	return best
}
