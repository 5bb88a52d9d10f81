// Package jaxrs describes Jakarta REST, which Quarkus and Dropwizard use, and Micronaut's like annotations.
package jaxrs

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	When:      "ws.rs quarkus dropwizard micronaut",
	Declares: []link.Rule{
		{Decorator: link.Verbs, If: isServer, As: link.Route, Name: link.Path(link.Verb, link.OnClass("Path Controller", value), link.OnFunction("Path", value), value)},
	},
}

var value = link.Arg(0, "value uri")

// isServer leaves out the interfaces from which a client is generated.
func isServer(m link.Match) bool { return !m.Def.Is(facts.Abstract) }
