// Package svelte reads Svelte components.
package svelte

import (
	"regexp"
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/component"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// Host translates a component to its scripts, followed by a statement for each expression of its markup.
var Host = host.Host{
	Name: "Svelte", Extensions: []string{".svelte"}, Holds: ".js", Isolated: true,
	Translate: translate, Amend: component.ExportProps("$props("), Member: component.Member,
}

type translator struct {
	*host.Code
	blocks int // that are open
}

func translate(c *host.Code) {
	t := &translator{Code: c}
	markup.Walker{Opener: "{", Open: func(tag markup.Tag) {
		if component.IsScript(c, tag) {
			c.Add(append(t.code(tag.Content), "\n;\n")...)
		}
	}}.Walk(c.Source, 0)
	var closers []string
	markup.Walker{
		Opener: "{", Code: t.block,
		Open: func(tag markup.Tag) { closers = append(closers, t.element(tag)) },
		Close: func() {
			c.Add(closers[len(closers)-1])
			closers = closers[:len(closers)-1]
		},
	}.Walk(c.Source, 0)
	c.Add(strings.Repeat("}", t.blocks))
}

var store = regexp.MustCompile(`(?:^|[^\w$])(\$)([A-Za-z]\w*)`)

// code returns the parts of some code, with cart for $cart, which reads that store.
func (t *translator) code(span markup.Span) (parts []any) {
	text, from := span.In(t.Source), span.Start
	for _, m := range store.FindAllStringSubmatchIndex(text, -1) {
		isRune := lower.OneOf(text[m[4]:m[5]], " state derived effect props bindable inspect host ")
		isAlias := m[2] > 0 && strings.ContainsAny(text[m[2]-1:m[2]], `'"`) // "$lib/cart"
		if !isRune && !isAlias {
			parts, from = append(parts, markup.Span{Start: from, End: span.Start + m[2]}), span.Start+m[3]
		}
	}
	return append(parts, markup.Span{Start: from, End: span.End})
}

// element translates a start tag, and returns what closes the scope that it opened.
func (t *translator) element(tag markup.Tag) (closer string) {
	if tag.Name == "script" || tag.Name == "style" {
		return ""
	}
	for _, a := range tag.Attrs {
		directive, name, _ := strings.Cut(a.Name, ":")
		name, _, _ = strings.Cut(name, "|")
		named := host.Spelled{Text: name, Pos: a.Pos + len(directive) + 1}
		switch isBare := a.Value.Start == a.Value.End; {
		case !component.IsPath(name):
		case directive == "let":
			t.Add("{let ", named, ";")
			closer += "}"
		case lower.OneOf(directive, " use transition in out animate "):
			t.Add(named, "(...$);\n")
		case isBare && lower.OneOf(directive, " bind class style "):
			component.Value(t.Code, named)
		}
	}
	component.BracedTag(t.Code, tag, t.code)
	return closer
}

var (
	keyword = regexp.MustCompile(`^\s*([#:@/][a-z]+(?: if\b)?)`)
	each    = regexp.MustCompile(`(?s)^(.+)\sas\s+(\{.*\}|\[.*\]|[\w$]+)\s*(?:,\s*([\w$]+))?\s*(\(.*\))?\s*$`)
	await   = regexp.MustCompile(`(?s)^(.+)\s(?:then|catch)\b(.*)$`)
)

// block translates what stands in braces in a text.
func (t *translator) block(code markup.Span) {
	word := ""
	if m := keyword.FindStringSubmatch(code.In(t.Source)); m != nil {
		word, code.Start = m[1], code.Start+len(m[0])
	}
	switch {
	case strings.HasPrefix(word, "/"):
		if t.blocks > 0 {
			t.Add("}")
			t.blocks--
		}
	case strings.HasPrefix(word, "#"):
		t.open(word, code)
		t.blocks++
	case word == ":then", word == ":catch":
		t.variable(code)
	case word == "@const":
		t.Add(append(append([]any{"const "}, t.code(code)...), ";\n")...)
	default:
		component.Value(t.Code, t.code(code)...)
	}
}

func (t *translator) variable(pattern markup.Span) {
	if strings.TrimSpace(pattern.In(t.Source)) != "" {
		t.Add("let ", pattern, " = $;\n")
	}
}

func (t *translator) open(word string, code markup.Span) {
	groups := func(pattern *regexp.Regexp) (spans []markup.Span) {
		m := pattern.FindStringSubmatchIndex(code.In(t.Source))
		for i := 2; i < len(m); i += 2 {
			spans = append(spans, markup.Span{Start: code.Start + max(m[i], 0), End: code.Start + max(m[i+1], 0)})
		}
		return spans
	}
	if g := groups(each); word == "#each" && g != nil {
		t.Add(append(append([]any{"for (const ", g[1], " of ("}, t.code(g[0])...), ")) {")...)
		t.variable(g[2])
		component.Value(t.Code, g[3])
	} else if g := groups(await); word == "#await" && g != nil {
		component.Value(t.Code, t.code(g[0])...)
		t.Add("{")
		t.variable(g[1])
	} else if word == "#snippet" { // its name is left out, since one inside a tag is a prop and has no caller
		t.Add("function $snippet", markup.Span{Start: markup.Index(t.Source[:code.End], code.Start, "("), End: code.End}, "{")
	} else {
		component.Value(t.Code, t.code(code)...)
		t.Add("{")
	}
}
