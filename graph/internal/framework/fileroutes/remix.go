package fileroutes

import (
	"regexp"
	"strings"

	"ripple/graph/internal/framework/request"
	"ripple/graph/internal/link"
)

// Remix holds the rows for the flat routes of Remix and React Router.
var Remix = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "@remix-run/ @react-router/",
	Declares:  []link.Rule{{Top: true, File: regexp.MustCompile(`/app/routes/(.*?)(?:/route)?\.[jt]sx?$`), As: link.Route, Finds: flatRoute}},
	Uses:      []link.Rule{{Text: true, File: regexp.MustCompile(`\.[jt]sx$`), As: link.Route, Finds: request.InMarkup}},
}

// flatRoute reads _app+/teams.$id._index as /teams/:id. A part with an underscore first is a layout, and adds nothing to the path.
func flatRoute(m link.Match) []link.Found {
	var segments []string
	for _, part := range strings.FieldsFunc(m.File[1], func(r rune) bool { return r == '/' || r == '.' }) {
		if part = strings.Trim(strings.TrimRight(part, "+_"), "()"); part != "" && part[0] != '_' {
			segments = append(segments, strings.Replace(part, "$", ":", 1))
		}
	}
	found := link.Found{Text: link.RouteText("", "/"+strings.Join(segments, "/")), Marks: true}
	for _, name := range []string{"loader", "action", "default"} {
		found.Runs = append(found.Runs, m.Def.Unit.Top(name)...)
	}
	if len(found.Runs) == 0 || strings.HasSuffix(m.File[1], "_layout") {
		return nil
	}
	found.Pos = found.Runs[0].Decl().Pos
	return []link.Found{found}
}
