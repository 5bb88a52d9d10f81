package byname

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

var php = &link.Framework{
	Languages: []string{"PHP"},
	Naming:    link.ByName,
	Uses: []link.Rule{
		{Call: "method shouldReceive expects allows", If: isTest, As: link.Definition, Finds: expected, Inert: true},
		{Call: "*", If: isUndeclaredMethod, As: link.Definition, Finds: scope},
	},
	Spellings: func(d eval.Def) []string {
		if name, isScope := strings.CutPrefix(d.Name(), "scope"); isScope && name != "" {
			return []string{strings.ToLower(name[:1]) + name[1:]}
		}
		return nil
	},
}

// expected reads $mock->method('total'), where the mock was made as createMock(Cart::class).
func expected(m link.Match) []link.Found {
	for _, made := range m.Chain() {
		if !link.Words("createMock createStub getMockBuilder mock partialMock spy").Has(made.Word) || len(made.Args()) == 0 || len(m.Args()) == 0 {
			continue
		}
		if class := m.Value(made.Args()[0]); class.Kind == eval.KindType && class.Def.Ok() {
			return member(m, eval.Instance(class.Def), m.Args()[0])
		}
	}
	return nil
}

// builderMethods lists the commonest methods of Eloquent's own, which keep a chain on its model.
const builderMethods link.Words = "query newQuery where* orWhere* with* orderBy* latest oldest select* limit take when has join leftJoin groupBy"

func isUndeclaredMethod(m link.Match) bool {
	return m.Receiver().ID != 0 && !m.Named(m.Site.Head()).Ok()
}

// scope reads Note::query()->recentFirst(), which runs Note's scopeRecentFirst. If the chain does not show its model,
// as in $user->notes()->recentFirst(), any model's scope of that name may be meant.
func scope(m link.Match) []link.Found {
	name := "scope" + link.Capitalise(m.Word)
	model := modelOf(m)
	f := link.Found{Text: m.Word, Runs: m.Method(model, name), Unsure: !model.Ok()}
	if !model.Ok() {
		f.Runs = scopesNamed(m, name)
	}
	return []link.Found{f}
}

// modelOf returns the class that a chain of calls starts from, if no call on the way leads to another.
func modelOf(m link.Match) eval.Def {
	start := m.Receiver()
	for start.Expr().IsCall() {
		if !builderMethods.Fits(start.Name()) {
			return eval.Def{}
		}
		start = m.At(start).Receiver()
	}
	v := m.Value(start)
	isStatic := v.Kind == eval.KindType && !v.Def.Ok() // static::query()
	if isStatic || start.Expr().Op == facts.OpSelf || v.Kind == eval.KindVar {
		return m.Class()
	}
	if (v.Kind == eval.KindType || v.Kind == eval.KindInstance) && !v.Def.IsStub() {
		return v.Def
	}
	return eval.Def{}
}

type scopesKey string

func scopesNamed(m link.Match, name string) []eval.Def {
	return eval.Memo(m.World, scopesKey(name), func() (all []eval.Def) {
		for _, f := range m.FewFiles(name) {
			all = append(all, f.Declared(name)...)
		}
		return all
	})
}
