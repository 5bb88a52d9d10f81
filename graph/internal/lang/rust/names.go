package rust

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// prelude lists the names that every module has.
const prelude = " AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From" +
	" FromIterator Future Into IntoFuture IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String" +
	" Sync ToOwned ToString TryFrom TryInto Unpin Vec align_of drop size_of size_of_val" +
	" bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize "

// lookup is one search for a name through modules and their glob imports.
type lookup struct {
	*eval.Eval
	at    eval.Site
	name  string
	space facts.Space
	seen  []eval.Def
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	l := lookup{Eval: e, at: at, name: name, space: space}
	var b eval.Binding
	inMacro := false
	for d := at.In(); !isModule(d); d = d.Parent() {
		inMacro = inMacro || d.Decl().Space == macros
		if d.Kind() == facts.Function && b.Status != eval.Found {
			b = b.Merge(l.among(d.Children(name))).Merge(l.globs(d))
		}
	}
	module := moduleAround(at.In())
	if b.Status != eval.Found {
		b = b.Merge(l.in(module, module))
	}
	if b.Status == eval.Found || b.Status == eval.Foreign && b.Value != eval.Unknown {
		return b
	}
	if outer := l.outside(module); outer.Ok() {
		return outer
	}
	if inMacro || space == macros { // it stands for what it does where the macro is used
		return eval.Unsure()
	}
	return b.Merge(l.absent(module))
}

// outside looks where a name can come from unasked: crates, the prelude and macros.
func (l *lookup) outside(module eval.Def) (b eval.Binding) {
	if l.space.Meets(facts.Types) {
		if b = externCrate(l.World, l.at.Unit.Source, l.name); b.Ok() {
			return b
		}
	}
	if l.space != macros && lower.OneOf(l.name, prelude) {
		return l.foreign("std")
	}
	if l.space.Meets(macros) {
		if b = l.macro(l.at.Unit.Source); b.Ok() {
			return b
		}
	}
	// The root's extern crates are everywhere, and before the 2018 edition an import started there.
	root := crateRoot(l.World, module)
	if l.at.Expr().Role == facts.Import && !root.Same(module) {
		return l.in(root, module).Guess()
	}
	return l.Bind(eval.Keep(root.Children(l.name), isExternCrate), l.space)
}

func isExternCrate(d eval.Def) bool {
	return d.Kind() == facts.Alias && d.Site(d.Decl().Value).X().Name() == externPrelude
}

// macro finds a macro by its name alone, as #[macro_use] and #[macro_export] allow: in the package, else in those that it uses.
func (l *lookup) macro(from *eval.File) eval.Binding {
	own := packageOf(l.World, from)
	var near, far []eval.Def
	for _, f := range declaring(l.World, from.Language, macroKey(l.name)) {
		defs := eval.Keep(f.Declared(l.name), func(d eval.Def) bool { return d.Decl().Space == macros && isModule(d.Parent()) })
		if other := packageOf(l.World, f); other.dir == own.dir {
			near = append(near, defs...)
		} else if own.dependencies[inCode(other.name)] != "" {
			far = append(far, eval.Keep(defs, func(d eval.Def) bool { return d.Is(facts.Exported) })...)
		}
	}
	around := ancestry(l.World, moduleAround(l.at.In()))
	near = eval.Keep(near, func(d eval.Def) bool { return d.Is(facts.Exported) || reaches(l.World, d, around) })
	all := slices.Concat(near, far)
	b := defaultVariant(l.Bind(all, macros))
	b.Likely = len(all) > 1
	return b
}

// reaches reports whether a macro is declared in one of some modules, or #[macro_use] carries it up to one.
func reaches(w *eval.World, macro eval.Def, modules []eval.Def) bool {
	chain := ancestry(w, macro.Parent())
	for i, module := range chain {
		if slices.ContainsFunc(modules, module.Same) {
			return true
		}
		declarations := []eval.Def{module}
		if module.ID == 0 && i+1 < len(chain) {
			declarations = chain[i+1].Children(stem(module.Unit.Source.Path))
		}
		if !slices.ContainsFunc(declarations, func(d eval.Def) bool { return d.Is(sharesMacros) }) && !module.Unit.Source.MayDeclare("macro_use") {
			return false
		}
	}
	return false
}

// in looks in a module for the code in another.
func (l *lookup) in(module, asker eval.Def) eval.Binding {
	if slices.ContainsFunc(l.seen, module.Same) {
		return eval.Binding{}
	}
	l.seen = append(l.seen, module)
	defs := module.Children(l.name)
	if len(defs) > 0 && !module.Same(asker) && !slices.ContainsFunc(ancestry(l.World, asker), module.Same) {
		defs = eval.Keep(defs, func(d eval.Def) bool { return !d.Is(facts.Private) })
	}
	if b := l.among(defs); b.Status != eval.Missing {
		return b
	}
	return l.globs(module)
}

// among binds the name to one of its declarations in a scope.
func (l *lookup) among(defs []eval.Def) eval.Binding {
	slices.SortStableFunc(defs, func(a, b eval.Def) int { return int(a.Decl().Flags&unusual) - int(b.Decl().Flags&unusual) })
	return defaultVariant(l.Bind(defs, l.space))
}

func isUnusualItem(d eval.Def) bool { return d.Is(unusual) || d.Parent().Is(unusual) }

// defaultVariant keeps, of the items that differ by cfg, that of the usual build. The others count as passed on the way.
func defaultVariant(b eval.Binding) eval.Binding {
	if len(b.Targets) < 2 {
		return b
	}
	all := b.Targets
	b = b.Prefer(func(t eval.Target) bool { return !isUnusualItem(t.Def) })
	usual := b.Targets
	b = b.Prefer(func(t eval.Target) bool {
		first := slices.IndexFunc(usual, func(other eval.Target) bool { return other.Decl().Space == t.Decl().Space })
		return usual[first].Def == t.Def
	})
	for _, t := range all {
		if !b.Has(t.Def) {
			b.Through = append(slices.Clip(b.Through), t.Def)
		}
	}
	return b
}

// globs looks in all that a module or a function imports with a star.
func (l *lookup) globs(d eval.Def) (b eval.Binding) {
	for _, glob := range d.Children("*") {
		if l.at.Unit == glob.Unit && glob.Decl().Start <= l.at.Expr().Pos && l.at.Expr().Pos < glob.Decl().End {
			continue // an import does not find its own path through itself
		}
		switch from := l.DeclValue(glob); {
		case from.Kind == eval.KindType:
			b = b.Merge(l.Bind(from.Def.Children(l.name), l.space))
		case from.Kind == eval.KindModule && definition(from).Ok() && !definition(from).IsStub():
			b = b.Merge(l.in(definition(from), moduleAround(d)))
		case from.Kind != eval.KindNever:
			b = b.Merge(eval.Binding{Status: eval.Foreign, Value: eval.Unknown})
		}
	}
	return defaultVariant(b)
}

// absent returns the binding of a name that a module was not seen to have: missing, unless a macro or an error could hide it.
func (l *lookup) absent(module eval.Def) eval.Binding {
	doubtful := func(d eval.Def) bool { return d.Unit.Errors > 0 || d.Unit.Open != 0 }
	if doubtful(module) || slices.ContainsFunc(l.seen, doubtful) || macroMayDeclare(l.World, module.Unit.Source, l.name) {
		return eval.Unsure()
	}
	return eval.Binding{Status: eval.Missing}
}

// macroMayDeclare reports whether a macro in a file's package could make an item of this name.
func macroMayDeclare(w *eval.World, f *eval.File, name string) bool {
	dir := packageOf(w, f).dir
	return slices.ContainsFunc(declaring(w, f.Language, macroArgumentKey(name)), func(other *eval.File) bool { return packageOf(w, other).dir == dir })
}

// foreign binds a name in a crate from outside. One stub serves them all, since they give their Result,
// their Mutex and their maps the same names as the standard library does.
func (l *lookup) foreign(crate string) eval.Binding {
	language := l.at.Language()
	stub := l.Stub(language, "builtin")
	if lower.OneOf(l.name, " Some Ok Err ") {
		return l.Bind(stub.Declared(l.name), 0)
	}
	if b := l.Bind(stub.Whole().Top(l.name), l.space); b.Status == eval.Found && l.space != macros {
		return b
	}
	if !isUpper(l.name) && l.space.Meets(facts.Types) {
		return eval.Binding{Status: eval.Foreign, Value: &eval.Value{Kind: eval.KindModule, Name: crate, File: stub, Language: language}}
	}
	if crate == "core" || crate == "alloc" {
		crate = "std"
	}
	return eval.Is(eval.Outside(crate + "." + l.name))
}

func moduleMember(e *eval.Eval, at eval.Site, module *eval.Value, name string, space facts.Space) eval.Binding {
	if space == facts.Methods {
		space = facts.Values
	}
	l := lookup{Eval: e, at: at, name: name, space: space}
	asker, d := moduleAround(at.In()), definition(module)
	switch {
	case module.Name == externPrelude:
		if b := externCrate(e.World, at.Unit.Source, name); b.Ok() {
			return b
		}
		return l.in(crateRoot(e.World, asker), asker).Merge(eval.Unsure())
	case !d.Ok():
		return eval.Unsure()
	case d.IsStub():
		return l.foreign(module.Name)
	case name == "super":
		if parent := parentModule(e.World, d); parent.Ok() {
			return eval.Is(e.DeclValue(parent))
		}
		return eval.Unsure()
	}
	b := l.in(d, d) // a path that compiles reaches only what it may
	if b.Status != eval.Found && space.Meets(macros) && !parentModule(e.World, d).Ok() {
		b = b.Merge(l.macro(d.Unit.Source))
	}
	if b.Status == eval.Missing {
		return l.absent(d)
	}
	return b
}
