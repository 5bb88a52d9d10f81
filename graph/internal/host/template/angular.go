package template

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// OwnComponent is the name under which the component of a template file is supplied. The component of
// a custom element is supplied under its tag.
const OwnComponent = "this"

// Angular lowers the template that lies in a span of src. component makes the value whose members its names are.
func Angular(b *lower.Builder, src string, in markup.Span, component func() facts.ExprID) {
	r := newReader(b, src[:in.End])
	r.owner = component
	r.open()
	w := markup.Walker{Opener: "{{", Open: r.angularTag, Close: r.close, Text: r.controlFlow, Code: r.statement}
	// A reference is seen from the whole template: <input #name>.
	markup.Walker{Opener: "{{", Open: func(tag markup.Tag) {
		for _, a := range tag.Attrs {
			if name, ok := strings.CutPrefix(a.Name, "#"); ok {
				r.declare(token{text: name, pos: uint32(a.Pos + 1)}, 0)
			}
		}
	}}.Walk(r.src, in.Start)
	w.Walk(r.src, in.Start)
	r.closeAll()
}

func (r *reader) statement(code markup.Span) {
	r.enter(code)
	r.rest()
}

func (r *reader) angularTag(tag markup.Tag) {
	r.open()
	isCustom := strings.Contains(tag.Name, "-") && !strings.HasPrefix(tag.Name, "ng-")
	if isCustom {
		r.mark(Element, token{text: tag.Name, pos: uint32(tag.Pos)})
	}
	for _, a := range tag.Attrs {
		if name, ok := strings.CutPrefix(a.Name, "let-"); ok {
			r.reached = uint32(tag.Pos)
			r.declare(token{text: name, pos: uint32(a.Pos + len("let-"))}, 0)
		} else if strings.HasPrefix(a.Name, "*") {
			r.enter(a.Value)
			r.microsyntax(uint32(tag.Pos))
		}
	}
	for _, a := range tag.Attrs {
		name := strings.Trim(a.Name, "[()]")
		if isCustom && name != "" && markup.WordEnd(name, 0) == len(name) && !lower.OneOf(name, " class style id ") {
			input := r.member(r.Word(facts.OpSupplied, tag.Name, 0), token{text: name, pos: uint32(a.Pos + strings.Index(a.Name, name))})
			if !strings.HasPrefix(a.Name, "[") { // title="x" and (click) compile whatever the component has
				r.As(facts.Write, input)
			}
		}
		if name != a.Name {
			r.statement(a.Value)
		} else {
			markup.Walker{Opener: "{{", Code: r.statement}.Walk(r.src[:a.Value.End], a.Value.Start)
		}
	}
}

// microsyntax reads `let row of rows; trackBy: id`, `user$ | async as user` or `row of rows; track row.id`.
// The loop's variable is seen from an offset on, which may lie before it.
func (r *reader) microsyntax(from uint32) {
	var last facts.ExprID
	for r.more() {
		isLet := r.take("let")
		switch name := r.peek(0); {
		case name.kind == word && r.peek(1).is("of"):
			r.tokens = r.tokens[2:]
			item := r.Get(r.expression(), itemMember)
			r.reached = from
			r.declare(name, item)
		case isLet, name.kind == word && r.peek(1).is("="): // let i = index
			r.declare(r.next(), 0)
			if r.take("=") {
				r.next()
			}
		case r.take("as"):
			r.reached = from
			r.declare(r.next(), last)
		case name.isAny(" ; , : track else then index first last even odd count when on "), r.peek(1).is(":"):
			r.next()
		default:
			last = r.expression()
		}
	}
}

// controlFlow reads the blocks in a text: @if (…) {, @for (…) {, @let x = …; and the braces that close them.
func (r *reader) controlFlow(text markup.Span) {
	for at := max(text.Start, r.resume); at < text.End; at++ {
		switch r.src[at] {
		case '{':
			r.open()
		case '}':
			r.close()
		case '@':
			r.resume = r.block(at + 1)
			at = r.resume - 1
		}
	}
}

// block reads the head of a block, and returns where it ends.
func (r *reader) block(at int) int {
	stop := markup.WordEnd(r.src, at)
	keyword, head := r.src[at:stop], markup.SkipSpace(r.src, stop)
	if keyword == "else" && strings.HasPrefix(r.src[head:], "if") {
		keyword, head = "if", markup.SkipSpace(r.src, head+len("if"))
	}
	switch {
	case keyword == "let":
		stop = markup.Index(r.src, head, ";")
		r.enter(markup.Span{Start: head, End: stop})
		r.assignments()
	case lower.OneOf(keyword, " if for switch case ") && strings.HasPrefix(r.src[head:], "("):
		stop = markup.Closer(r.src, head)
		r.open()
		r.enter(markup.Span{Start: head + 1, End: stop})
		r.microsyntax(uint32(head))
		stop = markup.Index(r.src, stop, "{") + 1
	}
	return stop
}
