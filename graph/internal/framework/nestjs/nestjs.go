// Package nestjs describes NestJS, and the libraries whose controllers look like its own.
package nestjs

import "ripple/graph/internal/link"

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "@nestjs/ routing-controllers @tsed/ tsoa",
	Declares: []link.Rule{
		{Decorator: link.Verbs + " All", As: link.Route, Name: link.Path(link.Verb, link.OnClass("Controller JsonController Route", ownPath), ownPath)},
		{Decorator: "MessagePattern EventPattern SubscribeMessage OnEvent", As: link.Handler, Name: link.Marked},
	},
}

var ownPath = link.Arg(0, "path")
