package python

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// annotation lowers a type. It reads the text and not the tree, since any part of a type may be in quotes.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	if !n.Ok() {
		return 0
	}
	var past uint32
	for part := range n.Descendants() { // such as the metadata in Annotated[User, Depends(current_user)]
		if part.Kind() == "call" && part.Start() >= past {
			x.expr(part, nil)
			past = part.End()
		}
	}
	r := typeReader{Builder: x.Builder, node: n, text: n.Text()}
	return r.union()
}

type typeReader struct {
	*lower.Builder
	node  syntax.Node
	text  string
	at    int
	depth int
}

// maxTypeDepth bounds the nesting of one type.
const maxTypeDepth = 40

// peek returns the next byte that matters, or 0. Quotes and parentheses only group, and so do not.
func (r *typeReader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		switch c := r.text[r.at]; {
		case c == '#':
			for r.at+1 < len(r.text) && r.text[r.at+1] != '\n' {
				r.at++
			}
		case c > ' ' && !strings.ContainsRune(`"'()*\`, rune(c)):
			return c
		}
	}
	return 0
}

func (r *typeReader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

func (r *typeReader) word() (word string, pos uint32) {
	r.peek()
	start := r.at
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; c != '_' && c < 0x80 && c-'0' > 9 && c|0x20-'a' > 25 {
			break
		}
	}
	return r.text[start:r.at], r.node.Start() + uint32(start)
}

// skip moves to the bracket that closes the list being read, or with toComma, to the end of its current item.
func (r *typeReader) skip(toComma bool) {
	for depth := 0; r.at < len(r.text); r.at++ {
		switch r.text[r.at] {
		case '[', '(':
			depth++
		case ']', ')':
			if depth--; depth < 0 {
				return
			}
		case ',':
			if depth == 0 && toComma {
				return
			}
		}
	}
}

func (r *typeReader) union() facts.ExprID {
	if r.depth++; r.depth > maxTypeDepth {
		return 0
	}
	options := []facts.ExprID{r.single()}
	for r.take('|') {
		options = append(options, r.single())
	}
	r.depth--
	return r.Union(options...)
}

// list reads the items up to a closing bracket. open is true if the last is an ellipsis, which is left out.
func (r *typeReader) list() (items []facts.ExprID, open bool) {
	for r.peek() != ']' && r.peek() != 0 {
		if open = strings.HasPrefix(r.text[r.at:], "..."); !open {
			items = append(items, r.union())
		}
		if r.peek() != ',' {
			r.skip(true)
		}
		if !r.take(',') {
			break
		}
	}
	r.take(']')
	return items, open
}

func (r *typeReader) single() facts.ExprID {
	if r.take('[') { // the parameters of a ParamSpec
		r.list()
		return 0
	}
	name, pos := r.word()
	var qualifier facts.ExprID
	for name != "" && r.take('.') {
		qualifier = r.name(qualifier, name, pos)
		name, pos = r.word()
	}
	if name == "" || strings.HasPrefix(r.text[r.at:], "(") {
		return 0
	}
	if !r.take('[') {
		return r.plain(qualifier, name, pos)
	}
	return r.generic(qualifier, name, pos)
}

func (r *typeReader) name(qualifier facts.ExprID, name string, pos uint32) facts.ExprID {
	if qualifier == 0 {
		return r.NameAt(name, pos, facts.Annotation, 0)
	}
	return r.MemberAt(qualifier, name, pos, facts.Annotation, 0)
}

func (r *typeReader) plain(qualifier facts.ExprID, name string, pos uint32) facts.ExprID {
	switch name {
	case "None", "NoReturn", "Never":
		return r.Group(facts.OpNull)
	case "Any", "Final", "ClassVar", "TypeAlias", "Callable", "type", "Type":
		return 0
	case "Self":
		return r.Add(facts.Expr{Op: facts.OpSelf, Space: facts.Types})
	}
	return r.name(qualifier, name, pos)
}

// generic reads the rest of name[…]. The forms of the typing module are operations, not classes.
func (r *typeReader) generic(qualifier facts.ExprID, name string, pos uint32) facts.ExprID {
	switch name {
	case "Callable":
		return r.callable(pos)
	case "Literal", "Annotated":
		var typ facts.ExprID
		if name == "Annotated" {
			typ = r.union()
		}
		r.skip(false)
		r.take(']')
		return typ
	}
	args, open := r.list()
	switch name {
	case "Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar", "Awaitable", "Mapped":
		return r.Union(args...)
	case "Coroutine": // await changes nothing here, so neither does this
		return r.Union(args[max(len(args)-1, 0):]...)
	case "type", "Type":
		return r.Of(facts.OpClass, r.Union(args...))
	case "tuple", "Tuple":
		if !open {
			return r.Group(facts.OpTuple, args...)
		}
	}
	return r.Of(facts.OpApply, r.name(qualifier, name, pos), args...)
}

func (r *typeReader) callable(pos uint32) facts.ExprID {
	d := r.Define(facts.Function, syntax.Node{}, r.node)
	d.Pos = pos
	var params []facts.ExprID
	listed := r.take('[')
	if listed {
		params, _ = r.list()
	} else {
		r.skip(true)
		params = []facts.ExprID{0}
	}
	r.take(',')
	if rest, _ := r.list(); len(rest) > 0 {
		d.Type = rest[0]
	}
	r.For(d, func() {
		for _, typ := range params {
			p := r.Define(facts.Param, syntax.Node{}, r.node)
			p.Type = typ
			p.Mark(facts.Variadic, !listed)
		}
	})
	return r.Ref(d)
}
