// Package argparse describes the commands of Python's argparse.
package argparse

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	Declares: []link.Rule{
		{Call: "set_defaults", As: link.Command, Name: link.Or(link.OnChain("add_parser", link.Arg(0, "name")), link.Text("program")), Runs: link.HandlersFrom(0)},
	},
}
