package csharp

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

type partsKey struct{ of eval.Key }

// parts returns all declarations of a type, in the order of their paths.
func parts(w *eval.World, t eval.Def) []eval.Def {
	if !t.Is(facts.Partial) {
		return []eval.Def{t}
	}
	return eval.Memo(w, partsKey{t.Key()}, func() []eval.Def {
		all := eval.Keep(declared(w, t.Language(), typeKey, t.Name()), func(d eval.Def) bool {
			return d.Is(facts.Partial) && len(d.TypeParams()) == len(t.TypeParams()) && d.Parent().Name() == t.Parent().Name() &&
				namespaceOf(d) == namespaceOf(t) && project(w, d.Unit.Source) == project(w, t.Unit.Source)
		})
		if !slices.ContainsFunc(all, t.Same) {
			return []eval.Def{t}
		}
		return all
	})
}

func otherParts(w *eval.World, t eval.Def) []eval.Def {
	if !t.Is(facts.Partial) {
		return nil
	}
	return eval.Keep(parts(w, t), func(part eval.Def) bool { return !part.Same(t) })
}

func partMembers(e *eval.Eval, _ *eval.Unit, t eval.Def, name string) (members []eval.Def) {
	for _, part := range otherParts(e.World, t) {
		if name == "" {
			members = slices.AppendSeq(members, part.AllChildren())
		} else {
			members = append(members, part.Children(name)...)
		}
	}
	return members
}

func partSupers(e *eval.Eval, t eval.Def) (supers []*eval.Value) {
	for _, part := range otherParts(e.World, t) {
		for _, id := range part.Unit.ExprList(part.Decl().Supers) {
			supers = append(supers, e.SeenFrom(eval.Instance(part, e.Generic(t).Args...), e.Type(part.Site(id))))
		}
	}
	return supers
}

// extended settles a member: it is the type's own if that can take the call, and else an extension method.
func extended(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	found = own(e, at, found)
	_, isCall := at.Call()
	switch v := e.Static(receiver); {
	case at.Expr().Op == facts.OpName && !at.Expr().Space.Meets(facts.Values|facts.Methods) && found.Status != eval.Found:
		return eval.Binding{} // a type that an unread supertype declares is too rare to hide all others
	case at.Expr().Op != facts.OpMember || v.Super:
		return found
	case found.Status != eval.Found && name == "Invoke" && isDelegate(v), found.Status == eval.Missing && name == "Value":
		return eval.Binding{Status: eval.Foreign, Value: receiver} // the second is that of T?
	case !at.Expr().Space.Meets(facts.Methods | facts.Values), !isCall && found.Status == eval.Found:
		return found
	case v.Kind == eval.KindType, !at.Expr().Space.Meets(facts.Methods), !isCall && found.Status != eval.Missing:
		return orBlockMember(e, at, receiver, name, found)
	}
	if applicable := e.Applicable(at, found); applicable.Status == eval.Found {
		return applicable
	}
	if b := extension(e, at, receiver, name, func(d eval.Def) bool { return !extendsTypeItself(d) }); b.Status == eval.Found && (!b.Likely || found.Status != eval.Found) {
		return b
	}
	return found
}

// own narrows the members of a name to those with its number of type arguments, and of parts to the first.
func own(e *eval.Eval, at eval.Site, found eval.Binding) eval.Binding {
	found = found.Prefer(func(t eval.Target) bool {
		return len(t.TypeParams()) == arity(at) || t.Kind() == facts.Function && arity(at) == 0
	})
	found = found.Prefer(func(t eval.Target) bool { return t.Kind() != facts.Type || parts(e.World, t.Def)[0].Same(t.Def) })
	for i, t := range found.Targets {
		if _, isExtension := t.Extends(); isExtension { // named in its own class, it is a plain function
			found.Targets = slices.Clone(found.Targets)
			found.Targets[i].Receiver = nil
		}
	}
	return found
}

func isDelegate(v *eval.Value) bool { return v.Kind == eval.KindInstance && v.Def.Decl().Type != 0 }

func extension(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, suits func(eval.Def) bool) (guess eval.Binding) {
	all := eval.Keep(declared(e.World, at.Language(), extensionKey, name), suits)
	for _, l := range levels(e.World, at) {
		if len(all) == 0 {
			break
		}
		inScope := eval.Keep(all, func(d eval.Def) bool {
			namespace, home := namespaceOf(d), d.Unit.Source
			onlyForTests := home.IsTest() && !at.Unit.Source.IsTest()
			privateElsewhere := d.Is(facts.Private) && home != at.Unit.Source
			wrongArity := arity(at) > 0 && len(d.TypeParams()) != arity(at) // items.Map<A, B>() is not Map<T>
			if onlyForTests || privateElsewhere || wrongArity {
				return false
			}
			return namespace == l.namespace || slices.Contains(l.imported, namespace) ||
				slices.ContainsFunc(l.statics, func(using eval.Def) bool { return e.DeclValue(using).Def.Same(d.Parent()) })
		})
		if b := e.Extend(at, e.Bind(eval.Nearest(inScope, at.Unit.Source), 0), receiver); b.Status == eval.Found && !b.Likely {
			return b
		} else if guess.Status != eval.Found {
			guess = b
		}
	}
	if linq := e.Builtin(at.Language(), "Enumerable").Def.Children(name); slices.ContainsFunc(linq, suits) {
		if b := e.Extend(at, e.Bind(linq, 0), receiver); b.Status == eval.Found && (!b.Likely || guess.Status != eval.Found && receiver.Known()) {
			return b
		}
	}
	return guess
}

// doubts knows the ways in which what the repository no longer declares is still there: it only hid an inherited
// member, a package has taken it over, or a source generator writes it.
func doubts(e *eval.Eval, at eval.Site, was eval.Def) bool {
	head, _, _ := strings.Cut(was.Unit.String(was.Decl().Signature), "(")
	if slices.Contains(strings.Fields(head), "new") && e.Resolve(at.Head()).Status != eval.Missing {
		return true
	}
	if mayNameLibraryType(at, was) || isWrittenForRecord(e, at) {
		return true
	}
	before := was.World()
	if owner := was.Parent(); owner.Is(facts.Partial) && attributed(e.World, owner) > attributed(before, owner) {
		return true
	}
	if was.Kind() == facts.Field && was.Site(was.Decl().Type).Name() == was.Name() { // the name is also that of its type
		return at.Expr().Op == facts.OpName && at.Expr().Space.Meets(facts.Types)
	}
	_, isExtension := was.Extends()
	if was.Kind() != facts.Type && !was.Is(facts.Constructor) && !isExtension || before == e.World {
		return false
	}
	if root, _, _ := strings.Cut(namespaceOf(was), "."); root == "System" || root == "Microsoft" {
		return true
	}
	own := project(e.World, at.Unit.Source)
	if !bytes.Equal(settings(before, own), settings(e.World, own)) {
		return true
	}
	old := before.File(at.Unit.Source.Path)
	if old == nil || old.Outline() == nil {
		return false
	}
	had := imports(before, old.Outline())
	return slices.ContainsFunc(imports(e.World, at.Unit), func(name string) bool {
		return !slices.Contains(had, name) && !exists(e.World, at.Language(), name)
	})
}

// mayNameLibraryType knows nameof(Index), which means System.Index once the method Index is gone. A name of several words is safe.
func mayNameLibraryType(at eval.Site, was eval.Def) bool {
	isInNameof := at.Expr().Op == facts.OpName && at.Expr().Space == facts.Values|facts.Types|facts.Methods
	return isInNameof && was.Kind() != facts.Type && !strings.ContainsFunc(at.Name()[1:], unicode.IsUpper)
}

func isWrittenForRecord(e *eval.Eval, at eval.Site) bool {
	if at.Name() != "Deconstruct" || at.Head().Expr().Op != facts.OpMember {
		return false
	}
	t := e.Static(e.Value(at.Head().X())).Def
	return t.Ok() && strings.Contains(t.Unit.String(t.Decl().Signature), "record ")
}

// attributed counts the attributes on all parts of a type and on their members, any of which may call on a generator.
func attributed(w *eval.World, t eval.Def) (count int) {
	for _, part := range declared(w, t.Language(), typeKey, t.Name()) {
		for _, d := range append(slices.Collect(part.AllChildren()), part) {
			count += len(d.Unit.ExprList(d.Decl().Decorators))
		}
	}
	return count
}

func imports(w *eval.World, u *eval.Unit) (names []string) {
	usings := slices.Clip(globalsOf(w, u.Source).usings)
	for _, id := range u.Named("*") {
		usings = append(usings, eval.Def{Unit: u, ID: id})
	}
	for _, using := range usings {
		names = append(names, using.Site(using.Decl().Value).Name())
	}
	return names
}
