package template

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/host/view"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// Syntax is a way to write templates.
type Syntax func(*reader)

// The syntaxes that a project's templates have unless their text shows another.
var (
	Jinja      Syntax = (*reader).jinja
	Go         Syntax = (*reader).goTemplate
	Handlebars Syntax = (*reader).handlebars
	Thymeleaf  Syntax = (*reader).thymeleaf
)

var extensions = strings.Fields(".html .htm .j2 .jinja .jinja2 .djhtml .njk .twig .liquid .tera .tmpl .tpl .gohtml .gotmpl .hbs .handlebars .mustache .txt")

// Language returns the template language of the projects that are written in another, which some files mark.
// With no language, it is that of the templates that lie in no project.
func Language(served *eval.Language, usual Syntax, marks string) *eval.Language {
	l := &eval.Language{
		Name: "Template", Serves: served, Projects: strings.Fields(marks),
		Rules:        eval.Rules{Dynamic: true},
		IsTest:       func(string) bool { return false },
		Global:       global,
		Import:       func(*eval.Eval, eval.Site, string) eval.Binding { return eval.Unsure() },
		ModuleMember: func(*eval.Eval, eval.Site, *eval.Value, string, facts.Space) eval.Binding { return eval.Unsure() },
		Extension:    member,
		Spellings:    spellings,
		Supplied:     Component,
	}
	project := ""
	if served != nil {
		project = served.Name
		l.Name, l.IsTest, l.Checks.Manifests = served.Name, served.IsTest, slices.Concat(served.Checks.Manifests, l.Projects)
	}
	l.Family = l.Name + " templates"
	l.Dialects = []*source.Dialect{{
		Name: l.Family, Extensions: extensions, Hosted: true,
		Claims:  func(file string, in source.Neighbours) bool { return isTemplate(file) && in.Project(file) == project },
		Extract: extractor(func(r *reader) { syntaxOf(r.src, usual)(r) }),
	}}
	return l
}

// AngularLanguage returns the language of the templates that lie beside a component in TypeScript.
func AngularLanguage(typescript *eval.Language) *eval.Language {
	l := Language(typescript, nil, "")
	l.Rules.Dynamic, l.Extension, l.Names = false, nil, eval.Names{Any: typescript.Names.Any}
	l.Dialects = []*source.Dialect{{
		Name: "Angular", Extensions: []string{".html"}, Hosted: true,
		Claims: func(file string, in source.Neighbours) bool {
			return strings.HasSuffix(file, ".component.html") || in.Has(strings.TrimSuffix(strings.TrimSuffix(file, ".html"), ".ng")+".ts")
		},
		Extract: extractor(func(r *reader) {
			Angular(r.Builder, r.src, markup.Span{End: len(r.src)}, func() facts.ExprID { return r.Word(facts.OpSupplied, OwnComponent, 0) })
		}),
	}}
	typescript.Supplied = Component // for the templates that lie in a component's decorator
	return l
}

func extractor(read Syntax) func([]byte, []syntax.Span) *facts.File {
	return func(src []byte, _ []syntax.Span) *facts.File {
		return lower.Plain(src, func(b *lower.Builder) {
			b.Header().Interpreted = true
			r := newReader(b, string(src))
			read(r)
			r.closeAll()
		})
	}
}

// isTemplate tells a template from a page of a manual, a built site or plain text.
func isTemplate(file string) bool {
	for end := strings.LastIndexByte(file, '/'); end >= 0; {
		start := strings.LastIndexByte(file[:end], '/')
		dir := file[start+1 : end]
		switch end = start; {
		case strings.HasSuffix(dir, "templates"), dir == "views", dir == "jinja2":
			return true
		case lower.OneOf(dir, " docs doc dist build vendor testdata fixtures coverage "):
			return false
		}
	}
	return path.Ext(file) != ".txt"
}

var signs = []struct {
	pattern *regexp.Regexp
	syntax  Syntax
}{
	{regexp.MustCompile(`\{%[-~+]?\s*[a-z]`), Jinja},
	{regexp.MustCompile(`\s(th:|data-th-)[a-z]+=`), Thymeleaf},
	{regexp.MustCompile(`\{\{-?\s*(\.[A-Z]|end\s*-?\}\}|(define|template) ")`), Go},
	{regexp.MustCompile(`\{\{~?[#>/]`), Handlebars},
}

func syntaxOf(src string, usual Syntax) Syntax {
	if !strings.Contains(src, "{") && !strings.Contains(src, "th:") {
		return func(*reader) {}
	}
	for _, sign := range signs {
		if sign.pattern.MatchString(src) {
			return sign.syntax
		}
	}
	return usual
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	switch {
	case space == facts.Methods: // a function is a link, and no declaration
		return eval.Is(eval.External)
	case name == Dot, name == "$":
		return view.Variable(e, at, "")
	}
	return view.Variable(e, at, name)
}

// member binds a member as templates do: through a getter if there is one, and calling a method that has no parentheses.
func member(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	if name == itemMember && found.Status != eval.Found {
		return eval.Is(view.Item(e, receiver))
	}
	if at.Expr().Op != facts.OpMember || at.Name() != name { // the lookup of a getter, below
		return found
	}
	b := view.Member(e, at, receiver, name, found.Keep(isReadable), getterPrefixes...).Keep(isReadable)
	if _, isCalled := at.Call(); !isCalled {
		b.Targets = slices.Clone(b.Targets)
		for i, t := range b.Targets {
			b.Targets[i].Accessor = t.Kind() == facts.Function && !t.Is(facts.Getter|facts.Setter)
		}
	}
	return b
}

// isReadable leaves out a private field, unless Lombok writes its getter or it is part of a record.
func isReadable(t eval.Target) bool {
	hasGetter := func(d eval.Def) bool {
		return slices.ContainsFunc(d.Unit.ExprList(d.Decl().Decorators), func(id facts.ExprID) bool {
			return lower.OneOf(d.Site(id).Head().Name(), " Data Getter Value ")
		})
	}
	return t.Kind() != facts.Field || !t.Is(facts.Private) || t.Is(facts.Implicit) || hasGetter(t.Def) || hasGetter(t.Parent())
}

var getterPrefixes = []string{"get", "is", "has"}

// spellings gives firstName for getFirstName.
func spellings(d eval.Def) []string {
	for _, prefix := range getterPrefixes {
		if rest, ok := strings.CutPrefix(d.Name(), prefix); ok && rest != "" && 'A' <= rest[0] && rest[0] <= 'Z' {
			return []string{strings.ToLower(rest[:1]) + rest[1:]}
		}
	}
	return nil
}
