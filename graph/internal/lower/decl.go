package lower

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Decl is a declaration while it is being built. Extractors set its fields directly.
type Decl struct {
	facts.Decl
	ID facts.DeclID
	// Extends and Decorated become the lists Supers and Decorators.
	Extends, Decorated []facts.ExprID
	// Returns holds what a function returns. Unless Value is set, their union becomes it.
	Returns []facts.ExprID
	// Head, if set, is where the signature's text starts: after any decorators.
	Head uint32
	// From is the offset from which the name is in scope. Zero hoists it to the top of its scope.
	From uint32
	// Until, if set, is the end of the block that is sure to run this declaration. Code after it may
	// see an earlier declaration of the name as well, as after an assignment in one branch of an if.
	Until uint32
	// To, if set, is where the name leaves scope: the block that declares it does not run on, as when it returns.
	To uint32

	params, typeParams []facts.DeclID
	nextInScope        *Decl // the scope's next declaration
	shadowed           *Decl // while binding: the declaration of the same name that this one hides
	scope              Scope
	unreachable        bool
	// lastMemberEnd is where the last declaration that the hasher has met inside it ends.
	lastMemberEnd uint32
}

func (b *Builder) newDecl() *Decl {
	if len(b.spare) == 0 {
		b.spare = make([]Decl, min(max(len(b.decls), 16), 256))
	}
	d := &b.spare[0]
	b.spare = b.spare[1:]
	d.ID = facts.DeclID(len(b.decls))
	b.decls = append(b.decls, d)
	return d
}

// Define adds a declaration to the one being built, but to no scope: it is a member, or has no name.
// name may be absent; whole spans the declaration, and its "body" field, if any, ends the signature.
func (b *Builder) Define(kind facts.Kind, name, whole syntax.Node) *Decl {
	d := b.newDecl()
	d.Kind, d.Parent = kind, b.in.ID
	d.Pos, d.Start, d.Body, d.End = whole.Start(), whole.Start(), whole.End(), whole.End()
	if name.Ok() {
		d.Name, d.Pos = b.Str(name.Text()), name.Start()
	}
	switch kind {
	case facts.Param:
		b.in.params = append(b.in.params, d.ID)
	case facts.TypeParam:
		b.in.typeParams = append(b.in.typeParams, d.ID)
	case facts.Function, facts.Type, facts.Namespace:
		d.SetBody(whole.Field("body"))
	}
	return d
}

// Declare is like [Builder.Define], and also puts the name in the current scope.
func (b *Builder) Declare(kind facts.Kind, name, whole syntax.Node) *Decl {
	d := b.Define(kind, name, whole)
	b.Bind(d, b.scope)
	return d
}

// Local declares a name in the current scope alone: it is no member or parameter of what is being built.
func (b *Builder) Local(kind facts.Kind, name syntax.Node, space facts.Space) *Decl {
	d := b.Declare(facts.Local, name, name)
	d.Kind, d.Space = kind, space
	d.Hide()
	return d
}

// Anonymous adds a declaration that has no name and no source of its own, inside another.
func (b *Builder) Anonymous(kind facts.Kind, parent *Decl) *Decl {
	d := b.newDecl()
	d.Kind, d.Parent = kind, parent.ID
	d.Pos, d.Start, d.Body, d.End = parent.Pos, parent.Start, parent.Start, parent.End
	return d
}

// SetBody ends the signature where body starts, if body is present.
func (d *Decl) SetBody(body syntax.Node) {
	if body.Ok() {
		d.Body = body.Start()
	}
}

// Mark sets flags if the condition holds.
func (d *Decl) Mark(flags facts.Flags, condition bool) {
	if condition {
		d.Flags |= flags
	}
}

// Hide keeps a declaration out of the file's table of names: only its scope can reach it.
func (d *Decl) Hide() { d.unreachable = true }

// Params returns the parameters that have been declared so far.
func (d *Decl) Params() []facts.DeclID { return d.params }

// In returns the declaration being built. At the top level, that is the file, whose ID is 0.
func (b *Builder) In() *Decl { return b.in }

// Decl returns a declaration by its ID.
func (b *Builder) Decl(id facts.DeclID) *Decl { return b.decls[id] }

// Children returns what has been declared directly inside a declaration so far.
func (b *Builder) Children(d *Decl) (children []*Decl) {
	for _, other := range b.decls[d.ID+1:] {
		if other.Parent == d.ID {
			children = append(children, other)
		}
	}
	return children
}

// Around returns the innermost declaration of a kind that is being built, or nil.
func (b *Builder) Around(kind facts.Kind) *Decl {
	for d := b.in; d.ID != 0; d = b.decls[d.Parent] {
		if d.Kind == kind {
			return d
		}
	}
	return nil
}

// Inside runs lower with d as the declaration being built, in a scope of its own.
func (b *Builder) Inside(d *Decl, lower func()) {
	outer := b.in
	b.in = d
	b.Open()
	lower()
	b.Close()
	b.in = outer
}

// For runs lower with d as the declaration being built, in the current scope.
func (b *Builder) For(d *Decl, lower func()) {
	outer := b.in
	b.in = d
	lower()
	b.in = outer
}

type member struct {
	class facts.DeclID
	name  facts.Str
}

// NoteMember records that a class has a member, ahead of the assignments that would otherwise declare it.
func (b *Builder) NoteMember(class *Decl, name string) {
	if b.members == nil {
		b.members = map[member]bool{}
	}
	b.members[member{class.ID, b.Str(name)}] = true
}

// AssignedField declares the field that a method assigns to. Only the first such assignment is a symbol.
func (b *Builder) AssignedField(class *Decl, name, whole syntax.Node) *Decl {
	d := b.Define(facts.Field, name, whole)
	d.Parent, d.Flags = class.ID, facts.Assigned
	d.Mark(facts.Implicit|facts.Inferred, b.members[member{class.ID, d.Name}])
	b.NoteMember(class, name.Text())
	return d
}

// Return records an expression that the enclosing function returns.
func (b *Builder) Return(value facts.ExprID) {
	if fn := b.Around(facts.Function); fn != nil && fn.Type == 0 {
		fn.Returns = append(fn.Returns, value)
	}
}

// complete fills in what follows from the rest of a declaration.
func (b *Builder) complete(d *Decl) {
	d.Decl.Params, d.TypeParams = store(b, d.params), store(b, d.typeParams)
	d.Supers, d.Decorators = store(b, d.Extends), store(b, d.Decorated)
	if d.Value == 0 {
		d.Value = b.Union(d.Returns...)
	}
	if d.Name == 0 || d.unreachable || d.Is(facts.Implicit) {
		return
	}
	parent := b.decls[d.Parent]
	switch d.Kind {
	case facts.Function, facts.Type, facts.Test:
		d.Flags |= facts.Listed
	case facts.Field, facts.Constant, facts.Variable:
		d.Mark(facts.Listed, parent.ID == 0 || parent.Kind == facts.Namespace || parent.Kind == facts.Type && parent.Name != 0)
	}
}
