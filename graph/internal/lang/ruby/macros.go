package ruby

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// literalText returns the name that a symbol, a plain string or a bare name spells.
func literalText(n syntax.Node) string {
	if n.Kind() == "string" || n.Kind() == "delimited_symbol" {
		return n.Child("string_content").Text()
	}
	return strings.TrimPrefix(n.Text(), ":")
}

func isLiteral(n syntax.Node) bool {
	return n.Kind() == "simple_symbol" || n.Kind() == "string" && n.Count() == 1 && n.Has("string_content")
}

// named adds a use of the method that a symbol or a string names.
func (x *extractor) named(receiver facts.ExprID, name syntax.Node, role facts.Role) facts.ExprID {
	return x.MemberAt(receiver, literalText(name), name.Start()+1, role, facts.Methods)
}

// macro lowers a call in the body of a class that declares something, and reports whether name is such a call.
func (x *extractor) macro(name string, n syntax.Node) bool {
	arguments := n.Field("arguments")
	switch name {
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		x.attributes(arguments, name != "attr_writer", name == "attr_writer" || name == "attr_accessor")
	case "include", "prepend", "extend":
		for module := range arguments.Children() {
			x.mixIn(name == "extend" || x.static, module)
		}
	case "module_function":
		x.class.Decorated = append(x.class.Decorated, x.Ref(x.class))
		x.methodsNamed(arguments)
	case "private", "protected", "public":
		// A private method can be called by subclasses, and overridden, as a protected one can in other languages.
		access := x.access
		if x.access = facts.Protected; name == "public" {
			x.access = facts.Exported
		}
		if x.methodsNamed(arguments); arguments.Ok() {
			x.access = access
		}
	case "alias_method":
		x.alias(arguments.First(), arguments.Last(), n)
	case "define_method", "scope":
		if !isLiteral(arguments.First()) {
			return false
		}
		d := x.member(arguments.First(), n)
		d.Flags, d.Body = d.Flags|facts.Open, arguments.First().End()
		d.Mark(facts.Static, name == "scope")
		x.Inside(d, func() {
			x.within(context{flow: x.flow, class: x.class, method: d}, func() { x.Return(x.block(n.Field("block").Or(arguments.First().Next()), 0).value) })
		})
	case "private_constant", "public_constant", "private_class_method", "public_class_method", "ruby2_keywords", "autoload", "require", "require_relative":
		return false
	default:
		x.open()
		x.callbacks(arguments)
		return false
	}
	return true
}

func (x *extractor) attributes(names syntax.Node, read, write bool) {
	for name := range names.Children() {
		if !isLiteral(name) {
			x.expr(name)
			x.open()
			continue
		}
		if read {
			d := x.member(name, name)
			x.Inside(d, func() { x.Return(x.MemberAt(x.Group(facts.OpSelf), "@"+literalText(name), 0, 0, facts.Values)) })
		}
		if write {
			d := x.member(name, name)
			d.Flags |= facts.Setter
			d.Mark(facts.Implicit, read)
		}
	}
}

// mixIn records a module that the class takes in. Those that extend the class itself go where decorators would.
func (x *extractor) mixIn(extend bool, module syntax.Node) {
	switch {
	case module.Kind() == "self":
		x.class.Decorated = append(x.class.Decorated, x.Ref(x.class))
	case extend:
		x.class.Decorated = append(x.class.Decorated, x.expr(module))
	default:
		x.class.Extends = slices.Insert(x.class.Extends, 0, x.As(facts.Inherit, x.expr(module))) // the last one wins
	}
}

// methodsNamed lowers the arguments of private and its like: definitions, or the names of methods.
func (x *extractor) methodsNamed(arguments syntax.Node) {
	for n := range arguments.Children() {
		if isLiteral(n) {
			x.named(x.instance(), n, facts.Import)
		} else {
			x.expr(n)
		}
	}
}

// instance returns what the methods being declared run on.
func (x *extractor) instance() facts.ExprID {
	if x.static {
		return x.Of(facts.OpTypeOf, x.Group(facts.OpSelf))
	}
	return x.Group(facts.OpSelf)
}

// callbacks takes the symbols in a call such as before_action :load, if: :stale? to be the methods of that name, if there are any.
func (x *extractor) callbacks(arguments syntax.Node) {
	for n := range arguments.Children() {
		if key := strings.TrimSuffix(n.Field("key").Text(), ":"); lower.OneOf(key, " if unless with to ") {
			n = n.Field("value")
		}
		if n.Kind() == "simple_symbol" {
			x.named(x.Word(facts.OpSpecial, guessOp, x.instance()), n, facts.Read)
		}
	}
}

func (x *extractor) alias(name, original, whole syntax.Node) {
	if x.class == nil || x.method != nil || name.Has("interpolation") || whole.Kind() == "call" && (!isLiteral(name) || !isLiteral(original)) {
		x.open()
		return
	}
	d := x.member(name, whole)
	d.Kind, d.Value = facts.Alias, x.MemberAt(x.instance(), literalText(original), original.End()-uint32(len(literalText(original))), facts.Import, facts.Methods)
}

// spec lowers a call of RSpec or Minitest that has a block, and reports whether name is such a call.
func (x *extractor) spec(name string, n syntax.Node) bool {
	first := n.Field("arguments").First()
	var d *lower.Decl
	inner := x.context
	group := lower.OneOf(name, " describe context feature shared_examples shared_examples_for shared_context ")
	opensGroup := group && (x.inSpec || name != "context")      // outside a spec, context is an ordinary word
	titledInClass := first.Kind() == "string" && x.class != nil // class CartTest; test "adds" do
	opensExample := lower.OneOf(name, " it specify example scenario test should ") && (x.inSpec || titledInClass)
	switch {
	case x.method != nil:
		return false
	case opensGroup, opensExample:
		if subject := x.expr(first); group && (first.Kind() == "constant" || first.Kind() == "scope_resolution") {
			inner.described = subject
		}
		d = x.Define(facts.Test, first.Or(n.Field("method")), n)
		d.Name = x.Str(literalText(first.Or(n.Field("method"))))
		d.Mark(facts.TestCase, !group)
		if inner.inSpec = group || x.inSpec; !inner.inSpec {
			inner.method = d
		}
	case x.inSpec && lower.OneOf(name, " let let! subject subject! "):
		d = x.member(first.Or(n.Field("method")), n)
	default:
		return false
	}
	d.SetBody(n.Field("block"))
	x.Inside(d, func() {
		if d.Kind == facts.Test && !d.Is(facts.TestCase) {
			inner.specScope = x.Scope()
		}
		x.within(inner, func() { d.Value = x.block(n.Field("block"), 0).value })
	})
	return true
}
