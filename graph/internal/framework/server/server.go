// Package server describes the handlers that a standard library's server or AWS Lambda runs for every request.
package server

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Call: "createServer serve ListenAndServe", If: on("http https Deno"), As: link.Handler, Name: callee, Runs: link.HandlersFrom(-1)},
		{Call: "Start", If: on("lambda"), As: link.Handler, Name: callee, Runs: link.HandlersFrom(-1)},
		{Define: "ServeHTTP", If: isGoHandler, As: link.Handler, Name: link.FullName},
		{Define: "handleRequest", Extends: "*Handler", As: link.Handler, Name: link.FullName},
		{Define: "lambda_handler handler", If: isLambda, As: link.Handler, Name: link.Word},
	},
}

func on(modules link.Words) func(link.Match) bool {
	return func(m link.Match) bool { return modules.Has(m.Receiver().Name()) }
}

func callee(m link.Match) string { return m.Receiver().Name() + "." + m.Word }

func isGoHandler(m link.Match) bool { return m.Word == "ServeHTTP" && m.Class().Ok() }

func isLambda(m link.Match) bool {
	d := m.Def
	if d.Parent().ID != 0 || !d.Is(facts.Exported) || !d.Language().Rules.Dynamic {
		return false
	}
	takesEvent := len(d.Params()) > 0 && d.Params()[0].Name() == "event"
	return takesEvent || m.Word == "lambda_handler"
}
