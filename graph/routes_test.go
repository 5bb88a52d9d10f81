package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Each file in testdata/routes/frameworks is a small application, under a list of all its routes as
// "> LABEL: HANDLER < FILE:LINE …", with each place that reaches the handler through a route or its name.
func TestRoutes(t *testing.T) {
	eachArchive(t, "testdata/routes", func(t *testing.T, archive *txtar.Archive) {
		a := Analyse(readChange(archive), Cache{})
		flows, err := a.Flows(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range flows {
			if f.EntryKind == impact.Route {
				got = append(got, fmt.Sprintf("%s: %s%s", f.Label, f.Name, requesters(t, New(readChange(archive).Head, Cache{}), f)))
			}
		}
		if want := wanted(archive); !slices.Equal(got, want) {
			t.Errorf("got\n> %s\nwant\n> %s", strings.Join(got, "\n> "), strings.Join(want, "\n> "))
		}
	})
}

func requesters(t *testing.T, g *Graph, f impact.Flow) (places string) {
	i := slices.IndexFunc(f.Calls, func(c impact.Call) bool { return c.Name == f.Name })
	if i < 0 {
		return ""
	}
	reach, err := g.Callers(t.Context(), f.Calls[i].Symbol, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range reach.Callers {
		if c.Via != "" && c.Relation == symbol.References {
			places += fmt.Sprintf(" < %s:%d", c.File, c.Line)
		}
	}
	return places
}
