package c

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// extractor lowers one file.
type extractor struct {
	*lower.Builder
	*prescan
	root     syntax.Node
	excerpts *syntax.Excerpts
	// templates are the lists of parameters before the declaration being read.
	templates []syntax.Node
	// access is what the members being read are flagged with.
	access facts.Flags
	// inExcerpt is true while tokens are read that the file's own tree lacks.
	inExcerpt bool
	// hashed counts the directives that have gone into a hash.
	hashed int
}

func (x *extractor) file() {
	x.statements(x.root)
	x.catchUp(x.In().End)
	for _, d := range x.directives {
		switch spec, quoted := d.included(); {
		case x.anyBranch(d.start, func(b branch) bool { return b.never }):
		case quoted:
			x.Module(spec, d.words[0].at)
		case spec != "":
			x.Module("<"+spec+">", d.words[0].at)
		case d.name == "define" && len(d.words) > 0:
			x.define(d)
		}
	}
}

func mix(hash uint32, tokens []token) uint32 {
	h := fnv.New32a()
	for _, t := range tokens {
		_, _ = h.Write([]byte(t.text + " ")) // a hash takes all
	}
	return hash*31 + h.Sum32()
}

// catchUp lowers what the grammar did not see before an offset, as part of the declaration being built.
func (x *extractor) catchUp(pos uint32) {
	if x.inExcerpt {
		return
	}
	in := x.In()
	for in.ID != 0 && (in.Name == 0 || in.Kind == facts.Namespace) {
		in = x.Decl(in.Parent)
	}
	for ; x.hashed < len(x.directives) && x.directives[x.hashed].start < pos; x.hashed++ {
		if d := x.directives[x.hashed]; d.name != "define" {
			in.BodyHash = mix(in.BodyHash+uint32(len(d.name)), d.words)
		}
	}
	for len(x.erasures) > 0 && x.erasures[0].tokens[0].at < pos {
		e := x.erasures[0]
		x.erasures, in.BodyHash = x.erasures[1:], mix(in.BodyHash, e.tokens)
		switch first := e.tokens[0]; {
		case e.called:
			x.NameAt(first.text, first.at, facts.Call, facts.Values)
		case e.macro && len(e.tokens) == 1:
			x.NameAt(first.text, first.at, facts.Read, facts.Values)
		case e.macro:
			x.excerpt(e.tokens)
		}
	}
}

// excerpt parses some tokens as statements and lowers them. It returns the value of the first.
func (x *extractor) excerpt(tokens []token) facts.ExprID {
	start, end := tokens[0].at, tokens[len(tokens)-1].end()
	s := &prescan{code: tokens, draft: x.excerpts.Draft()}
	s.blank(start, end)
	for i, t := range tokens {
		switch {
		case t.text == "##" && i > 0 && i+1 < len(tokens) && tokens[i-1].text != ",": // one name, which stands for nothing
			s.write(tokens[i-1].end(), strings.Repeat("_", int(tokens[i+1].at-tokens[i-1].end())))
		case t.text[0] != '#':
			s.write(t.at, t.text)
		}
	}
	s.pairBrackets()
	s.body(0, len(tokens))
	s.simplify()
	root, _ := x.excerpts.Parse("{", start, end, ";}")
	outer := x.inExcerpt
	x.inExcerpt = true
	defer func() { x.inExcerpt = outer }()
	if first := root.First().First(); first.Kind() == "expression_statement" && !first.Next().Ok() {
		return x.expr(first.First())
	}
	x.statement(root)
	return 0
}

// define lowers a macro as a function if it has parameters, and else as a constant.
func (x *extractor) define(line directive) {
	name, body := line.words[0], line.words[1:]
	d := x.Anonymous(facts.Constant, x.In())
	d.Name, d.Pos, d.Start, d.Space = x.Str(name.text), name.at, line.start, facts.Values|facts.Types|macros
	d.Body, d.End = name.end(), line.end
	x.scopeFlags(d, x.kind != header)
	x.Inside(d, func() {
		if len(body) > 0 && body[0].text == "(" && body[0].at == name.end() {
			end := max(slices.IndexFunc(body, func(t token) bool { return t.text == ")" }), 0)
			d.Kind, d.Space, d.Body, d.SigHash = facts.Function, facts.Values|macros, body[end].end(), mix(0, body[:end])
			d.Flags |= facts.Lenient
			x.macroParameters(body[:end], name)
			body = body[end+1:]
		}
		switch d.BodyHash = mix(0, body); {
		case len(body) == 1 && isName(body[0].text):
			d.Value = x.NameAt(body[0].text, body[0].at, facts.Read, facts.Values|facts.Types)
		case len(body) == 1:
			d.Value = x.literal(body[0].text, body[0].at)
		case slices.ContainsFunc(body, func(t token) bool { return isName(t.text) }):
			d.Value = x.excerpt(body)
		}
	})
}

func (x *extractor) macroParameters(list []token, macro token) {
	var last *lower.Decl
	for i, t := range list {
		if isWord(t.text) || t.text == "." && lower.OneOf(list[i-1].text, " ( , ") {
			last = x.Define(facts.Param, syntax.Node{}, x.root)
			last.Name, last.Pos, last.Start, last.End = x.Str(t.text), t.at, macro.at, t.end()
			x.Bind(last, x.Scope())
		}
		if t.text == "." && last != nil {
			last.Flags |= facts.Variadic
		}
	}
}

// headName returns what to call the function whose head a macro stands for. A test of a fixture has that as its owner.
func headName(head []token) (owner token, name string, test bool) {
	macro, arguments := head[0].text, head[2:max(len(head)-1, 2)]
	test = len(arguments) > 0 && (strings.Contains("_"+macro+"_", "_TEST_") || macro == "SCENARIO")
	switch {
	case !test:
		return owner, spell(head), false
	case len(arguments) == 3 && lower.OneOf(macro, " TEST_F TEST_P TYPED_TEST TYPED_TEST_P "):
		return arguments[0], arguments[2].text, true
	case len(arguments) == 3 && macro == "TEST":
		return owner, arguments[0].text + "." + arguments[2].text, true
	case len(arguments) >= 3 && (macro == "TEST_CASE_METHOD" || macro == "TEST_CASE_FIXTURE"):
		return arguments[0], strings.Trim(arguments[2].text, `"`), true
	}
	return owner, cmp.Or(strings.Trim(arguments[0].text, `"`), macro), true
}

// macroFunction lowers a block that follows a macro among the declarations.
func (x *extractor) macroFunction(n syntax.Node, head []token) {
	owner, name, test := headName(head)
	var receiver facts.ExprID
	if owner.text != "" {
		receiver = x.NameAt(owner.text, owner.at, facts.Annotation, facts.Types)
	}
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Name, d.Receiver, d.Space = x.Str(name), receiver, constructors // no code can name it
	if test {
		d.Kind, d.Flags = facts.Test, facts.TestCase|facts.TestCode
	}
	x.Inside(d, func() {
		d.Decorated = append(d.Decorated, x.NameAt(head[0].text, head[0].at, facts.Call, facts.Values))
		x.statement(n.Field("body"))
	})
}
