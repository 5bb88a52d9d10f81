// Package aspnet describes the controllers of ASP.NET. Its minimal APIs have the shape that router knows.
// It asks for no import, because a project may declare its usings once for all files.
package aspnet

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"C#"},
	Declares: []link.Rule{
		{Decorator: verbs, As: link.Route, Name: link.Path(link.Verb, classPath, link.Or(template, link.OnFunction("Route", template)))},
		{Decorator: "Route", If: hasNoVerb, As: link.Route, Name: link.Path(link.Text(""), classPath, template)},
	},
}

const verbs link.Words = "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions"

var (
	template  = link.Arg(0, "template")
	classPath = link.OnClass("Route RoutePrefix", template)
)

func hasNoVerb(m link.Match) bool {
	_, has := m.Decorator(m.Def, verbs)
	return !has
}
