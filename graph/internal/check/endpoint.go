package check

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// This file finds, for lost-guard, the code of a file that answers requests.

// endpoint is the registration of a route, or a definition that may handle one.
type endpoint struct {
	name string
	// at is its place in the head.
	at impact.Place
	// before and after hold the references and the strings that bear on it, on each side. A new one has no before.
	before, after []eval.Site
	// isRoute is false for a definition that no known route runs. isGroup is true for a class.
	isRoute, isGroup bool
}

// endpoints returns those of a changed file.
func (p *pass) endpoints(f *changed.File) (all []endpoint, err error) {
	u, before := f.New().Unit(), f.Old().Unit()
	was, now := routesOf(p.Base, p.base, before), routesOf(p.Head, p.head, u)
	for _, l := range now {
		if e := (endpoint{name: l.Declares.Label(), at: placeOf(l.Def, change.New), after: registration(u, l, now), isRoute: true}); len(e.after) > 0 {
			if i := slices.IndexFunc(was, func(old *link.Link) bool { return old.Declares.Key() == l.Declares.Key() }); i >= 0 {
				e.before = registration(before, was[i], was)
			}
			all = append(all, e)
		}
	}
	var defs []eval.Def
	for _, s := range f.Pairs() {
		if s.After.Ok() && s.After.Unit == u && s.After.Kind() != facts.Field && !isLocal(s.After) && !p.registersRoutes(s.After) {
			defs = append(defs, s.After)
		}
	}
	if _, err := p.Head.Uses(p.ctx, defs, nil); err != nil { // one search for all
		return nil, err
	}
	for _, d := range defs {
		links, err := p.Head.Running(p.ctx, p.head, d)
		if err != nil {
			return nil, err
		}
		e := endpoint{name: query.Name(d), at: placeOf(d, change.New), after: bearingOn(d), isGroup: d.Kind() == facts.Type}
		e.isRoute = d.Is(facts.Exported) && isController.MatchString(query.Name(d))
		for _, l := range links {
			e.isRoute = e.isRoute || l.Declares.Namespace == link.Route
		}
		if old := p.Pair(d, change.New).Before; old.Ok() {
			e.before = bearingOn(old)
		}
		all = append(all, e)
	}
	return all, nil
}

// isController matches a method of a class that is named for answering requests. Its routes may be made by convention.
var isController = regexp.MustCompile(`(?:Controller|ViewSet|View)\b`)

func routesOf(q *query.Query, e *eval.Eval, u *eval.Unit) []*link.Link {
	return slices.DeleteFunc(slices.Clone(q.Links.Declared(e, u)), func(l *link.Link) bool { return l.Declares.Namespace != link.Route })
}

// registersRoutes reports whether a definition has routes in its body, which are endpoints of their own.
func (p *pass) registersRoutes(d eval.Def) bool {
	q, e := p.Head, p.head
	if d.World() != q.World {
		q, e = p.Base, p.base
	}
	routes := eval.Memo(d.World(), routesKey{d.Unit}, func() []*link.Link { return routesOf(q, e, d.Unit) })
	return d.Kind() != facts.Type && slices.ContainsFunc(routes, func(l *link.Link) bool {
		return l.Registered && d.Decl().Body < l.Decl().Pos && l.Decl().Pos < d.Decl().End
	})
}

// isRegistering reports whether a reference in a body stands beside routes, and in no handler.
func (p *pass) isRegistering(at eval.Site) bool {
	return p.registersRoutes(at.In().Around(facts.Function))
}

// answersRequests reports whether a file declares routes, or is named for handling them.
func answersRequests(q *query.Query, e *eval.Eval, u *eval.Unit) bool {
	return holdsHandlers.MatchString(u.Source.Path) || len(routesOf(q, e, u)) > 0
}

var holdsHandlers = regexp.MustCompile(`(?i)controller|handler|views?\b`)

type routesKey struct{ unit *eval.Unit }

// spelledIn returns the references and the strings in a range of a file.
func spelledIn(u *eval.Unit, start, end uint32) (sites []eval.Site) {
	for id := range facts.ExprID(len(u.Exprs)) {
		if x := &u.Exprs[id]; isSpelling(x) && start <= x.Pos && x.Pos < end {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	return sites
}

// registration returns what the call that registers a route spells, with the calls that are chained to it:
//
//	r.With(auth).Get("/carts", list)
//	Route::get('/carts', …)->middleware('auth');
func registration(u *eval.Unit, l *link.Link, all []*link.Link) []eval.Site {
	pos := l.Decl().Pos
	call := eval.Site{Unit: u}
	for id := range facts.ExprID(len(u.Exprs)) {
		x := &u.Exprs[id]
		if x.IsCall() && x.Pos <= pos && pos < x.End && x.Pos >= call.Expr().Pos {
			call = eval.Site{Unit: u, ID: id}
		}
	}
	isDecorator := query.Around(call).ID != 0 && pos < query.Around(call).Decl().Body // it belongs to its function
	if call.ID == 0 || isDecorator {
		return nil
	}
	declaresOther := func(other eval.Site) bool {
		return slices.ContainsFunc(all, func(l *link.Link) bool { return other.Expr().Pos <= l.Decl().Pos && l.Decl().Pos < other.Expr().End })
	}
	start, end := call.Expr().Pos, call.Expr().End
	for first := call.Head().X(); first.ID != 0 && first.Expr().Pos != 0 && !declaresOther(first); first = first.Head().X() {
		start = min(start, first.Expr().Pos)
	}
	for id := call.ID + 1; int(id) < len(u.Exprs); id++ {
		if next := (eval.Site{Unit: u, ID: id}); next.Expr().IsCall() && next.Head().X() == call && !declaresOther(next) {
			call, end = next, max(end, next.Expr().End)
		}
	}
	return spelledIn(u, start, end)
}

// bearingOn returns what a definition spells, and what the filters of its class do that apply to it. A class has only its head and its fields.
func bearingOn(d eval.Def) []eval.Site {
	sites := spelledIn(d.Unit, d.Decl().Start, d.Decl().End)
	if d.Kind() == facts.Type {
		return slices.DeleteFunc(sites, func(at eval.Site) bool { return at.In().Around(facts.Function).Ok() || isListedFilter(at) })
	}
	if class := d.Parent(); class.Kind() == facts.Type {
		for _, call := range spelledIn(d.Unit, class.Decl().Body, class.Decl().End) {
			if call.In() == class && filters(call, d.Name()) {
				sites = append(sites, slices.DeleteFunc(call.List(), func(arg eval.Site) bool { return arg.Expr().Op == facts.OpNamed })...)
			}
		}
	}
	return sites
}

// filters reports whether a call in the body of a class sets up a filter that runs before a method:
//
//	before_action :require_admin, only: [:ban, :purge]
func filters(call eval.Site, method string) bool {
	if !isFilter(call) {
		return false
	}
	e := call.In().World().NewEval()
	lists := func(option string) (isGiven, hasMethod bool) {
		value, isGiven := e.Option(call, option)
		return isGiven, slices.ContainsFunc(append(e.Items(value), value), func(item eval.Site) bool { return e.Written(item).Name() == method })
	}
	hasOnly, isChosen := lists("only")
	_, isExcepted := lists("except")
	isIncluded := isChosen || !hasOnly
	return isIncluded && !isExcepted
}

// isListedFilter reports whether an expression is part of such a call, which [bearingOn] gives to the methods.
func isListedFilter(at eval.Site) bool {
	calls := eval.Memo(at.In().World(), filtersKey{at.Unit}, func() []eval.Site {
		return slices.DeleteFunc(spelledIn(at.Unit, 0, at.Unit.Decls[0].End), func(call eval.Site) bool { return !isFilter(call) })
	})
	return slices.ContainsFunc(calls, func(call eval.Site) bool { return call.Expr().Pos <= at.Expr().Pos && at.Expr().Pos < call.Expr().End })
}

type filtersKey struct{ unit *eval.Unit }

func isFilter(call eval.Site) bool {
	return call.Expr().IsCall() && call.In().Kind() == facts.Type && strings.HasPrefix(call.Name(), "before")
}

// keepersBeside is [pass.keepersOf] for a route that has a file to itself: it looks at the files in the folders beside its own.
func (p *pass) keepersBeside(guard string, of endpoint) (keepers []string, siblings int) {
	own := p.Head.File(of.at.File)
	words := []source.Word{source.NewWord(guard)}
	files, _ := p.holdingAll(p.Head.Below(path.Dir(own.Dir())), words) // the run ends with the context's error
	for _, f := range files[:min(len(files), maxWitnesses)] {
		if u := f.Holding(words); u != nil && f != own && of.isRoute && len(routesOf(p.Head, p.head, u)) > 0 {
			if slices.ContainsFunc(named(u, guard), func(at eval.Site) bool { return !isImport(at) }) {
				keepers = append(keepers, cmp.Or(routesOf(p.Head, p.head, u)[0].Declares.Label(), f.Path))
			}
		}
	}
	return keepers, maxWitnesses // so one is not enough
}
