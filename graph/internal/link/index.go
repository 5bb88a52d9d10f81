package link

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Index applies frameworks to the files of one snapshot, each when it is first asked about. It is safe for concurrent use.
type Index struct {
	declares, uses table
	declared       sync.Map // *eval.Unit to []*Link
	used           sync.Map // *eval.Unit to []Use
	nodes          sync.Map // eval.Key to *Link
	all            sync.Map // *Namespace to []*Link
	// usedIn holds the namespaces that some row reads uses in, and serving the frameworks that declare in those.
	usedIn  map[*Namespace]bool
	serving []*Framework
	// asking lists the frameworks that use links, and askers the names of the calls by which they do.
	asking []*Framework
	askers []string
}

// NewIndex returns an index for one snapshot.
func NewIndex(frameworks []*Framework) *Index {
	x := &Index{declares: table{}, uses: table{}, usedIn: map[*Namespace]bool{}}
	for _, f := range frameworks {
		x.declares.add(f, f.Declares)
		x.uses.add(f, f.Uses)
		if len(f.Uses) > 0 {
			x.asking = append(x.asking, f)
		}
		for _, r := range f.Uses {
			x.usedIn[r.As] = true
		}
	}
	for _, f := range frameworks {
		if slices.ContainsFunc(f.Declares, func(r Rule) bool { return x.usedIn[r.As] }) {
			x.serving = append(x.serving, f)
		}
	}
	for key := range x.uses {
		x.askers = append(x.askers, key.word)
	}
	return x
}

// Declared returns the links that a unit declares, in the order of their lines. A unit that leaves bodies out lacks theirs.
func (x *Index) Declared(e *eval.Eval, u *eval.Unit) []*Link {
	if known, ok := x.declared.Load(u); ok {
		return known.([]*Link)
	}
	if u.Source.IsTest() {
		return nil
	}
	var links []*Link
	x.declares.apply(e, u, func(r row, m Match, pos uint32) bool {
		if m.Def.IsTest() {
			return false
		}
		l := &Link{Registered: r.Call != "" || r.Field != ""}
		if r.Runs != nil {
			if l.Runs = r.Runs(m); len(l.Runs) == 0 && r.origin == "" {
				return false
			}
		} else if !l.Registered {
			l.Runs = []eval.Def{m.Def}
		}
		if l.Declares = (Name{r.As, r.Name(m)}); l.Declares.Text == "" {
			return false
		}
		l.Def = node(u, l.Declares, pos)
		x.nodes.Store(l.Key(), l)
		links = append(links, l)
		return true
	})
	slices.SortStableFunc(links, func(a, b *Link) int { return cmp.Compare(a.Line(), b.Line()) })
	x.declared.Store(u, links)
	return links
}

// Used returns the uses of names in a unit.
func (x *Index) Used(e *eval.Eval, u *eval.Unit) []Use {
	if known, ok := x.used.Load(u); ok {
		return known.([]Use)
	}
	var uses []Use
	x.uses.apply(e, u, func(r row, m Match, _ uint32) bool {
		text := r.Name(m)
		if text != "" {
			uses = append(uses, Use{Name{r.As, text}, m.Site})
		}
		return text != ""
	})
	x.used.Store(u, uses)
	return uses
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
	return slices.DeleteFunc(slices.Clone(x.Declared(e, d.Unit)), func(l *Link) bool {
		return l.Registered || !slices.ContainsFunc(l.Runs, d.Same)
	})
}

// Through returns the links that a reference to d registers it with, or whose inline handler holds the reference.
func (x *Index) Through(e *eval.Eval, at eval.Site, d eval.Def) []*Link {
	return slices.DeleteFunc(slices.Clone(x.Declared(e, at.Unit)), func(l *Link) bool { return !l.Registered || !l.Reaches(d, at) })
}

// IsUsed reports whether any row reads uses in a namespace. If none does, there is nothing to search for.
func (x *Index) IsUsed(in *Namespace) bool { return x.usedIn[in] }

// MayServe reports whether a file could declare a link that has uses, without reading the file.
func (x *Index) MayServe(file *eval.File) bool {
	return slices.ContainsFunc(x.serving, func(f *Framework) bool { return f.speaks(file.Language) })
}

// MayAsk reports whether a file could use a link, without reading the file.
func (x *Index) MayAsk(file *eval.File) bool {
	return slices.ContainsFunc(x.asking, func(f *Framework) bool { return f.speaks(file.Language) })
}

// All returns every link in a namespace that has uses. It parses each file that spells the name of one of its rows.
func (x *Index) All(e *eval.Eval, in *Namespace) []*Link {
	if known, ok := x.all.Load(in); ok {
		return known.([]*Link)
	}
	words, everywhere := x.declares.spellings(in)
	var links []*Link
	for _, f := range e.Files() {
		if !x.MayServe(f) {
			continue
		}
		if spelt := everywhere || len(f.MayHold(words)) > 0; !spelt || f.Whole() == nil {
			continue
		}
		for _, l := range x.Declared(e, f.Whole()) {
			if l.Declares.Namespace == in {
				links = append(links, l)
			}
		}
	}
	x.all.Store(in, links)
	return links
}

// MayUse reports whether a row reads uses in calls like this one, without evaluating anything.
func (x *Index) MayUse(at eval.Site) bool {
	if !at.Expr().IsCall() {
		return false
	}
	return slices.ContainsFunc(x.askers, func(word string) bool { return len(word) == len(at.Name()) && strings.EqualFold(word, at.Name()) })
}

// Resolve returns the links that the use at a site asks for, if a use is there.
// open is true if there is none, or if its namespace has a link whose name cannot be read.
func (x *Index) Resolve(e *eval.Eval, at eval.Site) (served []*Link, open bool) {
	named := false
	for _, use := range x.Used(e, at.Unit) {
		if use.Site != at {
			continue
		}
		named = true
		for _, l := range x.All(e, use.Namespace) {
			if open = open || l.Open(); l.Serves(use.Name) {
				served = append(served, l)
			}
		}
	}
	return served, open || !named
}
