// Package aspnet describes the controllers of ASP.NET. Its minimal APIs have the shape that router knows.
// It asks for no import, because a project may declare its usings once for all files.
package aspnet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"C#"},
	Declares: []link.Rule{
		{Decorator: verbs, As: link.Route, Finds: routes(link.Verb, link.Or(template, link.OnFunction("Route", template)))},
		{Decorator: "Route", If: hasNoVerb, As: link.Route, Finds: routes(link.Text(""), template)},
		{Define: "*", File: regexp.MustCompile(`Controller\.cs$`), If: isAction, As: link.Route, Finds: routes(link.Text(""), link.Text(""))},
		{Text: true, File: regexp.MustCompile(`^.*?(?:/Areas(/[^/]+))?/Pages(/(?:.*/)?[^_/][^/]*)\.cshtml$`), As: link.Route, Finds: razorPage},
	},
	Uses: []link.Rule{
		{Call: "RedirectToAction RedirectToActionPermanent CreatedAtAction AcceptedAtAction Action", As: link.Definition, Finds: namedAction, Inert: true},
		{Text: true, File: regexp.MustCompile(`^(?:.*/Views/([^/]+)/)?.*\.cshtml$`), As: link.Definition, Finds: tagHelpers},
	},
	Mounts: []link.Rule{{Decorator: "Route", On: facts.Type, As: link.Route}},
}

const verbs link.Words = "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions"

var template = link.Arg(0, "template")

func hasNoVerb(m link.Match) bool {
	_, has := m.Decorator(m.Def, verbs)
	return !has
}

func isAction(m link.Match) bool {
	_, isExempt := m.Decorator(m.Def, "NonAction")
	hidden := m.Def.Is(facts.Private | facts.Protected | facts.Static | facts.Override | facts.Getter | facts.Setter)
	return !isExempt && !hidden && m.Def.Kind() == facts.Function && strings.HasSuffix(link.ClassName(m), "Controller") && m.Class().Decl().Supers != 0
}

// classPath reads the route of the controller, or of the nearest base class that has one.
func classPath(m link.Match) string {
	for _, class := range m.Lineage(m.Class()) {
		if route, marked := m.Decorator(class.Def, "Route RoutePrefix"); marked {
			return template(route)
		}
	}
	return ""
}

func routes(method, path link.Reader) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		action := cmp.Or(link.OnFunction("ActionName", link.Arg(0, ""))(m), strings.TrimSuffix(m.Def.Name(), "Async"))
		tokens := strings.NewReplacer("[controller]", strings.TrimSuffix(link.ClassName(m), "Controller"), "[action]", action,
			"[area]", link.OnClass("Area", link.Arg(0, ""))(m))
		start, own := classPath(m), strings.TrimPrefix(path(m), "~")
		paths := []string{link.JoinPath(start, own)}
		switch {
		case strings.HasPrefix(own, "/"):
			paths[0] = own
		case paths[0] == "" && action == "Index": // the default route of MVC
			paths = []string{"[area]/[controller]", "[area]/[controller]/Index"}
		case paths[0] == "":
			paths[0] = "[area]/[controller]/[action]/{id?}"
		}
		for _, p := range paths {
			found = append(found, link.Found{Text: link.RouteText(method(m), tokens.Replace(p))})
		}
		return found
	}
}

var pageDirective = regexp.MustCompile(`@page\b[ \t]*(?:"([^"]*)")?`)

// razorPage gives the route of a page, which runs the handlers of its model.
func razorPage(m link.Match) []link.Found {
	directive := pageDirective.FindSubmatch(m.Content())
	if directive == nil {
		return nil
	}
	path := link.JoinPath(m.File[1], strings.TrimSuffix(m.File[2], "/Index"), string(directive[1]))
	if strings.HasPrefix(string(directive[1]), "/") {
		path = string(directive[1])
	}
	return []link.Found{{Text: link.RouteText("", path)}}
}

// action finds an action by its name and its controller's, in the project that is nearest.
func action(m link.Match, controller, name string) link.Found {
	found := link.Found{Text: controller + "." + name}
	for _, f := range m.FilesNamed(controller + "Controller.cs") {
		class := link.ClassIn(f, func(class string) bool { return class == controller+"Controller" })
		found.Runs = slices.Concat(found.Runs, m.Method(class, name), m.Method(class, name+"Async"))
		// [ActionName("Delete")] gives a method another name.
		found.Unsure = found.Unsure || class.Ok() && strings.Contains(class.Unit.Text, "ActionName")
	}
	return found
}

func namedAction(m link.Match) []link.Found {
	name := link.Arg(0, "actionName action")(m)
	if name == "" || strings.Contains(name, eval.Hole) {
		return nil
	}
	controller := link.Or(link.Arg(1, "controllerName controller"))(m)
	return []link.Found{action(m, cmp.Or(controller, strings.TrimSuffix(link.ClassName(m), "Controller")), name)}
}

var (
	actionTag     = regexp.MustCompile(`<[^<>]*\basp-action="(\w+)"[^<>]*>`)
	controllerTag = regexp.MustCompile(`\basp-controller="([^"]*)"`)
)

// tagHelpers finds asp-action, whose controller is by default the one that the view's folder is named for.
func tagHelpers(m link.Match) (found []link.Found) {
	content := m.Content()
	for _, at := range actionTag.FindAllSubmatchIndex(content, -1) {
		controller := m.File[1]
		if named := controllerTag.FindSubmatch(content[at[0]:at[1]]); named != nil {
			controller = string(named[1])
		}
		use := action(m, controller, string(content[at[2]:at[3]]))
		use.Pos = uint32(at[2])
		found = append(found, use)
	}
	return found
}
