package lower

import (
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

const (
	// maxString is the length up to which a string's text is kept: enough for a long query, but not for an embedded file.
	maxString = 16 << 10
	// maxUnion bounds the alternatives of a union, which a long literal table would otherwise fill.
	maxUnion = 24
	// maxNesting is how deep in other calls a call still knows its arguments. Each of them evaluates all below it.
	maxNesting = 100
)

// Add adds an expression to the declaration being built.
func (b *Builder) Add(e facts.Expr) facts.ExprID {
	e.In = b.in.ID
	b.file.Exprs = append(b.file.Exprs, e)
	return facts.ExprID(len(b.file.Exprs) - 1)
}

// At returns an expression, to be read or amended. The pointer is good until the next one is added.
func (b *Builder) At(id facts.ExprID) *facts.Expr { return &b.file.Exprs[id] }

// Name adds a use of the name that n holds.
func (b *Builder) Name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	return b.NameAt(n.Text(), n.Start(), role, space)
}

// NameAt adds a use of a name that has no node of its own.
func (b *Builder) NameAt(name string, pos uint32, role facts.Role, space facts.Space) facts.ExprID {
	if name == "" {
		return 0
	}
	id := b.Add(facts.Expr{Op: facts.OpName, Name: b.Str(name), Pos: pos, Role: role, Space: space})
	b.use(id)
	return id
}

// Member adds a use of x's member, whose name n holds.
func (b *Builder) Member(x facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	return b.MemberAt(x, n.Text(), n.Start(), role, space)
}

// MemberAt adds a use of a member whose name has no node of its own.
func (b *Builder) MemberAt(x facts.ExprID, name string, pos uint32, role facts.Role, space facts.Space) facts.ExprID {
	if name == "" {
		return 0
	}
	return b.Add(facts.Expr{Op: facts.OpMember, X: x, Name: b.Str(name), Pos: pos, Role: role, Space: space})
}

// Get adds an access to a member that the source implies without naming it, such as the items of a loop.
func (b *Builder) Get(x facts.ExprID, member string) facts.ExprID {
	if x == 0 {
		return 0
	}
	return b.MemberAt(x, member, 0, 0, 0)
}

// Invoke adds a call of a method that the source implies without naming it.
func (b *Builder) Invoke(x facts.ExprID, method string, args ...facts.ExprID) facts.ExprID {
	return b.Of(facts.OpCall, b.Get(x, method), args...)
}

// Call adds a call, with op OpCall or OpNew. It takes over the callee's reference.
// The arguments come later, through [Builder.SetArgs], since a lambda among them refers back to the call.
func (b *Builder) Call(op facts.Op, callee facts.ExprID) facts.ExprID {
	call := facts.Expr{Op: op, X: callee}
	if name := b.Head(callee); name.Role != 0 {
		call.Role, call.Name, call.Pos = facts.Call, name.Name, name.Pos
		name.Role = 0
	}
	return b.Add(call)
}

// SetArgs gives a call its arguments.
func (b *Builder) SetArgs(call facts.ExprID, args []facts.ExprID) {
	b.file.Exprs[call].List = store(b, args)
}

// AddArg gives a call one more argument.
func (b *Builder) AddArg(call, arg facts.ExprID) {
	b.SetArgs(call, append(slices.Clip(b.file.ExprList(b.At(call).List)), arg))
}

// Head returns the name that an expression ends in, behind any type arguments, or a blank.
func (b *Builder) Head(id facts.ExprID) *facts.Expr {
	for b.At(id).Op == facts.OpApply {
		id = b.At(id).X
	}
	if e := b.At(id); e.Op == facts.OpName || e.Op == facts.OpMember || e.Op == facts.OpSelf || e.Op == facts.OpSuper {
		return e
	}
	return &facts.Expr{}
}

// As changes the role of the name that an expression ends in.
func (b *Builder) As(role facts.Role, id facts.ExprID) facts.ExprID {
	if name := b.Head(id); name.Role != 0 {
		name.Role = role
	}
	return id
}

// Of adds an operation on x. If nothing is known of x, nothing is known of the result.
func (b *Builder) Of(op facts.Op, x facts.ExprID, list ...facts.ExprID) facts.ExprID {
	if x == 0 {
		return 0
	}
	return b.Add(facts.Expr{Op: op, X: x, List: store(b, list)})
}

// Nth adds an operation on x that takes a number: OpPick, OpArgument or OpParam.
func (b *Builder) Nth(op facts.Op, x facts.ExprID, n int) facts.ExprID {
	if x == 0 {
		return 0
	}
	return b.Add(facts.Expr{Op: op, X: x, List: facts.List(n)})
}

// Word adds an operation that takes a name: OpModule, OpUnwrap, OpNamed or OpSpecial.
func (b *Builder) Word(op facts.Op, name string, x facts.ExprID, list ...facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: op, Name: b.Str(name), X: x, List: store(b, list)})
}

// Group adds an operation on a list alone: OpTuple or OpBoth, or with no items OpSelf, OpSuper or OpNull.
func (b *Builder) Group(op facts.Op, list ...facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: op, List: store(b, list)})
}

// Union adds the union of some expressions.
func (b *Builder) Union(list ...facts.ExprID) facts.ExprID {
	switch {
	case !slices.ContainsFunc(list, func(id facts.ExprID) bool { return id != 0 }):
		return 0
	case len(list) == 1:
		return list[0]
	case len(list) > maxUnion:
		list = append(list[:maxUnion:maxUnion], 0)
	}
	return b.Group(facts.OpUnion, list...)
}

// Builtin adds an instance of one of the language's own types.
func (b *Builder) Builtin(name string, args ...facts.ExprID) facts.ExprID {
	return b.Word(facts.OpBuiltin, name, 0, args...)
}

// String adds a string literal with the given text, which excludes its quotes.
func (b *Builder) String(text string, pos uint32) facts.ExprID {
	if len(text) > maxString {
		text = ""
	}
	return b.Add(facts.Expr{Op: facts.OpString, Name: b.Str(text), Pos: pos})
}

// Module adds a reference to the module that an import specifies.
func (b *Builder) Module(spec string, pos uint32) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpModule, Name: b.Str(spec), Pos: pos, Role: facts.Import})
}

// Ref adds an expression that stands for a declaration.
func (b *Builder) Ref(d *Decl) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpDecl, List: facts.List(d.ID)})
}

// Expectation makes the expression for the type that a context expects of a value. Only lambdas and
// literals ask for it, so it is made on demand. A nil Expectation expects nothing.
type Expectation func() facts.ExprID

// Make returns the expression, or 0.
func (e Expectation) Make() facts.ExprID {
	if e == nil {
		return 0
	}
	return e()
}

// Expect returns the expectation of a value of the type that an expression names, if there is one.
func (b *Builder) Expect(typ facts.ExprID) Expectation {
	if typ == 0 {
		return nil
	}
	return func() facts.ExprID { return b.Of(facts.OpCast, typ) }
}

// ExpectResult returns the expectation of what the function being built returns.
func (b *Builder) ExpectResult() Expectation {
	fn := b.Around(facts.Function)
	switch {
	case fn == nil:
		return nil
	case fn.Type != 0:
		return b.Expect(fn.Type)
	}
	return func() facts.ExprID { return b.Of(facts.OpResult, fn.Context) }
}

// Arguments lowers each named child of n as an argument of a call, and gives them to it.
func (b *Builder) Arguments(call facts.ExprID, n syntax.Node, lower func(syntax.Node, Expectation) facts.ExprID) facts.ExprID {
	var args []facts.ExprID
	b.nesting++
	for child := range n.Children() {
		index := len(args)
		args = append(args, lower(child, func() facts.ExprID { return b.Nth(facts.OpArgument, call, index) }))
	}
	if b.nesting--; b.nesting > maxNesting {
		clear(args)
	}
	b.SetArgs(call, args)
	b.At(call).End = n.End()
	return call
}

// Item adds item n of a tuple. For any other value, that is the member which gives its items.
func (b *Builder) Item(x facts.ExprID, n int, member string) facts.ExprID {
	id := b.Nth(facts.OpPick, x, n)
	if id != 0 {
		b.At(id).Name = b.Str(member)
	}
	return id
}

// Map lowers each named child of n.
func Map(n syntax.Node, lower func(syntax.Node) facts.ExprID) []facts.ExprID {
	items := make([]facts.ExprID, 0, n.Count())
	for child := range n.Children() {
		items = append(items, lower(child))
	}
	return items
}
