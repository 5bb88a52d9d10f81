package kotlin

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// The operations that only this language evaluates.
const (
	scopeOp    = "scope"    // a link in a chain of receivers: List[0], inside those of X
	thisOp     = "this"     // the innermost receiver of the chain X
	receiverOp = "receiver" // the receiver of a lambda that is expected to be X
	itOp       = "it"       // the one parameter of a lambda that is expected to be X; if it has none, List[0]
	samOp      = "sam"      // what a lambda is expected to be: the interface List[0] that it is handed to, else X
)

// maxReceivers bounds the receivers that a name is looked up in.
const maxReceivers = 24

func special(e *eval.Eval, at eval.Site) *eval.Value {
	switch at.Name() {
	case thisOp:
		if all := receivers(e, at.X()); len(all) > 0 {
			return all[0]
		}
	case receiverOp:
		return e.ReceiverOf(at, e.Value(at.X()))
	case itOp:
		if count, known := e.Takes(at, e.Value(at.X())); known && count == 0 {
			return e.Value(at.List()[0])
		}
		return e.ParamOf(at, e.Value(at.X()), 0)
	case samOp:
		if class := e.Value(at.List()[0]); class.Kind == eval.KindType && class.Def.Ok() && class.Def.Is(facts.Interface) {
			return eval.Instance(class.Def, class.Args...)
		}
		return e.Value(at.X())
	}
	return eval.Unknown
}

// receivers returns those of a chain, innermost first, and after each class the companions that it sees.
func receivers(e *eval.Eval, link eval.Site) (all []*eval.Value) {
	for steps := 0; link.ID != 0 && steps < maxReceivers; link, steps = link.X(), steps+1 {
		v := e.Value(link.List()[0])
		if v.Kind == eval.KindNull {
			continue
		}
		if all = append(all, v); v.Kind == eval.KindVar && v.Def.Kind() == facts.Type {
			for _, ancestor := range e.Lineage(v.Def) {
				if companion := companionOf(ancestor.Def); companion.Ok() {
					all = append(all, eval.Instance(companion))
				}
			}
		}
	}
	return all
}

// companionOf returns a class's companion object, which the extractor makes its value.
func companionOf(t eval.Def) eval.Def {
	if !t.Ok() || t.Kind() != facts.Type || t.Decl().Value == 0 || t.Site(t.Decl().Value).Expr().Op != facts.OpDecl {
		return eval.Def{}
	}
	return eval.Def{Unit: t.Unit, ID: facts.DeclID(t.Site(t.Decl().Value).Expr().N())}
}

// asValue returns the object that a class's name stands for, or nil. Any other value stands for itself.
func asValue(v *eval.Value) *eval.Value {
	switch {
	case v.Kind != eval.KindType || !v.Def.Ok():
		return v
	case v.Def.Is(facts.Singleton):
		return eval.Instance(v.Def)
	case companionOf(v.Def).Ok():
		return eval.Instance(companionOf(v.Def))
	}
	return nil
}

func isPlain(t eval.Target) bool {
	_, extends := t.Extends()
	return !extends && !t.Is(facts.Constructor) && !isForJava(t.Def)
}

// callable keeps of some plain declarations those that can take the call. Of a class and a function, the class wins.
func callable(e *eval.Eval, at eval.Site, b eval.Binding) eval.Binding {
	b = e.Applicable(at, b.Keep(isPlain))
	return b.Prefer(func(t eval.Target) bool { return t.Kind() == facts.Type && !t.Is(facts.Interface) })
}

// lookup is the search for one name.
type lookup struct {
	resolver
	*eval.Eval
	at    eval.Site
	name  string
	space facts.Space
	// around holds the implicit receivers.
	around []*eval.Value
	// guess is the first declaration that may suit, and misfit the first that does not.
	guess, misfit eval.Binding
	// rest says why nothing was found.
	rest eval.Binding
}

// settles reports whether b is sure to be what the name means, and else remembers it.
func (l *lookup) settles(b eval.Binding, receiver *eval.Value) bool {
	sure := b.Status == eval.Found && (!b.Likely || receiver.Likely)
	if sure || l.guess.Status != eval.Found {
		l.guess = b
	}
	return sure
}

// on looks for a member of a receiver, given what its type declares, and then for an extension of it.
func (l *lookup) on(receiver *eval.Value, declared eval.Binding) bool {
	if declared = declared.Keep(isPlain); declared.Status != eval.Found {
		l.rest = l.rest.Merge(declared)
		declared = property(l.Eval, l.at, receiver, l.name, l.space)
	} else if l.misfit.Status != eval.Found {
		l.misfit = declared
	}
	if b := callable(l.Eval, l.at, declared); b.Status == eval.Found {
		l.guess = b
		return true
	}
	if !l.space.Meets(facts.Values | facts.Methods) {
		return false
	}
	extend := func(b eval.Binding) eval.Binding {
		b = l.Extend(l.at, b, receiver)
		b.Likely = b.Likely || receiver.Likely
		return b
	}
	for fn := l.at.In(); fn.ID != 0; fn = fn.Parent() {
		if fn.Kind() == facts.Function && l.settles(extend(l.Bind(fn.Children(l.name), l.space)), receiver) {
			return true
		}
	}
	for _, holder := range l.around {
		if l.settles(extend(l.Intrinsic(l.at, holder, l.name, l.space)), receiver) {
			return true
		}
	}
	b := l.topLevel(l.Eval, l.at, l.name, l.space&^facts.Types, extend)
	return b.Status == eval.Found && l.settles(b, receiver)
}

// outcome returns the best that a lookup which nothing settled has seen.
func (l *lookup) outcome() eval.Binding {
	if l.guess.Status == eval.Found && (l.misfit.Status != eval.Found || l.misfit.Targets[0].IsStub()) {
		return l.guess
	}
	if l.misfit.Status == eval.Found && l.rest.Status != eval.Missing {
		return l.misfit.Guess()
	}
	return l.misfit.Merge(l.rest)
}

// member settles a name after a dot.
func (r resolver) member(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	x := at.Expr()
	if x.Op != facts.OpMember || x.Role == facts.Import || x.Space == facts.Types {
		return found
	}
	l := lookup{resolver: r, Eval: e, at: at, name: name, space: x.Space}
	if chain := at.List(); len(chain) > 0 {
		l.around = receivers(e, chain[0])
	}
	if receiver.Kind == eval.KindType && receiver.Def.Ok() && !receiver.Def.Is(facts.Singleton) {
		static := found.Keep(func(t eval.Target) bool { return t.Is(facts.Static) || t.Kind() == facts.Type })
		if receiver = asValue(receiver); receiver == nil || static.Status == eval.Found {
			return static
		}
		found = e.Intrinsic(at, receiver, name, x.Space)
	}
	if l.on(asValue(receiver), found) {
		return l.guess
	}
	return l.outcome()
}

func (r resolver) global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	l := lookup{resolver: r, Eval: e, at: at, name: name, space: space}
	if space == facts.Types {
		if b := nestedType(e, at, name); b.Status == eval.Found {
			return b
		}
	} else {
		l.around = receivers(e, at.X())
	}
	for _, receiver := range l.around {
		if l.on(receiver, e.Intrinsic(at, receiver, name, space)) {
			return l.guess
		}
	}
	top := r.topLevel(e, at, name, space, func(b eval.Binding) eval.Binding {
		if plain := b.Keep(isPlain); l.misfit.Status != eval.Found && plain.Status == eval.Found {
			l.misfit = plain
		}
		return callable(e, at, b)
	})
	switch {
	case top.Status == eval.Found:
		return top
	case len(top.Through) > 0 && l.misfit.Status != eval.Found && l.guess.Status != eval.Found: // an import names it
		return top
	case space.Meets(facts.Types) && space&facts.Methods == 0 && isPackage(at, name):
		return eval.Is(packageValue(at.Language(), name))
	case isTypeName(name) && l.misfit.Status == eval.Found:
		return l.misfit
	}
	if b := l.ofUnknownReceiver(); b.Status == eval.Found && l.guess.Status != eval.Found && l.misfit.Status != eval.Found {
		return b
	}
	l.rest = l.rest.Merge(top)
	b := l.outcome()
	if b.Status != eval.Found && isTypeName(name) {
		if b.Status, b.Value = min(b.Status, eval.Foreign), eval.Outside(name); lower.OneOf(name, predeclared) {
			b.Status = eval.Foreign
		}
	}
	return b
}

// ofUnknownReceiver finds the one extension in sight of a library's type, for a call in a lambda whose receiver
// that library may supply:
//
//	fun NavScope.homeEntry() {}
//	entries { homeEntry() }
func (l *lookup) ofUnknownReceiver() eval.Binding {
	in := l.at.In().Around(facts.Function)
	if _, isCall := l.at.Call(); !isCall || !in.Ok() || in.Name() != "" {
		return eval.Binding{}
	}
	b := l.topLevel(l.Eval, l.at, l.name, l.space&^facts.Types, func(b eval.Binding) eval.Binding {
		return b.Keep(func(t eval.Target) bool {
			self, extends := t.Extends()
			return extends && !t.IsStub() && l.ParamType(self).Kind == eval.KindExternal
		})
	})
	if len(b.Targets) != 1 {
		return eval.Binding{}
	}
	return b.Guess()
}

// predeclared lists the types that need no import, that no stub describes, and that libraries have namesakes of.
const predeclared = " Annotation Deprecated Function Metadata MustBeDocumented Regex Repeatable Retention Suppress Synchronized Target Throws Transient Volatile "

// isPackage reports whether a name that nothing declares starts a qualified one.
func isPackage(at eval.Site, name string) bool {
	return lower.OneOf(name, " java javax kotlin kotlinx android androidx com org io net dev ") || strings.HasPrefix(at.Unit.String(at.Unit.Package)+".", name+".")
}

// nestedType looks a type up in the classes around a site, and in their companions.
func nestedType(e *eval.Eval, at eval.Site, name string) eval.Binding {
	for t := at.In().Around(facts.Type); t.Ok(); t = t.Parent().Around(facts.Type) {
		if at.In() == t && at.Expr().Pos < t.Decl().Body { // its supertypes are not known yet
			if b := e.Bind(t.Children(name), facts.Types); b.Status == eval.Found && at.Expr().Role != facts.Inherit {
				return b
			}
			continue
		}
		for _, holder := range slices.DeleteFunc([]eval.Def{t, companionOf(t)}, func(d eval.Def) bool { return !d.Ok() }) {
			if b := e.Intrinsic(at, eval.Instance(holder), name, facts.Types); b.Status == eval.Found {
				return b
			}
		}
	}
	return eval.Binding{}
}
