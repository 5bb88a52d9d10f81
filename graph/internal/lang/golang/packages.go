package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// module says which folder holds the packages under an import path.
type module struct {
	path, dir string
	replaced  bool
}

type modulesKey struct{}

// modules lists every module that the snapshot defines or replaces by a folder.
func modules(w *eval.World) []module {
	return eval.Memo(w, modulesKey{}, func() (all []module) {
		for _, manifest := range w.Manifests("go.mod") {
			content := w.Manifest(manifest)
			if name := modfile.ModulePath(content); name != "" {
				all = append(all, module{path: name, dir: path.Dir(manifest)})
			}
			if f, err := modfile.Parse(manifest, content, nil); err == nil {
				all = appendReplaced(all, manifest, f.Replace)
			}
		}
		for _, manifest := range w.Manifests("go.work") {
			if f, err := modfile.ParseWork(manifest, w.Manifest(manifest), nil); err == nil {
				all = appendReplaced(all, manifest, f.Replace)
			}
		}
		return all
	})
}

func namesModule(manifest []byte) bool { return modfile.ModulePath(manifest) != "" }

func appendReplaced(all []module, manifest string, replaced []*modfile.Replace) []module {
	for _, r := range replaced {
		if modfile.IsDirectoryPath(r.New.Path) {
			all = append(all, module{r.Old.Path, path.Join(path.Dir(manifest), r.New.Path), true})
		}
	}
	return all
}

func inside(dir, root string) bool {
	rest, ok := strings.CutPrefix(dir, root)
	return root == "." || ok && (rest == "" || rest[0] == '/')
}

type buildableKey string

// buildable lists the files that one build could hold together with a folder, or returns nil for all of them.
// A build has one module of each path, so it holds nothing from a second copy.
func buildable(w *eval.World, language *eval.Language, dir string) []*eval.File {
	all := modules(w)
	home := ""
	for _, m := range all {
		if inside(dir, m.dir) && len(m.dir) > len(home) {
			home = m.dir
		}
	}
	return eval.Memo(w, buildableKey(home), func() []*eval.File {
		copies := slices.DeleteFunc(slices.Clone(all), func(other module) bool {
			return other.replaced || inside(home, other.dir) ||
				!slices.ContainsFunc(all, func(own module) bool { return own.path == other.path && !own.replaced && inside(home, own.dir) })
		})
		if home == "" || len(copies) == 0 {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(w.All(language)), func(f *eval.File) bool {
			return slices.ContainsFunc(copies, func(m module) bool { return inside(f.Dir(), m.dir) })
		})
	})
}

type importKey struct{ spec, from string }

func importPackage(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	from, language := at.Unit.Source.Dir(), at.Language()
	return eval.Memo(e.World, importKey{spec, from}, func() eval.Binding {
		dirs, ours := folders(e.World, spec, from)
		for _, dir := range dirs {
			if len(e.In(dir, language)) > 0 && !at.Unit.Source.IsStub() {
				return eval.Is(&eval.Value{Kind: eval.KindModule, Name: dir, Language: language})
			}
		}
		if stub := e.Stub(language, strings.ReplaceAll(spec, "/", ".")); stub != nil {
			return eval.Is(&eval.Value{Kind: eval.KindModule, Name: spec, File: stub, Language: language})
		}
		if ours {
			return eval.Binding{Status: eval.Missing}
		}
		return eval.Is(eval.Outside(spec))
	})
}

// folders lists where the package at an import path may be, best first, and whether the importer's own module claims it.
func folders(w *eval.World, spec, from string) (dirs []string, ours bool) {
	if strings.HasPrefix(spec, ".") {
		return []string{path.Join(from, spec)}, true
	}
	var all []module
	for _, m := range modules(w) {
		if m.path == "std" || strings.HasPrefix(spec, m.path) {
			all = append(all, m)
		}
	}
	near := func(m module) int {
		if inside(from, m.dir) {
			return len(m.dir)
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b module) int { return cmp.Or(len(b.path)-len(a.path), near(b)-near(a)) })
	for _, m := range all {
		if rest, ok := strings.CutPrefix(spec+"/", m.path+"/"); ok {
			dirs, ours = append(dirs, path.Join(m.dir, rest)), ours || near(m) > 0
		}
	}
	for dir := from; ; dir = path.Dir(dir) {
		if dirs = append(dirs, path.Join(dir, "vendor", spec)); dir == "." {
			break
		}
	}
	for _, m := range all {
		if m.path == "std" { // the standard library's own import paths have no prefix
			dirs = append(dirs, path.Join(m.dir, spec))
		}
	}
	// With no go.mod, nothing says where the repository sits in an import path, so try each of its ends.
	for rest, more := spec, len(modules(w)) == 0 && strings.Contains(spec, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if strings.Contains(spec, ".") || rest == spec {
			dirs = append(dirs, rest)
		}
	}
	return dirs, ours
}

// member names a method, or with no receiver, anything else at the top level.
type member struct{ receiver, name string }

type lookupKey struct {
	dir string
	member
}

type indexKey string

// declared returns what a folder's files declare at their top level.
func declared(w *eval.World, language *eval.Language, dir string, wanted member) []eval.Def {
	if w.Loaded() { // one pass over the folder is then cheaper than one for each name
		return eval.Memo(w, indexKey(dir), func() map[member][]eval.Def { return index(w.In(dir, language)) })[wanted]
	}
	return eval.Memo(w, lookupKey{dir, wanted}, func() (defs []eval.Def) {
		key := methodKey(wanted.receiver, wanted.name)
		for _, f := range w.In(dir, language) {
			for _, d := range f.DeclaredAs(key, wanted.name) {
				if m, ok := memberOf(d); ok && m == wanted {
					defs = append(defs, d)
				}
			}
		}
		return defs
	})
}

func index(files []*eval.File) map[member][]eval.Def {
	all := map[member][]eval.Def{}
	for _, f := range files {
		if u := f.Outline(); u != nil {
			for _, id := range u.ByName {
				// In broken source a skim may miss what the parser finds, and the answer must be the same either way.
				if m, ok := memberOf(eval.Def{Unit: u, ID: id}); ok && (u.Errors == 0 || f.MayDeclare(methodKey(m.receiver, m.name))) {
					all[m] = slices.Clip(append(all[m], eval.Def{Unit: u, ID: id}))
				}
			}
		}
	}
	return all
}

func memberOf(d eval.Def) (m member, ok bool) {
	if d.Decl().Parent != 0 || d.Kind() == facts.Alias || d.Name() == "_" {
		return m, false
	}
	return member{d.Site(d.Decl().Receiver).Head().Name(), d.Name()}, true
}

func packageName(u *eval.Unit) string { return u.String(u.Package) }

// seenFrom keeps the declarations that can be built together with a file. Tests' own are for their folder only.
func seenFrom(w *eval.World, from *eval.Unit, defs []eval.Def) []eval.Def {
	defs = eval.Keep(defs, func(d eval.Def) bool {
		return !isTestFile(d.Unit.Source.Path) || d.Unit.Source.Dir() == from.Source.Dir() && isTestFile(from.Source.Path)
	})
	if len(defs) < 2 {
		return defs
	}
	// A call runs whichever variant is built, but a value has one type: take the one of the plain build.
	ours, plain := buildsOf(w, from), defs[0].Kind() != facts.Function
	if together := eval.Keep(defs, func(d eval.Def) bool { return ours.meets(buildsOf(w, d.Unit), plain) }); len(together) > 0 {
		return together
	}
	return defs
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	u, language := at.Unit, at.Language()
	if !u.Source.IsStub() {
		defs := declared(e.World, language, u.Source.Dir(), member{name: name})
		defs = eval.Keep(defs, func(d eval.Def) bool { return packageName(d.Unit) == packageName(u) })
		if defs = seenFrom(e.World, u, defs); len(defs) > 0 {
			return e.Bind(defs, space)
		}
	}
	if predeclared(name) {
		if defs := e.Stub(language, "builtin").Whole().Top(name); len(defs) > 0 {
			return e.Bind(defs, space)
		}
		return eval.Is(eval.Outside(name))
	}
	return imported(e, at, name).Merge(absent(e.World, language, u.Source.Dir(), name))
}

func predeclared(name string) bool {
	switch name {
	case "any", "bool", "byte", "comparable", "complex64", "complex128", "error", "float32", "float64", "int", "int8", "int16",
		"int32", "int64", "rune", "string", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "true", "false", "iota", "nil",
		"append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max", "min", "new", "panic",
		"print", "println", "real", "recover":
		return true
	}
	return false
}

// imported looks for a name in the dot imports, and among the packages whose name is not the usual one.
func imported(e *eval.Eval, at eval.Site, name string) (b eval.Binding) {
	for alias := range (eval.Def{Unit: at.Unit}).AllChildren() {
		if alias.Kind() != facts.Alias {
			break
		}
		switch pkg := e.DeclValue(alias); {
		case alias.Name() == "*":
			b = b.Merge(e.Member(at, pkg, name, 0))
		case !alias.Is(facts.Implicit) || pkg.File != nil:
		case pkg.Kind == eval.KindModule && isNamed(e.World, at.Language(), pkg.Name, name):
			return eval.Is(pkg)
		case pkg.Kind == eval.KindExternal && strings.Contains(strings.ReplaceAll(strings.ToLower(pkg.Name), "-", ""), name):
			b = b.Merge(eval.Is(pkg))
		}
	}
	return b
}

type packagesKey string

// isNamed reports whether a folder holds a package of this name.
func isNamed(w *eval.World, language *eval.Language, dir, name string) bool {
	if path.Base(dir) != name && eval.Memo(w, packagesKey(dir), func() bool { return declaresPackage(w, language, dir, path.Base(dir)) }) {
		return false
	}
	return declaresPackage(w, language, dir, name)
}

func declaresPackage(w *eval.World, language *eval.Language, dir, name string) bool {
	return slices.ContainsFunc(w.In(dir, language), func(f *eval.File) bool { return f.MayDeclare(packageKey(name)) })
}

// absent returns the binding of a name that a folder was not seen to declare: missing, unless a file that holds the word is broken.
func absent(w *eval.World, language *eval.Language, dir, name string) eval.Binding {
	words := []source.Word{source.NewWord(name)}
	for _, f := range w.In(dir, language) {
		if f.MayHoldAny(words) && (f.Outline() == nil || f.Outline().Errors > 0) {
			return eval.Unsure()
		}
	}
	return eval.Binding{Status: eval.Missing}
}

func packageMember(e *eval.Eval, at eval.Site, pkg *eval.Value, name string, space facts.Space) eval.Binding {
	if pkg.File != nil {
		if defs := pkg.File.Whole().Top(name); len(defs) > 0 {
			return e.Bind(defs, space)
		}
		return eval.Is(eval.Outside(pkg.Name + "." + name))
	}
	defs := eval.Keep(declared(e.World, pkg.Language, pkg.Name, member{name: name}), func(d eval.Def) bool {
		isExternalTest := isTestFile(d.Unit.Source.Path) && strings.HasSuffix(packageName(d.Unit), "_test") // package mail_test
		return d.Is(facts.Exported) && packageName(d.Unit) != "main" && !isExternalTest
	})
	if defs = seenFrom(e.World, at.Unit, defs); len(defs) > 0 {
		return e.Bind(defs, space)
	}
	return absent(e.World, pkg.Language, pkg.Name, name)
}
