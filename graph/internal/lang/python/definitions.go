package python

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// lastName returns the name that a dotted name, a call or a subscript ends in.
func lastName(n syntax.Node) string {
	n = n.Field("function").Or(n.Field("value")).Or(n)
	return n.Field("attribute").Or(n).Text()
}

// decorate lowers the decorators around a definition, and sets the flags that the well-known ones stand for.
func (x *extractor) decorate(d *lower.Decl, whole syntax.Node) {
	for n := range whole.Children() {
		if n.Kind() != "decorator" {
			continue
		}
		d.Head = n.End()
		role := facts.Call
		switch name := lastName(n.First()); {
		case name == "setter", name == "deleter":
			d.Flags, role = d.Flags|facts.Setter, facts.Read
		case strings.HasSuffix(strings.ToLower(name), "property") || name == "getter" || name == "reify":
			d.Flags |= facts.Getter
		case name == "staticmethod", name == "classmethod":
			d.Flags |= facts.Static
		case name == "abstractmethod":
			d.Flags |= facts.Abstract
		case name == "overload":
			d.Flags |= facts.Overload
		case name == "override":
			d.Flags |= facts.Override
		case !keepsSignature(name):
			d.Flags |= facts.Open // it may supply arguments, or add members
		}
		d.Decorated = append(d.Decorated, x.As(role, x.expr(n.First(), nil)))
	}
}

func keepsSignature(decorator string) bool {
	switch decorator {
	case "cache", "lru_cache", "contextmanager", "asynccontextmanager", "final", "deprecated", "dataclass", "total_ordering",
		"runtime_checkable", "no_type_check", "unique":
		return true
	}
	return false
}

func isDecorated(whole syntax.Node, name string) bool {
	for n := range whole.Children() {
		if n.Kind() == "decorator" && lastName(n.First()) == name {
			return true
		}
	}
	return false
}

func (x *extractor) function(n, whole syntax.Node) {
	name := n.Field("name").Text()
	d := x.define(facts.Function, n.Field("name"), whole)
	d.SetBody(n.Child(":"))
	inner := &frame{owner: d, self: x.self, class: x.class}
	isMethod := x.In().Kind == facts.Type
	if isMethod {
		d.From, inner.self, inner.class = n.End(), "", x.In() // in def list(self) -> list, the second is the builtin
		d.Mark(facts.Constructor, name == "__init__")
		d.Mark(facts.Static, name == "__new__" || name == "__init_subclass__" || name == "__class_getitem__")
		d.Mark(facts.Abstract, x.In().Is(facts.Interface) && isEmpty(n.Field("body")))
		x.In().Mark(facts.Open, name == "__getattr__" || name == "__getattribute__")
	} else if name == "__getattr__" && d.Parent == 0 {
		x.Header().Open = 1
	}
	isFixture := isDecorated(whole, "fixture")
	d.Mark(facts.TestCase, strings.HasPrefix(name, "test") && !isFixture && x.Around(facts.Function) == nil)

	// Decorators, defaults and annotations belong to the function, but see the names around it.
	x.Open()
	x.For(d, func() {
		x.decorate(d, whole)
		x.typeParams(n.Field("type_parameters"))
		x.params(inner, n.Field("parameters"), isMethod && !isDecorated(whole, "staticmethod"))
		if isFixture || d.Is(facts.TestCase) {
			x.requestFixtures(d)
		}
		d.Type = x.annotation(n.Field("return_type"))
	})
	x.body(inner, func() { x.block(n.Field("body")) })
	x.Close()
	if d.Flags |= facts.Inferred; inner.yields != nil {
		d.Value = x.Builtin("Generator", x.Union(inner.yields...))
	}
	x.noteIfSkipped(d, n.Field("body"))
}

func isEmpty(body syntax.Node) bool {
	last := body.Last()
	return last.Kind() == "pass_statement" || last.First().Kind() == "ellipsis" || last.First().Kind() == "string"
}

// body lowers the inside of a function or a class, in a frame of its own.
func (x *extractor) body(inner *frame, lower func()) {
	outer := x.frame
	x.Inside(inner.owner, func() {
		x.frame, inner.scope = inner, x.Scope()
		for _, id := range inner.owner.Params() {
			x.Bind(x.Decl(id), inner.scope)
		}
		lower()
	})
	x.frame = outer
}

func (x *extractor) params(inner *frame, list syntax.Node, bound bool) {
	keywordOnly := false
	for n := range list.Children() {
		switch n.Kind() {
		case "keyword_separator":
			keywordOnly = true
			continue
		case "positional_separator":
			for _, id := range inner.owner.Params() {
				x.Decl(id).Flags |= facts.PositionalOnly
			}
			continue
		}
		name := n.Field("name").Or(n)
		if n.Kind() == "typed_parameter" {
			name = n.First()
		}
		d := x.Define(facts.Param, name.Child("identifier").Or(name), n)
		d.Type = x.annotation(n.Field("type"))
		d.Value = x.expr(n.Field("value"), x.Expect(d.Type))
		d.Mark(facts.Optional, n.Field("value").Ok())
		d.Mark(facts.KeywordOnly, keywordOnly)
		d.Mark(facts.Variadic, name.Kind() == "list_splat_pattern")
		d.Mark(facts.Keywords, name.Kind() == "dictionary_splat_pattern")
		if keywordOnly = keywordOnly || d.Is(facts.Variadic); d.Type != 0 && name.Kind() == "identifier" {
			inner.annotated = set(inner.annotated, name.Text(), d.Type)
		}
		if bound && name.Kind() == "identifier" {
			d.Flags, d.Value, inner.self = d.Flags|facts.SelfParam, x.Group(facts.OpSelf), name.Text()
		}
		bound = false
	}
}

// requestFixtures lets pytest supply each parameter of a test or of a fixture.
func (x *extractor) requestFixtures(fn *lower.Decl) {
	for _, id := range fn.Params() {
		if p := x.Decl(id); !p.Is(facts.SelfParam | facts.Optional | facts.Variadic | facts.Keywords) {
			supplier := x.Add(facts.Expr{Op: facts.OpSupplied, Role: facts.Read, Name: p.Name, Pos: p.Pos})
			p.Value = x.Word(facts.OpSpecial, fixtureOp, supplier)
		}
	}
}

func (x *extractor) typeParams(list syntax.Node) {
	var param *lower.Decl
	isDefault := false
	for n := range list.Tokens() {
		if !n.Named() {
			isDefault = n.Text() == "=" || isDefault && n.IsComment() // the grammar was shown a comma
			continue
		}
		if isDefault && param != nil {
			param.Value = x.annotation(n)
			continue
		}
		name, bound := n.First(), syntax.Node{}
		if name.Kind() == "constrained_type" {
			name, bound = name.First().First(), name.Last()
		}
		if param = x.Declare(facts.TypeParam, name.Child("identifier").Or(name), n); bound.Ok() {
			param.Type = x.annotation(bound)
		}
	}
}

func (x *extractor) classDefinition(n, whole syntax.Node) {
	d := x.define(facts.Type, n.Field("name"), whole)
	d.SetBody(n.Child(":"))
	x.Open()
	defer x.Close()
	x.For(d, func() {
		x.decorate(d, whole)
		x.typeParams(n.Field("type_parameters"))
		for base := range n.Field("superclasses").Children() {
			x.base(d, base)
		}
	})
	// class A(A) inherits from an earlier A, so the name is not yet this class among its own bases.
	if bases := n.Field("superclasses"); hasBase(bases, n.Field("name").Text()) {
		d.From = bases.End()
	}
	for member := range n.Field("body").Children() {
		member = member.Field("definition").Or(member)
		x.NoteMember(d, member.Field("name").Or(member.First().Field("left")).Text())
	}
	plain := !d.Is(facts.Open) && len(d.Decorated) == 0
	x.body(&frame{owner: d}, func() {
		x.Seal()
		x.block(n.Field("body"))
		// If its body opened the class, that was by __getattr__ or by setattr(self, key, value).
		d.Mark(facts.CopiesFields, plain && d.Is(facts.Open) && !strings.Contains(n.Text(), "__getattr") && !strings.Contains(n.Text(), "locals()"))
		if isDecorated(whole, "dataclass") || lastName(n.Field("superclasses").First()) == "NamedTuple" {
			x.dataclass(d, n, whole)
		}
	})
}

func hasBase(bases syntax.Node, name string) bool {
	for base := range bases.Children() {
		if base.Text() == name {
			return true
		}
	}
	return false
}

func (x *extractor) base(class *lower.Decl, n syntax.Node) {
	switch name := lastName(n); {
	case n.Kind() == "keyword_argument":
		x.expr(n.Field("value"), nil)
		class.Mark(facts.Abstract, name == "ABCMeta")
		class.Mark(facts.Open, n.Field("name").Text() == "metaclass" && name != "ABCMeta")
	case n.Kind() == "subscript":
		class.Mark(facts.Interface, name == "Protocol")
		class.Extends = append(class.Extends, x.As(facts.Inherit, x.annotation(n)))
	default:
		class.Mark(facts.Interface, name == "Protocol")
		class.Mark(facts.Abstract, name == "ABC")
		class.Extends = append(class.Extends, x.As(facts.Inherit, x.expr(n, nil)))
	}
}

// dataclass adds the constructor that the decorator, or NamedTuple, writes. With bases or init=, its parameters cannot all be listed.
func (x *extractor) dataclass(class *lower.Decl, n, whole syntax.Node) {
	if strings.Contains(n.Field("body").Text(), "def __init__") {
		return
	}
	d := x.Define(facts.Function, n.Field("name"), n.Field("name"))
	d.Name, d.Flags = x.Str("__init__"), facts.Constructor|facts.Implicit
	d.Mark(facts.Open, len(class.Extends) > 0 || strings.Contains(whole.Text(), "init="))
	byKeyword := keywordOnlyOption(whole.Text()[:n.Start()-whole.Start()]) == "True"
	var positional, keywords []syntax.Node // the second come last, wherever they are written
	for statement := range n.Field("body").Children() {
		field := statement.First()
		switch typ, option := field.Field("type"), keywordOnlyOption(field.Field("right").Text()); {
		case !typ.Ok(), strings.Contains(typ.Text(), "ClassVar"):
		case strings.HasSuffix(typ.Text(), "KW_ONLY"): // _: KW_ONLY
			byKeyword = true
		case option == "True", option == "" && byKeyword:
			keywords = append(keywords, field)
		default:
			positional = append(positional, field)
		}
	}
	x.For(d, func() {
		for i, field := range append(positional, keywords...) {
			p := x.Define(facts.Param, field.Field("left"), field)
			p.Type = x.annotated[field.Field("left").Text()]
			p.Mark(facts.Optional, field.Field("right").Ok())
			p.Mark(facts.KeywordOnly, i >= len(positional))
		}
	})
}

// keywordOnlyOption returns the first word of what some arguments give for kw_only, or "".
func keywordOnlyOption(arguments string) string {
	_, value, _ := strings.Cut(strings.Join(strings.Fields(arguments), ""), "kw_only=")
	return value[:strings.IndexAny(value+",", ",)")]
}
