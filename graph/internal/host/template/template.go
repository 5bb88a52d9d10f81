// Package template reads the template languages that have expressions of their own: Django, Jinja and Twig,
// Go templates and Handlebars, Thymeleaf, and Angular.
//
// It lowers them to ordinary facts, so that frameworks' rows work in templates as they do in code:
//
//	{% url "cart" pk %}              url("cart", pk)
//	{{ "menu.new"|trans }}           trans("menu.new")
//	{{ template "row" . }}           template("row", dot)
//	{{> row }}                       partial("row")
//	th:text="#{menu.new}"            t("menu.new")
//	th:href="@{/carts/{id}(id=1)}"   href("/carts/{id}")
//	th:replace="~{rows :: one}"      include("rows")
//
// A template's language bears the name of its project's, such as "Python", whose declarations it uses.
//
// Invariant: any text can be read. What is not understood is passed over, and is never a syntax error.
package template

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// The calls that no template spells. Each has one argument, a name, for a framework's row to read.
const (
	// Applies stands beside each use of a tag, a filter or a function.
	Applies = "|"
	// Element stands for each custom element, such as <app-bell>.
	Element = "<>"
)

// itemMember is the member that gives what a loop takes from a value. TypeScript's stubs have the same.
const itemMember = "_item"

// reader lowers one template.
type reader struct {
	*lower.Builder
	src string
	// tokens holds what is left of the tag being read.
	tokens []token
	// reached is the offset of the last token that was read.
	reached uint32
	// owner, if set, makes the value whose members the free names are.
	owner func() facts.ExprID
	// locals counts the declarations of each name in the open scopes, and scopes lists the names of each.
	locals map[string]int
	scopes [][]string
	depth  int
	// resume is where the head of the last Angular block ended.
	resume int
}

func newReader(b *lower.Builder, src string) *reader {
	return &reader{Builder: b, src: src, locals: map[string]int{}, scopes: [][]string{nil}}
}

// maxDepth bounds the nesting of brackets.
const maxDepth = 100

func (r *reader) open() {
	r.Open()
	r.scopes = append(r.scopes, nil)
}

func (r *reader) close() {
	last := len(r.scopes) - 1
	if last == 0 { // an end with no start
		return
	}
	for _, name := range r.scopes[last] {
		r.locals[name]--
	}
	r.scopes = r.scopes[:last]
	r.Close()
}

func (r *reader) closeAll() {
	for len(r.scopes) > 1 {
		r.close()
	}
}

// declare declares a variable. It is seen after what has been read, so in book=book.parent the second is the outer book.
func (r *reader) declare(name token, value facts.ExprID) {
	d := r.LocalAt(name.text, name.pos, value)
	d.From = r.reached + 1
	r.locals[name.text]++
	r.scopes[len(r.scopes)-1] = append(r.scopes[len(r.scopes)-1], name.text)
}

func (r *reader) variable(name token) facts.ExprID {
	if r.owner != nil && r.locals[name.text] == 0 {
		return r.member(r.owner(), name)
	}
	return r.NameAt(name.text, name.pos, facts.Read, facts.Values)
}

func (r *reader) member(of facts.ExprID, name token) facts.ExprID {
	return r.MemberAt(of, name.text, name.pos, facts.Read, 0)
}

// call adds a call of a function that the template language supplies.
func (r *reader) call(name token, args ...facts.ExprID) facts.ExprID {
	return r.invoke(r.NameAt(name.text, name.pos, facts.Read, facts.Methods), args)
}

func (r *reader) invoke(callee facts.ExprID, args []facts.ExprID) facts.ExprID {
	call := r.Call(facts.OpCall, callee)
	r.SetArgs(call, args)
	return call
}

// apply adds a use of a tag, a filter or a function, which the project may have registered.
func (r *reader) apply(name token, args ...facts.ExprID) facts.ExprID {
	r.mark(Applies, name)
	return r.call(name, args...)
}

func (r *reader) mark(marker string, name token) {
	r.call(token{text: marker, pos: name.pos}, r.String(name.text, name.pos))
}

// enter starts to read a part of the source.
func (r *reader) enter(code markup.Span) {
	r.tokens, r.reached = tokenise(r.src, code), uint32(code.Start)
}
