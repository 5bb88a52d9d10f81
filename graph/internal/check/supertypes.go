package check

import (
	"io/fs"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// unread is a set of the ways in which a type can have members that the graph does not see.
type unread uint8

const (
	// libraryBase is a supertype that is imported from outside: class Cart(django.db.models.Model).
	libraryBase unread = 1 << iota
	// unlistedBase is one that only a stub describes, or that does not resolve: class Cart(make_base()).
	unlistedBase
	// openBase is a type of the repository, the type itself included, that makes members at run time or did not parse.
	openBase
	// outsideSuperclass is a supertype from outside that can hand down method bodies, as a mere interface cannot.
	outsideSuperclass

	anyUnread = libraryBase | unlistedBase | openBase
)

// hasUnreadBase reports whether a type or any of its supertypes is unread in one of some ways.
func hasUnreadBase(e *eval.Eval, t eval.Def, ways unread) bool {
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool {
		switch {
		case isRepositoryType(v):
			isOpen := v.Def.Is(facts.Open) || v.Def.Unit.Errors > 0
			if isOpen && ways&openBase != 0 {
				return true
			}
			return ways&outsideSuperclass != 0 && extendsOutsideClass(e, v.Def)
		case isRootType(v, t.Language()):
			return false
		case v.Kind == eval.KindExternal:
			return ways&libraryBase != 0
		}
		return ways&unlistedBase != 0
	})
}

func isRepositoryType(v *eval.Value) bool { return v.Kind == eval.KindInstance && !v.Def.IsStub() }

// isRootType reports whether an outside supertype is that of all types, such as Java's Object.
func isRootType(v *eval.Value, l *eval.Language) bool {
	return l.Names.Object != "" && typeName(v) == l.Names.Object
}

// typeName returns a library type's qualified name, or the bare name of one that has a stub.
func typeName(v *eval.Value) string {
	if v.Kind == eval.KindInstance {
		return v.Def.Name()
	}
	return v.Name
}

// extendsOutsideClass reports whether a class directly inherits method bodies from outside the repository.
func extendsOutsideClass(e *eval.Eval, class eval.Def) bool {
	if class.Is(facts.Interface | facts.OnlyImplements) {
		return false
	}
	supers := e.Supers(class)
	if class.Unit.Compiled() { // class Cart : Base, IDisposable has one superclass, which comes first
		supers = supers[:min(len(supers), 1)]
	}
	return slices.ContainsFunc(supers, func(super *eval.Value) bool {
		name := typeName(super)
		return !isRepositoryType(super) && !slices.Contains(class.Language().Checks.PlainBases, name[strings.LastIndexByte(name, '.')+1:])
	})
}

// mayInherit reports whether a type may have a member of one name. It is finer than [hasUnreadBase], since
// the members of the standard library's types are listed:
//
//	class Headers(Mapping): ...  # may have items(), and cannot have merge()
func mayInherit(e *eval.Eval, t eval.Def, name string) bool {
	return slices.ContainsFunc(e.Lineage(t), mayHave(e, t.Language(), name))
}

// outsideMayHave is like [mayInherit], for the supertypes from outside the repository alone.
func outsideMayHave(e *eval.Eval, t eval.Def, name string) bool {
	has := mayHave(e, t.Language(), name)
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool { return !isRepositoryType(v) && has(v) })
}

// mayHave returns a test of whether one supertype may have a member of a name.
func mayHave(e *eval.Eval, language *eval.Language, name string) func(*eval.Value) bool {
	hooks := language.Checks
	return func(v *eval.Value) bool {
		switch {
		case v.Kind == eval.KindInstance && len(v.Def.Children(name)) > 0, answersAnyName(v):
			return true
		case isRepositoryType(v):
			// self.__dict__.update(state) restores the fields that it had, and makes no method.
			makesMembers := v.Def.Is(facts.Open) && !v.Def.Is(facts.CopiesFields)
			return makesMembers || v.Def.Unit.Errors > 0
		case v.Kind != eval.KindInstance && v.Kind != eval.KindExternal && v.Kind != eval.KindFunc: // it did not resolve
			return true
		case hooks.CannotSupply != nil && hooks.CannotSupply(v, name):
			return false
		case hooks.IsUniversal != nil && hooks.IsUniversal(name):
			return true
		case isRootType(v, language):
			return false
		}
		members, listed := standardMembers(e.World, language)[typeName(v)]
		return !listed || slices.Contains(members, name)
	}
}

// answersAnyName reports whether a supertype declares a member such as __getattr__. The root type's only looks up declared ones.
func answersAnyName(v *eval.Value) bool {
	if v.Kind != eval.KindInstance || isRootType(v, v.Def.Language()) {
		return false
	}
	return slices.ContainsFunc(v.Def.Language().Checks.CatchAll, func(hook string) bool { return len(v.Def.Children(hook)) > 0 })
}

// inheritsStandard reports whether a type is known to get a member from the standard library.
func inheritsStandard(e *eval.Eval, t eval.Def, name string) bool {
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool {
		return !isRepositoryType(v) && slices.Contains(standardMembers(e.World, t.Language())[typeName(v)], name)
	})
}

type membersKey struct{ language *eval.Language }

// standardMembers reads a language's stubs/members.list, whose lines are "TYPE...: MEMBER...".
func standardMembers(w *eval.World, language *eval.Language) map[string][]string {
	return eval.Memo(w, membersKey{language}, func() map[string][]string {
		table := map[string][]string{}
		if language.Stubs == nil {
			return table
		}
		content, _ := fs.ReadFile(language.Stubs, "stubs/members.list") // with none, any outside type may have any member
		for line := range strings.Lines(string(content)) {
			if types, members, _ := strings.Cut(strings.TrimSpace(line)+" ", ": "); line[0] != '#' {
				for name := range strings.FieldsSeq(types) {
					table[name] = strings.Fields(members)
				}
			}
		}
		return table
	})
}
