// Package commander describes the commands of Commander, yargs and the libraries that look like them.
package commander

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	Declares: []link.Rule{
		// program.command("build <dir>").action(build)
		{Call: "action", As: link.Command, Name: link.Or(link.OnChain("command", name), program), Runs: link.HandlersFrom(0)},
		// yargs.command("build <dir>", "help", build)
		{Call: "command", If: endsWithHandler, As: link.Command, Name: link.Or(name), Runs: link.HandlersFrom(-1)},
	},
}

var name = link.FirstWord(link.Arg(0, "name"))

// program reads "program" if the chain of calls starts at a variable of that name, or has a command with no known name.
func program(m link.Match) string {
	for _, call := range append(m.Chain(), m) {
		if call.Word == "command" || call.Receiver().Name() == "program" {
			return "program"
		}
	}
	return ""
}

func endsWithHandler(m link.Match) bool {
	args := m.Args()
	return len(args) > 1 && m.Receiver().ID != 0 && !args[len(args)-1].Expr().IsCall()
}
