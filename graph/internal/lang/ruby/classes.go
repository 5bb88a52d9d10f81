package ruby

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	context
}

// context is where the code being lowered lies.
type context struct {
	flow          *lower.Flow
	class, method *lower.Decl
	// access is what the next method gets, and static whether it belongs to the class itself.
	access facts.Flags
	static bool
	// inBlock is true in a block, which may be run on any receiver; inSpec, in one that describes or is a test.
	inBlock, inSpec bool
	// described is the class that the innermost group of tests is about, and specScope the scope of that group.
	described facts.ExprID
	specScope lower.Scope
}

// within lowers code in another context.
func (x *extractor) within(inner context, lower func()) {
	outer := x.context
	x.context = inner
	lower()
	x.context = outer
}

// constantDecl defines a class or another constant, under a name that may have :: in it.
func (x *extractor) constantDecl(kind facts.Kind, name, whole syntax.Node) *lower.Decl {
	full := name.Text()
	if first, _, _ := strings.Cut(full, "::"); x.class != nil && first != "" {
		around := strings.Split(x.Text(x.At(x.class.Context).Name), "::")
		if again := slices.Index(around, first); again >= 0 && first != full {
			around = around[:again]
		}
		full = join(strings.Join(around, "::"), full)
	}
	x.expr(name.Field("scope"))
	d := x.Define(kind, name.Field("name").Or(name), whole)
	d.Space, d.Flags = facts.Types, facts.Exported|facts.Static
	d.Context = x.Word(facts.OpString, strings.TrimPrefix(full, "::"), 0)
	return d
}

func (x *extractor) classDefinition(n syntax.Node) {
	d := x.constantDecl(facts.Type, n.Field("name"), n)
	d.Mark(facts.Abstract, n.Kind() == "module")
	d.Body = n.Field("superclass").Or(n.Field("name")).End()
	x.classBody(d, n.Field("superclass").First(), n.Field("body"))
}

// makesClass reports whether an expression is Struct.new, Class.new or the like.
func makesClass(n syntax.Node) bool {
	return lower.OneOf(n.Field("receiver").Text()+"."+n.Field("method").Text(), " Struct.new Class.new Module.new Data.define ")
}

// classBody lowers a class, given what it inherits from, or the call that makes it.
func (x *extractor) classBody(d *lower.Decl, super, body syntax.Node) {
	x.Inside(d, func() {
		x.within(context{flow: x.NewFlow(), class: d, access: facts.Exported}, func() {
			if super.Field("receiver").Text() == "Class" {
				super = super.Field("arguments").First()
			}
			if makesClass(super) {
				x.attributes(super.Field("arguments"), true, true)
				d.Extends = []facts.ExprID{x.Builtin("Struct")}
			} else if super.Ok() {
				d.Extends = []facts.ExprID{x.As(facts.Inherit, x.expr(super))}
			}
			x.sequence(body)
		})
	})
}

// singletonClass lowers class << self. That of any other object declares nothing that can be found.
func (x *extractor) singletonClass(n syntax.Node) {
	inner := context{flow: x.NewFlow(), class: x.class, access: facts.Exported, static: true}
	if n.Field("value").Kind() == "self" && x.class != nil && x.method == nil {
		x.within(inner, func() { x.sequence(n.Field("body")) })
		return
	}
	x.expr(n.Field("value"))
	d := x.Define(facts.Type, syntax.Node{}, n)
	d.Flags = facts.Open
	x.classBody(d, n.Field("superclass"), n.Field("body"))
}

// member defines a method of the current class, or a function where there is none.
func (x *extractor) member(name, whole syntax.Node) *lower.Decl {
	d := x.Define(facts.Function, name, whole)
	d.Name, d.Space, d.Flags = x.Str(literalText(name)), facts.Methods, x.access|facts.Inferred
	d.Mark(facts.Exported, x.access == 0)
	d.Mark(facts.Static, x.static)
	if x.inBlock && x.method == nil && !x.inSpec && x.class != nil { // as in included do
		d.Parent = x.class.ID
	} else if x.inSpec {
		x.Bind(d, x.Scope())
	}
	return d
}

func (x *extractor) methodDefinition(n syntax.Node) {
	name, object := n.Field("name"), n.Field("object")
	d := x.member(name.Field("name").Or(name), n)
	d.Body = n.Field("parameters").Or(name).End()
	d.Mark(facts.Setter, name.Kind() == "setter")
	d.Mark(facts.Constructor, name.Text() == constructorName && !d.Is(facts.Static))
	d.Mark(facts.TestCase, strings.HasPrefix(name.Text(), "test_") && d.Is(facts.Exported))
	inner := context{flow: x.NewFlow(), class: x.class, method: d, inSpec: x.inSpec, described: x.described, specScope: x.specScope}
	switch own := object.Kind() == "self" || x.class != nil && object.Text() == x.Text(x.class.Name); {
	case own:
		d.Flags = d.Flags&^facts.Protected | facts.Static | facts.Exported
	case object.Ok(): // a method of one object, which no name leads to
		x.expr(object)
		d.Hide()
		inner.class, inner.inSpec = nil, false
	}
	if name.Text() == "method_missing" {
		x.open()
	}
	x.Inside(d, func() {
		x.within(inner, func() {
			x.params(d, n.Field("parameters"))
			x.Return(x.expr(n.Field("body")))
		})
	})
}

func (x *extractor) params(fn *lower.Decl, list syntax.Node) {
	loose := false // a required parameter may follow the optional ones
	for n := range list.Children() {
		name := n.Field("name").Or(n)
		if n.Kind() == "block_parameter" || n.Kind() == "hash_splat_nil" {
			x.flow.Set(name.Text(), name.Start(), x.Builtin("Proc"))
			continue
		}
		d := x.Define(facts.Param, name, n)
		d.Value = x.expr(n.Field("value"))
		d.Mark(facts.Optional, n.Field("value").Ok())
		switch n.Kind() {
		case "keyword_parameter":
			d.Flags |= facts.KeywordOnly
		case "hash_splat_parameter":
			d.Flags |= facts.Keywords
		case "splat_parameter":
			d.Flags |= facts.Variadic
		default:
			d.Flags |= facts.PositionalOnly
			fn.Mark(facts.Open, n.Kind() == "forward_parameter" || loose && !d.Is(facts.Optional))
		}
		loose = loose || d.Is(facts.Optional|facts.Variadic)
		x.flow.Bind(d)
	}
}

// open notes that the current class may get methods that cannot be read.
func (x *extractor) open() {
	if x.class != nil {
		x.class.Flags |= facts.Open
	}
}

// self returns the receiver of the code being lowered.
func (x *extractor) self() facts.ExprID {
	if x.class == nil {
		return 0
	}
	self := x.Group(facts.OpSelf)
	switch {
	case x.method == nil && x.inBlock: // a callback or a definition, which runs on an instance as often as not
		self = x.Word(facts.OpSpecial, guessOp, x.Union(x.Of(facts.OpTypeOf, self), self))
	case x.method == nil:
		self = x.Of(facts.OpTypeOf, self)
	default:
		return self
	}
	return x.Word(facts.OpSpecial, selfOp, self)
}
