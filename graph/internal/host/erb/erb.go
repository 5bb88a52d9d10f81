// Package erb reads the views of Rails: ERB, Haml, Slim and builders.
package erb

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/host/view"
)

var (
	// Host reads the code between <% and %>.
	Host = viewHost("ERB", ".erb", embedded)
	// Indented reads the lines of Haml and Slim that are code. Attributes and filters are left unread.
	Indented = viewHost("Haml", ".haml .slim", indented)
	// Builders reads the views that are all code.
	Builders = viewHost("Builder", ".jbuilder .builder .rsb .rabl", func(c *host.Code) { c.Add(markup.Span{End: len(c.Source)}) })
)

func viewHost(name, extensions string, translate func(*host.Code)) host.Host {
	return host.Host{Name: name, Extensions: strings.Fields(extensions), Holds: ".rb", Translate: translate, Global: helper, Member: view.ByName}
}

func embedded(c *host.Code) {
	for at := markup.Index(c.Source, 0, "<%"); at < len(c.Source); at = markup.Index(c.Source, at, "<%") {
		code := markup.Span{Start: at + len("<%"), End: markup.Index(c.Source, at+len("<%"), "%>")}
		text := strings.TrimLeft(code.In(c.Source), "=-")
		if at = code.End; !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "%") {
			code.Start = code.End - len(text)
			c.Add(markup.Span{Start: code.Start, End: code.Start + len(strings.TrimSuffix(text, "-"))}, "\n")
		}
	}
}

var (
	codeLine  = regexp.MustCompile(`^\s*(?:-|[%.#\w-]*(?:\{.*\}|\(.*\))? ?[!&=]?=)\s*([^#\s].*)`)
	opens     = regexp.MustCompile(`^(if|unless|case|while|for|begin)\b|\bdo\s*(\|[^|]*\|)?\s*$`)
	continues = regexp.MustCompile(`^(else|elsif|when|in|rescue|ensure)\b`)
)

// indented adds the end that each block leaves to its indentation.
func indented(c *host.Code) {
	var open []int // the indentation of each block
	at, goesOn, start := 0, false, 0
	for line := range strings.Lines(c.Source) {
		code := markup.Span{Start: at, End: at + len(strings.TrimRight(line, " \r\n"))}
		at += len(line)
		if code.Start == code.End {
			continue
		}
		m := codeLine.FindStringSubmatchIndex(code.In(c.Source))
		if !goesOn {
			start = markup.SkipSpace(line, 0)
			sameBlock := m != nil && continues.MatchString(line[m[2]:])
			for len(open) > 0 && (open[len(open)-1] > start || open[len(open)-1] == start && !sameBlock) {
				c.Add("end\n")
				open = open[:len(open)-1]
			}
			if m == nil {
				continue
			}
			code.Start += m[2]
		}
		c.Add(code, "\n")
		if goesOn = strings.HasSuffix(code.In(c.Source), ","); opens.MatchString(code.In(c.Source)) {
			open = append(open, start)
		}
	}
	c.Add(strings.Repeat("end\n", len(open)))
}

type helpersKey string

// helper binds a method that a view calls on itself.
func helper(e *eval.Eval, at eval.Site, name string, found eval.Binding) eval.Binding {
	if found.Status == eval.Found || at.Expr().Space != facts.Methods {
		return found
	}
	defs := eval.Memo(e.World, helpersKey(name), func() []eval.Def { return helpers(e.World, at.Language(), name) })
	// A view component's template runs in the class beside it.
	stem, _, _ := strings.Cut(path.Base(at.Unit.Source.Path), ".")
	if class := e.File(path.Join(at.Unit.Source.Dir(), stem+".rb")); class != nil && len(class.Declared(name)) > 0 {
		defs = eval.Keep(class.Declared(name), isMethod)
	}
	b := e.Bind(defs, 0).Prefer(func(t eval.Target) bool { // of namesakes, views/carts has that of CartsHelper
		return strings.HasPrefix(path.Base(t.Unit.Source.Path), path.Base(at.Unit.Source.Dir())+"_")
	})
	if b.Status != eval.Found {
		b = mixedIn(e, at.Language(), name)
	}
	if b.Status != eval.Found {
		return found
	}
	return b.Guess()
}

func isMethod(d eval.Def) bool {
	return d.Kind() == facts.Function && d.Parent().Kind() == facts.Type && !d.Is(facts.Static|facts.Setter)
}

// helpers returns the methods of a name in helper modules, and in the controllers that offer it with helper_method.
func helpers(w *eval.World, ruby *eval.Language, name string) []eval.Def {
	return eval.Keep(view.Declared(w, ruby, name), func(d eval.Def) bool {
		isHelper := strings.Contains(d.Unit.Source.Path, "helper") || strings.HasSuffix(d.Parent().Name(), "Helper")
		return isMethod(d) && (isHelper || strings.Contains(d.Unit.Source.Path, "controllers/") && isOffered(d))
	})
}

func isOffered(d eval.Def) bool {
	content, _ := d.Unit.Source.Read(nil) // a file that cannot be read offers nothing
	offers := strings.Split(string(content), "helper_method")[1:]
	return slices.ContainsFunc(offers, func(rest string) bool {
		list, _, _ := strings.Cut(strings.ReplaceAll(rest, ",\n", ","), "\n")
		return strings.Contains(list, ":"+d.Name())
	})
}

// mixedIn binds a method that ApplicationHelper has from the modules that it includes.
func mixedIn(e *eval.Eval, ruby *eval.Language, name string) (b eval.Binding) {
	for _, module := range view.Declared(e.World, ruby, "ApplicationHelper") {
		if module.Kind() == facts.Type {
			b = b.Merge(e.Member(module.Site(0), eval.Instance(module), name, facts.Methods))
		}
	}
	return b
}
