package php

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// namespaceOf returns the namespace that a declaration lies in.
func namespaceOf(d eval.Def) string {
	if namespace := d.Around(facts.Namespace); namespace.Ok() {
		return namespace.Name()
	}
	return d.Unit.String(d.Unit.Package)
}

// importModule binds a namespace, which starts with a backslash, or the path of a file.
func importModule(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	if strings.HasPrefix(spec, `\`) {
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: spec, Language: at.Language()})
	}
	if f := e.File(path.Join(at.Unit.Source.Dir(), spec)); f != nil {
		return eval.Is(&eval.Value{Kind: eval.KindModule, File: f, Language: at.Language()})
	}
	return eval.Unsure() // it may lie on the include path, or be generated
}

// global binds a function or a constant with no qualifier: that of the current namespace, else the global one.
func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	for _, namespace := range []string{namespaceOf(at.In()), ""} {
		if defs := declarations(e.World, at, fullName{namespace, name, space}); len(defs) > 0 {
			return e.Bind(defs, space)
		}
	}
	return eval.Is(eval.Outside(name))
}

func namespaceMember(e *eval.Eval, at eval.Site, module *eval.Value, name string, space facts.Space) eval.Binding {
	full := fullName{strings.TrimPrefix(module.Name, `\`), name, space &^ implemented}
	if defs := declarations(e.World, at, full); len(defs) > 0 {
		b := e.Bind(defs[:1], space)
		b.Likely = len(defs) > 1
		return b
	}
	switch {
	case !isOurs(e.World, at.Language(), full):
		return eval.Is(eval.Outside(join(full.namespace, name)))
	case at.Expr().Role == facts.Import, mayBeAliased(e.World, at.Language(), name): // PHP never checks an import
		return eval.Unsure()
	}
	return eval.Binding{}
}

type fullName struct {
	namespace, name string
	space           facts.Space
}

// declarations returns what declares a full name, as seen from a site.
func declarations(w *eval.World, at eval.Site, full fullName) []eval.Def {
	own := declaredIn(at.Unit, full)
	if len(own) > 0 {
		return own[:1]
	}
	return eval.Memo(w, full, func() []eval.Def { return search(w, at.Language(), full) })
}

// search looks where the autoloader would, then in all files that may declare the name, then among PHP's own.
func search(w *eval.World, language *eval.Language, full fullName) (defs []eval.Def) {
	key := full.name
	switch full.space {
	case facts.Types:
		key = classKey + strings.ToLower(key)
		for _, f := range autoloaderOf(w).files(w, join(full.namespace, full.name)) {
			if defs = declaredIn(f.Outline(), full); len(defs) > 0 {
				return defs[:1]
			}
		}
	case facts.Methods:
		key = functionKey + strings.ToLower(key)
	}
	if full.namespace == "" {
		if defs = declaredIn(w.Stub(language, "builtin").Whole(), full); len(defs) > 0 {
			return defs
		}
	}
	for _, f := range w.Skimmed(language, key) {
		if full.namespace == "" || slices.Contains(w.Skimmed(language, namespaceKey+strings.ToLower(full.namespace)), f) {
			defs = append(defs, declaredIn(f.Outline(), asDeclared(f.Outline(), full))...)
		}
	}
	return defs
}

// asDeclared spells the name of a class or a function as a file declares it, since PHP takes new CART() for new Cart().
func asDeclared(u *eval.Unit, full fullName) fullName {
	if u == nil || full.space == facts.Values || len(declaredIn(u, full)) > 0 {
		return full
	}
	for _, id := range u.ByName {
		d := eval.Def{Unit: u, ID: id}
		if d.Kind() != facts.Alias && d.Parent().Kind() != facts.Type && d.Decl().Space == full.space && strings.EqualFold(d.Name(), full.name) {
			full.name = d.Name()
			break
		}
	}
	return full
}

func declaredIn(u *eval.Unit, full fullName) (defs []eval.Def) {
	if u == nil {
		return nil
	}
	for _, id := range u.Named(full.name) {
		d := eval.Def{Unit: u, ID: id}
		topLevel := d.Parent().Kind() != facts.Type && d.Kind() != facts.TypeParam && d.Decl().Space == full.space
		if topLevel && strings.EqualFold(namespaceOf(d), full.namespace) {
			defs = append(defs, d)
		}
	}
	return defs
}

// isOurs reports whether only the repository could declare a name, and does not in any other case of letters.
func isOurs(w *eval.World, language *eval.Language, full fullName) bool {
	if full.namespace == "" {
		return false
	}
	neighbours := w.Skimmed(language, namespaceKey+strings.ToLower(full.namespace))
	for _, prefix := range []string{classKey, functionKey} {
		for _, f := range w.Skimmed(language, prefix+strings.ToLower(full.name)) {
			if slices.Contains(neighbours, f) && misspelt(f.Outline(), full.name) {
				return false
			}
		}
	}
	if loader := autoloaderOf(w); len(loader.roots) > 0 {
		return loader.owns(full.namespace)
	}
	return len(neighbours) > 0
}

// misspelt reports whether a file may declare a name after all: in another case, or where it cannot be read.
func misspelt(u *eval.Unit, name string) bool {
	return u == nil || u.Errors > 0 || slices.ContainsFunc(u.ByName, func(id facts.DeclID) bool {
		d := eval.Def{Unit: u, ID: id}
		return d.Parent().Kind() != facts.Type && strings.EqualFold(d.Name(), name)
	})
}

// mayBeAliased reports whether a file that calls class_alias mentions a name.
func mayBeAliased(w *eval.World, language *eval.Language, name string) bool {
	words := []source.Word{source.NewWord(name)}
	return slices.ContainsFunc(w.Skimmed(language, aliasKey), func(f *eval.File) bool { return len(f.MayHold(words)) > 0 })
}
