// Package cobra describes the commands of Cobra and of urfave/cli.
package cobra

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Go"},
	When:      "/cobra urfave/cli codegangsta/cli minio/cli",
	Declares: []link.Rule{
		{Field: "Run RunE Action", As: link.Command, Name: link.Or(link.FirstWord(link.Beside("Use Name")), link.FullName), Runs: link.FieldValue},
	},
}
