package eval

// Static returns what is known of a value's type: for a type variable, its bound or the type whose receiver it is.
func (e *Eval) Static(v *Value) *Value { return e.concrete(v) }

// Generic returns an instance of a type whose arguments are its own type parameters.
func (e *Eval) Generic(t Def) *Value { return e.ownInstance(t) }

// SeenFrom returns v, which is written inside a type, with the type arguments of an instance of that type.
func (e *Eval) SeenFrom(instance, v *Value) *Value { return e.substitute(v, e.envOf(instance)) }

// SeenThrough returns v, which is written inside a target, with the type arguments that the target was reached with.
func (e *Eval) SeenThrough(t Target, v *Value) *Value { return e.substitute(v, t.env) }

// TypeParams returns the type parameters that a declaration lists.
func (d Def) TypeParams() []Def { return d.list(d.Decl().TypeParams) }
