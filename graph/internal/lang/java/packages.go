package java

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

type packageKey string

// Package lists the files of the language's family that say they are in a package.
func Package(w *eval.World, language *eval.Language, name string) []*eval.File {
	return eval.Memo(w, packageKey(name), func() (files []*eval.File) {
		var words []source.Word
		for part := range strings.SplitSeq(name, ".") {
			words = append(words, source.NewWord(part))
		}
		slices.Reverse(words) // com and example are in every file, and the last part in few
		for _, f := range w.All(language) {
			if f.MayHoldAny(words[:1]) && len(f.MayHold(words)) == len(words) && f.MayDeclare(PackageKey(name)) {
				files = append(files, f)
			}
		}
		return files
	})
}

type topKey struct{ pkg, name string }

// TopLevel returns what a package declares under a name. Of copies in several modules, it returns the one nearest to a file.
func TopLevel(w *eval.World, from *eval.File, pkg, name string) []eval.Def {
	defs := eval.Memo(w, topKey{pkg, name}, func() (defs []eval.Def) {
		for _, f := range Package(w, from.Language, pkg) {
			defs = append(defs, eval.Keep(f.DeclaredAs(TopKey(name), name), func(d eval.Def) bool {
				return d.Decl().Parent == 0 && (d.Kind() != facts.Alias || d.Is(facts.Exported))
			})...)
		}
		return defs
	})
	return eval.Nearest(defs, from)
}

func stubType(w *eval.World, language *eval.Language, pkg, name string) eval.Def {
	if stub := w.Stub(language, pkg); stub != nil {
		for _, d := range stub.Whole().Top(name) {
			if d.Kind() == facts.Type {
				return d
			}
		}
	}
	return eval.Def{}
}

type foreignKey string

// facade returns a file in another language whose top-level functions are compiled into a class of this name.
func facade(w *eval.World, language *eval.Language, pkg, name string) *eval.File {
	foreign := eval.Memo(w, foreignKey(pkg), func() []*eval.File {
		return slices.DeleteFunc(slices.Clone(Package(w, language, pkg)), func(f *eval.File) bool { return f.Language == language })
	})
	for _, f := range foreign {
		if stem, plain := strings.CutSuffix(name, "Kt"); plain && strings.EqualFold(path.Base(f.Path), stem+".kt") || f.MayDeclare(FacadeKey(name)) {
			return f
		}
	}
	return nil
}

// typeIn binds a type of a package, if the repository or a stub declares it.
func typeIn(e *eval.Eval, at eval.Site, language *eval.Language, pkg, name string) eval.Binding {
	if !at.Unit.Source.IsStub() {
		if b := e.Bind(TopLevel(e.World, at.Unit.Source, pkg, name), facts.Types); b.Ok() {
			return b
		}
		if f := facade(e.World, language, pkg, name); f != nil {
			return eval.Is(&eval.Value{Kind: eval.KindModule, Name: pkg, File: f, Language: language})
		}
	}
	if d := stubType(e.World, language, pkg, name); d.Ok() {
		return e.Bind([]eval.Def{d}, 0)
	}
	return eval.Binding{}
}

func packageValue(language *eval.Language, name string) eval.Binding {
	return eval.Is(&eval.Value{Kind: eval.KindModule, Name: name, Language: language})
}

func isTypeName(name string) bool { return name != "" && !unicode.IsLower(rune(name[0])) }

// importName binds a dotted name, which is a package until one of its parts is a type.
func importName(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	parts := strings.Split(spec, ".")
	first := slices.IndexFunc(parts, isTypeName)
	if first < 0 {
		first = len(parts) - 1
	}
	b := packageValue(at.Language(), strings.Join(parts[:first], "."))
	for _, part := range parts[first:] {
		b = e.Member(at, e.ValueOf(b), part, facts.Types)
	}
	return b
}

func packageMember(e *eval.Eval, at eval.Site, pkg *eval.Value, name string, space facts.Space) eval.Binding {
	qualified := strings.TrimPrefix(pkg.Name+"."+name, ".")
	if pkg.File != nil {
		return e.Bind(eval.Keep(TopLevel(e.World, at.Unit.Source, pkg.Name, name), func(d eval.Def) bool { return d.Kind() != facts.Type }), space)
	}
	if !space.Meets(facts.Types) {
		return eval.Is(eval.External) // what looked like a package is a field that is inherited from outside
	}
	if b := typeIn(e, at, pkg.Language, pkg.Name, name); b.Ok() {
		return b
	}
	if !isTypeName(name) {
		return packageValue(pkg.Language, qualified)
	}
	// Nothing in a name says whether a jar supplies it. If the repository did before, it is missing now.
	b := eval.Is(eval.Outside(qualified))
	if MayBeOurs(e.World, at, pkg.Name) {
		b.Status = eval.Missing
	}
	return b
}

// MayBeOurs reports whether a package is the repository's, or is named as if it had been.
func MayBeOurs(w *eval.World, at eval.Site, pkg string) bool {
	root := func(name string) string {
		parts := strings.SplitN(name, ".", 3)
		return strings.Join(parts[:min(len(parts), 2)], ".")
	}
	own := at.Unit.String(at.Unit.Package)
	return !strings.HasPrefix(pkg, "java.") && (root(pkg) == root(own) || !strings.Contains(pkg, ".") || len(Package(w, at.Language(), pkg)) > 0)
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) (b eval.Binding) {
	language := at.Language()
	if space.Meets(facts.Types) {
		if b = typeIn(e, at, language, at.Unit.String(at.Unit.Package), name); b.Ok() {
			return b
		}
	}
	outside := false
	for _, star := range at.Unit.Top("*") {
		switch from := e.DeclValue(star); {
		case from.File != nil:
			b = b.Merge(packageMember(e, at, from, name, space))
		case from.Kind == eval.KindModule && space.Meets(facts.Types):
			b = b.Merge(typeIn(e, at, language, from.Name, name))
			outside = outside || len(Package(e.World, language, from.Name)) == 0
		case from.Kind != eval.KindModule:
			b = b.Merge(e.Member(at, from, name, space).Keep(func(t eval.Target) bool { return t.Is(facts.Static) || t.Kind() == facts.Type }))
		}
	}
	if b.Status == eval.Found || !space.Meets(facts.Types) {
		return b
	}
	switch found := typeIn(e, at, language, "java.lang", name); {
	case found.Ok():
		return found
	case !isTypeName(name):
		pkg := packageValue(language, name)
		pkg.Status = max(b.Status, eval.Foreign)
		return pkg
	case outside, b.Status == eval.Foreign, at.Unit.Source.IsStub():
		return eval.Is(eval.Outside(name))
	}
	b.Value = eval.Outside(name)
	return b
}
