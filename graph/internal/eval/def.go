package eval

import (
	"cmp"
	"iter"
	"slices"

	"ripple/graph/internal/facts"
)

// Def is a node of the graph: a declaration in a world, or a link. With ID 0 it is its file. The zero Def is none.
type Def struct {
	Unit *Unit
	ID   facts.DeclID
}

// Key identifies a declaration whichever unit of its file it was read from.
type Key struct {
	File *File
	Pos  uint32
	Kind facts.Kind
	// Link tells apart the links that one place declares.
	Link uint32
}

// Ok reports whether there is a declaration.
func (d Def) Ok() bool { return d.Unit != nil }

// Decl returns the declaration's facts.
func (d Def) Decl() *facts.Decl { return &d.Unit.Decls[d.ID] }

// Key returns what to compare declarations by.
func (d Def) Key() Key {
	if !d.Ok() {
		return Key{}
	}
	key := Key{File: d.Unit.Source, Pos: d.Decl().Pos, Kind: d.Kind()}
	if key.Kind == facts.Link {
		key.Link = d.Decl().SigHash
	}
	return key
}

// Same reports whether both are one declaration.
func (d Def) Same(other Def) bool {
	return d == other || d.Unit != other.Unit && d.Key() == other.Key()
}

// Name returns the declared name.
func (d Def) Name() string { return d.Unit.String(d.Decl().Name) }

// Kind returns what is declared.
func (d Def) Kind() facts.Kind { return d.Decl().Kind }

// Is reports whether the declaration has any of the flags.
func (d Def) Is(flags facts.Flags) bool { return d.Decl().Is(flags) }

// Language returns the language that the declaration is written in.
func (d Def) Language() *Language { return d.Unit.Source.Language }

// World returns the world that the declaration is in.
func (d Def) World() *World { return d.Unit.Source.world }

// IsStub reports whether the declaration belongs to the language itself, and not to the repository.
func (d Def) IsStub() bool { return d.Unit.Source.IsStub() }

// IsTest reports whether the declaration is test code.
func (d Def) IsTest() bool {
	for ; d.ID != 0; d = d.Parent() {
		if d.Is(facts.TestCode) {
			return true
		}
	}
	return d.Unit.Source.IsTest()
}

// Parent returns the declaration around this one, or its file.
func (d Def) Parent() Def { return Def{d.Unit, d.Decl().Parent} }

// Site returns one of the expressions of the declaration's file.
func (d Def) Site(id facts.ExprID) Site { return Site{d.Unit, id} }

// Children returns what the declaration declares under a name.
func (d Def) Children(name string) (defs []Def) {
	for _, id := range d.Unit.Named(name) {
		if child := &d.Unit.Decls[id]; child.Parent == d.ID && (child.Receiver == 0 || d.ID != 0) && child.Kind != facts.TypeParam {
			defs = append(defs, Def{d.Unit, id})
		}
	}
	return defs
}

// AllChildren yields all named declarations directly inside this one, parameters and locals aside.
func (d Def) AllChildren() iter.Seq[Def] {
	return func(yield func(Def) bool) {
		end := d.Decl().End
		for id := d.ID + 1; int(id) < len(d.Unit.Decls); id++ {
			child := &d.Unit.Decls[id]
			if child.Start > end {
				return
			}
			local := child.Kind == facts.Param || child.Kind == facts.TypeParam || child.Kind == facts.Local
			if child.Parent == d.ID && child.Name != 0 && !local && !yield(Def{d.Unit, id}) {
				return
			}
		}
	}
}

// Within reports whether the declaration lies in outer, or is outer.
func (d Def) Within(outer Def) bool {
	return d.Unit.Source == outer.Unit.Source && outer.Decl().Start <= d.Decl().Start && d.Decl().End <= outer.Decl().End
}

// InWholeFile returns the declaration as it is in the unit that leaves no body out, or none if the file cannot be read.
func (d Def) InWholeFile() Def {
	u := d.Unit.Source.Whole()
	if u == nil {
		return Def{}
	}
	if u == d.Unit {
		return d
	}
	for _, id := range u.Named(d.Name()) {
		if twin := (Def{u, id}); twin.Same(d) {
			return twin
		}
	}
	for id := range facts.DeclID(len(u.Decls)) { // no other code can name it
		if twin := (Def{u, id}); twin.Same(d) {
			return twin
		}
	}
	return Def{}
}

// withBody returns a function from a unit that has its body, if what it returns must be inferred from that.
func (d Def) withBody() Def {
	if d.Site(d.Decl().Value).Expr().Op != facts.OpSkipped {
		return d
	}
	return cmp.Or(d.InWholeFile(), d)
}

// Around returns the innermost declaration of a kind around this one, itself included.
func (d Def) Around(kind facts.Kind) Def {
	for ; d.ID != 0; d = d.Parent() {
		if d.Kind() == kind {
			return d
		}
	}
	return Def{}
}

func (d Def) list(l facts.List) []Def {
	ids := d.Unit.DeclList(l)
	if len(ids) == 0 {
		return nil
	}
	defs := make([]Def, len(ids))
	for i, id := range ids {
		defs[i] = Def{d.Unit, id}
	}
	return defs
}

// Params returns a function's parameters, its receiver included if that is declared.
func (d Def) Params() []Def { return d.list(d.Decl().Params) }

// Keep returns the declarations for which keep is true. It leaves defs as it is.
func Keep(defs []Def, keep func(Def) bool) []Def {
	drop := func(d Def) bool { return !keep(d) }
	if !slices.ContainsFunc(defs, drop) {
		return defs
	}
	return slices.DeleteFunc(slices.Clone(defs), drop)
}

// InSpace returns the declarations that a name in this space can stand for.
func InSpace(defs []Def, space facts.Space) []Def {
	return Keep(defs, func(d Def) bool { return d.Decl().Space.Meets(space) })
}

// Site is an expression in a world.
type Site struct {
	Unit *Unit
	ID   facts.ExprID
}

// Expr returns the expression's facts.
func (s Site) Expr() *facts.Expr { return &s.Unit.Exprs[s.ID] }

// Name returns the expression's name.
func (s Site) Name() string { return s.Unit.String(s.Expr().Name) }

// X returns the expression's operand.
func (s Site) X() Site { return Site{s.Unit, s.Expr().X} }

// List returns the expression's further operands, such as a call's arguments.
func (s Site) List() []Site {
	ids := s.Unit.ExprList(s.Expr().List)
	sites := make([]Site, len(ids))
	for i, id := range ids {
		sites[i] = Site{s.Unit, id}
	}
	return sites
}

// In returns the innermost declaration around the expression.
func (s Site) In() Def { return Def{s.Unit, s.Expr().In} }

// Language returns the language that the expression is written in.
func (s Site) Language() *Language { return s.Unit.Source.Language }

// Head returns the name that a call or an instantiation is of, and any other expression as it is.
func (s Site) Head() Site {
	if s.Expr().IsCall() {
		s = s.X()
	}
	for s.Expr().Op == facts.OpApply {
		s = s.X()
	}
	return s
}

// ConstructsUnnamed reports whether the expression runs a constructor without naming its type, as super() does.
func (s Site) ConstructsUnnamed() bool {
	op := s.X().Expr().Op
	return s.Expr().Op == facts.OpNew && (op == facts.OpSelf || op == facts.OpSuper || op == facts.OpTypeOf)
}

// Call returns the call that the expression is the name in. Extractors add that straight after it, or after its type arguments.
func (s Site) Call() (Site, bool) {
	for id := s.ID + 1; int(id) < len(s.Unit.Exprs) && id <= s.ID+2; id++ {
		if call := (Site{s.Unit, id}); call.Expr().IsCall() && call.Head() == s {
			return call, true
		}
	}
	return Site{}, false
}
