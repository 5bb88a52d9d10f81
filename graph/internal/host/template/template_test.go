package template

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
)

func TestTagsAreCallsWithStrings(t *testing.T) {
	for src, want := range map[string]string{
		`{% url "cart" cart.pk as to %}`:       "url(cart)",
		`{% if a %}{{ 'menu.new'|trans }}`:     "trans(menu.new)",
		`{{ .Name }}{{ "menu.new" | t }}`:      "t(menu.new)",
		`{{> cart/row-item a=1 }}`:             "partial(cart/row-item)",
		`<b th:text="#{menu.new(${n})}">`:      "t(menu.new)",
		`<a th:href="@{/carts/{id}(id=${n})}"`: "href(/carts/{id})",
	} {
		f := extractor(syntaxOf(src, Jinja))([]byte(src), nil)
		var calls []string
		for _, x := range f.Exprs {
			if x.IsCall() && x.List != 0 {
				calls = append(calls, f.String(x.Name)+"("+f.String(f.Exprs[f.ExprList(x.List)[0]].Name)+")")
			}
		}
		if !slices.Contains(calls, want) {
			t.Errorf("%s: got %q, want %s", src, calls, want)
		}
	}
}

func TestAnyTextKeepsItsFactsInTheFile(t *testing.T) {
	parts := strings.Split(`{{,}},{%,%},{,},(,),[,],|,.,:,=,",',a, ,for,in,of,let,as,end,range,#,/,>,<a,<a-b ,*x=",@if,@for,@let,${,*{,#{, th:each=",is,?`, ",")
	angular := func(r *reader) {
		Angular(r.Builder, r.src, markup.Span{End: len(r.src)}, func() facts.ExprID { return 0 })
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var src strings.Builder
		for range random.IntN(20) {
			src.WriteString(parts[random.IntN(len(parts))])
		}
		for _, read := range []Syntax{Jinja, Go, Handlebars, Thymeleaf, angular} {
			for _, x := range extractor(read)([]byte(src.String()), nil).Exprs {
				if int(x.Pos) > src.Len() {
					t.Fatalf("%q has a fact at %d", src.String(), x.Pos)
				}
			}
		}
	}
}
