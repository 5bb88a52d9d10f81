// Package django describes Django and its REST framework.
package django

import (
	"regexp"
	"strings"

	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	When:      "django rest_framework",
	Declares: []link.Rule{
		{Call: patterns, If: isPattern, As: link.Route, Finds: routes},
		{Call: patterns, If: isPattern, As: link.RouteName, Finds: routeNames},
		{Call: "register", If: isViewSet, As: link.Route, Finds: viewSetRoutes},
		{Call: "register", If: isViewSet, As: link.RouteName, Finds: viewSetNames},
		{Define: "list create retrieve update partial_update destroy", Extends: "*ViewSet", As: link.Route, Name: link.FullName, Fallback: true},
		{Define: "handle", Extends: "*BaseCommand", File: regexp.MustCompile(`([^/]+)\.py$`), As: link.Command, Name: link.FileGroup(1)},
	},
	Uses: []link.Rule{
		{Call: "reverse reverse_lazy redirect resolve_url", If: isDjangos, As: link.RouteName, Name: link.Arg(0, "viewname to")},
		{Call: "url", If: link.InTemplate, As: link.RouteName, Name: link.Arg(0, "")},
		{Call: "as_view", As: link.Definition, Finds: viewMethods},
		{Call: "register", If: isViewSet, As: link.Definition, Finds: viewSetMethods},
	},
	Mounts: []link.Rule{
		{Call: "include", As: link.Route},
		{Call: "include", As: link.RouteName},
		// A view set's actions are routed by the file that registers it.
		{Decorator: "action", As: link.Route},
		{Decorator: "action", As: link.RouteName},
	},
}

const patterns link.Words = "path re_path url"

func isDjangos(m link.Match) bool {
	origin := m.Origin(m.Site.Head())
	return strings.HasPrefix(origin, "django.") || strings.HasPrefix(origin, "rest_framework.")
}

// isPattern also takes a function of the project's own that wraps path, in a file of URLs.
func isPattern(m link.Match) bool {
	return len(m.Args()) > 1 && (isDjangos(m) || m.Receiver().ID == 0 && strings.Contains(m.Site.Unit.Source.Path, "urls"))
}
