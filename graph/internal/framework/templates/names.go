// Package templates describes how frameworks name their templates, their components, and the functions that templates call.
//
// The rows need no manifest: a use counts only if the repository has a template or a function of that name.
package templates

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/host/view"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

// Frameworks holds the rows.
var Frameworks = []*link.Framework{
	jinja, goTemplates, handlebars, thymeleaf, blade, rails, razor,
	functions, goFunctions, components,
}

// Template holds templates, by the paths that code names them by.
var Template = &link.Namespace{
	Name: "template", Normalise: view.Name,
	// Rails finds render "row" by the folder that it is called from, so only the last part must be spelled.
	Literal: func(name string) string { return path.Base(view.Name(name)) },
}

// folder matches a path up to where a template's name starts.
const folder = `(?:[Tt]emplates|/[Vv]iews|/jinja2)/`

func files(pattern string) *regexp.Regexp { return regexp.MustCompile(pattern) }

// ownName reads the name of the template that a file is.
func ownName(m link.Match) string { return view.NameOf(m.Def.Unit.Source.Path) }

// isOwn leaves out a template that replaces one of a library, which takes its place again when it is deleted.
func isOwn(libraries link.Words) func(link.Match) bool {
	return func(m link.Match) bool {
		first, _, _ := strings.Cut(ownName(m), "/")
		return m.Def.Unit.Source.Hosted() && !libraries.Has(first)
	}
}

func inTemplate(m link.Match) bool { return m.Def.Unit.Source.Hosted() }

// eachText finds every string among some arguments, and in the lists among them, that keep accepts.
func eachText(keep func(string) bool, from, to int) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		args := m.Args()
		for _, arg := range args[min(from, len(args)):min(to, len(args))] {
			texts := slices.DeleteFunc(m.Texts(arg), func(text string) bool { return !keep(text) })
			for _, text := range texts { // of a list, the first that exists is taken
				found = append(found, link.Found{Text: text, Pos: textPos(m, arg), Optional: len(texts) > 1})
			}
		}
		return found
	}
}

// textPos returns where an argument is written, which in a long call is not the line that it starts on.
func textPos(m link.Match, arg eval.Site) uint32 { return max(arg.Expr().Pos, m.Site.Expr().Pos) }

func isName(text string) bool { return !strings.ContainsAny(text, " \n<{"+eval.Hole) }

var fileName = regexp.MustCompile(`^[\w./-]+\.(html?|txt|twig|j2|jinja2?|njk|tera|djhtml|tmpl|gohtml|hbs|liquid)$`)

var jinja = &link.Framework{
	Languages: []string{"Python", "PHP", "Rust", "TypeScript", "Template"},
	Declares: []link.Rule{{
		Top: true, File: files(folder + `.*\.(html?|txt|twig|j2|jinja2?|njk|tera|djhtml|liquid)$`), As: Template, Name: ownName,
		If: isOwn("admin registration rest_framework account socialaccount django django_filters oauth2_provider bundles"),
	}},
	// Projects wrap render in functions of their own, and the extension says enough.
	Uses: []link.Rule{{
		String: true, As: Template, Name: link.Itself,
		If: func(m link.Match) bool {
			return m.Site.Expr().IsText() && prefilter.Of(fileName).MatchString(m.Site.Name())
		},
		// Any other string may name a file that is written or served.
		Unsure: func(m link.Match) bool { return !inTemplate(m) && !isRendered(m) },
	}},
}

const renders link.Words = "render render_template render_to_string render_to_response get_template TemplateResponse renderView " +
	"inclusion_tag htmlTemplate textTemplate Template"

// isRendered reports whether a string is an argument of a call that renders, or the value of a name such as template_name.
func isRendered(m link.Match) bool {
	u := m.Site.Unit
	for _, d := range u.Decls {
		if d.Value == m.Site.ID && strings.Contains(strings.ToLower(u.String(d.Name)), "template") {
			return true
		}
	}
	for i := range u.Exprs {
		if x := &u.Exprs[i]; x.IsCall() && slices.Contains(u.ExprList(x.List), m.Site.ID) {
			return renders.Has(u.String(x.Name))
		}
	}
	return false
}

// GoTemplate holds Go's templates. Their names match to the letter: {{define "cart"}} is not the file cart.html.
var GoTemplate = &link.Namespace{Name: "Go template"}

var goTemplates = &link.Framework{
	Languages: []string{"Go", "Template"},
	Declares: []link.Rule{
		{Call: "define block", File: notGo, As: GoTemplate, Name: link.Arg(0, "")},
		// ParseFiles and ParseGlob name a template after its file.
		{Top: true, File: files(`[^/]+\.(?:html|tmpl|gohtml|gotmpl|tpl)$`), As: GoTemplate, Name: link.FileGroup(0)},
	},
	Uses: []link.Rule{
		{Call: "template include partial", File: notGo, As: GoTemplate, Finds: eachText(isName, 0, 1)},
		{Call: "ExecuteTemplate", As: GoTemplate, Finds: eachText(isName, 1, 2)},
		// Gin's c.HTML(200, "cart", …) and Echo's c.Render(200, "cart", …)
		{Call: "HTML Render", If: func(m link.Match) bool { return len(m.Args()) == 3 }, As: GoTemplate, Finds: eachText(isName, 1, 2)},
	},
}

var notGo = files(`\.(html?|txt|tmpl|gohtml|gotmpl|tpl|hbs|handlebars|mustache)$`)

var handlebars = &link.Framework{
	Languages: []string{"TypeScript", "Template"},
	Declares: []link.Rule{
		{Top: true, File: files(`/partials/(.+\.(?:hbs|handlebars|mustache))$`), As: Template, Name: link.FileGroup(1)},
		{Top: true, File: files(`\.(hbs|handlebars|mustache)$`), As: Template, Name: ownName},
		{Call: "registerPartial", As: Template, Name: link.Arg(0, "")},
	},
	Uses: []link.Rule{
		{Call: "partial", If: inTemplate, As: Template, Finds: eachText(isName, 0, 1)},
		{Call: "render", As: Template, Finds: eachText(isName, 0, 1)},
	},
}

var thymeleaf = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Declares:  []link.Rule{{Top: true, File: files(folder + `.*\.html$`), As: Template, Name: ownName}},
	Uses: []link.Rule{
		{Call: "include", If: inTemplate, As: Template, Finds: eachText(isName, 0, 1)},
		{Call: "ModelAndView setViewName process", As: Template, Finds: eachText(isName, 0, 1)},
		{Decorator: "GetMapping PostMapping PutMapping DeleteMapping PatchMapping RequestMapping ExceptionHandler", As: Template, Finds: returnedViews},
		// A handler may return what a private method gives it.
		{Define: "*", Holds: "Controller ControllerAdvice", As: Template, Finds: returnedViews},
	},
}

// returnedViews finds the names that a method of a @Controller returns.
func returnedViews(m link.Match) (found []link.Found) {
	_, isController := m.Decorator(m.Class(), "Controller ControllerAdvice")
	if _, isBody := m.Decorator(m.Def, "ResponseBody"); !isController || isBody {
		return nil
	}
	content := string(m.Content())[:m.Def.Decl().End]
	for _, at := range sitesIn(m.Def) {
		before := strings.TrimRight(content[:min(int(at.Expr().Pos), len(content))], " \t\r\n\"")
		if text, ok := m.Text(at); ok && strings.HasSuffix(before, "return") && isName(text) {
			name, _, _ := strings.Cut(text, "::")
			found = append(found, link.Found{Text: name, Site: at, Pos: at.Expr().Pos})
		}
	}
	return found
}

var blade = &link.Framework{
	Languages: []string{"PHP"},
	Declares:  []link.Rule{{Top: true, File: files(folder + `.*\.blade\.php$`), If: isOwn("vendor"), As: Template, Name: ownName}},
	Uses: []link.Rule{
		{Call: "view", If: isOn("Route"), As: Template, Finds: eachText(isName, 1, 2)},
		{Call: "make", If: isOn("View"), As: Template, Finds: eachText(isName, 0, 1)},
		{Call: "view markdown loadView assertViewIs", As: Template, Finds: eachText(isName, 0, 1)},
		{Call: "Content", As: Template, Name: link.Keyword("view markdown html text")},
		{Call: "include extends each component includeFirst", If: inTemplate, As: Template, Finds: eachText(isName, 0, 1)},
		{Call: "includeWhen includeUnless", If: inTemplate, As: Template, Finds: eachText(isName, 1, 2)},
		{Call: "includeIf", If: inTemplate, As: Template, Finds: eachText(isName, 0, 1), Optional: true},
	},
}

func isOn(class string) func(link.Match) bool {
	return func(m link.Match) bool { return m.Receiver().Name() == class }
}

var razor = &link.Framework{
	Languages: []string{"C#"},
	// A view is looked for in several folders, so it goes by its own name alone.
	Declares: []link.Rule{{Top: true, File: files(`([^/]+)\.cshtml$`), As: Template, Name: link.FileGroup(1)}},
	Uses: []link.Rule{
		{Call: "View PartialView Partial PartialAsync RenderPartial RenderPartialAsync", As: Template, Name: razorView},
		{Top: true, File: files(`\.cshtml$`), As: Template, Finds: keys(layout)},
	},
}

// razorView reads the name in View("Cart"). With none, it is that of the action.
func razorView(m link.Match) string {
	if name := link.Arg(0, "viewName")(m); name != "" && isName(name) {
		return path.Base(name)
	}
	args := m.Args()
	isModel := len(args) == 0 || !m.Value(args[0]).Is("String") && m.Value(args[0]).Kind == eval.KindInstance
	_, isRenamed := m.Decorator(m.Def, "ActionName")
	if m.Word == "View" && isModel && !isRenamed && strings.HasSuffix(link.ClassName(m), "Controller") {
		return strings.TrimSuffix(m.Def.Name(), "Async")
	}
	return ""
}

var layout = regexp.MustCompile(`\bLayout\s*=\s*"(?:[^"]*/)?([^"/]+)"`)

// dashed turns UserCard into user-card.
func dashed(name string) string {
	var parts []string
	for start, at := 0, 1; at <= len(name); at++ {
		if at == len(name) || 'A' <= name[at] && name[at] <= 'Z' && markup.IsWord(name[at-1]) {
			parts, start = append(parts, name[start:at]), at
		}
	}
	return strings.ToLower(strings.Join(parts, "-"))
}

// sitesIn returns the strings and the names in a definition.
func sitesIn(d eval.Def) (sites []eval.Site) {
	for id := range facts.ExprID(len(d.Unit.Exprs)) {
		if at := d.Site(id); at.Expr().In == d.ID && (at.Expr().IsText() || at.Expr().Role == facts.Read) && d.Unit.Written(id) == id {
			sites = append(sites, at)
		}
	}
	return sites
}
