package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// scopeOf returns the qualified name of the namespace that a declaration is, or lies in.
func scopeOf(d eval.Def) (scope string) {
	for ; d.ID != 0; d = d.Parent() {
		if d.Kind() == facts.Namespace {
			scope = qualify(d.Name(), scope)
		}
	}
	return scope
}

// enclosing returns a namespace and all those around it.
func enclosing(scope string) []string {
	scopes := []string{scope}
	for scope != "" {
		scope = scope[:max(strings.LastIndex(scope, "::"), 0)]
		scopes = append(scopes, scope)
	}
	return scopes
}

func isNamespace(w *eval.World, language *eval.Language, qualified string) bool {
	return len(declaring(w, language, namespaceKey(qualified))) > 0
}

func namespace(at eval.Site, qualified string) eval.Binding {
	return eval.Is(&eval.Value{Kind: eval.KindModule, Name: qualified, Language: at.Language()})
}

// namespaceNamed returns the namespace that a name stands for inside a declaration.
func namespaceNamed(w *eval.World, in eval.Def, name string) string {
	for _, scope := range enclosing(scopeOf(in)) {
		if name != "" && name != "std" && isNamespace(w, in.Language(), qualify(scope, name)) {
			return qualify(scope, name)
		}
	}
	return strings.TrimPrefix(name, "::")
}

// using is a directive that makes the names of the namespace target visible in scope.
type using struct{ scope, target string }

func usingOf(w *eval.World, star eval.Def) using {
	return using{scopeOf(star), namespaceNamed(w, star, strings.TrimPrefix(star.Site(star.Decl().Value).Name(), "::"))}
}

type usingsKey struct{ file *eval.File }

// usings returns the directives in the functions around a site, and all others that its file includes.
func usings(w *eval.World, at eval.Site) []using {
	used := eval.Memo(w, usingsKey{at.Unit.Source}, func() (used []using) {
		for _, f := range closure(w, at.Unit.Source) {
			for _, star := range f.DeclaredAs(usingKey, "*") {
				if isTopLevel(star) {
					used = append(used, usingOf(w, star))
				}
			}
		}
		return used
	})
	for _, id := range at.Unit.Named("*") {
		if star := (eval.Def{Unit: at.Unit, ID: id}); !isTopLevel(star) && at.In().Within(star.Parent()) {
			used = append(slices.Clip(used), usingOf(w, star))
		}
	}
	return used
}

func namespaceMember(e *eval.Eval, at eval.Site, module *eval.Value, name string, space facts.Space) eval.Binding {
	if module.Name == "std" || name == "std" {
		return standard(e, at, name, space)
	}
	if strings.HasPrefix(module.Name, "std::") {
		return eval.Is(eval.External)
	}
	l := newLookup(e, at, name, space)
	if b := l.macro(); b.Ok() {
		return b
	}
	if b := l.in(module.Name, usings(e.World, at)); b.Ok() {
		return b
	}
	if b := l.unseen([]string{module.Name}); b.Ok() {
		return b
	}
	return l.absent()
}

// standard binds a name of the standard library.
func standard(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	switch b := e.Bind(e.Stub(at.Language(), "builtin").Whole().Top(name), space); {
	case b.Ok():
		return b
	case name == "std":
		return namespace(at, name)
	case space&facts.Values == 0:
		return eval.Is(eval.Outside(name))
	}
	return eval.Is(eval.External)
}

// withAssociated does argument-dependent lookup: it adds to what a called name stands for the functions in
// the namespaces of its arguments, and the friends that their classes define.
func (l *lookup) withAssociated(b eval.Binding) eval.Binding {
	others := eval.Keep(l.seen, func(d eval.Def) bool {
		hides := func(t eval.Target) bool { return t.Kind() != facts.Function || scopeOf(t.Def) == scopeOf(d) }
		return d.Kind() == facts.Function && !slices.ContainsFunc(b.Targets, hides)
	})
	if len(others) == 0 && len(l.friends) == 0 {
		return b
	}
	call := eval.Site{Unit: l.at.Unit, ID: l.at.ID + 1} // a call directly follows its callee
	if int(call.ID) == len(l.at.Unit.Exprs) || !call.Expr().IsCall() || call.X() != l.at {
		return b
	}
	var scopes []string
	for _, argument := range call.List() {
		v := l.Static(l.Value(argument))
		if v.Is(pointer) {
			v = l.Static(v.Arg(0))
		}
		if v.Kind == eval.KindInstance && !v.Def.IsStub() {
			scopes = append(scopes, scopeOf(v.Def))
			// struct Pen { friend void swap(Pen &, Pen &) {} };
			b = b.Merge(l.Bind(eval.Keep(l.friends, func(d eval.Def) bool { return l.Upcast(v, d.Parent()) != nil }), 0))
		}
	}
	return b.Merge(l.bind(eval.Keep(others, func(d eval.Def) bool { return slices.Contains(scopes, scopeOf(d)) })))
}
