// Package astro reads Astro components.
package astro

import (
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/component"
	"ripple/graph/internal/host/markup"
)

// Host translates a component to its front matter and its scripts, followed by the expressions of its markup, which may hold JSX.
var Host = host.Host{
	Name: "Astro", Extensions: []string{".astro"}, Holds: ".tsx", Isolated: true,
	Translate: translate, Amend: component.ExportProps("Astro.props"), Member: component.Member,
}

const fence = "---"

func translate(c *host.Code) {
	at := markup.SkipSpace(c.Source, 0)
	if strings.HasPrefix(c.Source[at:], fence) {
		front := markup.Span{Start: at + len(fence), End: markup.Index(c.Source, at+len(fence), "\n"+fence)}
		c.Add(front, "\n;\n")
		at = front.End
	}
	markup.Walker{
		Opener: "{",
		Code:   func(code markup.Span) { component.Value(c, code) },
		Open: func(tag markup.Tag) {
			if component.IsScript(c, tag) {
				c.Add(tag.Content, "\n;\n")
			}
			component.BracedTag(c, tag, func(code markup.Span) []any { return []any{code} })
		},
	}.Walk(c.Source, at)
	c.As = ""
}
