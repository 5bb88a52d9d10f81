// Package view says what a template's variables hold, from the code that renders it or else from their names.
//
// Invariant: all that it finds is a guess, since a template can be rendered from anywhere with anything.
package view

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// Served returns the language whose declarations a template uses.
func Served(f *eval.File) *eval.Language { return cmp.Or(f.Language.Serves, f.Language) }

// Spelling parses the files that may hold all the words of a text, and that are no tests.
func Spelling(files []*eval.File, text string) (units []*eval.Unit) {
	var words []source.Word
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -./", r) }) {
		words = append(words, source.NewWord(word))
	}
	for _, f := range files {
		if len(f.MayHold(words)) == len(words) && !f.IsTest() && f.Whole() != nil {
			units = append(units, f.Whole())
		}
	}
	return units
}

// Name returns the one spelling of a template's name: notes/copy for notes.copy and for notes/copy.html.twig.
func Name(written string) string {
	for slices.Contains(extensions, path.Ext(written)) {
		written = strings.TrimSuffix(written, path.Ext(written))
	}
	return strings.TrimLeft(strings.ReplaceAll(written, ".", "/"), "/")
}

var extensions = strings.Fields(".html .htm .j2 .jinja .jinja2 .djhtml .njk .twig .liquid .tera .tmpl .tpl .gohtml .gotmpl .hbs .handlebars .mustache " +
	".txt .blade .php .erb .haml .slim .jbuilder .builder .cshtml")

// NameOf returns the path by which code names the template in a file: what follows its folder of templates.
func NameOf(file string) string {
	parts := strings.Split(file, "/")
	for i, dir := range parts[:len(parts)-1] {
		if dir = strings.ToLower(dir); strings.HasSuffix(dir, "templates") || dir == "views" || dir == "jinja2" {
			return path.Join(parts[i+1:]...)
		}
	}
	return path.Base(file)
}

type renderersKey struct{ file *eval.File }

// maxRenderers bounds the places that are asked for a variable.
const maxRenderers = 12

// renderers returns the strings that name a template.
func renderers(w *eval.World, template *eval.File) []eval.Site {
	return eval.Memo(w, renderersKey{template}, func() (sites []eval.Site) {
		served, name := Served(template), Name(NameOf(template.Path))
		for _, u := range Spelling(slices.Concat(w.All(served), w.Templates(served)), name) {
			for id := range facts.ExprID(len(u.Exprs)) {
				if at := (eval.Site{Unit: u, ID: id}); at.Expr().IsText() && len(sites) < maxRenderers && Name(at.Name()) == name {
					sites = append(sites, at)
				}
			}
		}
		return sites
	})
}

// Variable binds a template's variable to what its views pass under that name. With no name, it is all that they pass.
func Variable(e *eval.Eval, at eval.Site, name string) eval.Binding {
	return e.Given(at, func() *eval.Value {
		var values []*eval.Value
		for _, renderer := range renderers(e.World, at.Unit.Source) {
			for _, given := range passed(renderer, name) {
				if v := holds(e, given); isTyped(v) {
					values = append(values, v)
				}
			}
		}
		if len(values) == 0 {
			return eval.Unknown
		}
		return eval.Union(values...).Guess()
	})
}

// passed returns what the code around a template's name passes under a key:
//
//	render(request, "cart.html", {"cart": cart})
//	render_template("cart.html", cart=cart)
//	model.addAttribute("cart", cart)
//	view("cart", compact("cart"))
func passed(renderer eval.Site, key string) (values []eval.Site) {
	u, scope := renderer.Unit, eval.Def{Unit: renderer.Unit, ID: renderer.Unit.Listed(renderer.Expr().In)}
	if scope.Kind() != facts.Function { // template_name = "cart.html" serves its whole class
		scope = scope.Parent()
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		switch x := at.Expr(); {
		case !at.In().Within(scope):
		case x.IsCall():
			values = append(values, passedIn(at, renderer, key)...)
		case x.Op == facts.OpPair && key != "" && at.Name() == key:
			values = append(values, at.X())
		}
	}
	return values
}

func passedIn(call, renderer eval.Site, key string) (values []eval.Site) {
	args := call.List()
	for i, arg := range args {
		switch isLast := i == len(args)-1; {
		case key == "":
			if arg == renderer && !isLast {
				values = append(values, args[i+1])
			}
		case arg.Name() != key:
		case arg.Expr().Op == facts.OpNamed:
			if slices.Contains(args, renderer) {
				values = append(values, arg.X())
			}
		case !arg.Expr().IsText():
		case call.Name() == "compact":
			values = append(values, variablesNamed(call, key)...)
		case i == 0 && len(args) == 2 && slices.Contains([]string{"addAttribute", "addObject", "put", "with"}, call.Name()):
			values = append(values, args[1])
		}
	}
	return values
}

// variablesNamed returns what the variables of a name hold, in the function around an expression.
func variablesNamed(at eval.Site, name string) (values []eval.Site) {
	for _, d := range at.Unit.Decls {
		if d.Parent == at.Expr().In && strings.TrimPrefix(at.Unit.String(d.Name), "$") == name {
			values = append(values, eval.Site{Unit: at.Unit, ID: cmp.Or(d.Type, d.Value)})
		}
	}
	return values
}

// maxSteps bounds the way back from a value to the class that it was asked of.
const maxSteps = 16

// holds returns the value of an expression. If a library made it, it is taken for an instance of the class
// that it was asked of, be it one or a list: Cart.objects.filter(…) and get_object_or_404(Cart, pk=1) hold carts.
func holds(e *eval.Eval, at eval.Site) *eval.Value {
	for step := range maxSteps {
		v := e.Value(at)
		switch x := at.Expr(); {
		case v.Kind == eval.KindType && isOwn(v):
			return eval.Instance(v.Def)
		case isTyped(v) && step == 0:
			return v
		case isTyped(v):
			return eval.Unknown
		case x.IsCall() && at.X().Expr().Op == facts.OpName && x.List != 0:
			at = at.List()[0]
		case x.IsCall(), x.Op == facts.OpMember:
			at = at.X()
		case x.Op == facts.OpName && e.Held(at) != at:
			at = e.Held(at)
		default:
			return eval.Unknown
		}
	}
	return eval.Unknown
}

func isOwn(v *eval.Value) bool { return v.Def.Ok() && !v.Def.IsStub() }

// isTyped reports whether a value is of a type of the repository, or holds one.
func isTyped(v *eval.Value) bool {
	return v.Kind == eval.KindInstance && isOwn(v) || slices.ContainsFunc(v.Args, isTyped)
}

// Item returns what a loop takes from a value.
func Item(e *eval.Eval, v *eval.Value) *eval.Value {
	return v.Each(func(v *eval.Value) *eval.Value {
		switch v = e.Static(v); {
		case len(v.Args) > 0:
			return v.Args[len(v.Args)-1]
		case v.Kind == eval.KindInstance && v.Def.Decl().Type != 0: // type Carts []Cart
			return e.Type(v.Def.Site(v.Def.Decl().Type)).Arg(0)
		case v.Kind == eval.KindInstance && isOwn(v): // a list of a model is taken for the model
			return v.Guess()
		}
		return eval.Unknown
	})
}
