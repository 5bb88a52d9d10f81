package picture

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"ripple/internal/data/text"
)

// maxLabel is the length in characters at which a label is cut.
const maxLabel = 80

func label(name string) string {
	if runes := []rune(text.Line(name)); len(runes) > maxLabel {
		return string(runes[:maxLabel-1]) + "…"
	}
	return text.Line(name)
}

func (n node) label() string {
	if n.mark != "" {
		return label(n.Name) + " (" + n.mark + ")"
	}
	return label(n.Name)
}

// style names the way in which a node stands out, or is "".
func (n node) style() string {
	switch {
	case n.mark == broken:
		return broken
	case n.mark != "":
		return "changed"
	case n.Test:
		return "test"
	}
	return ""
}

// eachGroup calls draw for each run of sorted nodes that share a package.
func eachGroup(nodes []node, draw func(group string, first, end int)) {
	for first, end := 0, 0; first < len(nodes); first = end {
		for end < len(nodes) && nodes[end].group() == nodes[first].group() {
			end++
		}
		draw(nodes[first].group(), first, end)
	}
}

// DOT returns the picture in Graphviz's language.
func (p *Picture) DOT() string {
	// Graphviz reads escapes and entities in a quoted string.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	styles := map[string]string{broken: `, color=firebrick, fillcolor=mistyrose, penwidth=2`, "changed": `, color=darkorange3, fillcolor=moccasin`, "test": `, color=gray60, fontcolor=gray40`}
	var out strings.Builder
	out.WriteString("digraph ripple {\n  rankdir=LR;\n  fontname=Helvetica;\n  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n")
	nodes, links := p.sorted()
	eachGroup(nodes, func(group string, first, end int) {
		if group != "" {
			fmt.Fprintf(&out, "  subgraph cluster_%d {\n    label=\"%s\";\n    color=gray70;\n", first, escape(label(group)))
			defer out.WriteString("  }\n")
		}
		for i, n := range nodes[first:end] {
			fmt.Fprintf(&out, "    n%d [label=\"%s\"%s];\n", first+i, escape(n.label()), styles[n.style()])
		}
	})
	for _, l := range links {
		fmt.Fprintf(&out, "  n%d -> n%d%s;\n", l.from, l.to, map[bool]string{true: " [style=dashed]"}[l.dashed])
	}
	return out.String() + "}\n"
}

// Mermaid returns the picture as a flowchart, without a fence.
func (p *Picture) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	if p.Note != "" {
		fmt.Fprintf(&out, "  %%%% %s\n", p.Note)
	}
	nodes, links := p.sorted()
	if len(nodes) == 0 {
		out.WriteString("  none[\"nothing to draw\"]\n")
	}
	eachGroup(nodes, func(group string, first, end int) {
		if group != "" {
			fmt.Fprintf(&out, "  subgraph g%d[\"%s\"]\n", first, entities(label(group)))
			defer out.WriteString("  end\n")
		}
		for i, n := range nodes[first:end] {
			fmt.Fprintf(&out, "    n%d[\"%s\"]%s\n", first+i, entities(n.label()), strings.TrimSuffix(":::"+n.style(), ":::"))
		}
	})
	for _, l := range links {
		fmt.Fprintf(&out, "  n%d %s n%d\n", l.from, map[bool]string{false: "-->", true: "-.->"}[l.dashed], l.to)
	}
	return out.String() + "  classDef changed stroke:darkorange,stroke-width:3px\n  classDef broken stroke:red,stroke-width:3px\n  classDef test stroke-dasharray:3 3\n"
}

var closesEmphasis = regexp.MustCompile(`_(?:$|[^\pL\pN_])`)

// entities spells as a number each character that Mermaid, its Markdown or its HTML could give a meaning to.
func entities(s string) string {
	var out strings.Builder
	runes := []rune(s)
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	closes := closesEmphasis.MatchString(s)
	for i, r := range runes {
		// After a digit, a dot or a bracket could start a list, and after www a link.
		listed := i > 0 && (unicode.IsDigit(runes[i-1]) || strings.HasSuffix(string(runes[:i]), "www"))
		insideWord := isWord(i-1) && isWord(i+1)
		safe := isWord(i)
		switch r {
		case '/', '(':
			safe = true
		case ')':
			safe = !listed
		case '.', '-':
			safe = insideWord && !listed
		case '_':
			safe = insideWord || !closes
		case ' ':
			safe = i > 0
		}
		if safe {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
