// Package vue reads Vue components: their scripts, their markup, and the this of the options API.
package vue

import (
	"regexp"
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/component"
	"ripple/graph/internal/host/markup"
)

// Host translates a component to its scripts, followed by a statement for each expression of its markup.
var Host = host.Host{
	Name: "Vue", Extensions: []string{".vue"}, Holds: ".js", Isolated: true,
	Translate: translate, Amend: listState, Global: global, Member: member,
}

func translate(c *host.Code) {
	markup.Walker{Opener: "{{", Open: func(tag markup.Tag) {
		if component.IsScript(c, tag) {
			script(c, tag.Content)
		}
	}}.Walk(c.Source, 0)

	var closers []string // what ends each open element
	inTemplate := false
	markup.Walker{
		Opener: "{{",
		Open: func(tag markup.Tag) {
			if _, isOther := tag.Attr("lang"); len(closers) == 0 {
				inTemplate = tag.Name == "template" && !isOther
			}
			if closers = append(closers, ""); inTemplate {
				closers[len(closers)-1] = element(c, tag)
			}
		},
		Close: func() {
			c.Add(closers[len(closers)-1])
			closers = closers[:len(closers)-1]
		},
		Code: func(code markup.Span) {
			if inTemplate && len(closers) > 0 {
				component.Value(c, code)
			}
		},
	}.Walk(c.Source, 0)
}

var (
	listedProps = regexp.MustCompile(`(?:\bprops:|\bdefineProps\()\s*(\[[\s\w'",]*\])`)
	propName    = regexp.MustCompile(`\w+`)
)

// script copies a script. props: ["open"] becomes props: {open: $}, so that each is a declaration.
func script(c *host.Code, code markup.Span) {
	m := listedProps.FindStringSubmatchIndex(code.In(c.Source))
	if m != nil {
		list := markup.Span{Start: code.Start + m[2], End: code.Start + m[3]}
		c.Add(markup.Span{Start: code.Start, End: list.Start}, host.Spelled{Text: "{", Pos: list.Start})
		for _, name := range propName.FindAllStringIndex(list.In(c.Source), -1) {
			c.Add(markup.Span{Start: list.Start + name[0], End: list.Start + name[1]}, ": $,")
		}
		c.Add(host.Spelled{Text: "}", Pos: list.End - 1})
		code.Start = list.End
	}
	c.Add(code, "\n;\n")
}

// loop matches `(row, i) in rows`, with groups for row, i and rows.
var loop = regexp.MustCompile(`(?s)^\s*\(?\s*(\{.*?\}|\[.*?\]|[\w$]+)\s*(?:,\s*([\w$,\s]*[\w$]))?\s*\)?\s+(?:in|of)\s+(.+)$`)

// element translates a start tag, and returns what closes the scopes that it opened.
func element(c *host.Code, tag markup.Tag) (closer string) {
	if a, ok := tag.Attr("v-for"); ok {
		if m := loop.FindStringSubmatchIndex(a.Value.In(c.Source)); m != nil {
			group := func(n int) markup.Span {
				return markup.Span{Start: a.Value.Start + m[2*n], End: a.Value.Start + m[2*n+1]}
			}
			c.Add("for (const ", group(1), " of (", group(3), ")) { let $")
			if closer = "}"; m[4] >= 0 {
				c.Add(", ", group(2))
			}
			c.Add(";\n")
		}
	}
	var props []host.Spelled
	for _, a := range tag.Attrs {
		name, _, _ := strings.Cut(a.Name, ".") // modifiers
		prop := name[strings.IndexByte(name, ':')+1:]
		isSlot := strings.HasPrefix(name, "#") || strings.HasPrefix(name, "v-slot") || name == "slot-scope"
		switch {
		case isSlot && a.Value.Start < a.Value.End:
			c.Add("((", a.Value, ") => {")
			closer = "});" + closer
		case isSlot, name == "v-for":
		case strings.HasPrefix(name, "@"), strings.HasPrefix(name, "v-on:"):
			component.Handler(c, a.Value)
			continue
		case name == ":"+prop && a.Value.Start == a.Value.End && component.IsPath(markup.Camel(prop)) && prop != "class": // :open is :open="open"
			component.Value(c, host.Spelled{Text: markup.Camel(prop), Pos: a.Pos + 1})
		case strings.HasPrefix(name, ":"), strings.HasPrefix(name, "v-"):
			component.Value(c, a.Value)
		}
		if !isSlot && !strings.HasPrefix(prop, "v-") {
			props = append(props, host.Spelled{Text: prop, Pos: a.Pos + len(name) - len(prop)})
		}
	}
	if tag.Name[0] <= 'Z' || strings.ContainsAny(tag.Name, "-.") {
		name := tag.Name
		if !strings.Contains(name, ".") {
			name = markup.Capital(markup.Camel(name))
		}
		component.Use(c, host.Spelled{Text: name, Pos: tag.Pos}, props)
	}
	return closer
}
