package lower

import (
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Scope identifies a lexical scope. Zero is the file's.
type Scope int32

type scope struct {
	parent, firstChild, nextSibling Scope
	first, last                     *Decl
	lastUse                         int32        // an index into the builder's uses, from 1
	function                        facts.DeclID // the innermost function around the scope
	sealed                          bool
}

type use struct {
	expr facts.ExprID
	prev int32
}

type assignment struct{ target, value facts.ExprID }

// maxSteps bounds the search through the namesakes of one use.
const maxSteps = 200

// Scope returns the current scope.
func (b *Builder) Scope() Scope { return b.scope }

// Open starts a scope inside the current one.
func (b *Builder) Open() {
	id, outer := Scope(len(b.scopes)), &b.scopes[b.scope]
	inner := scope{parent: b.scope, nextSibling: outer.firstChild, function: outer.function}
	if b.in.Kind == facts.Function {
		inner.function = b.in.ID
	}
	outer.firstChild = id
	b.scopes = append(b.scopes, inner)
	b.scope = id
}

// Close ends the current scope.
func (b *Builder) Close() { b.scope = b.scopes[b.scope].parent }

// Seal hides the current scope's names from the functions inside it, as the body of a Python class does.
func (b *Builder) Seal() { b.scopes[b.scope].sealed = true }

// Bind puts a declaration's name in a scope.
func (b *Builder) Bind(d *Decl, in Scope) {
	if d.Name == 0 {
		return
	}
	d.scope = in
	s := &b.scopes[in]
	if s.first == nil {
		s.first = d
	} else {
		s.last.nextInScope = d
	}
	s.last = d
}

// Declares reports whether the current scope already has a name.
func (b *Builder) Declares(name string) bool {
	id, known := b.interned[name]
	for d, steps := b.scopes[b.scope].first, 0; known && d != nil && steps < maxSteps; d, steps = d.nextInScope, steps+1 {
		if d.Name == id {
			return true
		}
	}
	return false
}

// Refine declares a name anew in the current scope, from an offset on, with a value that is made from its old one.
// That is how a test of a variable's type narrows it.
func (b *Builder) Refine(name syntax.Node, from uint32, refine func(old facts.ExprID) facts.ExprID) *Decl {
	value := refine(b.Name(name, 0, facts.Values))
	d := b.Declare(facts.Local, name, name)
	d.Value, d.From, d.Space = value, from, facts.Values
	return d
}

// Assign records that a name is given a value. A variable with no type and no value of its own takes it on.
func (b *Builder) Assign(target, value facts.ExprID) {
	if b.Typed(value) && b.At(target).Op == facts.OpName {
		b.assigned = append(b.assigned, assignment{target, value})
	}
}

func (b *Builder) use(id facts.ExprID) {
	s := &b.scopes[b.scope]
	b.uses = append(b.uses, use{id, s.lastUse})
	s.lastUse = int32(len(b.uses))
}

// bind walks the scopes, keeping for each name the stack of its declarations, and binds every use.
func (b *Builder) bind() {
	innermost := make([]*Decl, len(b.file.Ends))
	var found []facts.DeclID
	var visit func(id Scope)
	visit = func(id Scope) {
		s := &b.scopes[id]
		for d := s.first; d != nil; d = d.nextInScope {
			d.shadowed, innermost[d.Name] = innermost[d.Name], d
		}
		for at := s.lastUse; at != 0; at = b.uses[at-1].prev {
			e := b.At(b.uses[at-1].expr)
			found = b.visible(found[:0], innermost[e.Name], e, s.function)
			slices.Reverse(found)
			e.List = store(b, found)
		}
		for child := s.firstChild; child != 0; child = b.scopes[child].nextSibling {
			visit(child)
		}
		for d := s.first; d != nil; d = d.nextInScope {
			if d.shadowed == nil || d.shadowed.scope != id {
				innermost[d.Name] = d.shadowed
			}
		}
	}
	visit(0)
}

// visible appends the declarations that a use can see, latest first, given the innermost of its name.
func (b *Builder) visible(found []facts.DeclID, d *Decl, e *facts.Expr, function facts.DeclID) []facts.DeclID {
	for steps := 0; d != nil && steps < maxSteps; d, steps = d.shadowed, steps+1 {
		if len(found) > 0 && d.scope != b.decls[found[0]].scope {
			break
		}
		s := &b.scopes[d.scope]
		deferred := s.function != function // the use runs later, when its function is called
		assigned := d.Until != 0
		// A function can use a variable that is assigned below it: def f(): return limit, then limit = 1.
		declaredTooLate := d.From > e.Pos && (!assigned || !deferred)
		hiddenFromFunctions := s.sealed && deferred // as a Python class's names are from its methods
		if !d.Space.Meets(e.Space) || hiddenFromFunctions || declaredTooLate {
			continue
		}
		if d.To != 0 && (e.Pos >= d.To || e.Pos < d.From) {
			continue
		}
		found = append(found, d.ID)
		if d.From != 0 && d.From <= e.Pos && (!assigned || e.Pos < d.Until) {
			break // it replaces all before it
		}
	}
	return found
}

func (b *Builder) settleAssignments() {
	for _, a := range b.assigned {
		for _, id := range b.file.DeclList(b.At(a.target).List) {
			d := b.decls[id]
			variable := d.Kind == facts.Local || d.Kind == facts.Variable
			if variable && d.Type == 0 && (!b.Typed(d.Value) || b.At(d.Value).Op == facts.OpNull) {
				d.Value, d.Returns = 0, append(d.Returns, a.value)
				d.Flags |= facts.Inferred
			}
		}
	}
}
