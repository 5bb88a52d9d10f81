package graph

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// Each file in testdata/literals/LANGUAGE lists as "> VALUE" what a framework would see of
// each argument of a call of show, and then of each decorator.
func TestLiterals(t *testing.T) {
	eachArchive(t, "testdata/literals", func(t *testing.T, archive *txtar.Archive) {
		w := eval.NewWorld(readChange(archive).Snapshot(change.New), source.NewStore("", ""), languages())
		e := w.NewEval()
		var got []string
		for _, f := range w.Files() {
			u := f.Whole()
			for id := range facts.ExprID(len(u.Exprs)) {
				if at := (eval.Site{Unit: u, ID: id}); at.Expr().IsCall() && at.Name() == "show" {
					got = append(got, spellAll(e, at.List()))
				}
			}
			for _, d := range u.Decls {
				for _, id := range u.ExprList(d.Decorators) {
					at := eval.Site{Unit: u, ID: id}
					if u.Written(id) == id && at.Expr().IsCall() {
						got = append(got, "@["+spellAll(e, at.List())+"]")
					} else {
						got = append(got, "@"+spell(e, at))
					}
				}
			}
		}
		if want := wanted(archive); !slices.Equal(got, want) {
			t.Errorf("got\n> %s\nwant\n> %s", strings.Join(got, "\n> "), strings.Join(want, "\n> "))
		}
	})
}

func spellAll(e *eval.Eval, sites []eval.Site) string {
	var parts []string
	for _, at := range sites {
		parts = append(parts, spell(e, at))
	}
	return strings.Join(parts, ", ")
}

func spell(e *eval.Eval, at eval.Site) string {
	if op := at.Expr().Op; op == facts.OpPair || op == facts.OpNamed {
		return at.Name() + ": " + spell(e, at.X())
	}
	if text, ok := e.Text(at); ok {
		return "'" + strings.ReplaceAll(strings.TrimSpace(text), eval.Hole, "…") + "'"
	}
	if items := e.Items(at); items != nil {
		return "[" + spellAll(e, items) + "]"
	}
	if origin := e.Origin(at); origin != "" {
		return origin
	}
	if at.Expr().Op == facts.OpDecl {
		return "function"
	}
	return "?"
}
