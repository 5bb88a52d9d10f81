// Package blade reads Laravel's Blade templates.
//
// A directive is translated to a call of its own name, so @include("row") is \Blade::include("row"),
// and <x-cart.row> is \Blade::x("cart.row").
package blade

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/host/view"
	"ripple/graph/internal/lower"
)

// Host translates a template to PHP.
var Host = host.Host{Name: "Blade", Extensions: []string{".blade.php"}, Holds: ".php", Translate: translate, Global: global, Member: view.ByName}

// given starts the constant that stands for what the view passes under the rest of its name.
const given = "GIVEN_"

var variable = regexp.MustCompile(`\$([A-Za-z_]\w*)`)

func translate(c *host.Code) {
	c.Add("<?php\n")
	seen := map[string]bool{"this": true}
	for _, m := range variable.FindAllStringSubmatch(c.Source, -1) {
		if !seen[m[1]] {
			c.Add(m[0] + " = " + given + m[1] + ";\n")
		}
		seen[m[1]] = true
	}
	for at := 0; at < len(c.Source); {
		at = step(c, at)
	}
}

func global(e *eval.Eval, at eval.Site, name string, found eval.Binding) eval.Binding {
	if name, ok := strings.CutPrefix(name, given); ok {
		return view.Variable(e, at, name)
	}
	return found
}

// regions lists the marks around code, and around what is none. The longer opener comes first.
var regions = []struct{ opener, closer, before, after string }{
	{opener: "{{--", closer: "--}}"},
	{opener: "@{{", closer: "}}"},
	{opener: "@verbatim", closer: "@endverbatim"},
	{"{{{", "}}}", "echo ", "\n;"},
	{"{{", "}}", "echo ", "\n;"},
	{"{!!", "!!}", "echo ", "\n;"},
	{"<?=", "?>", "echo ", "\n;"},
	{"<?php", "?>", " ", "\n"},
}

// step translates what starts at an offset, and returns where to go on.
func step(c *host.Code, at int) int {
	rest := c.Source[at:]
	if !strings.ContainsAny(rest[:1], "{@<") {
		return at + 1
	}
	for _, r := range regions {
		if strings.HasPrefix(rest, r.opener) {
			code := markup.Span{Start: at + len(r.opener), End: markup.Index(c.Source, at+len(r.opener), r.closer)}
			if r.before != "" {
				c.Add(r.before, code, r.after)
			}
			return code.End + len(r.closer)
		}
	}
	switch {
	case strings.HasPrefix(rest, "<x-"):
		componentTag(c, at)
	case strings.HasPrefix(rest, "@@"):
		return at + len("@@")
	case rest[0] == '@' && (at == 0 || !markup.IsWord(c.Source[at-1])):
		return directive(c, at+1)
	}
	return at + 1
}

func directive(c *host.Code, at int) int {
	name := markup.Span{Start: at, End: markup.WordEnd(c.Source, at)}
	word, open := name.In(c.Source), len(c.Source)-len(strings.TrimLeft(c.Source[name.End:], " \t"))
	if word == "" || strings.HasPrefix(word, "end") || lower.OneOf(word, " else media supports container import layer font ") { // the last are CSS
		return name.End
	}
	if !strings.HasPrefix(c.Source[open:], "(") {
		if word == "php" {
			code := markup.Span{Start: name.End, End: markup.Index(c.Source, name.End, "@endphp")}
			c.Add(code, "\n;")
			return code.End
		}
		if word[0] >= 'A' && (name.End == len(c.Source) || c.Source[name.End] <= ' ') { // and not Alpine's @click="…"
			c.Add(`\Blade::`, name, "();\n")
		}
		return name.End
	}
	args := markup.Span{Start: open, End: markup.Closer(c.Source, open) + 1}
	switch word {
	case "foreach", "forelse":
		c.Add("foreach ", args, " {}\n")
	case "for":
		c.Add("for ", args, " {}\n")
	case "php":
		c.Add(markup.Span{Start: args.Start + 1, End: args.End - 1}, ";\n")
	default:
		c.Add(`\Blade::`, name, args, ";\n")
	}
	return args.End
}

func componentTag(c *host.Code, at int) {
	tag, _ := markup.TagAt(c.Source, at)
	if name := strings.TrimPrefix(tag.Name, "x-"); !strings.HasPrefix(name, "slot") && !strings.ContainsAny(name, `'\`) {
		c.Add(`\Blade::`, host.Spelled{Text: "x('" + name + "')", Pos: tag.Pos}, ";\n")
	}
	for _, a := range tag.Attrs {
		if strings.HasPrefix(a.Name, ":") && !strings.HasPrefix(a.Name, "::") && a.Value.Start < a.Value.End {
			c.Add("echo ", a.Value, "\n;")
		}
	}
}
