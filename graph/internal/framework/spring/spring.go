// Package spring describes Spring's controllers and listeners.
package spring

import (
	"ripple/graph/internal/link"
	"strings"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	When:      "springframework",
	Declares: []link.Rule{
		{Decorator: verbs, If: isServer, As: link.Route, Finds: routes(link.Verb)},
		{Decorator: "RequestMapping", If: isServer, As: link.Route, Finds: routes(link.Methods)},
		{Decorator: "KafkaListener RabbitListener JmsListener SqsListener MessageMapping QueryMapping MutationMapping", As: link.Handler, Name: link.Marked},
	},
	Uses: []link.Rule{
		{Decorator: verbs + " RequestMapping", If: isClient, As: link.Route, Name: request},
		{Decorator: "GetExchange PostExchange PutExchange PatchExchange DeleteExchange", As: link.Route, Name: request},
		{String: true, If: isRedirect, As: link.Route, Name: redirect, Inert: true},
	},
}

const verbs link.Words = "GetMapping PostMapping PutMapping PatchMapping DeleteMapping"

func routes(method link.Reader) func(link.Match) []link.Found {
	return link.Routes(method, "RequestMapping", "value path", link.Text(""))
}

var request = link.Path(link.Or(link.Verb, link.Methods), link.OnClass("FeignClient", link.Keyword("path")),
	link.OnClass("RequestMapping HttpExchange", link.Arg(0, "value path url")), link.Arg(0, "value path url"))

func isClient(m link.Match) bool {
	_, marked := m.Decorator(m.Class(), "FeignClient")
	return marked
}

func isServer(m link.Match) bool { return !isClient(m) }

// isRedirect leaves tests out, where the string is only compared.
func isRedirect(m link.Match) bool {
	return strings.HasPrefix(link.Itself(m), "redirect:/") && !m.Def.IsTest()
}

func redirect(m link.Match) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(link.Itself(m), "redirect:"), "?")
	return "GET " + path
}
