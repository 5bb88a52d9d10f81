// Package fileroutes describes the routes that Next.js and SvelteKit make of a file's place, which is evidence enough.
package fileroutes

import (
	"regexp"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	Declares: []link.Rule{
		{Define: link.Verbs, File: regexp.MustCompile(`^.*/app/(?:(.*)/)?route\.\w+$`), If: isMethod, As: link.Route, Name: link.Path(link.Verb, link.FileGroup(1))},
		{Define: link.Verbs, File: regexp.MustCompile(`^.*/routes/(?:(.*)/)?\+server\.\w+$`), If: isMethod, As: link.Route, Name: link.Path(link.Verb, link.FileGroup(1))},
		{Define: "handler default", File: regexp.MustCompile(`^.*/pages/(api/.*?)(?:index)?\.\w+$`), If: isExport, As: link.Route, Name: link.Path(link.Text(""), link.FileGroup(1))},
	},
}

func isExport(m link.Match) bool { return m.Def.Parent().ID == 0 && m.Def.Is(facts.Exported) }

func isMethod(m link.Match) bool { return isExport(m) && m.Word == strings.ToUpper(m.Word) }
