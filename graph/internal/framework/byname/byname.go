// Package byname describes the code that names a method by a string or a symbol: mocks, reflection, the options of
// Django's admin and settings, and Eloquent's scopes. Each use is a caller, and dangles when its method is renamed.
package byname

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Frameworks holds the rows, by language. A mock is inert: the test that sets it up does not run the method.
var Frameworks = []*link.Framework{python, ruby, javascript, php, jvm}

var python = &link.Framework{
	Languages: []string{"Python"},
	Naming:    link.ByString,
	Uses: []link.Rule{
		{Call: "setattr delattr object spy patch", Decorator: "object patch", Holds: "monkeypatch patch mocker", If: isPatch, As: link.Definition, Finds: patched, Inert: true},
		{Call: "getattr", As: link.Definition, Finds: gotten},
		{Define: "actions list_display readonly_fields", On: facts.Field, Extends: "*Admin *Inline", As: link.Definition, Finds: adminOptions},
		{Call: "*Filter SerializerMethodField", Holds: "django_filters SerializerMethodField", As: link.Definition, Finds: ownMethod("method method_name")},
		{String: true, File: regexp.MustCompile(`/(settings(/\w+)?|urls)\.py$`), As: link.Definition, Finds: func(m link.Match) []link.Found { return dotted(m, m.Site) }},
	},
}

var ruby = &link.Framework{
	Languages: []string{"Ruby"},
	Naming:    link.ByName,
	Uses: []link.Rule{
		{Call: "stubs expects stub", As: link.Definition, Finds: stubbed, Inert: true},
		{Call: "receive have_received", As: link.Definition, Finds: received, Inert: true},
		{Call: "rescue_from", As: link.Definition, Finds: ownMethod("with")},
		{Call: "validates validates_presence_of validates_length_of validates_format_of validates_uniqueness_of validates_inclusion_of", As: link.Definition, Finds: ownMethod("if unless")},
		{Call: "has_many has_and_belongs_to_many", As: link.Definition, Finds: ownMethod("before_add after_add before_remove after_remove")},
	},
}

var javascript = &link.Framework{
	Languages: []string{"TypeScript"},
	Naming:    link.ByString,
	Uses: []link.Rule{
		{Call: "spyOn stub spy", If: isTest, As: link.Definition, Finds: spied, Inert: true},
	},
}

var jvm = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Naming:    link.ByString,
	Uses: []link.Rule{
		{Decorator: "MethodSource", As: link.Definition, Finds: methodSource},
		{Decorator: "CircuitBreaker Retry RateLimiter Bulkhead HystrixCommand", As: link.Definition, Finds: ownMethod("fallbackMethod")},
	},
}

func isTest(m link.Match) bool { return m.Def.IsTest() }

// member finds what a string names in a value. The use is unsure if the value may have members that cannot be read.
func member(m link.Match, of *eval.Value, name eval.Site) []link.Found {
	if name.Expr().Op == facts.OpNamed {
		name = name.X()
	}
	if !name.Expr().IsText() || !of.Known() {
		return nil
	}
	return found(name, m.Member(name, of, name.Name(), 0))
}

func found(name eval.Site, b eval.Binding) []link.Found {
	f := link.Found{Text: name.Name(), Site: name, Unsure: b.Likely || b.Status == eval.Uncertain || b.Status == eval.Foreign}
	for _, t := range b.Targets {
		if !t.IsStub() && t.Is(facts.Listed) {
			f.Runs = append(f.Runs, t.Def)
		}
	}
	if b.Status == eval.Found && len(f.Runs) == 0 { // a module, or a member of the language's own
		return nil
	}
	return []link.Found{f}
}

// spied reads spyOn(cart, "total").
func spied(m link.Match) []link.Found {
	args := m.Args()
	if len(args) < 2 || args[1].Expr().Op == facts.OpName { // a computed name spares the work of typing the object
		return nil
	}
	return member(m, m.Value(args[0]), args[1])
}

// ownMethod reads the options of a call that name a method of the class around it.
func ownMethod(options link.Words) func(link.Match) []link.Found {
	return func(m link.Match) (all []link.Found) {
		for option := range strings.FieldsSeq(string(options)) {
			if name, given := m.Keyword(link.Words(option)); given && m.Class().Ok() {
				all = append(all, member(m, eval.Instance(m.Class()), name)...)
			}
		}
		return all
	}
}

func methodSource(m link.Match) []link.Found {
	if args := m.Args(); len(args) == 1 && m.Class().Ok() && !strings.Contains(args[0].Name(), "#") {
		return member(m, eval.Instance(m.Class()), args[0])
	}
	return nil
}

// isPatch tells mock.patch from an HTTP client's patch, and monkeypatch.setattr from the builtin, which may add a member.
func isPatch(m link.Match) bool {
	switch on := m.Receiver().Name(); m.Word {
	case "patch":
		return on == "" || on == "mock" || on == "mocker"
	case "object":
		return on == "patch"
	default:
		return on == "monkeypatch" || on == "mocker"
	}
}

func patched(m link.Match) (all []link.Found) {
	if args := m.Args(); len(args) > 0 && args[0].Expr().IsText() {
		all = dotted(m, args[0])
	} else {
		all = spied(m)
	}
	_, mayCreate := m.Keyword("create raising")
	for i := range all {
		all[i].Optional = mayCreate
	}
	return all
}

// gotten reads getattr(cart, "total"), which cannot fail if it has a default.
func gotten(m link.Match) []link.Found {
	all := spied(m)
	for i := range all {
		all[i].Optional, all[i].Unsure = len(m.Args()) > 2, true // hasattr may guard it
	}
	return all
}

var dottedName = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$`)

// dotted finds what "shop.cart.Cart.total" names, starting from its first module.
func dotted(m link.Match, name eval.Site) []link.Found {
	if !name.Expr().IsText() || !dottedName.MatchString(name.Name()) {
		return nil
	}
	parts := strings.Split(name.Name(), ".")
	b := m.Def.Language().Import(m.Eval, name, parts[0])
	if b.Status != eval.Found {
		return nil
	}
	for _, part := range parts[1:] {
		if b.Status != eval.Found {
			break
		}
		b = m.Member(name, m.ValueOf(b), part, 0)
	}
	return found(name, b)
}

// adminOptions reads actions = ["publish"]. The other lists may name a field of the model too, which then serves them.
func adminOptions(m link.Match) (all []link.Found) {
	for _, item := range m.Items(m.Def.Site(m.Def.Decl().Value)) {
		for _, f := range member(m, eval.Instance(m.Class()), item) {
			f.Unsure = len(f.Runs) == 0 && m.Word != "actions"
			all = append(all, f)
		}
	}
	return all
}

// stubbed reads Cart.stubs(:total) and Cart.any_instance.expects(:total).
func stubbed(m link.Match) []link.Found {
	on := m.Receiver()
	if !m.Def.IsTest() || on.ID == 0 {
		return nil
	}
	for on.Expr().Op == facts.OpSpecial { // the extractor wraps a receiver with the word that it goes by
		on = on.X()
	}
	if on.Name() == "any_instance" {
		return mocked(m, m.At(on).Receiver(), true)
	}
	return mocked(m, on, false)
}

// received reads allow(cart).to receive(:total).and_return(1).
func received(m link.Match) []link.Found {
	const matchers link.Words = "allow expect allow_any_instance_of expect_any_instance_of"
	// The subject is lowered just before its matcher.
	for id := m.Site.ID - 1; id > 0 && m.Def.Site(id).In() == m.Site.In(); id-- {
		if subject := m.At(m.Def.Site(id)); len(subject.Args()) == 1 && matchers.Has(subject.Word) {
			return mocked(m, subject.Args()[0], strings.HasSuffix(subject.Word, "_of"))
		}
	}
	return nil
}

// mocked finds the method that the call's first argument names. Ruby's libraries may stub one that is not there, so it is unsure.
func mocked(m link.Match, target eval.Site, onInstances bool) (all []link.Found) {
	v := m.Value(target)
	if onInstances && v.Kind == eval.KindType && v.Def.Ok() {
		v = eval.Instance(v.Def)
	}
	if args := m.Args(); len(args) > 0 {
		all = member(m, v, args[0])
	}
	for i := range all {
		all[i].Unsure = true
	}
	return all
}
