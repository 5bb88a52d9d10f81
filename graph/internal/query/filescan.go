package query

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// fileScan looks through one file for the references that some lookups are after.
type fileScan struct {
	*search
	eval *eval.Eval
	unit *eval.Unit
	// named holds, for each string of the file, the targets that it may be a name of.
	named map[facts.Str][]*target
	// imported holds the targets that a module can stand for as a whole, and constructed those that super() can call.
	imported, constructed []*target
}

func (s *search) scan(e *eval.Eval, u *eval.Unit, lookups []*lookup) {
	x := fileScan{search: s, eval: e, unit: u, named: map[facts.Str][]*target{}}
	byName := map[string][]*target{}
	spelling := func(name string) string {
		if u.Source.FoldsCase() {
			return strings.ToLower(name)
		}
		return name
	}
	for _, p := range lookups {
		name := spelling(p.name)
		byName[name] = append(byName[name], p.target)
		if len(p.mentions) > 0 {
			x.imported = append(x.imported, p.target)
		}
		if p.target.def.Is(facts.Constructor) || p.target.def.Kind() == facts.Type {
			x.constructed = append(x.constructed, p.target)
		}
	}
	x.imported, x.constructed = distinct(x.imported), distinct(x.constructed)
	for str := range facts.Str(len(u.Ends)) {
		if targets := byName[spelling(u.String(str))]; targets != nil {
			x.named[str] = distinct(targets)
		}
	}
	for range maxAliasChain {
		if !x.addAliases() {
			break
		}
	}
	x.resolve()
}

// maxAliasChain bounds the passes over a file. An alias of one that is declared further down takes another:
//
//	export const pay = checkout;
//	const checkout = charge;
const maxAliasChain = 8

// distinct returns each target once, in the order in which they were asked for.
func distinct(targets []*target) []*target {
	return slices.Compact(slices.SortedFunc(slices.Values(targets), func(a, b *target) int { return a.order - b.order }))
}

// candidates returns the targets that an expression may name.
func (x *fileScan) candidates(at eval.Site) []*target {
	switch e := at.Expr(); {
	case e.Op == facts.OpModule:
		return x.imported
	case e.Op == facts.OpDecl:
		return x.named[x.unit.Decls[e.N()].Name]
	case at.ConstructsUnnamed():
		return x.constructed
	default:
		return x.named[e.Name]
	}
}

// addAliases notes the other names that the file gives to the targets, and reports whether any was new.
func (x *fileScan) addAliases() (more bool) {
	for id := range facts.DeclID(len(x.unit.Decls)) {
		d := eval.Def{Unit: x.unit, ID: id}
		value, ok := d.Renames()
		if !ok {
			continue
		}
		for _, target := range x.candidates(value) {
			if d.Kind() != facts.Local && !x.addAlias(target, d, x.eval.Use(value).Binding) {
				continue
			}
			if name := d.Decl().Name; !slices.Contains(x.named[name], target) {
				x.named[name], more = append(slices.Clip(x.named[name]), target), true
			}
		}
	}
	return more
}

// addAlias makes d an alias of a target, and looks for its name too, if b shows that it leads there.
func (x *fileScan) addAlias(target *target, d eval.Def, b eval.Binding) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	leads := func(other eval.Def) bool { return other.Same(target.def) || target.aliases[other.Key()] }
	if !slices.ContainsFunc(b.Through, leads) && !slices.ContainsFunc(b.Targets, func(t eval.Target) bool { return leads(t.Def) }) {
		return false
	}
	target.aliases[d.Key()] = true
	x.follow(target, d)
	return true
}

func (x *fileScan) resolve() {
	hits, gaps := map[*target][]Hit{}, x.dropped()
	for id := range facts.ExprID(len(x.unit.Exprs)) {
		if x.unit.Exprs[id].Role == 0 {
			continue
		}
		at := eval.Site{Unit: x.unit, ID: id}
		candidates := x.candidates(at)
		if len(candidates) == 0 {
			continue
		}
		use := x.eval.Use(at)
		for _, target := range candidates {
			if hit, ok := matchUse(x.eval, at, use, target.def); ok {
				hits[target] = append(hits[target], hit)
			} else if mayBeUnbound(at, use, target.def) {
				gaps[target] = append(gaps[target], Gap{File: x.unit.Source, Unit: x.unit, Site: at, Status: use.Status})
			}
			// Where constructors are inherited, Child() calls Parent.__init__ after `class Child(Parent): pass`.
			inherited := x.unit.Source.Language.Names.Constructor != "" && target.def.Is(facts.Constructor)
			if inherited && use.Role == facts.Inherit {
				x.addAlias(target, at.In(), use.Binding)
			}
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for target, found := range gaps {
		target.gaps = append(target.gaps, found...)
	}
	for target, found := range hits {
		target.hits = append(target.hits, found...)
		if x.found != nil {
			x.found(target.def, found)
		}
	}
}

// matchUse tells whether a resolved reference is a use of d.
func matchUse(e *eval.Eval, at eval.Site, use eval.Use, d eval.Def) (Hit, bool) {
	hit := Hit{Site: at, Role: use.Role, Confidence: confidence(use)}
	if use.Has(d) || slices.ContainsFunc(use.Through, d.Same) {
		return hit, true
	}
	if isRival(at, use, d) {
		hit.Confidence = symbol.Possible
		return hit, true
	}
	if !IsMember(d) {
		return hit, false
	}
	for _, t := range use.Targets {
		if e.Dispatches(t, d) {
			hit.Via, hit.Confidence = t.Def, symbol.Likely
			return hit, true
		}
	}
	hit.Confidence = symbol.Possible
	return hit, use.Status == eval.Uncertain && mayName(at, d)
}

// isRival reports whether a call may mean the overload d, since the choice of another was a guess:
//
//	keys.flatMap(key -> open(who, key))   // the library does not say what key is
func isRival(at eval.Site, use eval.Use, d eval.Def) bool {
	if !use.GuessedOverload || d.Kind() != facts.Function {
		return false
	}
	isOverload := func(t eval.Target) bool { return t.Name() == d.Name() && t.Parent().Same(d.Parent()) }
	return slices.ContainsFunc(use.Targets, isOverload) && len(at.List()) == len(d.Params())
}

func confidence(use eval.Use) symbol.Confidence {
	if use.Likely {
		return symbol.Likely
	}
	return symbol.Exact
}

// mayName reports whether a reference on a receiver of unknown type could be to the member d.
func mayName(at eval.Site, d eval.Def) bool {
	if at.Head().Expr().Op != facts.OpMember || !Spells(at, d) || !d.Is(facts.Listed) {
		return false
	}
	if IsTest(d) && !IsTest(at.In()) { // db.save() in the product is not FakeStore.save
		return false
	}
	switch at.Expr().Role {
	case facts.Call:
		return true
	case facts.Read: // x.name is far more often some field than the method name()
		return d.Kind() == facts.Field || d.Is(facts.Getter)
	default:
		return false
	}
}

// Spells reports whether a reference has the name of d, in any case of letters if that calls it too.
func Spells(at eval.Site, d eval.Def) bool {
	ignoresCase := at.Unit.Source.FoldsCase() && at.Expr().Role == facts.Call
	return at.Name() == d.Name() || ignoresCase && strings.EqualFold(at.Name(), d.Name())
}
