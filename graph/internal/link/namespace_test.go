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
		{"GET /carts/{id}", "GET /carts/7.json", true},
		{"GET /carts", "GET /carts.json", true},
		{"GET /carts", "GET /carts" + eval.Hole, true},
		{"GET /carts/{id?}", "GET /carts", true},
		{"GET /files/*path", "GET /files/a/b", true},
		{"GET /*", "GET /carts", false},
		{"GET /api/v1/carts", "GET /carts", true},
		{"GET /api/v1/carts", "VISIT /carts", false},
		{"GET /carts", "VISIT /carts", true},
		{"GET /admin/carts", "GET /carts", false},
		{"GET /admin/carts", "GET " + eval.Hole + "/carts", true},
		{"GET /carts", "GET /api/carts", true},
		{"GET /carts", "GET /admin/carts", false},
		{"GET /{name}", "GET /api/carts", false},
		{"GET CartView", "GET /CartView", false},
	} {
		l := Link{Declares: Name{Route, c.declared}}
		if got := l.Serves(Name{Route, c.used}); got != c.want {
			t.Errorf("%q serves %q: %v", c.declared, c.used, got)
		}
	}
}

func TestARouteGoesByItsLiteralParts(t *testing.T) {
	a, b := Name{Route, "GET /gift-carts/{id}"}, Name{Route, "GET /gift-carts/:pk"}
	if a.Key() != b.Key() || !slices.Equal(a.Spellings()[0], []string{"gift", "carts"}) {
		t.Errorf("keys %q and %q, words %q", a.Key(), b.Key(), a.Spellings())
	}
}

func TestAnUnreadLinkOpensOnlyWhatItsKnownPartsFit(t *testing.T) {
	l := Link{Declares: Name{Route, "GET /admin/" + eval.Hole}}
	if !l.MayServe(Name{Route, "GET /admin/users/new"}) || l.MayServe(Name{Route, "GET /users"}) {
		t.Error("it must open /admin/ alone")
	}
}
