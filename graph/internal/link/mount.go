package link

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Nesting says how a framework's routers come to have prefixes, so that a router can be followed from file to file:
// back to where it was made, and on to where it is mounted.
type Nesting struct {
	// Group reads the prefix that a call gives to its result, as r.Group("/v1") and APIRouter(prefix="/v1") do.
	Group Reader
	// Mount reads the prefix that a call gives to a router or a function that it takes, as app.use("/v1", router)
	// and r.Route("/v1", func…) do. It reports false for a call that mounts nothing.
	Mount func(Match) (string, bool)
	// Replaces reports whether a mount's prefix takes the place of the one that the router was made with.
	Replaces func(Match) bool
}

const (
	// maxSteps bounds the expressions that one router is followed through, and maxPrefixes the paths that it gets.
	maxSteps    = 400
	maxPrefixes = 8
)

// trace is one search for a router's prefixes.
type trace struct {
	Match
	*Nesting
	steps int
	// active holds the expressions on the way here, since routers can be made from themselves: r = r.Group("/a").
	active map[step]bool
}

type step struct {
	site   eval.Site
	onward bool
}

// Prefixes returns each path at which the router that an expression stands for is served. There is at least one.
func (n *Nesting) Prefixes(m Match, router eval.Site) []string {
	return orRoot((&trace{Match: m, Nesting: n, active: map[step]bool{}}).back(router))
}

// PrefixesOf is like [Nesting.Prefixes] for a handler that is mounted itself, as in scope("/v1").service(list).
func (n *Nesting) PrefixesOf(m Match, handler eval.Def) []string {
	return orRoot((&trace{Match: m, Nesting: n, active: map[step]bool{}}).mountsOf(handler, ""))
}

func orRoot(prefixes []string) []string {
	if len(prefixes) == 0 {
		return []string{""}
	}
	slices.Sort(prefixes)
	prefixes = slices.Compact(prefixes)
	return prefixes[:min(len(prefixes), maxPrefixes)]
}

func under(prefixes []string, own string) (paths []string) {
	for _, prefix := range orRoot(prefixes) {
		paths = append(paths, JoinPath(prefix, own))
	}
	return paths
}

func (t *trace) enter(s step) bool {
	if t.steps++; s.site.ID == 0 || t.active[s] || t.steps > maxSteps {
		return false
	}
	t.active[s] = true
	return true
}

// back follows a router to where it was made.
func (t *trace) back(at eval.Site) []string {
	if !t.enter(step{at, false}) {
		return nil
	}
	defer delete(t.active, step{at, false})
	switch x := at.Expr(); {
	case x.IsCall():
		return t.backFromCall(t.At(at))
	case x.Op == facts.OpNamed, x.Op == facts.OpUnwrap:
		return t.back(at.X())
	case x.Op == facts.OpUnion && x.List != 0:
		return t.back(at.List()[0])
	}
	switch d := t.Named(at); {
	case !d.Ok():
		return nil
	case d.Kind() == facts.Param:
		return t.backFromParam(d)
	case t.MadeWith(at).ID != 0:
		return t.back(t.MadeWith(at))
	case isVariable(d.Kind()):
		return t.mountsOf(d, "")
	}
	return nil
}

func (t *trace) backFromCall(call Match) []string {
	own, receiver := t.Group(call), call.Receiver()
	if d := t.Named(receiver); receiver.Expr().IsCall() || d.Ok() && (isVariable(d.Kind()) || d.Kind() == facts.Param) {
		return under(t.back(receiver), own)
	}
	// The router is made here. The facts may not tell what a function returns, so its result is taken to be the router.
	mounts := t.onward(call.Site, own)
	if maker := call.Site.Unit.Listed(call.Site.Expr().In); len(mounts) == 0 && call.Site.Unit.Decls[maker].Kind == facts.Function {
		mounts = t.mountsOf(eval.Def{Unit: call.Site.Unit, ID: maker}, own)
	}
	if len(mounts) == 0 {
		return []string{own}
	}
	return mounts
}

// backFromParam follows a router into the callers of the function that takes it.
func (t *trace) backFromParam(param eval.Def) (prefixes []string) {
	fn := param.Parent()
	if lambda := t.outline(fn.Unit).lambdas[fn.ID]; lambda != 0 && !fn.Is(facts.Listed) {
		return t.onward(fn.Site(lambda), "")
	}
	position := slices.Index(eval.Keep(fn.Params(), func(p eval.Def) bool { return !p.Is(facts.SelfParam) }), param)
	for _, at := range t.References(fn) {
		switch {
		case !at.Expr().IsCall(): // app.register(routes, {prefix: "/v1"})
			prefixes = append(prefixes, t.onward(at, "")...)
		case position < 0: // api.MapCarts(), an extension method
			prefixes = append(prefixes, t.back(t.At(at).Receiver())...)
		case position < len(at.List()):
			prefixes = append(prefixes, t.back(at.List()[position])...)
		}
	}
	return prefixes
}

func (t *trace) mountsOf(d eval.Def, own string) (prefixes []string) {
	if d.Name() == "" {
		return t.onward(d.Site(t.outline(d.Unit).lambdas[d.ID]), own)
	}
	if t.steps++; t.steps > maxSteps {
		return nil
	}
	for _, at := range t.References(d) {
		prefixes = append(prefixes, t.onward(at, own)...)
	}
	return prefixes
}

// onward follows a router to the calls that mount it. own is the prefix that it was made with.
func (t *trace) onward(at eval.Site, own string) []string {
	if !t.enter(step{at, true}) {
		return nil
	}
	defer delete(t.active, step{at, true})
	parent := t.Parent(at)
	if holder := t.Holder(at); holder.Ok() && !parent.Expr().IsCall() {
		return t.mountsOf(holder, own)
	}
	if parent.ID == 0 { // most references only add a route, and so cost no step
		t.steps = max(t.steps-3, 0)
	}
	if !parent.Expr().IsCall() || parent.X() == at {
		return t.onward(parent, own)
	}
	call := t.At(parent)
	prefix, mounts := t.Mount(call)
	if !mounts {
		return t.pastWrapper(call, own)
	}
	if t.Replaces(call) {
		own = ""
	}
	return under(t.back(call.Receiver()), JoinPath(prefix, own))
}

// pastWrapper goes on from a call that hands back the router which it takes, as http.StripPrefix("/v1", mux) does.
func (t *trace) pastWrapper(call Match, own string) []string {
	if _, passed := t.PassedTo(call.Site); !passed && !Words("fp fastifyPlugin").Has(call.Word) {
		return nil
	}
	if call.Word == "Handle" || call.Word == "HandleFunc" { // a mux sees the whole path
		return nil
	}
	return t.onward(call.Site, own)
}
