package c

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// declaratorParts is what a declarator says besides its type.
type declaratorParts struct {
	scopes      []syntax.Node
	name, value syntax.Node
	// function is the declarator with the parameters, if a function is declared, and bindings is the [a, b] of auto.
	function, bindings syntax.Node
	// indirect is true for a pointer or an array, and assigned if the value follows "=".
	indirect, reference, assigned bool
}

// inner returns the declarator inside another.
func inner(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "reference_declarator", "abstract_reference_declarator", "parenthesized_declarator", "abstract_parenthesized_declarator", "variadic_declarator":
		return n.Last()
	case "attributed_declarator":
		return n.First()
	}
	return n.Field("declarator")
}

func split(n syntax.Node) (p declaratorParts) {
	absent := n.Child("")
	p.name, p.value, p.function, p.bindings = absent, absent, absent, absent
	for ; n.Ok(); n = inner(n) {
		switch kind := strings.TrimPrefix(n.Kind(), "abstract_"); kind {
		case "init_declarator":
			p.value, p.assigned = n.Field("value"), n.Has("=")
		case "function_declarator":
			p.function = n
		case "pointer_declarator", "array_declarator":
			p.function, p.indirect = absent, true
		case "reference_declarator":
			p.function, p.reference = absent, true
		case "structured_binding_declarator":
			p.bindings = n
		case "parenthesized_declarator", "attributed_declarator", "variadic_declarator":
		default:
			if p.scopes, p.name = unqualify(n); p.name.Kind() == "operator_cast" {
				p.function = split(p.name.Field("declarator")).function
			} else if p.name.Kind() == "template_function" || p.name.Kind() == "template_method" {
				p.name = p.name.Field("name")
			}
			return p
		}
	}
	return p
}

// unqualify splits a::b::c into its qualifiers and its last name.
func unqualify(n syntax.Node) (scopes []syntax.Node, name syntax.Node) {
	for ; n.Kind() == "qualified_identifier"; n = n.Last() {
		if scope := n.Field("scope"); scope.Ok() {
			scopes = append(scopes, scope)
		}
	}
	return scopes, n
}

// nameText spells a name without its template arguments, and an operator without spaces.
func nameText(n syntax.Node) string {
	text := n.Text()
	switch n.Kind() {
	case "template_type", "template_function", "template_method":
		return nameText(n.Field("name"))
	case "operator_cast":
		text, _, _ = strings.Cut(text, "(")
	case "operator_name", "destructor_name":
	default:
		return text
	}
	return strings.Join(strings.Fields(text), "")
}

// derived returns the type that a declarator makes of a base type. For a function, that is its result.
func (x *extractor) derived(typ facts.ExprID, declarator syntax.Node) facts.ExprID {
	declared := split(declarator).function
	for n := declarator; n.Ok() && n != declared; n = inner(n) {
		switch strings.TrimPrefix(n.Kind(), "abstract_") {
		case "pointer_declarator", "array_declarator":
			x.expr(n.Field("size"))
			if callable := x.At(typ).Op == facts.OpDecl && x.Decl(facts.DeclID(x.At(typ).N())).Kind == facts.Function; typ != 0 && !callable {
				typ = x.Builtin(pointer, typ)
			}
		case "function_declarator":
			typ = x.functionType(n, typ)
		}
	}
	return typ
}

func (x *extractor) functionType(declarator syntax.Node, result facts.ExprID) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, declarator)
	d.Type, d.Flags = result, facts.Open
	x.Inside(d, func() { x.parameters(declarator.Field("parameters")) })
	return x.Ref(d)
}

// typ lowers a type. That of auto is 0.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "placeholder_type_specifier":
		return 0
	case "primitive_type", "sized_type_specifier":
		return x.Builtin(primitiveName(n.Text()))
	case "type_identifier", "identifier", "qualified_identifier", "template_type":
		return x.path(n, facts.Annotation, facts.Types)
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if n.Field("body").Ok() {
			return x.tagged(n, syntax.Node{})
		}
		return x.path(n.Field("name"), facts.Annotation, tags)
	case "type_descriptor":
		declarator := n.Field("declarator")
		typ := x.derived(x.typ(n.Field("type")), declarator)
		if function := split(declarator).function; function.Ok() {
			return x.functionType(function, typ)
		}
		return typ
	case "dependent_type":
		return x.typ(n.Last())
	case "decltype":
		return x.Of(facts.OpTypeOf, x.expr(n.First()))
	}
	x.expr(n)
	return 0
}

// primitiveName gives one name to the spellings of a type, such as "unsigned" and "unsigned int".
func primitiveName(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if word != "int" && word != "signed" {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return "int"
	}
	return strings.Join(words, " ")
}

// path lowers a name that may have qualifiers and template arguments.
func (x *extractor) path(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	scopes, name := unqualify(n)
	var owner facts.ExprID
	if strings.HasPrefix(n.Text(), "::") {
		owner = x.Word(facts.OpModule, "::", 0)
	}
	for _, scope := range scopes {
		owner = x.step(owner, scope, facts.Annotation, facts.Types)
	}
	return x.step(owner, name, role, space)
}

// qualifier lowers the class or the namespace that stands before a name which is being defined.
func (x *extractor) qualifier(scopes []syntax.Node) (owner facts.ExprID) {
	for _, scope := range scopes {
		owner = x.step(owner, scope, facts.Annotation, facts.Types)
	}
	return owner
}

// step lowers one name of a path, as a member of its owner if it has one.
func (x *extractor) step(owner facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "dependent_name":
		return x.step(owner, n.Last(), role, space)
	case "template_type", "template_function", "template_method":
		generic := x.step(owner, n.Field("name"), role, space)
		return x.Of(facts.OpApply, generic, lower.Map(n.Field("arguments"), x.typ)...)
	case "decltype":
		return x.Of(facts.OpClass, x.typ(n))
	}
	name := nameText(n)
	switch {
	case name == "" || strings.Contains(name, "#"):
		return x.Add(facts.Expr{})
	case owner != 0:
		return x.MemberAt(owner, name, n.Start(), role, space)
	}
	return x.NameAt(name, n.Start(), role, space)
}

// maxSpelling bounds the text of a parameter that is compared.
const maxSpelling = 200

// spelling returns the type of a parameter as its other declarations would write it: without its name,
// its default and its qualifiers, and with const only where it tells overloads apart.
func spelling(param syntax.Node) string {
	declarator := param.Field("declarator")
	parts := split(declarator)
	var text strings.Builder
	if hasWord(param, "const") && (parts.indirect || parts.reference) {
		text.WriteString("const ")
	}
	if typ := param.Field("type"); typ.Kind() == "sized_type_specifier" {
		text.WriteString(primitiveName(typ.Text()))
	} else {
		for n := range typ.Descendants() {
			if n.IsLeaf() && (n.Kind() == "type_identifier" || n.Kind() == "primitive_type" || n.Kind() == "*") && text.Len() < maxSpelling {
				text.WriteString(n.Text())
			}
		}
	}
	for n := declarator; n.Ok() && n != parts.name; n = inner(n) {
		switch strings.TrimPrefix(n.Kind(), "abstract_") {
		case "pointer_declarator", "array_declarator":
			text.WriteByte('*')
		case "reference_declarator":
			if text.WriteByte('&'); n.Has("&&") {
				text.WriteByte('&')
			}
		}
	}
	return text.String()
}
