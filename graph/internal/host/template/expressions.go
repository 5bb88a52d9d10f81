package template

import "ripple/graph/internal/facts"

// This file reads the expressions that Django, Jinja, Twig, Angular and Spring have in common.

const (
	operators = " + - * / % ~ < > <= >= == != || && ?? ? ?: .. and or not in is if else eq ne lt gt le ge matches starts ends instanceof "
	constants = " true false null none undefined True False None nil this "
)

// arguments reads expressions up to a closing bracket, or to the end. Commas between them may be left out.
func (r *reader) arguments() (args []facts.ExprID) {
	for r.more() && !r.peek(0).isAny(" ) ] } ") {
		switch t := r.peek(0); {
		case t.isAny(" , ; : = => with only "):
			r.next()
		case t.is("as") && r.peek(1).kind == word && len(args) > 0: // {% url "cart" as target %}
			r.next()
			r.declare(r.next(), args[len(args)-1])
		case t.kind == word && r.peek(1).is("=") && r.owner == nil:
			r.tokens = r.tokens[2:]
			args = append(args, r.Word(facts.OpNamed, t.text, r.expression()))
		default:
			args = append(args, r.expression())
		}
	}
	return args
}

// rest reads all that is left, past any bracket that nothing opened.
func (r *reader) rest() (args []facts.ExprID) {
	for r.more() {
		args = append(args, r.arguments()...)
		r.next()
	}
	return args
}

// expression reads operands with operators between them. It takes at least one token.
func (r *reader) expression() facts.ExprID {
	parts := []facts.ExprID{r.filtered()}
	joins, asked := true, 0
	for r.peek(0).isAny(operators) || asked > 0 && r.peek(0).is(":") {
		operator := r.next()
		joins = joins && operator.isAny(" ~ + ")
		if operator.is("?") {
			asked++
		}
		if operator.is("is") && r.owner == nil { // a test: n is not divisibleby(3)
			if r.take("not"); r.peek(0).kind == word {
				r.mark(Applies, r.next())
			}
			continue
		}
		if r.more() && !r.peek(0).isAny(" ) ] } , ") {
			parts = append(parts, r.filtered())
		}
	}
	switch {
	case len(parts) == 1:
		return parts[0]
	case joins:
		return r.Add(facts.Expr{Op: facts.OpTemplate, List: r.List(parts...)})
	}
	return 0
}

// filtered reads an operand with its filters: name|default:"x"|truncate(9).
func (r *reader) filtered() facts.ExprID {
	value := r.operand()
	for r.peek(0).is("|") && r.peek(1).kind == word {
		r.next()
		name, args := r.next(), []facts.ExprID{value}
		if r.take("(") {
			args = append(args, r.bracketed()...)
		}
		for r.take(":") && r.more() {
			args = append(args, r.operand())
		}
		if value = r.apply(name, args...); name.isAny(keepsType) {
			value = args[0]
		}
		value = r.postfix(value)
	}
	return value
}

// keepsType lists the filters that give a value like the one that they get.
const keepsType = " async default slice reverse sort dictsort list filter selectattr rejectattr "

func (r *reader) bracketed() (args []facts.ExprID) {
	if r.depth++; r.depth < maxDepth {
		args = r.arguments()
	}
	r.depth--
	r.next()
	return args
}

func (r *reader) operand() facts.ExprID {
	for r.peek(0).isAny(" ! - not new typeof ") {
		r.next()
	}
	var value facts.ExprID
	switch t := r.next(); {
	case t.kind == quoted:
		value = r.String(t.text, t.pos)
	case t.is("this") && r.owner != nil:
		value = r.owner()
	case t.isAny(constants), t.isAny(operators):
	case t.is("#") && r.peek(0).kind == word: // Thymeleaf's own #strings
		r.next()
	case t.kind == word && r.peek(0).is("(") && r.owner == nil:
		r.next()
		value = r.apply(t, r.bracketed()...)
	case t.kind == word:
		value = r.variable(t)
	case t.is("("):
		if inner := r.bracketed(); len(inner) == 1 {
			value = inner[0]
		}
	case t.is("["):
		value = r.Add(facts.Expr{Op: facts.OpItems, Pos: t.pos, List: r.List(r.bracketed()...)})
	case t.is("{"):
		value = r.object(t)
	}
	return r.postfix(value)
}

func (r *reader) object(brace token) facts.ExprID {
	var items []facts.ExprID
	r.depth++
	for r.depth < maxDepth && r.more() && !r.take("}") {
		switch key := r.peek(0); {
		case r.take(","):
		case r.peek(1).is(":"):
			r.tokens = r.tokens[2:]
			items = append(items, r.Pair(key.text, key.pos, 0, r.expression()))
		default:
			r.expression()
		}
	}
	r.depth--
	return r.Add(facts.Expr{Op: facts.OpItems, Pos: brace.pos, List: r.List(items...)})
}

// maxChain bounds the members and calls that follow one operand.
const maxChain = 100

func (r *reader) postfix(value facts.ExprID) facts.ExprID {
	for range maxChain {
		switch t := r.peek(0); {
		case t.isAny(" . ?. !. ") && r.peek(1).kind == word:
			r.next()
			value = r.member(value, r.next())
		case t.is(".") && r.peek(1).kind == number: // Django's books.0
			r.tokens = r.tokens[2:]
			value = r.Get(value, itemMember)
		case t.is("(") && !t.spaced:
			r.next()
			call := r.Call(facts.OpCall, value)
			r.SetArgs(call, r.bracketed())
			value = call
		case t.is("[") && !t.spaced:
			r.next()
			r.bracketed()
			value = r.Get(value, itemMember)
		default:
			return value
		}
	}
	return 0
}
