// Package razor reads Razor's views, pages and components.
package razor

import (
	"regexp"
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// Host translates a file to a class, with one method for its markup.
var Host = host.Host{Name: "Razor", Extensions: []string{".cshtml", ".razor"}, Holds: ".cs", Translate: translate, Global: global, Member: member}

// Tag is the call that stands for the tag of a component, with its name.
const Tag = "RazorTag"

type translator struct {
	*host.Code
	// members holds what belongs in the class, and not in its method.
	members []any
	depth   int
}

// maxDepth bounds the nesting of markup in code.
const maxDepth = 100

var (
	usings   = regexp.MustCompile(`(?m)^[ \t]*@(using[ \t]+[\w.= ]+);?\s*$`)
	inherits = regexp.MustCompile(`(?m)^[ \t]*@inherits[ \t]+(\S+)`)
)

func translate(c *host.Code) {
	t := &translator{Code: c}
	for _, m := range usings.FindAllStringSubmatchIndex(c.Source, -1) {
		c.Add(markup.Span{Start: m[2], End: m[3]}, ";\n")
	}
	var base any = "RazorPage"
	if m := inherits.FindStringSubmatchIndex(c.Source); m != nil {
		base = markup.Span{Start: m[2], End: m[3]}
	}
	c.Add("class RazorFile : ", base, " { async void RazorMarkup() {\n")
	t.text(markup.Span{End: len(c.Source)})
	c.Add("}\n")
	c.Add(t.members...)
	c.Add("}\n")
}

// text translates markup.
func (t *translator) text(span markup.Span) {
	for at := span.Start; at < span.End; {
		switch c := t.Source[at]; {
		case c == '<':
			t.tagHelpers(at)
			at++
		case c == '@' && (at == 0 || !markup.IsWord(t.Source[at-1]) || t.has(at+1, "(")): // and not in an address
			at = t.transition(at + 1)
		default:
			at++
		}
	}
}

func (t *translator) has(at int, text string) bool {
	return at <= len(t.Source) && strings.HasPrefix(t.Source[at:], text)
}

func (t *translator) value(code ...any) {
	t.Add("RazorWrite(")
	t.Add(code...)
	t.Add(");\n")
}

// transition translates what follows an @, and returns where that ends.
func (t *translator) transition(at int) int {
	end := markup.WordEnd(t.Source, at)
	word, next := t.Source[at:end], markup.SkipSpace(t.Source, end)
	line := markup.Span{Start: end, End: markup.Index(t.Source, end, "\n")}
	isDirective := t.has(end, " ") && strings.TrimSpace(strings.TrimPrefix(t.Source[strings.LastIndexByte(t.Source[:at], '\n')+1:at-1], "\uFEFF")) == ""
	switch {
	case t.has(at, "*"):
		return markup.Index(t.Source, at+1, "*@") + len("*@")
	case t.has(at, "{"):
		return t.code(at, false)
	case t.has(at, "("):
		end = markup.Closer(t.Source, at) + 1
		t.value(markup.Span{Start: at, End: end})
		return end
	case word == "":
		return at + 1
	case lower.OneOf(word, " code functions ") && t.has(next, "{"):
		end = markup.Closer(t.Source, next)
		t.members = append(t.members, markup.Span{Start: next + 1, End: end}, "\n")
		return end
	case lower.OneOf(word, " if for foreach while switch lock using ") && t.has(next, "("), lower.OneOf(word, " try do ") && t.has(next, "{"):
		return t.code(at, true)
	case isDirective && word == "model":
		t.members = append(t.members, markup.Span{Start: line.Start, End: line.Start + len(strings.TrimRight(line.In(t.Source), "; \r"))}, " Model;\n")
		return line.End
	case isDirective && word == "inject":
		t.members = append(t.members, line, ";\n")
		return line.End
	case isDirective && lower.OneOf(word, " using page namespace inherits implements layout attribute addTagHelper removeTagHelper typeparam rendermode "):
		return line.End
	case lower.OneOf(word, " section media keyframes import "), t.has(end, "="), t.has(end, ":") && strings.HasPrefix(word, "on"), word == "bind":
		return end // the attribute of a component, which tagHelpers reads, or CSS
	case word == "await":
		end = markup.WordEnd(t.Source, next)
	}
	end = t.chain(end)
	t.value(markup.Span{Start: at, End: end})
	return end
}

// chain returns the end of the members, calls and indexes that follow a name.
func (t *translator) chain(at int) int {
	for at < len(t.Source) {
		dot := at
		if t.has(at, "?") || t.has(at, "!") {
			dot++
		}
		switch {
		case t.has(dot, "(") && dot == at, t.has(dot, "["):
			at = markup.Closer(t.Source, dot) + 1
		case t.has(dot, ".") && markup.WordEnd(t.Source, dot+1) > dot+1:
			at = markup.WordEnd(t.Source, dot+1)
		default:
			return at
		}
	}
	return len(t.Source)
}

var goesOn = regexp.MustCompile(`^\s*(else|catch|finally)\b`)

// code copies a statement up to the end of its last block, less the markup in it, and returns where it ends.
// A bare block loses its braces, since what it declares is seen below it.
func (t *translator) code(at int, isStatement bool) int {
	if t.depth == maxDepth {
		return at
	}
	t.depth++
	defer func() { t.depth-- }()
	src, from, depth, starts := t.Source, at, 0, false
	if !isStatement {
		from++
	}
	for ; at < len(src); at++ {
		c := src[at]
		switch {
		case c <= ' ':
			continue
		case t.has(at, "//"):
			at = markup.Index(src, at, "\n")
			continue
		case starts && (c == '<' || c == '@'):
			t.Add(markup.Span{Start: from, End: at})
			from = max(t.embedded(at), at+1)
			at = from - 1
			continue
		case c == '"' || c == '\'':
			at = markup.StringEnd(src, at)
		case c == '(':
			at = markup.Closer(src, at)
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 && !isStatement {
				t.Add(markup.Span{Start: from, End: at}, "\n")
				return at + 1
			} else if depth == 0 && !goesOn.MatchString(src[at+1:]) {
				t.Add(markup.Span{Start: from, End: at + 1}, "\n")
				return at + 1
			}
		}
		starts = strings.IndexByte("{};:", c) >= 0
	}
	t.Add(markup.Span{Start: from, End: len(src)})
	return len(src)
}

// embedded translates the markup that stands where a statement could, and returns where it ends.
func (t *translator) embedded(at int) int {
	span := markup.Span{Start: at}
	switch {
	case t.has(at, "@:"):
		span = markup.Span{Start: at + len("@:"), End: markup.Index(t.Source, at, "\n")}
	case t.has(at, "@"):
		return t.transition(at + 1)
	default:
		span.End = markup.ElementEnd(t.Source, at)
	}
	t.text(span)
	return span.End
}

// tagHelpers translates what the tag at an offset says without an @.
func (t *translator) tagHelpers(at int) {
	tag, ok := markup.TagAt(t.Source, at)
	if !ok {
		return
	}
	quoted := func(name string) any {
		if a, ok := tag.Attr(name); ok && !strings.ContainsAny(a.Value.In(t.Source), "@\"\\\n") {
			return host.Spelled{Text: `"` + a.Value.In(t.Source) + `"`, Pos: a.Value.Start}
		}
		return "null"
	}
	isComponent := tag.Name[0] <= 'Z' && markup.WordEnd(tag.Name, 0) == len(tag.Name)
	if isComponent {
		t.value(host.Spelled{Text: Tag + `("` + tag.Name + `")`, Pos: tag.Pos})
	}
	for _, a := range tag.Attrs {
		text := a.Value.In(t.Source)
		isCode := text != "" && text[0] != '@' && t.chain(markup.WordEnd(t.Source, a.Value.Start)) == a.Value.End
		switch {
		case a.Name == "name" && tag.Name == "partial":
			t.value(host.Spelled{Text: "Partial", Pos: a.Pos}, "(", quoted("name"), ")")
		case a.Name == "asp-action":
			t.value("Url.", host.Spelled{Text: "Action", Pos: a.Pos}, "(", quoted("asp-action"), ", ", quoted("asp-controller"), ")")
		case !isCode:
		case a.Name == "asp-for", a.Name == "asp-validation-for", a.Name == "for" && tag.Name == "partial":
			t.value("Model.", a.Value)
		case strings.HasPrefix(a.Name, "@"), a.Name == "asp-items", isComponent && strings.HasPrefix(a.Name, "On"):
			t.value(a.Value)
		}
		if name := strings.TrimPrefix(a.Name, "@bind-"); isComponent && name != "" && name[0] >= 'A' && name[0] <= 'Z' && markup.WordEnd(name, 0) == len(name) {
			t.value(Tag+`("`+tag.Name+`").`, host.Spelled{Text: name, Pos: a.Pos})
		}
	}
}
