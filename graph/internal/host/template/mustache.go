package template

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
)

// This file reads Go templates and Handlebars. In both, a function stands before its arguments,
// and blocks change the value that members are read from.

// Dot is the variable for the value that members are read from. Outside any block, it is all that the view passes.
const Dot = "."

// actions hands each {{…}} that is no comment to read.
func (r *reader) actions(read func()) {
	for at := markup.Index(r.src, 0, "{{"); at < len(r.src); at = markup.Index(r.src, at, "{{") {
		code := trimmed(r.src, markup.Span{Start: at + 2, End: markup.Index(r.src, at+2, "}}")})
		switch text := strings.TrimSpace(code.In(r.src)); {
		case strings.HasPrefix(text, "/*"):
			at = markup.Index(r.src, at, "*/")
		case strings.HasPrefix(text, "!--"):
			at = markup.Index(r.src, at, "--}}")
		case strings.HasPrefix(text, "!"):
			at = code.End
		default:
			r.enter(code)
			read()
			at = code.End
		}
	}
}

func (r *reader) dot(pos uint32) facts.ExprID { return r.NameAt(Dot, pos, 0, facts.Values) }

func (r *reader) goTemplate() {
	r.actions(func() {
		if r.take("else") {
			r.close()
			if !r.more() {
				r.open()
			}
		}
		switch keyword := r.peek(0); {
		case r.take("end"):
			r.close()
		case keyword.isAny(" define block "):
			r.call(r.next(), r.terms(r.goTerm)...)
			r.open()
		case keyword.isAny(" if range with "):
			r.open()
			r.goBlock(r.next())
		default:
			r.goBlock(token{})
		}
	})
}

func (r *reader) goBlock(keyword token) {
	var names []token
	if strings.HasPrefix(r.peek(0).text, "$") && r.peek(1).isAny(" := = , ") {
		names = r.names()
		r.next()
	}
	value := r.pipeline()
	if keyword.is("range") {
		value = r.Get(value, itemMember)
	}
	r.declareLast(names, value)
	if keyword.isAny(" range with ") {
		r.declare(token{text: Dot, pos: keyword.pos}, value)
	}
}

// pipeline reads commands, each of which gets the result of the one before as its last argument.
func (r *reader) pipeline() (value facts.ExprID) {
	var piped []facts.ExprID
	for {
		if name := r.peek(0); isGoFunction(name) && (!r.peek(1).is(".") || r.peek(1).spaced) {
			r.next()
			value = r.apply(name, append(r.terms(r.goTerm), piped...)...)
		} else if value = r.goTerm(); r.hasTerm() || piped != nil {
			value = r.Call(facts.OpCall, value)
			r.SetArgs(value, append(r.terms(r.goTerm), piped...))
		}
		if piped = []facts.ExprID{value}; !r.take("|") {
			return value
		}
	}
}

func isGoFunction(t token) bool { return t.kind == word && t.text[0] != '$' && !t.isAny(constants) }

func (r *reader) hasTerm() bool { return r.more() && !r.peek(0).isAny(" | ) } as ") }

func (r *reader) terms(read func() facts.ExprID) (args []facts.ExprID) {
	for r.hasTerm() {
		args = append(args, read())
	}
	return args
}

// nested reads what lies inside another expression.
func (r *reader) nested(read func() facts.ExprID) (value facts.ExprID) {
	if r.depth++; r.depth < maxDepth {
		value = read()
	}
	r.depth--
	return value
}

func (r *reader) goTerm() (value facts.ExprID) {
	switch t := r.next(); {
	case t.kind == quoted:
		return r.String(t.text, t.pos)
	case t.is("("):
		value = r.nested(r.pipeline)
		r.take(")")
	case t.is("."):
		if value = r.dot(t.pos); r.peek(0).kind == word && !r.peek(0).spaced {
			value = r.member(value, r.next())
		}
	case isGoFunction(t):
		value = r.apply(t)
	case t.kind == word && t.text[0] == '$':
		value = r.NameAt(t.text, t.pos, 0, facts.Values)
	}
	return r.path(value)
}

// path reads the members that follow a value with no space between.
func (r *reader) path(value facts.ExprID) facts.ExprID {
	for steps := 0; steps < maxChain && r.peek(0).is(".") && !r.peek(0).spaced && r.peek(1).kind == word; steps++ {
		r.next()
		value = r.member(value, r.next())
	}
	return value
}

func (r *reader) handlebars() {
	r.actions(func() {
		r.take("{")
		opens := r.take("#") || r.take("^")
		if opens {
			r.open()
		}
		switch {
		case r.take("/"):
			r.close()
		case r.take("*"): // {{#*inline "row"}}
		case r.take(">"):
			if name := r.joined(); name.kind == word || name.kind == quoted {
				r.call(token{text: "partial", pos: name.pos}, append([]facts.ExprID{r.String(name.text, name.pos)}, r.terms(r.handlebarsTerm)...)...)
			}
		case opens && r.peek(0).isAny(" each with "):
			r.handlebarsBlock(r.next())
		default:
			r.take("else")
			r.helper()
		}
	})
}

func (r *reader) handlebarsBlock(keyword token) {
	value := r.handlebarsTerm()
	if keyword.is("each") {
		value = r.Get(value, itemMember)
	}
	if r.take("as") && r.take("|") {
		r.declare(r.next(), value)
	}
	r.declare(token{text: Dot, pos: keyword.pos}, value)
}

// helper reads a helper with its arguments, or a lone path. A lone name may be either.
func (r *reader) helper() facts.ExprID {
	if r.peek(0).kind != word || r.peek(1).is(".") {
		return r.handlebarsTerm()
	}
	if r.peek(1).kind == end || r.peek(1).isAny(" } ) ") {
		r.mark(Applies, r.peek(0))
		return r.handlebarsTerm()
	}
	return r.apply(r.joined(), r.terms(r.handlebarsTerm)...)
}

func (r *reader) handlebarsTerm() facts.ExprID {
	switch t := r.next(); {
	case t.kind == quoted:
		return r.String(t.text, t.pos)
	case t.is("("):
		defer r.take(")")
		return r.nested(r.helper)
	case t.is("this"):
		return r.path(r.dot(t.pos))
	case t.isAny(" @ / "): // @index and ../title belong to no value that is known
		r.next()
		return r.path(0)
	case t.kind != word, t.isAny(constants):
		return 0
	case r.take("="):
		return r.Word(facts.OpNamed, t.text, r.nested(r.handlebarsTerm))
	case r.locals[t.text] == 0 && r.locals[Dot] > 0:
		return r.path(r.member(r.dot(t.pos), t))
	default:
		return r.path(r.variable(t))
	}
}
