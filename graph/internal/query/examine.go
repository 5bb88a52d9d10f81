package query

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// examination looks through one file for the references that some probes are after.
type examination struct {
	*search
	eval *eval.Eval
	unit *eval.Unit
	// named holds, for each string of the file, the quarries that it may be a name of.
	named map[facts.Str][]*quarry
	// imported holds the quarries that a module can stand for as a whole, and constructed those that super() can call.
	imported, constructed []*quarry
}

func (s *search) examine(e *eval.Eval, u *eval.Unit, probes []probe) {
	x := examination{search: s, eval: e, unit: u, named: map[facts.Str][]*quarry{}}
	byName := map[string][]*quarry{}
	for _, p := range probes {
		byName[p.name] = addOnce(byName[p.name], p.quarry)
		if len(p.mentions) > 0 {
			x.imported = addOnce(x.imported, p.quarry)
		}
		if p.quarry.def.Is(facts.Constructor) || p.quarry.def.Kind() == facts.Type {
			x.constructed = addOnce(x.constructed, p.quarry)
		}
	}
	for str := range facts.Str(len(u.Ends)) {
		if quarries := byName[u.String(str)]; quarries != nil {
			x.named[str] = quarries
		}
	}
	for range maxRenames {
		if !x.addAliases() {
			break
		}
	}
	x.resolve()
}

// maxRenames bounds the chains of aliases that run backwards through a file.
const maxRenames = 8

func addOnce(quarries []*quarry, q *quarry) []*quarry {
	if slices.Contains(quarries, q) {
		return quarries
	}
	return append(slices.Clip(quarries), q)
}

// suspects returns the quarries that an expression may name.
func (x *examination) suspects(at eval.Site) []*quarry {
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

// addAliases notes the other names that the file gives to the quarries, and reports whether any was new.
func (x *examination) addAliases() (more bool) {
	for id := range facts.DeclID(len(x.unit.Decls)) {
		d := eval.Def{Unit: x.unit, ID: id}
		value, ok := d.Renames()
		if !ok {
			continue
		}
		for _, target := range x.suspects(value) {
			if d.Kind() != facts.Local && !x.adopt(target, d, x.eval.Use(value).Binding) {
				continue
			}
			if name := d.Decl().Name; !slices.Contains(x.named[name], target) {
				x.named[name], more = addOnce(x.named[name], target), true
			}
		}
	}
	return more
}

// adopt makes d stand in for a quarry, and looks for its name too, if b shows that it leads there.
func (x *examination) adopt(target *quarry, d eval.Def, b eval.Binding) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	leads := func(other eval.Def) bool { return other.Same(target.def) || target.standIns[other.Key()] }
	if !slices.ContainsFunc(b.Through, leads) && !slices.ContainsFunc(b.Targets, func(t eval.Target) bool { return leads(t.Def) }) {
		return false
	}
	target.standIns[d.Key()] = true
	x.follow(target, d)
	return true
}

func (x *examination) resolve() {
	hits := map[*quarry][]Hit{}
	for id := range facts.ExprID(len(x.unit.Exprs)) {
		if x.unit.Exprs[id].Role == 0 {
			continue
		}
		at := eval.Site{Unit: x.unit, ID: id}
		suspects := x.suspects(at)
		if len(suspects) == 0 {
			continue
		}
		use := x.eval.Use(at)
		for _, target := range suspects {
			if hit, ok := judge(x.eval, at, use, target.def); ok {
				hits[target] = append(hits[target], hit)
			}
			if inherits := x.unit.Source.Language.Names.Constructor != ""; inherits && use.Role == facts.Inherit && target.def.Is(facts.Constructor) {
				x.adopt(target, at.In(), use.Binding)
			}
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for target, found := range hits {
		target.hits = append(target.hits, found...)
		if x.found != nil {
			x.found(target.def, found)
		}
	}
}

// judge tells whether a resolved reference is a use of d.
func judge(e *eval.Eval, at eval.Site, use eval.Use, d eval.Def) (Hit, bool) {
	hit := Hit{Site: at, Role: use.Role, Confidence: confidence(use)}
	if use.Has(d) || slices.ContainsFunc(use.Through, d.Same) {
		return hit, true
	}
	if !isMember(d) {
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

func confidence(use eval.Use) symbol.Confidence {
	if use.Likely {
		return symbol.Likely
	}
	return symbol.Exact
}

// mayName reports whether a reference on a receiver of unknown type could be to the member d.
func mayName(at eval.Site, d eval.Def) bool {
	if at.Head().Expr().Op != facts.OpMember || at.Name() != d.Name() || at.Expr().Role == facts.Import || !d.Is(facts.Listed) {
		return false
	}
	if IsTest(d) && !IsTest(at.In()) {
		return false
	}
	return at.Expr().Role == facts.Call || at.Expr().Role == facts.Read && (d.Kind() == facts.Field || d.Is(facts.Getter))
}
