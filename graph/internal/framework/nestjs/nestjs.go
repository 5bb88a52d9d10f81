// Package nestjs describes NestJS, and the libraries whose controllers look like its own.
package nestjs

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"slices"
	"strings"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "@nestjs/ routing-controllers @tsed/ tsoa",
	Declares: []link.Rule{
		{Decorator: link.Verbs + " All", As: link.Route, Finds: routes},
		{Decorator: "MessagePattern EventPattern SubscribeMessage OnEvent", As: link.Handler, Name: link.Marked},
	},
	Mounts: []link.Rule{{Call: "setGlobalPrefix enableVersioning", As: link.Route}},
}

const controllers link.Words = "Controller JsonController Route"

func routes(m link.Match) []link.Found {
	found := link.Routes(link.Verb, controllers, "path", version)(m)
	setter, isSet := nearest(m, "setGlobalPrefix")
	for i := 0; isSet && i < len(found); i++ {
		method, path, _ := strings.Cut(found[i].Text, " ")
		if !excludes(setter, path) {
			found[i].Text = link.RouteText(method, link.Arg(0, "")(setter), path)
		}
	}
	return found
}

// nearest finds a call of the application that the controller belongs to: one in a folder above it.
func nearest(m link.Match, name string) (call link.Match, found bool) {
	for _, c := range m.CallsAnywhere(name) {
		if dir := c.Site.Unit.Source.Dir(); dir == "." || strings.HasPrefix(m.Def.Unit.Source.Path, dir+"/") {
			call, found = c, true
		}
	}
	return call, found
}

func excludes(setter link.Match, path string) bool {
	excluded, _ := setter.Keyword("exclude")
	return slices.ContainsFunc(setter.Items(excluded), func(item eval.Site) bool {
		if inner, ok := setter.Option(item, "path"); ok {
			item = inner
		}
		return link.JoinPath(setter.URL(item)) == path
	})
}

// version reads the "v1" that versioning by URI puts before a path.
func version(m link.Match) string {
	enabler, enabled := nearest(m, "enableVersioning")
	if !enabled {
		return ""
	}
	if kind, given := enabler.Keyword("type"); given && kind.Name() != "URI" {
		return ""
	}
	fallback := func(link.Match) string { return link.Keyword("defaultVersion")(enabler) }
	if number := link.Or(link.OnFunction("Version", link.Arg(0, "")), link.OnClass(controllers, link.Keyword("version")), fallback)(m); number != "" {
		return "v" + number
	}
	return ""
}
