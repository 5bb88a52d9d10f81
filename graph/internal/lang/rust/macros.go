package rust

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// maxMacroDepth bounds the macros inside macros that are read, since each is parsed anew.
const maxMacroDepth = 12

// macro lowers a use of a macro. The grammar leaves its arguments as tokens, so they are parsed again:
// as a list of expressions or as statements, whichever they are.
func (x *extractor) macro(n syntax.Node) facts.ExprID {
	path := n.Field("macro")
	name, tokens := path.Field("name").Or(path).Text(), n.Child("token_tree")
	x.path(path, facts.Call, macros)
	if name == "include" || name == "include_proto" {
		x.Header().Open = 1
	}
	x.In().Mark(facts.Open, isImpl(&x.In().Decl))
	var values []facts.ExprID
	if x.macroDepth < maxMacroDepth && tokens.Count() > 0 && tokens.End()-tokens.Start() > 2 && !lower.OneOf(name, " cfg stringify quote quote_spanned parse_quote ") {
		x.macroDepth++
		values = x.macroArguments(name, tokens)
		x.macroDepth--
	}
	switch name {
	case "vec":
		return x.Builtin("Vec", firstOf(values))
	case "format":
		return x.Format(x.Builtin("String"), values)
	case "routes": // Rocket's list of handlers
		return x.Builtin("Vec", values...)
	case "dbg", "pin":
		return firstOf(values)
	case "ready", "try":
		return x.Word(facts.OpUnwrap, "_ok", firstOf(values))
	case "panic", "unreachable", "todo", "unimplemented", "bail":
		return x.Group(facts.OpNull)
	}
	return 0
}

func (x *extractor) macroArguments(name string, tokens syntax.Node) []facts.ExprID {
	if lower.OneOf(name, " matches assert_matches ") && x.matches(tokens) {
		return nil
	}
	if x.amongItems() || tokens.Text()[0] == '{' {
		if block, clean := x.reparse(tokens, "{}", nil); clean {
			x.made(block)
			return nil
		}
	}
	if name == "json" {
		x.objectsAsLists(tokens)
	}
	list, clean := x.reparse(tokens, "[]", nil)
	if !clean {
		list, _ = x.reparse(tokens, "[]", separate)
	}
	x.Open()
	defer x.Close()
	return lower.Map(list, x.expr)
}

// made lowers the statements that a macro is given. Items among them are taken to come out as they went in.
func (x *extractor) made(block syntax.Node) {
	if x.amongItems() {
		x.statements(block)
	} else {
		x.expr(block)
	}
}

// separate turns the marks of a macro's own notation, as in info!(target: "a", %b => c), into what a list can hold.
func separate(token syntax.Node, text []byte) {
	switch token.Text() {
	case "=>", ";", ":":
		copy(text, ", ")
	case "%":
		text[0] = '*'
	}
}

// objectsAsLists rewrites each object in json!({"token": self.token()}) as a list of its keys and values.
func (x *extractor) objectsAsLists(tokens syntax.Node) {
	draft := x.excerpts.Draft()
	for n := range tokens.Descendants() {
		if n.Kind() != "token_tree" || n.Text()[0] != '{' || !n.Has(":") || n.Has(";") {
			continue
		}
		if isStruct := n.First().Kind() == "identifier"; isStruct && n != tokens {
			continue
		}
		draft[n.Start()], draft[n.End()-1] = '[', ']'
		for token := range n.Tokens() {
			separate(token, draft[token.Start():token.End()])
		}
	}
}

// matches lowers the arguments of matches!(value, pattern if guard), and reports whether they have that form.
func (x *extractor) matches(tokens syntax.Node) bool {
	comma := tokens.Child(",")
	if !comma.Ok() {
		return false
	}
	value, valueRead := x.excerpts.Parse("[", tokens.Start()+1, comma.Start(), "];")
	arms, armsRead := x.excerpts.Parse("match x{", comma.End(), secondArgumentEnd(tokens), "=>0}")
	if !valueRead || !armsRead {
		return false
	}
	x.Open()
	defer x.Close()
	pattern := arms.First().First().Field("body").First().Field("pattern")
	x.pattern(pattern.First(), x.expr(value.First().First().First()), pattern.Start())
	x.expr(pattern.Field("condition"))
	return true
}

// secondArgumentEnd returns where the second argument ends.
func secondArgumentEnd(tokens syntax.Node) uint32 {
	first := tokens.Child(",")
	for token := range tokens.Tokens() {
		if token.Kind() == "," && token != first {
			return token.Start()
		}
	}
	return tokens.End() - 1
}

// reparse parses what lies between the brackets of a token tree as if other brackets stood there, after edit has
// had its way with each token. It returns the block or the array, and whether that is free of errors.
func (x *extractor) reparse(tokens syntax.Node, brackets string, edit func(token syntax.Node, text []byte)) (syntax.Node, bool) {
	if edit != nil {
		for token := range tokens.Tokens() {
			edit(token, x.excerpts.Draft()[token.Start():token.End()])
		}
	}
	root, clean := x.excerpts.Parse(brackets[:1], tokens.Start()+1, tokens.End()-1, brackets[1:]+";")
	if statement := root.First(); statement.Kind() == "expression_statement" {
		return statement.First(), clean
	}
	return root, false
}

// macroDefinition lowers macro_rules as a function, with the calls that can be read in what it expands to.
func (x *extractor) macroDefinition(n syntax.Node) {
	d := x.declare(facts.Function, macros, n)
	d.Flags, d.Body = d.Flags&^facts.Private|facts.Lenient, n.Field("name").End()
	if x.macroDepth >= maxMacroDepth {
		return
	}
	x.macroDepth++
	x.Inside(d, func() {
		for rule := range n.Children() {
			if body := rule.Field("right"); body.Count() > 0 && body.End()-body.Start() > 2 {
				block, _ := x.reparse(body, "{}", nil)
				x.expr(block)
			}
		}
	})
	x.macroDepth--
}
