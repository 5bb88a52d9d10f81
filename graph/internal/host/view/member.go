package view

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/source"
)

// Member binds a member that a template reads, given what its receiver's type had. A getter with one of
// the prefixes serves too. If the type is not known, the names must tell:
//
//	{{ cart.total }}      the class Cart, if it has a total
//	{{ row.gift_wrap }}   the one model that has a gift_wrap, since that name is unlikely to turn up by chance
func Member(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding, prefixes ...string) eval.Binding {
	if found.Status == eval.Found {
		return found
	}
	names := []string{name}
	for _, prefix := range prefixes {
		names = append(names, prefix+markup.Capital(name))
	}
	if isTyped(e.Static(receiver)) {
		if b := first(e, receiver, names[1:], at.Expr().Space); b.Status == eval.Found {
			return b
		}
		return found
	}
	if receiver.Kind == eval.KindType || receiver.Kind == eval.KindModule || at.Expr().Role == 0 && !isCalled(at) {
		return found
	}
	served := Served(at.Unit.Source)
	for _, class := range classesNamed(e.World, served, at.X().Head().Name()) {
		if b := first(e, eval.Instance(class).Guess(), names, at.Expr().Space); b.Status == eval.Found {
			return b
		}
	}
	if !mention.Distinctive(name) || receiver.Kind == eval.KindInstance {
		return found
	}
	var members []eval.Def
	for _, name := range names {
		members = append(members, eval.Keep(Declared(e.World, served, name), isModelMember)...)
	}
	if len(members) == 0 || slices.ContainsFunc(members, func(m eval.Def) bool { return !e.Owner(m).Same(e.Owner(members[0])) }) {
		return found
	}
	return e.Bind(members, at.Expr().Space).Guess().Merge(found)
}

// ByName is [Member] for a language whose templates call getters by their own names.
func ByName(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	return Member(e, at, receiver, name, found)
}

func isCalled(at eval.Site) bool {
	_, called := at.Call()
	return called
}

// first binds the first of some names that a value has as a member.
func first(e *eval.Eval, v *eval.Value, names []string, space facts.Space) eval.Binding {
	var b eval.Binding
	for _, name := range names {
		for _, option := range v.Options() {
			if option = e.Static(option); option.Kind == eval.KindInstance {
				// Asked from the type's own file, so that its language answers, and not the template's.
				b = b.Merge(e.Member(option.Def.Site(0), option, name, space).Keep(func(t eval.Target) bool { return !t.Is(facts.Private) }))
			}
		}
		if b.Status == eval.Found {
			break
		}
	}
	b.Likely = b.Likely || v.Likely
	return b
}

type declaredKey struct {
	language *eval.Language
	name     string
}

// Declared returns what the product's code declares under a name.
func Declared(w *eval.World, language *eval.Language, name string) []eval.Def {
	return eval.Memo(w, declaredKey{language, name}, func() []eval.Def { return inProduct(w, language, name, (*eval.File).Declared) })
}

func inProduct(w *eval.World, language *eval.Language, name string, find func(*eval.File, string) []eval.Def) (defs []eval.Def) {
	words := []source.Word{source.NewWord(name)}
	for _, f := range w.All(language) {
		if !f.Hosted() && !f.IsTest() && f.MayHoldAny(words) && !strings.Contains(f.Path, "migrations/") {
			defs = append(defs, eval.Keep(find(f, name), func(d eval.Def) bool { return d.Is(facts.Listed) })...)
		}
	}
	return defs
}

type classesKey declaredKey

// classesNamed returns the class that a variable is named after, as cart, $cart and open_cart are after Cart.
// Of several, those among the models count.
func classesNamed(w *eval.World, language *eval.Language, variable string) []eval.Def {
	words := strings.FieldsFunc(variable, func(r rune) bool { return r == '_' || r == '$' || r == '.' })
	for i := range words {
		name := markup.Capital(markup.Camel(strings.Join(words[i:], "-")))
		classes := eval.Memo(w, classesKey{language, name}, func() []eval.Def { return inProduct(w, language, name, (*eval.File).Types) })
		if len(classes) > 1 {
			classes = eval.Keep(classes, liesAmongModels)
		}
		if len(classes) == 1 {
			return classes
		}
	}
	return nil
}

func liesAmongModels(d eval.Def) bool {
	file := strings.ToLower(d.Unit.Source.Path)
	return strings.Contains(file, "model") || strings.Contains(path.Dir(file), "entit")
}

// isModelMember leaves out the members of the classes that only repeat a model's names.
func isModelMember(d eval.Def) bool {
	if d.Decl().Receiver != 0 {
		return true
	}
	owner := d.Parent()
	repeats := func(suffix string) bool { return strings.HasSuffix(owner.Name(), suffix) }
	return owner.Kind() == facts.Type && owner.Name() != "" && !slices.ContainsFunc([]string{"Form", "Serializer", "Admin", "Schema", "Controller", "Request"}, repeats)
}
