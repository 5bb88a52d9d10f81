package kotlin

import (
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lang/java"
)

func isTypeName(name string) bool {
	// A dash hides a class from Java, as in `-Util`, and an underscore marks a type of the stubs, as in java.lang._Array.
	name = strings.TrimLeft(name, "-_")
	return name != "" && unicode.IsUpper(rune(name[0]))
}

func packageValue(language *eval.Language, name string) *eval.Value {
	return &eval.Value{Kind: eval.KindModule, Name: name, Language: language}
}

// importName binds a dotted name, which is a package until one of its parts is a type.
func importName(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	parts := strings.Split(spec, ".")
	first := slices.IndexFunc(parts, isTypeName)
	if first < 0 {
		first = len(parts)
	}
	b := eval.Is(packageValue(at.Language(), strings.Join(parts[:first], ".")))
	for _, part := range parts[first:] {
		b = e.Intrinsic(at, e.ValueOf(b), part, facts.Types)
	}
	return b
}

// declaredIn binds what the repository declares at the top level of a package.
func declaredIn(e *eval.Eval, at eval.Site, pkg, name string, space facts.Space) eval.Binding {
	from := at.Unit.Source
	if from.IsStub() {
		return eval.Binding{}
	}
	b := e.Bind(eval.Keep(java.TopLevel(e.World, from, pkg, name), func(d eval.Def) bool {
		return d.Unit.Source == from || !d.Is(facts.Private) && (from.IsTest() || !d.Unit.Source.IsTest())
	}), space)
	// Of a declaration that says "expect" and each platform's own, the nearest counts, and in a tie the first of those.
	return b.Prefer(func(t eval.Target) bool {
		return !slices.ContainsFunc(b.Targets, func(other eval.Target) bool {
			lead := eval.Nearness(other.Unit.Source, from) - eval.Nearness(t.Unit.Source, from)
			return t.Is(facts.Optional) != other.Is(facts.Optional) && t.Kind() == other.Kind() && len(t.Params()) == len(other.Params()) &&
				(lead > 0 || lead == 0 && other.Is(facts.Optional))
		})
	})
}

func standard(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	return e.Bind(e.Stub(at.Language(), "builtin").Whole().Top(name), space)
}

func (r resolver) packageMember(e *eval.Eval, at eval.Site, pkg *eval.Value, name string, space facts.Space) eval.Binding {
	if b := declaredIn(e, at, pkg.Name, name, space); b.Status == eval.Found {
		return b
	}
	if pkg.Name == "kotlin" || strings.HasPrefix(pkg.Name, "kotlin.") {
		return standard(e, at, name, space).Merge(eval.Is(eval.Outside(pkg.Name + "." + name)))
	}
	switch qualified := pkg.Name + "." + name; {
	case isTypeName(name):
		return r.jvm.ModuleMember(e, at, packageValue(r.jvm, pkg.Name), name, facts.Types)
	case space != 0 && space&facts.Methods == 0:
		return eval.Is(packageValue(at.Language(), qualified))
	case !java.MayBeOurs(e.World, at, pkg.Name):
		return eval.Is(eval.External)
	default: // nothing in a name says whether a jar supplies it. If the repository did before, it is missing now
		return eval.Binding{Status: eval.Missing, Value: eval.External}
	}
}

// topLevel offers what a name may stand for outside all classes to accept, nearest first, until that finds it.
// If it never does, the result says whether something from outside may.
func (r resolver) topLevel(e *eval.Eval, at eval.Site, name string, space facts.Space, accept func(eval.Binding) eval.Binding) eval.Binding {
	var guess, rest eval.Binding
	settles := func(offered eval.Binding) bool {
		if offered.Status != eval.Found {
			rest = rest.Merge(offered)
		} else if b := accept(offered); b.Status == eval.Found && (!b.Likely || guess.Status != eval.Found) {
			guess = b
			return !b.Likely
		}
		return false
	}
	var imported, starred eval.Binding
	aliases := eval.Keep(at.Unit.Top(name), func(d eval.Def) bool { return d.Kind() == facts.Alias && !d.Is(facts.Exported) })
	if imported = e.Bind(aliases, space); settles(imported) {
		return guess
	}
	if len(aliases) > 0 && imported.Status != eval.Found && isTypeName(name) {
		return imported
	}
	if settles(declaredIn(e, at, at.Unit.String(at.Unit.Package), name, space)) {
		return guess
	}
	for _, star := range at.Unit.Top("*") {
		switch from := e.DeclValue(star); {
		case from.Kind != eval.KindModule:
			starred = starred.Merge(e.Intrinsic(at, from, name, space))
		case len(java.Package(e.World, at.Language(), from.Name)) > 0:
			starred = starred.Merge(declaredIn(e, at, from.Name, name, space))
		case isTypeName(name):
			starred = starred.Merge(r.javaType(e, at, from.Name, name))
			fallthrough
		default:
			rest = rest.Merge(eval.Is(eval.Outside(name)))
		}
	}
	if settles(starred) || settles(standard(e, at, name, space)) {
		return guess
	}
	inJavaLang := space.Meets(facts.Types) && settles(r.javaType(e, at, "java.lang", name))
	if inJavaLang || guess.Status == eval.Found {
		return guess
	}
	return rest
}

// javaType binds a type that Java's stubs describe.
func (r resolver) javaType(e *eval.Eval, at eval.Site, pkg, name string) eval.Binding {
	if isTypeName(name) {
		if b := r.jvm.ModuleMember(e, at, packageValue(r.jvm, pkg), name, facts.Types); b.Status == eval.Found {
			return b
		}
	}
	return eval.Binding{}
}
