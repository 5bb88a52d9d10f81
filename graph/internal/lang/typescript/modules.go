package typescript

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

func moduleOf(f *eval.File) *eval.Value {
	return &eval.Value{Kind: eval.KindModule, File: f, Language: f.Language}
}

func importModule(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	found := locate(e.World, at.Unit.Source, spec)
	if found.file == nil {
		if found.status == eval.Foreign {
			spec = packageBehind(e.World, at.Unit.Source.Dir(), spec)
			if stub := e.Stub(at.Language(), spec); stub != nil && spec != "builtin" {
				return eval.Is(moduleOf(stub))
			}
			return eval.Is(eval.Outside(spec))
		}
		return eval.Binding{Status: found.status}
	}
	b := whole(e, found.file)
	b.Likely = b.Likely || found.guessed
	return b
}

// whole binds a module, together with what it assigns to module.exports.
func whole(e *eval.Eval, f *eval.File) eval.Binding {
	b := e.Bind(exportsOf(f, wholeExport), 0)
	if b.Status == eval.Found && len(b.Targets) == 0 || b.Status == eval.Foreign {
		return b // module.exports = require("other")
	}
	b.Status, b.Value = eval.Found, moduleOf(f)
	return b
}

// exportsOf returns the entries of a name in a module's own table.
func exportsOf(f *eval.File, name string) []eval.Def {
	if name == wholeExport && !f.Hosted() {
		return eval.Keep(f.DeclaredAs(wholeKey, name), isExport)
	}
	return eval.Keep(f.Declared(name), isExport)
}

func isExport(d eval.Def) bool {
	return d.Kind() == facts.Alias && d.Is(facts.Exported) && d.Decl().Parent == 0
}

func moduleMember(e *eval.Eval, _ eval.Site, module *eval.Value, name string, space facts.Space) eval.Binding {
	if module.Def.Ok() {
		return e.Bind(module.Def.Children(name), space)
	}
	if module.File.IsStub() {
		return stubMember(e, module, name, space)
	}
	found := export(e.World, module.File, name)
	switch {
	case len(found.defs) > 0:
		return e.Bind(found.defs, space)
	case name == defaultExport && module.File.Hosted(): // the component, which its compiler makes
		return eval.Is(eval.External)
	case name == defaultExport && (found.commonJS || strings.HasSuffix(module.File.Path, "js")):
		return whole(e, module.File)
	}
	return eval.Binding{Status: found.status}
}

// stubMember binds a name of a library whose stub describes only what carries the repository's types.
func stubMember(e *eval.Eval, module *eval.Value, name string, space facts.Space) eval.Binding {
	if name == defaultExport {
		return eval.Is(module)
	}
	if b := e.Bind(module.File.Whole().Top(name), space); b.Ok() {
		return b
	}
	return eval.Is(eval.Outside(module.File.Path + "." + name))
}

// entry is where a module's export is declared, or else what is known of it.
type entry struct {
	defs     []eval.Def
	status   eval.Status
	commonJS bool
}

type exportKey struct {
	file *eval.File
	name string
}

// export finds a name in a module, or in those whose names it passes on with export *.
func export(w *eval.World, start *eval.File, name string) entry {
	return eval.Memo(w, exportKey{start, name}, func() (found entry) {
		queue := []*eval.File{start}
		for i := 0; i < len(queue); i++ {
			if found.defs = exportsOf(queue[i], name); len(found.defs) > 0 {
				return found
			}
			passed := passedOn(w, queue[i], i == 0)
			found.status, found.commonJS = max(found.status, passed.status), found.commonJS || passed.commonJS
			for _, f := range passed.files {
				if name != defaultExport && !slices.Contains(queue, f) {
					queue = append(queue, f)
				}
			}
		}
		return found
	})
}

// stars is the modules whose names one passes on, and the status of a name that none of them has.
type stars struct {
	files    []*eval.File
	status   eval.Status
	commonJS bool
}

type starsKey struct {
	file  *eval.File
	asked bool
}

// passedOn reads a module's export * statements. Behind a barrel it parses only the modules that may have one.
func passedOn(w *eval.World, f *eval.File, asked bool) stars {
	return eval.Memo(w, starsKey{f, asked}, func() (s stars) {
		if !asked && !mayPassOn(f) {
			return s
		}
		u := f.Outline()
		if u == nil || u.Errors > 0 || u.Open != 0 {
			s.status = eval.Uncertain
		}
		if u == nil {
			return s
		}
		s.commonJS = slices.ContainsFunc(u.Top(wholeExport), isExport)
		for _, star := range u.Top(starExport) {
			if found := locate(w, f, star.Site(star.Decl().Value).Name()); found.file != nil {
				s.files = append(s.files, found.file)
			} else {
				s.status = max(s.status, found.status, eval.Foreign)
			}
		}
		return s
	})
}

func mayPassOn(f *eval.File) bool {
	src, _ := f.Read(nil)
	text := string(src)
	return strings.Contains(text, "export *") || strings.Contains(text, "export*") || strings.Contains(text, "export type *") || strings.Contains(text, "exports")
}

// visible keeps the search for what a module does not export inside it. Its exports are aliases, which widen it.
func visible(_ *eval.World, d eval.Def) []*eval.File {
	topLevel := d.Decl().Parent == 0
	unexported := topLevel && !d.Is(facts.Exported) && !isScript(d.Unit) // all that a script declares is global
	behindDefault := topLevel && d.Name() == defaultExport && !isExport(d)
	if d.Is(facts.Private) || unexported || behindDefault {
		return []*eval.File{d.Unit.Source}
	}
	return nil
}

// mentions returns what a file must say to import a default export: the module's name, in one of its forms.
func mentions(w *eval.World, d eval.Def) (words []string, near []*eval.File) {
	if first := strings.IndexFunc(d.Name(), unicode.IsUpper); first > 0 && d.Unit.Source.Hosted() && d.Kind() == facts.Field {
		return []string{d.Name(), d.Name()[:first]}, nil // a tag passes the prop isOpen as is-open
	}
	if !isExport(d) || d.Name() != defaultExport && d.Name() != wholeExport {
		return nil, nil
	}
	f := d.Unit.Source
	name, _, _ := strings.Cut(path.Base(f.Path), ".")
	names := append(otherNames(w, f), name)
	if name == "index" {
		names = append(names, path.Base(f.Dir()), path.Base(path.Dir(f.Dir())))
	}
	if pkg := packageOf(w, f.Dir()); name == "index" || pkg != nil && pkg.entry(w, ".") == f {
		near = slices.DeleteFunc(slices.Clone(w.Below(f.Dir())), func(other *eval.File) bool { return other.Language != f.Language }) // "." and ".."
	}
	for _, name := range names {
		parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-./@~#$[]()+ ", r) })
		if len(parts) > 0 {
			words = append(words, slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	return words, near
}

// isPublic counts the exports of a package that can be published.
func isPublic(d eval.Def) bool {
	pkg := packageOf(d.World(), d.Unit.Source.Dir())
	return pkg != nil && pkg.Private != true && (pkg.Main != "" || pkg.Exports != nil || pkg.Module != "" || pkg.entry(d.World(), ".") != nil)
}
