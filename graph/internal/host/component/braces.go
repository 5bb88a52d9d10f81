package component

import (
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
)

// BracedTag translates a tag of Svelte or Astro, whose attributes hold code in braces. code gives the parts for a span of that.
func BracedTag(c *host.Code, tag markup.Tag, code func(markup.Span) []any) {
	var props []host.Spelled
	for _, a := range tag.Attrs {
		directive, name, isDirective := strings.Cut(a.Name, ":")
		inner := markup.Span{Start: a.Value.Start + 1, End: max(a.Value.End-1, a.Value.Start+1)}
		switch {
		case a.Name == "" && inner.End <= len(c.Source): // {open} is open={open}
			props = append(props, host.Spelled{Text: inner.In(c.Source), Pos: inner.Start})
		case directive == "bind":
			props = append(props, host.Spelled{Text: name, Pos: a.Pos + len("bind:")})
		case !isDirective:
			props = append(props, host.Spelled{Text: a.Name, Pos: a.Pos})
		}
		markup.Walker{Opener: "{", Code: func(span markup.Span) {
			isHandler := strings.HasPrefix(a.Name, "on") && IsPath(span.In(c.Source)) && !strings.HasPrefix(span.In(c.Source), "$")
			if isHandler && tag.Name[0] >= 'a' {
				Handler(c, span)
			} else {
				Value(c, code(span)...)
			}
		}}.Walk(c.Source[:a.Value.End], a.Value.Start)
	}
	if tag.Name[0] <= 'Z' || strings.Contains(tag.Name, ".") {
		Use(c, host.Spelled{Text: tag.Name, Pos: tag.Pos}, props)
	}
}
