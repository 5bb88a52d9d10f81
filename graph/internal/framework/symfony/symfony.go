// Package symfony describes the routes that Symfony's attributes declare.
package symfony

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"PHP"},
	When:      "symfony",
	Declares: []link.Rule{
		{Decorator: "Route", As: link.Route, Name: link.Path(link.Methods, link.OnClass("Route", ownPath), ownPath)},
	},
}

var ownPath = link.Arg(0, "path")
