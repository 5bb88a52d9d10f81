package rust

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

const (
	// externPrelude specifies the module that holds the crates.
	externPrelude = "::"
	// maxNesting bounds the climb through modules, which #[path] can make a cycle of.
	maxNesting = 64
)

func fileModule(f *eval.File) *eval.Value {
	return &eval.Value{Kind: eval.KindModule, File: f, Language: f.Language}
}

// definition returns the file or the mod block that a module is.
func definition(module *eval.Value) eval.Def {
	if module.File != nil {
		return eval.Def{Unit: module.File.Outline()}
	}
	return module.Def
}

func isModule(d eval.Def) bool { return d.ID == 0 || d.Kind() == facts.Namespace && !isImpl(d.Decl()) }

// moduleAround returns the module that a declaration is, or lies in.
func moduleAround(d eval.Def) eval.Def {
	for !isModule(d) {
		d = d.Parent()
	}
	return d
}

func importModule(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	module := moduleAround(at.In())
	switch spec {
	case externPrelude:
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: externPrelude, Language: at.Language()})
	case "self":
	case "crate":
		module = crateRoot(e.World, module)
	case "super":
		module = parentModule(e.World, module)
	default:
		if f := locate(e.World, module, spec); f != nil {
			return eval.Is(fileModule(f))
		}
		return eval.Binding{Status: eval.Missing}
	}
	if !module.Ok() {
		return eval.Unsure()
	}
	return eval.Is(e.DeclValue(module))
}

// locate finds the file of a module that another declares, by its name or by a #[path].
func locate(w *eval.World, parent eval.Def, spec string) *eval.File {
	inline, f := "", parent.Unit.Source
	for d := parent; d.ID != 0; d = moduleAround(d.Parent()) {
		inline = path.Join(d.Name(), inline)
	}
	// The children of a crate's root lie beside it, as those of mod.rs do, and any file can be a root.
	dirs := []string{strings.TrimSuffix(f.Path, ".rs"), f.Dir()}
	names := []string{spec + ".rs", spec + "/mod.rs"}
	if strings.HasSuffix(spec, ".rs") {
		names = []string{spec}
		slices.Reverse(dirs)
	}
	for _, dir := range dirs {
		for _, name := range names {
			if found := w.File(path.Join(dir, inline, name)); found != nil && found != f {
				return found
			}
		}
	}
	return nil
}

type parentKey struct{ file *eval.File }

// parentModule returns the module that declares another. A crate's root has none.
func parentModule(w *eval.World, module eval.Def) eval.Def {
	if module.ID != 0 {
		return moduleAround(module.Parent())
	}
	f := module.Unit.Source
	return eval.Memo(w, parentKey{f}, func() (parent eval.Def) {
		own := packageOf(w, f)
		if f.IsStub() || f == own.library {
			return parent
		}
		for _, other := range declaring(w, f.Language, moduleKey(stem(f.Path))) {
			if found := declarer(w, other, f); found.Ok() && (!parent.Ok() || other == own.library) {
				parent = found
			}
		}
		return parent
	})
}

// declarer returns the module in one file that declares another file as its child.
func declarer(w *eval.World, in, child *eval.File) eval.Def {
	if packageOf(w, in).dir != packageOf(w, child).dir || in.Outline() == nil {
		return eval.Def{}
	}
	u := in.Outline()
	for id := range u.Exprs {
		at := eval.Site{Unit: u, ID: facts.ExprID(id)}
		if x := at.Expr(); x.Op == facts.OpModule && x.Role == facts.Import && locate(w, moduleAround(at.In()), at.Name()) == child {
			return moduleAround(at.In())
		}
	}
	return eval.Def{}
}

// ancestry returns a module and all those around it, the crate's root last.
func ancestry(w *eval.World, module eval.Def) (chain []eval.Def) {
	for ; module.Ok() && len(chain) < maxNesting; module = parentModule(w, module) {
		chain = append(chain, module)
	}
	return chain
}

func crateRoot(w *eval.World, module eval.Def) eval.Def {
	chain := ancestry(w, module)
	return chain[len(chain)-1]
}
