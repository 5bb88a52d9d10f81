package graph

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/check"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Other is another repository, which may import this one, request its routes or call its RPCs.
type Other struct {
	// Name is what answers call it.
	Name     string
	Snapshot change.Snapshot
}

// other is the graph of the change with another repository laid beside both of its sides, as if they were one monorepo.
// Only what it finds in that repository is kept, so the answers about this one stay as they are.
type other struct {
	name string
	both *Analysis
	// alone is the other repository by itself.
	alone *Graph
}

// With returns an analysis whose reports, radii and [Analysis.Callers] also hold the uses in other repositories, marked
// with their Repo. The receiver stays as it is: what is sent to a model, saved or posted must come from that.
func (a *Analysis) With(others []Other) *Analysis {
	wide, store := *a, a.Head.store
	for _, o := range others {
		graphOf := func(own change.Snapshot) *Graph {
			return &Graph{query: query.New(eval.NewWorld(newBeside(own, o.Snapshot), store, languages()), link.BetweenServices(frameworks)), store: store}
		}
		c := *a.set().Change
		both := &Analysis{Base: graphOf(c.Base), Head: graphOf(c.Head)}
		both.set = sync.OnceValue(func() *changed.Set { return changed.New(&c, both.Base.query, both.Head.query) })
		wide.others = append(slices.Clip(wide.others), other{o.Name, both, newGraph(o.Snapshot, store)})
	}
	return &wide
}

// Callers is like [Graph.Callers] in the head, and adds the callers in other repositories.
func (a *Analysis) Callers(ctx context.Context, s symbol.Symbol, depth int) (symbol.Reach, error) {
	reach, err := a.Head.Callers(ctx, s, depth)
	for _, o := range a.others {
		if err != nil {
			break
		}
		var there symbol.Reach
		if there, err = o.both.Head.Callers(ctx, s, depth); err == nil {
			reach.Callers, reach.Partial = append(reach.Callers, o.callers(ctx, reach.Callers, there.Callers)...), reach.Partial || there.Partial
		}
	}
	return reach, err
}

// addCallers adds, to the radius of each changed symbol, its callers in the other repository.
func (o other) addCallers(ctx context.Context, radii []impact.Radius, depth int) error {
	symbols := make([]changed.Symbol, len(radii))
	for i, r := range radii {
		d, err := o.both.Side(r.Side).def(r.Symbol)
		if err != nil {
			return err
		}
		symbols[i] = o.both.set().Pair(d, r.Side)
	}
	found, err := radius.Finder{Set: o.both.set(), Depth: depth}.Callers(ctx, symbols)
	for i, there := range found {
		r := &radii[i]
		for _, c := range o.callers(ctx, uses(r.Callers), uses(there.Callers)) {
			r.Callers = append(r.Callers, impact.Caller{Caller: c, Side: change.New})
		}
		r.Partial = r.Partial || there.Trail.Partial
	}
	return err
}

func uses(callers []impact.Caller) []symbol.Caller {
	all := make([]symbol.Caller, len(callers))
	for i, c := range callers {
		all[i] = c.Caller
	}
	return all
}

// callers returns those of the found callers that lie in the other repository, numbered to follow the known ones.
func (o other) callers(ctx context.Context, known, found []symbol.Caller) (added []symbol.Caller) {
	type site struct {
		file         string
		line, column int
	}
	listed := map[site]int{}
	for i, c := range known {
		if c.Repo == "" {
			listed[site{c.File, c.Line, c.Column}] = i
		}
	}
	index := map[int]int{-1: -1} // from found to the joined list
	for i, c := range found {
		file, isThere := strings.CutPrefix(c.File, besideFolder)
		if !isThere {
			if at, ok := listed[site{c.File, c.Line, c.Column}]; ok {
				index[i] = at
			}
			continue
		}
		parent, hasParent := index[c.Parent]
		crosses := !strings.HasPrefix(c.To.File, besideFolder)
		c.Repo, c.File, c.Parent = o.name, file, parent
		if !hasParent || c.Confidence == symbol.Possible || crosses && o.bindsAlone(ctx, c.Edge) {
			continue
		}
		c.From.File, c.From.Name = file, strings.TrimPrefix(c.From.Name, besideFolder)
		c.To.File = strings.TrimPrefix(c.To.File, besideFolder)
		index[i], added = len(known)+len(added), append(added, c)
	}
	return added
}

// bindsAlone reports whether a name means something of the other repository's own. Two Rails applications may both have a
// class User, which would be one class if they were one program. A call of a generated stub still reaches our RPC.
func (o other) bindsAlone(ctx context.Context, use symbol.Edge) bool {
	if use.Via != "" && use.Relation == symbol.References {
		return false
	}
	edges, _ := o.alone.EdgesIn(ctx, use.File, use.Line, use.Line) // it fails only when ctx does, which the caller sees
	return slices.ContainsFunc(edges, func(e symbol.Edge) bool { return e.Column == use.Column && e.Confidence != symbol.Possible })
}

// addTo adds the other repository's callers and breaks to a report that has no risks yet.
func (o other) addTo(ctx context.Context, report *impact.Report, depth int) error {
	if err := o.addCallers(ctx, report.Symbols, depth); err != nil {
		return err
	}
	report.Partial = report.Partial || slices.ContainsFunc(report.Symbols, func(r impact.Radius) bool { return r.Partial })
	scope, err := o.both.scope(ctx)
	if err != nil {
		return err
	}
	found, err := check.OfUses(ctx, scope)
	report.Checks = slices.DeleteFunc(report.Checks, func(c impact.Check) bool { return c.Rule == check.NoCaller && o.uses(ctx, c.Place) })
	for _, c := range found {
		if file, isThere := strings.CutPrefix(c.File, besideFolder); isThere {
			c.Repo, c.File, c.Message = o.name, file, strings.ReplaceAll(c.Message, besideFolder, o.name+"/")
			report.Checks = append(report.Checks, c)
		}
	}
	report.Checks = check.Sort(report.Checks)
	return err
}

// uses reports whether the other repository calls the definition at a place of the head.
func (o other) uses(ctx context.Context, at impact.Place) bool {
	s, _ := o.both.Head.Enclosing(at.File, at.Line)
	there, err := o.both.Head.Callers(ctx, s, 1)
	return err == nil && len(o.callers(ctx, nil, there.Callers)) > 0
}

// besideFolder is where the other repository's files seem to lie.
const besideFolder = "ripple-other-repository/"

// beside is a snapshot with another one in a folder of it.
type beside struct {
	own, other change.Snapshot
	entries    func() ([]change.Entry, error)
}

func newBeside(own, other change.Snapshot) *beside {
	return &beside{own, other, sync.OnceValues(func() ([]change.Entry, error) {
		ours, err := own.Entries()
		if err != nil {
			return nil, err
		}
		theirs, err := other.Entries()
		all := slices.Concat(ours, theirs)
		for i := len(ours); i < len(all); i++ {
			all[i].Path = besideFolder + all[i].Path
		}
		slices.SortFunc(all, func(a, b change.Entry) int { return strings.Compare(a.Path, b.Path) })
		return all, err
	})}
}

func (b *beside) Entries() ([]change.Entry, error) { return b.entries() }

func (b *beside) Lookup(path string) (change.Entry, bool) {
	inner, isOther := strings.CutPrefix(path, besideFolder)
	if !isOther {
		return b.own.Lookup(path)
	}
	e, ok := b.other.Lookup(inner)
	e.Path = path
	return e, ok
}

func (b *beside) Read(e change.Entry, buf []byte) ([]byte, error) {
	inner, isOther := strings.CutPrefix(e.Path, besideFolder)
	if !isOther {
		return b.own.Read(e, buf)
	}
	e.Path = inner
	return b.other.Read(e, buf)
}
