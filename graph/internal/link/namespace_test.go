package link

import (
	"slices"
	"testing"

	"ripple/graph/internal/eval"
)

func TestRoutesMatch(t *testing.T) {
	for _, c := range []struct {
		declared, used string
		want           bool
	}{
		{"GET /carts/{id}", "GET /carts/7?full=1", true},
		{"/carts/<int:pk>/", "POST /carts/" + eval.Hole, true},
		{"GET|POST /carts", "POST /carts", true},
		{"GET /carts", "POST /carts", false},
		{"GET /carts/new", "GET /carts/" + eval.Hole, false},
		{"GET /carts/:id", "GET /carts/7/items", false},
	} {
		l := Link{Declares: Name{Route, c.declared}}
		if got := l.Serves(Name{Route, c.used}); got != c.want {
			t.Errorf("%q serves %q: %v", c.declared, c.used, got)
		}
	}
}

func TestARouteGoesByItsLiteralParts(t *testing.T) {
	a, b := Name{Route, "GET /gift-carts/{id}"}, Name{Route, "GET /gift-carts/:pk"}
	if a.Key() != b.Key() || !slices.Equal(a.Words(), []string{"gift", "carts"}) {
		t.Errorf("keys %q and %q, words %q", a.Key(), b.Key(), a.Words())
	}
}
