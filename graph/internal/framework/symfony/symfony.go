// Package symfony describes the routes that Symfony's attributes declare.
package symfony

import (
	"ripple/graph/internal/link"
	"strings"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"PHP"},
	When:      "symfony",
	Declares: []link.Rule{
		{Decorator: "Route", As: link.Route, Name: link.Path(link.Methods, link.OnClass("Route", ownPath), ownPath)},
		{Decorator: "Route", If: isNamed, As: link.RouteName, Name: link.Join(link.OnClass("Route", ownName), ownName)},
		// A controller with one action may carry the route itself.
		{Define: "__invoke", If: hasClassRoute, As: link.Route, Name: link.OnClass("Route", link.Path(link.Methods, ownPath))},
		{Define: "__invoke", If: hasClassRoute, As: link.RouteName, Name: link.OnClass("Route", ownName)},
	},
	Uses: []link.Rule{
		{Call: "generateUrl redirectToRoute", As: link.RouteName, Name: link.Arg(0, "route")},
		{Call: "path url", If: link.InTemplate, As: link.RouteName, Name: link.Arg(0, "name")},
		{Call: "generate", If: isOnRouter, As: link.RouteName, Name: link.Arg(0, "name")},
	},
}

var (
	ownPath = link.Arg(0, "path")
	ownName = link.Arg(1, "name")
)

func isNamed(m link.Match) bool { return ownName(m) != "" }

func hasClassRoute(m link.Match) bool { return link.OnClass("Route", ownPath)(m) != "" }

func isOnRouter(m link.Match) bool {
	receiver := strings.ToLower(m.Receiver().Name())
	return strings.Contains(receiver, "router") || strings.Contains(receiver, "url")
}
