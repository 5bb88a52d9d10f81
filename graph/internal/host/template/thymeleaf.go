package template

import (
	"regexp"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
)

func (r *reader) thymeleaf() {
	inlined := func(text markup.Span) {
		src := r.src[:text.End]
		for _, marks := range [][2]string{{"[[", "]]"}, {"[(", ")]"}} {
			for at := markup.Index(src, text.Start, marks[0]); at < len(src); at = markup.Index(src, at, marks[0]) {
				code := markup.Span{Start: at, End: markup.Index(src, at, marks[1])}
				r.standard(code)
				at = code.End
			}
		}
	}
	markup.Walker{Close: r.close, Text: inlined, Open: func(tag markup.Tag) {
		r.open()
		// These declare what the others use, wherever they stand in the tag.
		for _, first := range []bool{true, false} {
			for _, a := range tag.Attrs {
				prefix, name, _ := strings.Cut(strings.Replace(strings.TrimPrefix(a.Name, "data-"), "th-", "th:", 1), ":")
				if declares := name == "each" || name == "object" || name == "with"; declares == first && (prefix == "th" || prefix == "layout") {
					r.thymeleafAttribute(tag, name, a.Value)
				}
			}
		}
		inlined(tag.Content)
	}}.Walk(r.src, 0)
}

func (r *reader) thymeleafAttribute(tag markup.Tag, name string, value markup.Span) {
	declare := func(name token, value facts.ExprID) {
		r.reached = uint32(tag.Pos)
		r.declare(name, value)
	}
	switch r.enter(value); name {
	case "each": // pet, status : ${owner.pets}
		names := r.names()
		item := r.Get(r.standard(value), itemMember)
		for _, name := range names {
			declare(name, item)
			item = 0
		}
	case "object":
		declare(token{text: Dot, pos: uint32(value.Start)}, r.standard(value))
	case "with":
		if local := r.next(); r.take("=") {
			declare(local, r.standard(value))
		}
	case "insert", "replace", "include", "decorate":
		if !strings.Contains(value.In(r.src), "~{") {
			r.fragment(value)
		}
		r.standard(value)
	default:
		r.standard(value)
	}
}

// standard reads each ${…}, *{…}, #{…}, @{…} and ~{…} in a span, and returns the value of the first.
func (r *reader) standard(in markup.Span) (first facts.ExprID) {
	src := r.src[:in.End]
	r.depth++
	for at := markup.Index(src, in.Start+1, "{"); at < len(src) && r.depth < maxDepth; at = markup.Index(src, at, "{") {
		if !strings.ContainsAny(src[at-1:at], "$*#@~") {
			at++
			continue
		}
		code := markup.Span{Start: at + 1, End: markup.Closer(src, at)}
		if value := r.thymeleafExpression(src[at-1], code); first == 0 {
			first = value
		}
		at = code.End
	}
	r.depth--
	return first
}

var (
	messageKey   = regexp.MustCompile(`^\s*([\w.-]+)\s*(?:\(|$)`)
	linkPath     = regexp.MustCompile(`^\s*(/[^\s(|$]*)\s*(?:\(|$)`)
	fragmentFile = regexp.MustCompile(`^\s*([\w./-]+)\s*(?:::|\(|$)`)
)

func (r *reader) thymeleafExpression(sigil byte, code markup.Span) facts.ExprID {
	switch sigil {
	case '#':
		r.callWith("t", messageKey, code)
	case '@':
		r.callWith("href", linkPath, code)
	case '~':
		r.fragment(code)
	default:
		if pos := uint32(code.Start); sigil == '*' && r.locals[Dot] > 0 {
			r.owner = func() facts.ExprID { return r.dot(pos) }
		}
		r.enter(code)
		values := r.rest()
		if r.owner = nil; len(values) == 1 {
			return values[0]
		}
		return 0
	}
	r.standard(code)
	return 0
}

func (r *reader) fragment(code markup.Span) { r.callWith("include", fragmentFile, code) }

// callWith adds a call whose argument is what a pattern's group finds in some code, if it finds anything.
func (r *reader) callWith(name string, pattern *regexp.Regexp, code markup.Span) {
	if m := pattern.FindStringSubmatchIndex(code.In(r.src)); m != nil {
		pos := uint32(code.Start + m[2])
		r.call(token{text: name, pos: pos}, r.String(code.In(r.src)[m[2]:m[3]], pos))
	}
}
