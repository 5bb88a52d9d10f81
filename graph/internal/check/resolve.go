package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
)

// absence is proof that a reference resolves to nothing. The zero value says that it may resolve.
type absence struct {
	missing bool
	// inferred is true if a step of the proof rests on an inferred type.
	inferred bool
	// root is what cannot be found: the name itself, or the import or the module that it comes from.
	root eval.Site
}

// findAbsence follows a reference through its aliases, and tells whether nothing declares what is at their end.
func findAbsence(e *eval.Eval, at eval.Site) absence {
	const maxAliases = 8
	inferred := false
	for range maxAliases {
		at = at.Head()
		b, op := e.Resolve(at), at.Expr().Op
		inferred = inferred || b.Likely
		throughAlias := len(b.Through) > 0 && b.Through[0].Kind() == facts.Alias
		switch {
		case b.Status == eval.Found:
			if len(b.Targets) != 1 || !isShorthandField(b.Targets[0].Def) {
				return absence{}
			}
			at = valueOf(b.Targets[0].Def)
		case throughAlias && (op == facts.OpName || b.Status == eval.Missing): // tax(), after from shop import tax
			at = valueOf(b.Through[0])
		case b.Status == eval.Missing:
			return absence{op == facts.OpName || op == facts.OpMember || op == facts.OpModule, inferred, at}
		case cannotBeInherited(e, at):
			return absence{true, inferred, at}
		case op == facts.OpMember && namesModule(at.X()): // shop.tax, where shop itself may be missing
			at = at.X()
		default:
			return absence{}
		}
	}
	return absence{}
}

func valueOf(d eval.Def) eval.Site { return d.Site(d.Decl().Value) }

// isShorthandField reports whether a field only hands on what has its own name, as in module.exports = {sign}.
func isShorthandField(d eval.Def) bool {
	value, renames := d.Renames()
	return renames && d.Kind() == facts.Field && !d.Is(facts.Assigned) && value.Expr().Op == facts.OpName && value.Name() == d.Name()
}

// absenceInHead is [findAbsence] in the head, where a module that the repository never had is left to a dependency.
func (p *pass) absenceInHead(at eval.Site) absence {
	a := findAbsence(p.head, at)
	if a.missing && a.root.Expr().Op == facts.OpModule && !p.wasInRepository(a.root) {
		return absence{}
	}
	return a
}

// wasInRepository reports whether an import of the head names a module that the base held, and that no new dependency replaces.
func (p *pass) wasInRepository(module eval.Site) bool {
	spec := module.Name()
	if strings.HasPrefix(spec, ".") { // no dependency supplies a relative import
		return true
	}
	was, kept := p.Across(module, change.New)
	if !kept { // the line is new, so ask what it would have found from the same file
		was = module
		if f := p.Base.File(module.Unit.Source.Path); f != nil && f.Outline() != nil {
			was = eval.Site{Unit: f.Outline()}
		}
	}
	return module.Language().Import(p.base, was, spec).Status == eval.Found && !p.AddsDependency(module.Language(), spec)
}

// namesModule reports whether an expression is a module, a path into one, or a name that an import declares.
func namesModule(at eval.Site) bool {
	switch x := at.Expr(); x.Op {
	case facts.OpMember:
		return namesModule(at.X())
	case facts.OpName:
		return slices.ContainsFunc(at.Unit.DeclList(x.List), func(id facts.DeclID) bool { return at.Unit.Decls[id].Kind == facts.Alias })
	}
	return at.Expr().Op == facts.OpModule
}

// cannotBeInherited reports whether a member is missing although its type has supertypes from outside.
func cannotBeInherited(e *eval.Eval, at eval.Site) bool {
	types := lookupTypes(e, at)
	return len(types) > 0 && !slices.ContainsFunc(types, func(t eval.Def) bool { return mayInherit(e, t, at.Name()) })
}

// lookupTypes returns the types in which a reference is looked up, or none if it may be found anywhere else.
func lookupTypes(e *eval.Eval, at eval.Site) (types []eval.Def) {
	at = at.Head()
	switch {
	case at.Expr().Op == facts.OpMember:
		for _, v := range e.Value(at.X()).Options() {
			v = e.Static(v)
			isType := v.Kind == eval.KindInstance || v.Kind == eval.KindType
			if !isType || v.Def.IsStub() || mayBeExtension(e, at, v) {
				return nil
			}
			types = append(types, v.Def)
		}
	case mustBeMemberOfSelf(e, at):
		for in := at.In(); in.ID != 0; in = in.Parent() {
			if in.Kind() == facts.Type {
				types = append(types, in)
			} else if in.Decl().Receiver != 0 { // void Cart::add() {…} lies outside its class
				return nil
			}
		}
	}
	return types
}

func mayBeExtension(e *eval.Eval, at eval.Site, receiver *eval.Value) bool {
	extension := at.Language().Extension
	return extension != nil && extension(e, at, receiver, at.Name(), eval.Binding{}).Status != eval.Missing
}

// mustBeMemberOfSelf reports whether a bare name, such as total() for this.total(), is no local, global or extension.
func mustBeMemberOfSelf(e *eval.Eval, at eval.Site) bool {
	language, x := at.Language(), at.Expr()
	isFreeName := x.Op == facts.OpName && x.List == 0
	return isFreeName && language.Rules.ImplicitSelf && language.Extension == nil && language.Global(e, at, at.Name(), x.Space).Status == eval.Missing
}

// receivers returns the types of the repository that the receiver of a member in the head may have.
func (p *pass) receivers(at eval.Site) (types []eval.Def) {
	if at = at.Head(); at.Expr().Op != facts.OpMember {
		return nil
	}
	for _, v := range p.head.Value(at.X()).Options() {
		if v = p.head.Static(v); v.Def.Ok() && v.Def.Kind() == facts.Type && !v.Def.IsStub() {
			types = append(types, v.Def)
		}
	}
	return types
}

// named returns the expressions of a file that bear a name.
func named(u *eval.Unit, name string) (sites []eval.Site) {
	for id := range facts.ExprID(len(u.Exprs)) {
		if x := &u.Exprs[id]; x.Name != 0 && u.String(x.Name) == name {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	return sites
}

// isAccessible reports whether a reference may be allowed to name a declaration. Where languages differ, it says yes.
func (p *pass) isAccessible(at eval.Site, d eval.Def) bool {
	owner := p.head.Owner(d)
	samePackage := d.Unit.Package != 0 && packageOf(d.Unit) == packageOf(at.Unit)
	switch seesPrivate := d.Language().Checks.SeesPrivate; {
	case d.Is(facts.Private) && seesPrivate != nil:
		return seesPrivate(at.Unit.Source, d.Unit.Source)
	case d.Is(facts.Private) && owner.Ok():
		outermost := owner // nested classes share their private members
		for outermost.Parent().Around(facts.Type).Ok() {
			outermost = outermost.Parent().Around(facts.Type)
		}
		return p.liesInType(at, func(t eval.Def) bool { return t.Name() == outermost.Name() })
	case d.Is(facts.Private):
		return at.Unit.Source == d.Unit.Source
	case d.Is(facts.Protected) && owner.Ok():
		return samePackage || p.liesInType(at, func(t eval.Def) bool { return p.head.IsSubtype(t, owner) || hasUnreadBase(p.head, t, anyUnread) })
	}
	return d.Is(facts.Exported) || d.Unit.Package == 0 || samePackage || !d.Language().Rules.PackagePrivate
}

// liesInType reports whether a reference is inside a type that matches, or inside one of its methods.
func (p *pass) liesInType(at eval.Site, matches func(eval.Def) bool) bool {
	for in := at.In(); in.ID != 0; in = in.Parent() {
		if in.Kind() == facts.Type && matches(in) {
			return true
		}
		if owner := p.head.Owner(in); owner.Ok() && matches(owner) {
			return true
		}
	}
	return false
}

func packageOf(u *eval.Unit) string { return u.String(u.Package) }
