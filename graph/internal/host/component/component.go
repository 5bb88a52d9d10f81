// Package component holds what Vue, Svelte and Astro share: scripts, the tags of components, and their props.
//
// <UserCard :is-open="true"> is translated to
//
//	UserCard(...$); $tag("UserCard"); $props$(UserCard).isOpen;
package component

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// Tag is the call that stands beside each tag of a component, with its name, for a framework's row to read.
const Tag = "$$"

const propsOf = "$props$"

// IsScript reports whether a tag holds code, and not data such as JSON. If that is no plain JavaScript, it sets the dialect.
func IsScript(c *host.Code, tag markup.Tag) bool {
	kind, _ := tag.Attr("type")
	if tag.Name != "script" || !slices.Contains([]string{"", "module", "text/javascript"}, kind.Value.In(c.Source)) {
		return false
	}
	lang, _ := tag.Attr("lang")
	switch name := lang.Value.In(c.Source); name {
	case "", "js", "jsx":
	case "ts", "typescript":
		c.As = cmp.Or(c.As, ".ts")
	case "tsx":
		c.As = ".tsx"
	default:
		return false
	}
	return true
}

// IsPath reports whether a text is a name, or names with dots between them.
func IsPath(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "."), func(name string) bool {
		return name == "" || markup.WordEnd(name, 0) < len(name) || name[0] <= '9' && name[0] != '$'
	})
}

// Use adds the use of a component, and of the props that its tag passes.
func Use(c *host.Code, name host.Spelled, props []host.Spelled) {
	if !IsPath(name.Text) {
		return
	}
	c.Add(name, "(...$);", host.Spelled{Text: Tag + `("` + name.Text + `")`, Pos: name.Pos}, ";\n")
	for _, prop := range props {
		if prop.Text = markup.Camel(prop.Text); IsPath(prop.Text) && !strings.Contains(prop.Text, ".") {
			c.Add(propsOf+"("+name.Text+").", prop, ";\n")
		}
	}
}

// Value adds an expression. In a list, it may be empty or a spread.
func Value(c *host.Code, code ...any) {
	c.Add("[")
	c.Add(code...)
	c.Add("\n];\n")
}

// Handler adds what an event runs: a function's name, or statements.
func Handler(c *host.Code, code markup.Span) {
	switch text := strings.TrimSpace(code.In(c.Source)); {
	case IsPath(text) && !lower.OneOf(text, " undefined null true false "):
		c.Add(code, "(...$);\n")
	case strings.HasPrefix(text, "function"):
		Value(c, code)
	default:
		c.Add("($event => {", code, "\n});\n")
	}
}

// Member binds a prop that a tag passes. It leaves any other member as it was found.
func Member(e *eval.Eval, at eval.Site, _ *eval.Value, name string, found eval.Binding) eval.Binding {
	var tag eval.Site
	switch of := at.X(); {
	case of.Expr().IsCall() && of.Head().Name() == propsOf:
		tag = of.List()[0]
	case of.Expr().Op == facts.OpParam && at.Expr().Role == facts.Write: // JSX, inside an expression of Astro
		tag = of.X()
	default:
		return found
	}
	if u := fileOf(e, tag); u != nil {
		return Prop(e, u, name).Merge(eval.Is(eval.External)) // any other attribute falls through to an element
	}
	return found.Merge(eval.Is(eval.External))
}

// maxRenames bounds the imports and variables between a tag and its component.
const maxRenames = 8

// fileOf returns the component that a tag names, if it is a file of its own.
func fileOf(e *eval.Eval, tag eval.Site) *eval.Unit {
	for range maxRenames {
		b := e.Resolve(tag)
		if b.Value != nil && b.Value.File != nil { // no import brought it
			return b.Value.File.Whole()
		}
		for _, alias := range b.Through {
			if value := alias.Site(alias.Decl().Value); value.Name() == "default" {
				if module := e.Resolve(value.X()).Value; module != nil && module.File != nil && module.File.Hosted() {
					return module.File.Whole()
				}
			}
		}
		held := e.Held(tag)
		if held == tag {
			break
		}
		tag = held
	}
	return nil
}

// Prop binds one of the props that a component declares.
func Prop(e *eval.Eval, u *eval.Unit, name string) eval.Binding {
	// export let open, and let { open } = $props()
	b := e.Bind(eval.Keep(u.Top(name), func(d eval.Def) bool { return d.Is(facts.Exported) && d.Kind() != facts.Alias }), 0)
	b = b.Merge(e.Bind(InSections(u, name, " props "), 0))
	var types []*eval.Value
	for _, d := range u.Top("Props") {
		types = append(types, e.TypeOf(e.Bind([]eval.Def{d}, facts.Types), nil))
	}
	types = append(types, definedProps(e, u)...)
	for _, t := range types {
		if found := e.Member(eval.Site{Unit: u}, t, name, 0); found.Status == eval.Found && !found.Targets[0].IsStub() {
			b = b.Merge(found)
		}
	}
	return b
}

type definitionsKey struct{ unit *eval.Unit }

// definedProps returns the type in defineProps<{…}>(), or the literal in defineProps({…}).
func definedProps(e *eval.Eval, u *eval.Unit) (types []*eval.Value) {
	calls := eval.Memo(e.World, definitionsKey{u}, func() (calls []eval.Site) {
		for id := range facts.ExprID(len(u.Exprs)) {
			if at := (eval.Site{Unit: u, ID: id}); at.Expr().IsCall() && at.Name() == "defineProps" {
				calls = append(calls, at)
			}
		}
		return calls
	})
	for _, call := range calls {
		if call.X().Expr().Op == facts.OpApply && len(call.X().List()) > 0 {
			types = append(types, e.Type(call.X().List()[0]))
		} else if args := call.List(); len(args) > 0 {
			types = append(types, e.Value(args[0]))
		}
	}
	return types
}

// InSections returns the declarations of a name in some sections of Vue's options, such as methods or what data returns.
func InSections(u *eval.Unit, name, sections string) (defs []eval.Def) {
	for _, id := range u.Named(name) {
		if d := (eval.Def{Unit: u, ID: id}); !d.Is(facts.Assigned) && IsInSection(u.File, d.Decl(), sections) {
			defs = append(defs, d)
		}
	}
	return defs
}

// IsInSection reports whether a declaration is a key of one of some sections.
func IsInSection(f *facts.File, d *facts.Decl, sections string) bool {
	name := Section(f, d.Parent)
	return name != "" && lower.OneOf(name, sections)
}

// Section returns the option that a literal is the value or the result of, or "".
func Section(f *facts.File, literal facts.DeclID) string {
	if d := &f.Decls[literal]; d.Kind != facts.Type || d.Name != 0 {
		return ""
	}
	option := &f.Decls[f.Decls[literal].Parent]
	if option.Kind != facts.Function { // a key is declared just before its value
		if option = &f.Decls[literal-1]; option.Parent != f.Decls[literal].Parent {
			return ""
		}
	}
	options := &f.Decls[option.Parent]
	if options.Kind != facts.Type || f.Decls[options.Parent].Parent != 0 { // as the data of a request in a method is not
		return ""
	}
	return f.String(option.Name)
}

// ExportProps marks the variables that are taken from a component's props as what other files can name.
func ExportProps(from string) func(*facts.File, string) {
	return func(f *facts.File, src string) {
		for i := range f.Decls {
			d := &f.Decls[i]
			if isTop := d.Parent == 0 && (d.Kind == facts.Variable || d.Kind == facts.Constant); isTop && strings.Contains(src[d.Start:d.End], from) {
				d.Flags |= facts.Exported
			}
		}
	}
}
