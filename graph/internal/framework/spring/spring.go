// Package spring describes Spring's controllers and listeners.
package spring

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	When:      "springframework",
	Declares: []link.Rule{
		{Decorator: "GetMapping PostMapping PutMapping PatchMapping DeleteMapping", As: link.Route, Name: link.Path(link.Verb, classPath, ownPath)},
		{Decorator: "RequestMapping", As: link.Route, Name: link.Path(link.Methods, classPath, ownPath)},
		{Decorator: "KafkaListener RabbitListener JmsListener SqsListener MessageMapping QueryMapping MutationMapping", As: link.Handler, Name: link.Marked},
	},
}

var (
	ownPath   = link.Arg(0, "value path")
	classPath = link.OnClass("RequestMapping", ownPath)
)
