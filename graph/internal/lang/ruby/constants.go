package ruby

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// fullName returns "A::B" for a class or another constant. The extractor leaves it where a literal has its context.
func fullName(d eval.Def) string { return d.Site(d.Decl().Context).Name() }

func join(scope, name string) string { return strings.TrimPrefix(scope+"::"+name, "::") }

func lastPart(full string) string { return full[strings.LastIndexByte(full, ':')+1:] }

func squeeze(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// declarations returns a file's declarations of a constant.
func declarations(f *eval.File, full string) []eval.Def {
	name := lastPart(full)
	return eval.Keep(f.DeclaredAs(constantKey+name, name), func(d eval.Def) bool { return fullName(d) == full })
}

type fullKey string

// constant returns the one declaration that stands for a full name: in the file that is named after it, if it can be.
func constant(w *eval.World, language *eval.Language, full string) []eval.Def {
	return eval.Memo(w, fullKey(full), func() []eval.Def {
		rank := func(f *eval.File) (rank int) {
			if squeeze(strings.TrimSuffix(path.Base(f.Path), ".rb")) != squeeze(lastPart(full)) {
				rank++
			}
			if f.IsTest() {
				rank += 2
			}
			return rank
		}
		files := slices.Clone(w.Skimmed(language, constantKey+lastPart(full)))
		slices.SortStableFunc(files, func(a, b *eval.File) int { return rank(a) - rank(b) })
		for _, f := range files {
			if defs := declarations(f, full); len(defs) > 0 {
				return defs[:1]
			}
		}
		return nil
	})
}

// constantFrom is like [constant], but a test's own class is not taken for a namesake in another test.
func constantFrom(e *eval.Eval, at eval.Site, full string) eval.Binding {
	defs := constant(e.World, at.Language(), full)
	if len(defs) > 0 && defs[0].Unit.Source.IsTest() {
		if own := declarations(at.Unit.Source, full); len(own) > 0 {
			defs = own[:1]
		} else if !at.Unit.Source.IsTest() {
			defs = nil
		}
	}
	return e.Bind(defs, 0)
}

// global binds a constant, or a method that no class around has.
func global(e *eval.Eval, at eval.Site, name string, _ facts.Space) eval.Binding {
	if !isConstant(name) {
		if b := topLevelMethod(e, at, name); b.Ok() {
			return b
		}
		return mixedIn(e, at, eval.Def{}, name).Merge(eval.Unsure())
	}
	b := lexical(e, at, name)
	if b.Status == eval.Found {
		return b
	}
	if scopes := e.Skimmed(at.Language(), scopeKey+name); len(scopes) > 0 { // as a folder stands for a module in Rails
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: name, Language: at.Language()})
	}
	// Nothing in a name says whether a gem has it. If the repository had it before, it is missing now.
	if b.Value = eval.Outside(name); makesConstants(e, at) {
		b.Status = max(b.Status, eval.Foreign)
	}
	return b
}

func makesConstants(e *eval.Eval, at eval.Site) bool {
	return slices.ContainsFunc(e.Skimmed(at.Language(), dynamicKey), func(f *eval.File) bool { return f == at.Unit.Source || !f.IsTest() })
}

// lexical looks a constant up in the classes around a use, then in the ancestors of the innermost, then at the top.
func lexical(e *eval.Eval, at eval.Site, name string) (b eval.Binding) {
	var innermost eval.Def
	for t := at.In().Around(facts.Type); t.Ok(); t = t.Parent().Around(facts.Type) {
		if at.Expr().Pos < t.Decl().Body && at.Expr().Pos >= t.Decl().Start { // its own superclass
			continue
		}
		if !innermost.Ok() {
			innermost = t
		}
		if found := constantFrom(e, at, join(fullName(t), name)); found.Ok() && !isHeir(at, found) {
			return found
		}
	}
	if innermost.Ok() && at.Expr().Role != facts.Inherit {
		if b = e.Member(at, eval.Instance(innermost), name, facts.Types); b.Status == eval.Found {
			return b
		}
	}
	if found := constantFrom(e, at, name); found.Ok() && !isHeir(at, found) {
		return found
	}
	return eval.Binding{Status: b.Status}
}

// isHeir reports whether a binding is of the very class whose superclass is being named, as in class Error < Error.
func isHeir(at eval.Site, b eval.Binding) bool {
	return at.Expr().Role == facts.Inherit && at.Expr().Pos < at.In().Decl().Body && fullName(at.In()) == fullName(b.Targets[0].Def)
}

// namespaceMember binds a constant in a module that nothing declares, or with no module, at the top.
func namespaceMember(e *eval.Eval, at eval.Site, module *eval.Value, name string, _ facts.Space) eval.Binding {
	full := join(module.Name, name)
	if b := constantFrom(e, at, full); b.Ok() {
		return b
	}
	if isConstant(name) && len(e.Skimmed(at.Language(), scopeKey+name)) > 0 {
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: full, Language: at.Language()})
	}
	return eval.Is(eval.Outside(full))
}

// topLevelMethod binds a method that lies in no class. One from another file may not have been loaded.
func topLevelMethod(e *eval.Eval, at eval.Site, name string) (b eval.Binding) {
	isTop := func(d eval.Def) bool { return d.Decl().Parent == 0 && d.Kind() == facts.Function }
	if own := eval.Keep(at.Unit.Top(name), isTop); len(own) > 0 {
		return e.Bind(own[:1], 0)
	}
	for _, f := range e.Skimmed(at.Language(), topLevelKey+name) {
		if !f.IsTest() || at.Unit.Source.IsTest() {
			b = b.Merge(e.Bind(eval.Keep(f.Declared(name), isTop), 0).Guess())
		}
	}
	if len(b.Targets) != 1 {
		return eval.Binding{}
	}
	return b
}
