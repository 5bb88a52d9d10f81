package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Use is a reference, resolved to the declarations that a compiler would name for it.
type Use struct {
	Binding
	// Role is the reference's own, unless resolving it showed that what looks like a call is none.
	Role facts.Role
	// Undefined is true if it names a declaration that nothing defines.
	Undefined bool
	// GuessedOverload is true if the arguments did not show which of several overloads is called.
	GuessedOverload bool
}

// Use resolves a reference. If the evaluator fails on it, it is uncertain, and its file has a [Fault].
func (e *Eval) Use(at Site) (use Use) {
	if e.depth > 0 || e.levels > 0 {
		return e.use(at)
	}
	if !e.Contain(at.Unit.Source.Path, func() { use = e.use(at) }) {
		return Use{Binding: Unsure(), Role: at.Expr().Role}
	}
	return use
}

func (e *Eval) use(at Site) Use {
	x := at.Expr()
	use := Use{Binding: e.Resolve(at.Head()), Role: x.Role}
	if x.Role == facts.Call {
		use.Binding = e.pastRenames(use.Binding)
	}
	if x.IsCall() {
		e.settleCall(at, &use)
	} else if x.Role != facts.Import && len(use.Targets) > 1 && at.Language().Rules.Overloading {
		use.Likely = true // it names one of the overloads, and nothing here says which
	}
	if len(use.Targets) > 0 && use.Targets[0].Accessor {
		use.Role = facts.Call
	}
	use.Binding = use.Prefer(func(t Target) bool {
		return t.Is(facts.Setter) == (x.Role == facts.Write) || t.Kind() != facts.Function
	})
	use.settle(func(t Target) bool { return !t.Is(facts.Overload) && t.Kind() != facts.Namespace })
	// All assignments to one variable, and all signatures of one function, are one thing: the first.
	use.settle(func(t Target) bool {
		first := slices.IndexFunc(use.Targets, func(other Target) bool { return other.Parent() == t.Parent() })
		return use.Targets[first].Def == t.Def || t.declaresOnce() && !t.Is(facts.Overload)
	})
	if at.Language().Link != nil {
		e.link(at, &use)
	}
	return use
}

// link points a use at the definitions of what it names.
func (e *Eval) link(at Site, use *Use) {
	named := use.Targets
	use.Targets = nil
	for _, t := range named {
		b := at.Language().Link(e, at, t)
		use.Targets, use.Through = append(use.Targets, b.Targets...), append(slices.Clip(use.Through), b.Through...)
		use.Likely, use.Undefined = use.Likely || b.Likely, use.Undefined || b.Status == Missing
	}
}

// settle keeps the targets for which keep is true, if there are any, and counts the others as passed on the way.
func (b *Binding) settle(keep func(Target) bool) {
	if len(b.Targets) < 2 {
		return
	}
	kept := b.Prefer(keep)
	for _, t := range b.Targets {
		if !kept.Has(t.Def) {
			kept.Through = append(slices.Clip(kept.Through), t.Def)
		}
	}
	*b = kept
}

// Renames returns the name that a variable is only another name for, as in a = b.
func (d Def) Renames() (Site, bool) {
	value := d.Site(d.Decl().Value)
	switch d.Kind() {
	case facts.Alias, facts.Local, facts.Variable, facts.Constant, facts.Field:
	case facts.Function: // the accessor that a compiler writes for a property
		return value, d.Is(facts.Implicit) && value.Expr().Op == facts.OpDecl
	case facts.Type:
		if value = d.Site(d.Decl().Type); !d.Is(facts.Synonym) {
			return value, false
		}
	default:
		return value, false
	}
	for value.Expr().Op == facts.OpApply && (d.Kind() == facts.Type || d.Kind() == facts.Alias) {
		value = value.X()
	}
	op := value.Expr().Op
	return value, d.Kind() == facts.Alias || op == facts.OpName || op == facts.OpModule || op == facts.OpMember && value.Expr().Role != 0
}

// pastRenames follows variables that only rename something. A local gives way to what it renames;
// any other variable stays the target, and what it renames counts as passed on the way.
func (e *Eval) pastRenames(b Binding) Binding {
	if len(b.Targets) != 1 {
		return b
	}
	t := b.Targets[0]
	value, ok := t.Renames()
	if !ok || !e.enter() {
		return b
	}
	defer e.leave()
	behind := e.pastRenames(e.Resolve(value))
	// In { save }, the property gives way too, unless what it names is a function's own and so has no name outside.
	shorthand := t.Is(facts.Implicit) && t.Decl().Pos == value.Expr().Pos
	enclosed := func(renamed Target) bool { return renamed.Parent().Kind() == facts.Function }
	if t.Kind() == facts.Local || shorthand && !slices.ContainsFunc(behind.Targets, enclosed) {
		behind.Likely = behind.Likely || b.Likely || t.Is(facts.Inferred)
		return behind
	}
	b.Through = append(slices.Clip(b.Through), behind.Through...)
	for _, renamed := range behind.Targets {
		b.Through = append(b.Through, renamed.Def)
	}
	return b
}

// settleCall narrows what a call's name stands for to what the call runs.
func (e *Eval) settleCall(at Site, use *Use) {
	isType := func(t Target) bool { return t.Kind() == facts.Type }
	switch {
	case slices.ContainsFunc(use.Targets, isType) && at.Expr().Op == facts.OpCall && !at.Language().Rules.CallConstructs:
		if use.Binding = use.Prefer(func(t Target) bool { return !isType(t) }); isType(use.Targets[0]) {
			use.Role = facts.Annotation
		}
	case slices.ContainsFunc(use.Targets, isType), at.ConstructsUnnamed():
		e.settleConstruction(at, use)
	case len(use.Targets) > 1 && use.Targets[0].Language().Rules.Overloading:
		chosen, sure := e.choose(at, e.signatures(at, e.ValueOf(use.Binding)))
		use.Binding = use.Prefer(func(t Target) bool { return len(chosen) > 0 && t.Same(chosen[0].Def) })
		use.Likely, use.GuessedOverload = use.Likely || !sure, !sure
	case at.X().Expr().Op == facts.OpApply && at.Language().Names.Index != "" && len(use.Targets) > 0 && use.Targets[0].Kind() != facts.Function:
		use.Role = facts.Read // table[key](…) calls an item, not the table
	}
}

// settleConstruction points a use at the class's own constructor, or at the class if it has none.
func (e *Eval) settleConstruction(at Site, use *Use) {
	made := Binding{Status: Found, Likely: use.Likely, Through: slices.Clip(use.Through)}
	callee := e.callee(at)
	for _, class := range callee.Options() {
		if class = e.concrete(class); !class.isType() {
			continue
		}
		target := class.Def
		if chosen, sure := e.choose(at, e.constructors(at, class)); len(chosen) > 0 {
			constructor := chosen[0].Def
			if constructor.Is(facts.Overload) { // the implementation comes last
				for _, d := range constructor.Parent().Children(constructor.Name()) {
					made.Through, constructor = append(made.Through, d), d
				}
			}
			made.Through = append(made.Through, class.Def, constructor)
			made.Likely = made.Likely || !sure && class.Def.Language().Rules.Overloading
			if e.Owner(constructor).Same(class.Def) && !constructor.Is(facts.Implicit) {
				target = constructor
			}
		}
		made.Targets = append(made.Targets, Target{Def: target})
	}
	switch {
	case len(made.Targets) > 0:
		made.Likely = made.Likely || callee.Likely
		use.Binding = made
	case len(use.Targets) == 0:
		use.Binding = Is(callee)
	}
}
