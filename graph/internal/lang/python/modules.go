package python

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

func isPackage(w *eval.World, dir string) bool {
	return w.File(path.Join(dir, "__init__.py")) != nil || w.File(path.Join(dir, "__init__.pyi")) != nil
}

// moduleAt returns the module at a path with no extension: a file, a package, or a folder that is a namespace.
func moduleAt(w *eval.World, language *eval.Language, name string) *eval.Value {
	module := &eval.Value{Kind: eval.KindModule, Name: name, Language: language}
	for _, file := range []string{path.Join(name, "__init__.py"), name + ".py", path.Join(name, "__init__.pyi"), name + ".pyi"} {
		if module.File = w.File(file); module.File != nil {
			return module
		}
	}
	if slices.ContainsFunc(w.Below(name), func(f *eval.File) bool { return f.Language == language }) {
		return module
	}
	return nil
}

type importKey struct{ dir, spec string }

func importModule(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	dir, language := at.Unit.Source.Dir(), at.Language()
	return eval.Memo(e.World, importKey{dir, spec}, func() eval.Binding {
		name := strings.TrimLeft(spec, ".")
		if dots := len(spec) - len(name); dots > 0 {
			if module := moduleAt(e.World, language, path.Join(dir, strings.Repeat("../", dots-1), strings.ReplaceAll(name, ".", "/"))); module != nil {
				return eval.Is(module)
			}
			return eval.Binding{Status: eval.Missing}
		}
		return absolute(e.World, language, dir, spec)
	})
}

func absolute(w *eval.World, language *eval.Language, dir, spec string) eval.Binding {
	first, _, _ := strings.Cut(spec, ".")
	var namespace *eval.Value
	for _, root := range roots(w, language, dir, first) {
		top := moduleAt(w, language, path.Join(root, first))
		if top == nil || isStandard(first) && (top.File == nil || root != dir && root != ".") {
			continue
		}
		switch module := moduleAt(w, language, path.Join(root, strings.ReplaceAll(spec, ".", "/"))); {
		case module != nil && (module.File != nil || top.File != nil):
			return eval.Is(module)
		case top.File != nil && (root == "." || isPackage(w, top.Name)) && !isStandard(first):
			return eval.Binding{Status: eval.Missing}
		case namespace == nil:
			namespace = module
		}
	}
	switch {
	case namespace != nil:
		return eval.Is(namespace)
	case isStubbed(spec):
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: spec, File: w.Stub(language, "builtin"), Language: language})
	case isStandard(first):
		return eval.Is(eval.Outside(spec))
	}
	// Nothing in a name says whether it is installed. If the repository had it before, it is missing now.
	return eval.Binding{Status: eval.Missing, Value: eval.Outside(spec)}
}

type topsKey struct{}

// roots lists the folders that may be on the path of a file in dir, likeliest first: those above it that are
// no packages, each with its src, and then wherever else a top-level package has this name.
func roots(w *eval.World, language *eval.Language, dir, first string) (list []string) {
	for above := dir; ; above = path.Dir(above) {
		if above == "." || !isPackage(w, above) && !isPackage(w, path.Dir(above)) {
			list = append(list, above, path.Join(above, "src"), path.Join(above, "lib"))
		}
		if above == "." {
			break
		}
	}
	tops := eval.Memo(w, topsKey{}, func() map[string][]string {
		tops := map[string][]string{}
		for _, f := range w.All(language) {
			top := f.Dir()
			if before, rest, ok := strings.Cut("/"+f.Path, "/src/"); ok {
				name, _, _ := strings.Cut(strings.TrimSuffix(rest, ".py"), "/")
				top = path.Join(".", before, "src", name)
			} else if path.Base(f.Path) != "__init__.py" || isPackage(w, path.Dir(top)) {
				continue
			}
			if name, root := path.Base(top), path.Dir(top); !slices.Contains(tops[name], root) && !isTest(root+"/x") {
				tops[name] = append(tops[name], root)
			}
		}
		return tops
	})
	return append(list, tops[first]...)
}

func moduleMember(e *eval.Eval, at eval.Site, module *eval.Value, name string, _ facts.Space) (b eval.Binding) {
	switch {
	case module.File == nil: // other parts of a namespace may be installed
		b = eval.Binding{Status: eval.Missing, Value: eval.External}
	case module.File.IsStub():
		if b = e.Bind(module.File.Whole().Top(name), 0); !b.Ok() {
			return eval.Is(eval.Outside(module.Name + "." + name))
		}
		return b
	default:
		if b = topLevel(e, at, module.File, name); b.Status == eval.Found {
			return b
		}
	}
	if sub := moduleAt(e.World, module.Language, path.Join(module.Name, name)); sub != nil {
		return eval.Is(sub)
	}
	if strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		b.Status = max(b.Status, eval.Foreign)
	}
	return b
}

// topLevel binds a name of a module: its own, or one that it imports with a star.
func topLevel(e *eval.Eval, at eval.Site, start *eval.File, name string) (b eval.Binding) {
	for queue, i := []*eval.File{start}, 0; i < len(queue) && b.Status != eval.Found; i++ {
		u := queue[i].Outline()
		if u == nil || u.Errors > 0 || u.Open != 0 {
			b = b.Merge(eval.Unsure())
		}
		if u == nil {
			continue
		}
		if b = b.Merge(e.Bind(declared(u, name), 0)); b.Ok() && len(declared(u, name)) > 0 {
			return b
		}
		for _, star := range slices.Backward(u.Top("*")) {
			switch from := e.DeclValue(star); {
			case from.Kind != eval.KindModule || from.File != nil && from.File.IsStub():
				b = b.Merge(e.Member(at, from, name, 0))
			case from.File != nil && !slices.Contains(queue, from.File):
				queue = append(queue, from.File)
			}
		}
	}
	return b
}

// declared returns a module's own declarations of a name, type variables included.
func declared(u *eval.Unit, name string) (defs []eval.Def) {
	for _, id := range u.Named(name) {
		if u.Decls[id].Parent == 0 {
			defs = append(defs, eval.Def{Unit: u, ID: id})
		}
	}
	return defs
}

func global(e *eval.Eval, at eval.Site, name string, _ facts.Space) eval.Binding {
	b := topLevel(e, at, at.Unit.Source, name)
	if b.Status == eval.Found || !isBuiltin(name) {
		return b
	}
	if stubbed := e.Bind(e.Stub(at.Language(), "builtin").Whole().Top(name), 0); stubbed.Ok() {
		return stubbed
	}
	return eval.Is(eval.Outside(name))
}
