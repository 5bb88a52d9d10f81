package csharp

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
)

// namespaceOf returns the full name of the namespace around a declaration.
func namespaceOf(d eval.Def) string {
	if around := d.Around(facts.Namespace); around.Ok() {
		return around.Name()
	}
	return ""
}

func join(namespace, name string) string { return strings.TrimPrefix(namespace+"."+name, ".") }

func outer(namespace string) string { return namespace[:max(strings.LastIndexByte(namespace, '.'), 0)] }

type declaredKey struct{ key, name string }

// declared returns all that files list under a key, and declare by a name.
func declared(w *eval.World, language *eval.Language, key, name string) []eval.Def {
	return eval.Memo(w, declaredKey{key, name}, func() (defs []eval.Def) {
		words := []source.Word{source.NewWord(name)}
		for _, f := range w.All(language) {
			if len(f.MayHold(words)) > 0 {
				defs = append(defs, f.DeclaredAs(key+name, name)...)
			}
		}
		return defs
	})
}

// arity returns how many type arguments the name at a site has.
func arity(at eval.Site) int { return int(at.Expr().Takes) }

// typeIn returns a type of some namespaces. Of copies in several projects it is the nearest, and of parts the first.
func typeIn(e *eval.Eval, at eval.Site, name string, namespaces ...string) (nearest eval.Def) {
	from := at.Unit.Source
	if from.IsStub() {
		return nearest
	}
	for _, d := range declared(e.World, at.Language(), typeKey, name) {
		if d.Kind() != facts.Type || d.Parent().Kind() == facts.Type || len(d.TypeParams()) != arity(at) ||
			!slices.Contains(namespaces, namespaceOf(d)) || d.Is(facts.Private) && d.Unit.Source != from {
			continue
		}
		home := d.Unit.Source
		if home.IsTest() && !from.IsTest() && project(e.World, home) != project(e.World, from) {
			continue
		}
		if !nearest.Ok() || eval.Nearness(home, from) > eval.Nearness(nearest.Unit.Source, from) {
			nearest = d
		}
	}
	if nearest.Ok() {
		return parts(e.World, nearest)[0]
	}
	return nearest
}

type existsKey string

// exists reports whether the repository declares a namespace, or one inside it.
func exists(w *eval.World, language *eval.Language, namespace string) bool {
	return eval.Memo(w, existsKey(namespace), func() bool {
		names := strings.Split(namespace, ".")
		return slices.ContainsFunc(w.Skimmed(language, namespaceKey+names[len(names)-1]), func(f *eval.File) bool {
			if slices.ContainsFunc(names, func(name string) bool { return !f.MayDeclare(namespaceKey + name) }) || f.Outline() == nil {
				return false
			}
			u := f.Outline()
			return slices.ContainsFunc(u.Decls, func(d facts.Decl) bool {
				return d.Kind == facts.Namespace && strings.HasPrefix(u.String(d.Name)+".", namespace+".")
			})
		})
	})
}

func namespaceValue(language *eval.Language, name string) eval.Binding {
	return eval.Is(&eval.Value{Kind: eval.KindModule, Name: name, Language: language})
}

// importNamespace binds a namespace by its full name. It is asked for only by global::.
func importNamespace(_ *eval.Eval, at eval.Site, spec string) eval.Binding {
	return namespaceValue(at.Language(), spec)
}

func namespaceMember(e *eval.Eval, at eval.Site, namespace *eval.Value, name string, _ facts.Space) eval.Binding {
	full := join(namespace.Name, name)
	if d := typeIn(e, at, name, namespace.Name); d.Ok() {
		return e.Bind([]eval.Def{d}, 0)
	}
	if exists(e.World, at.Language(), full) || lower.OneOf(full, " System System.Collections System.Collections.Generic System.Threading System.Threading.Tasks ") {
		return namespaceValue(at.Language(), full)
	}
	if strings.HasPrefix(full, "System.") {
		return e.Bind(stubTypes(e, at, name), 0).Merge(eval.Is(eval.Outside(name)))
	}
	return eval.Binding{Status: eval.Missing, Value: eval.Outside(name)}
}

func stubTypes(e *eval.Eval, at eval.Site, name string) []eval.Def {
	return eval.Keep(e.Stub(at.Language(), "builtin").Whole().Top(name), func(d eval.Def) bool { return len(d.TypeParams()) == arity(at) })
}

// level is one namespace around some code, with the usings that hold there.
type level struct {
	namespace string
	imported  []string
	statics   []eval.Def
}

type levelsKey struct{ in eval.Def }

// levels returns the namespaces around a site, innermost first.
func levels(w *eval.World, at eval.Site) []level {
	in := cmp.Or(at.In().Around(facts.Namespace), eval.Def{Unit: at.Unit})
	return eval.Memo(w, levelsKey{in}, func() (all []level) {
		for namespace := namespaceOf(in); ; namespace = outer(namespace) {
			l := level{namespace: namespace}
			var usings []eval.Def
			if namespaceOf(in) == namespace {
				usings, in = in.Children("*"), in.Parent()
			}
			if namespace == "" && !at.Unit.Source.IsStub() {
				shared := globalsOf(w, at.Unit.Source)
				usings, l.imported = append(usings, eval.Keep(shared.usings, func(d eval.Def) bool { return d.Name() == "*" })...), slices.Clip(shared.listed)
			}
			for _, using := range usings {
				if using.Is(facts.Static) {
					l.statics = append(l.statics, using)
					continue
				}
				for base := namespace; ; base = outer(base) { // its name may be relative
					if l.imported = append(l.imported, join(base, using.Site(using.Decl().Value).Name())); base == "" {
						break
					}
				}
			}
			if all = append(all, l); namespace == "" {
				return all
			}
		}
	})
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) (b eval.Binding) {
	for _, l := range levels(e.World, at) {
		if found := l.bind(e, at, name, space); found.Status == eval.Found {
			return found
		} else if !space.Meets(facts.Types) {
			b = b.Merge(found)
		}
	}
	if !space.Meets(facts.Types) {
		return b
	}
	if !at.Unit.Source.IsStub() && at.In().Kind() != facts.Alias {
		if alias := eval.Keep(globalsOf(e.World, at.Unit.Source).usings, func(d eval.Def) bool { return d.Name() == name }); len(alias) > 0 {
			return e.Bind(alias[:1], 0)
		}
	}
	if name == "System" {
		return namespaceValue(at.Language(), name)
	}
	if name == "Program" { // the compiler makes one of top-level statements
		return eval.Is(eval.Outside(name))
	}
	// Nothing in a name says whether a package supplies it. If the repository did before, it is missing now.
	return e.Bind(stubTypes(e, at, name), 0).Merge(eval.Binding{Status: eval.Missing, Value: eval.Outside(name)})
}

func (l level) bind(e *eval.Eval, at eval.Site, name string, space facts.Space) (b eval.Binding) {
	if space.Meets(facts.Types) {
		names := []string{name}
		if space.Meets(unnamed) { // in an attribute
			names = []string{name + attributeOf, name}
		}
		for _, name := range names {
			if d := cmp.Or(typeIn(e, at, name, l.namespace), typeIn(e, at, name, l.imported...)); d.Ok() {
				return e.Bind([]eval.Def{d}, 0)
			}
		}
		if full := join(l.namespace, name); space.Meets(facts.Values) && arity(at) == 0 && !at.Unit.Source.IsStub() && exists(e.World, at.Language(), full) {
			return namespaceValue(at.Language(), full)
		}
	}
	for _, using := range l.statics {
		if at.In().Kind() != facts.Alias {
			b = b.Merge(e.Intrinsic(at, e.DeclValue(using), name, space))
		}
	}
	return b
}

type projectsKey struct{}

// project returns the path of the project file nearest above a source file, or "".
func project(w *eval.World, f *eval.File) string {
	projects := eval.Memo(w, projectsKey{}, func() map[string]string {
		projects := map[string]string{}
		for _, entry := range w.Entries() {
			if strings.HasSuffix(entry.Path, ".csproj") {
				projects[path.Dir(entry.Path)] = entry.Path
			}
		}
		return projects
	})
	for dir := f.Dir(); ; dir = path.Dir(dir) {
		if found := projects[dir]; found != "" || dir == "." {
			return found
		}
	}
}

// settings returns the text of a project file, and of the files above it that set its packages and properties.
func settings(w *eval.World, project string) []byte {
	text := w.Manifest(project)
	for dir := project; dir != "."; {
		dir = path.Dir(dir)
		for _, name := range []string{"Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"} {
			text = append(text, w.Manifest(path.Join(dir, name))...)
		}
	}
	return text
}

// globals are the usings of a whole project: those in its source, and those that its settings list.
type globals struct {
	usings []eval.Def
	listed []string
}

type globalsKey string

func globalsOf(w *eval.World, from *eval.File) globals {
	own := project(w, from)
	return eval.Memo(w, globalsKey(own), func() (g globals) {
		for _, f := range w.Skimmed(from.Language, globalKey) {
			if project(w, f) == own && f.Outline() != nil {
				g.usings = append(g.usings, eval.Keep(slices.Collect(eval.Def{Unit: f.Outline()}.AllChildren()), func(d eval.Def) bool {
					return d.Kind() == facts.Alias && d.Is(facts.Exported)
				})...)
			}
		}
		for _, match := range regexp.MustCompile(`<Using\s+Include="([\w.]+)"`).FindAllSubmatch(settings(w, own), -1) {
			g.listed = append(g.listed, string(match[1]))
		}
		return g
	})
}
