package template

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
)

// jinja reads the syntax of Django, Jinja, Twig, Nunjucks, Liquid and Tera.
func (r *reader) jinja() {
	for at := 0; ; {
		if at = markup.Index(r.src, at, "{"); at+2 > len(r.src) {
			return
		}
		closer := map[byte]string{'{': "}}", '%': "%}", '#': "#}"}[r.src[at+1]]
		if closer == "" {
			at++
			continue
		}
		code := markup.Span{Start: at + 2, End: markup.Index(r.src, at+2, closer)}
		at = code.End
		if r.enter(trimmed(r.src, code)); closer == "}}" {
			r.rest()
		} else if closer == "%}" && r.peek(0).kind == word {
			if tag := r.next(); tag.isAny(" comment verbatim raw ") {
				at = markup.Index(r.src, at, "end"+tag.text)
			} else {
				r.tag(tag)
			}
		}
	}
}

// trimmed leaves out the marks that trim white space, as in {%- if x -%}.
func trimmed(src string, code markup.Span) markup.Span {
	text := strings.TrimLeft(code.In(src), "-~+")
	code.Start = code.End - len(text)
	code.End = code.Start + len(strings.TrimRight(text, "-~+"))
	return code
}

func (r *reader) tag(tag token) {
	switch tag.text {
	case "endfor", "endwith", "endmacro":
		r.close()
	case "for":
		names := r.names()
		r.take("in")
		item := r.Get(r.filtered(), itemMember)
		r.open()
		r.declareLast(names, item)
		r.rest()
	case "with":
		r.open()
		r.assignments()
	case "set", "assign":
		r.assignments()
	case "macro":
		r.open()
		for r.next(); r.more(); {
			if name := r.next(); name.kind == word {
				r.declare(name, 0)
			}
		}
	case "if", "elif", "elseif", "elsif", "unless", "do":
		r.rest()
	case "block", "else", "empty":
	case "load": // {% load humanize %} and {% load money from shop_tags %}
		r.load(tag)
	default:
		if !strings.HasPrefix(tag.text, "end") {
			r.apply(tag, r.rest()...)
		}
	}
}

// declareLast declares names, of which the last gets a value: the others are keys or indexes.
func (r *reader) declareLast(names []token, value facts.ExprID) {
	for i, name := range names {
		if i == len(names)-1 {
			r.declare(name, value)
		} else {
			r.declare(name, 0)
		}
	}
}

// assignments reads a=1, b=2, or Django's older cart.total as total.
func (r *reader) assignments() {
	for r.peek(0).kind == word && r.peek(1).is("=") {
		name := r.next()
		r.next()
		r.declare(name, r.expression())
		r.take(",")
	}
	r.rest()
}

func (r *reader) load(tag token) {
	var names []token
	for r.more() && !r.peek(0).is("from") {
		names = append(names, r.joined())
	}
	if r.take("from") {
		for _, name := range names {
			r.mark(Applies, name)
		}
		names = []token{r.joined()}
	}
	for _, library := range names {
		tag.pos = library.pos
		r.call(tag, r.String(library.text, library.pos))
	}
}
