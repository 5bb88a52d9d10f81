package graph

import (
	"slices"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

var shop = change.Memory{
	"shop/cart.py": `class Basket:
    def total(self): ...
class Cart(Basket):
    def __init__(self):
        self.items = []
    def total(self):
        rate = tax()
        return rate
class GiftCart(Cart):
    def total(self): ...
def tax(): ...
`,
	"legal/rules.py": "def tax(): ...\n",
	"notes.txt":      "tax\n",
}

func findOne(t *testing.T, g *Graph, text string) symbol.Symbol {
	t.Helper()
	found, err := g.Find(t.Context(), text)
	if err != nil || len(found) != 1 {
		t.Fatalf("Find(%q) = %v, %v; want one symbol", text, found, err)
	}
	return found[0]
}

func TestFindTakesALineOrAQualifiedName(t *testing.T) {
	g := New(shop, Cache{})
	for text, want := range map[string]place{
		"shop/cart.py:6":   {"shop/cart.py", 6},
		"./shop/cart.py:8": {"shop/cart.py", 6},
		"rules.tax":        {"legal/rules.py", 1},
		"shop.cart.tax":    {"shop/cart.py", 11},
	} {
		if s := findOne(t, g, text); (place{s.File, s.Line}) != want {
			t.Errorf("Find(%q) is at %s:%d, want %v", text, s.File, s.Line, want)
		}
	}
	for _, text := range []string{"notes.txt:1", "shop/cart.py:99", "other.tax"} {
		if found, err := g.Find(t.Context(), text); err != nil || len(found) != 0 {
			t.Errorf("Find(%q) = %v, %v; want nothing", text, found, err)
		}
	}
}

func TestEnclosingPrefersAMethodToTheFieldThatItAssigns(t *testing.T) {
	g := New(shop, Cache{})
	if s, ok := g.Enclosing("shop/cart.py", 5); !ok || s.Name != "Cart.__init__" {
		t.Errorf("line 5 is in %q", s.Name)
	}
	if s, ok := g.Enclosing("notes.txt", 1); ok {
		t.Errorf("plain text has the symbol %q", s.Name)
	}
}

func TestCalleesAreCallsAndEdgesInHasLocalsToo(t *testing.T) {
	g := New(shop, Cache{})
	calls, err := g.Callees(t.Context(), findOne(t, g, "Cart.total"))
	if err != nil || len(calls) != 1 || calls[0].To != findOne(t, g, "shop.cart.tax") {
		t.Errorf("callees: %v, %v", calls, err)
	}
	edges, err := g.EdgesIn(t.Context(), "shop/cart.py", 8, 8)
	if err != nil || len(edges) != 1 || edges[0].Name != "rate" || edges[0].To.Line != 7 {
		t.Errorf("edges on line 8: %v, %v", edges, err)
	}
}

func TestHierarchyGoesBothWays(t *testing.T) {
	g := New(shop, Cache{})
	names := func(relatives []symbol.Relative) (names []string) {
		for _, k := range relatives {
			names = append(names, k.Name)
		}
		return names
	}
	for _, member := range []string{"", ".total"} {
		h, err := g.Hierarchy(t.Context(), findOne(t, g, "Cart"+member))
		if err != nil || !slices.Equal(names(h.Supers), []string{"Basket" + member}) || !slices.Equal(names(h.Subs), []string{"GiftCart" + member}) {
			t.Errorf("Cart%s: above %v, below %v, %v", member, names(h.Supers), names(h.Subs), err)
		}
	}
}

func TestASymbolOfAnotherSnapshotIsAnError(t *testing.T) {
	stale := findOne(t, New(shop, Cache{}), "Cart.total")
	g := New(change.Memory{}, Cache{})
	_, callers := g.Callers(t.Context(), stale, 1)
	_, callees := g.Callees(t.Context(), stale)
	_, references := g.References(t.Context(), stale)
	_, hierarchy := g.Hierarchy(t.Context(), stale)
	for _, err := range []error{callers, callees, references, hierarchy} {
		if err == nil || err.Error() != "shop/cart.py:6 does not define Cart.total in this snapshot" {
			t.Errorf("got %v", err)
		}
	}
}

func TestParsesTellsBrokenSourceFromAnUnknownLanguage(t *testing.T) {
	for _, c := range []struct {
		path, src    string
		clean, known bool
	}{
		{"a.py", "x = 1\n", true, true},
		{"a.py", "def (:\n", false, true},
		{"a.txt", "x = 1\n", false, false},
		{"a.min.js", "x = 1\n", false, false},
	} {
		if clean, known := Parses(c.path, []byte(c.src)); clean != c.clean || known != c.known {
			t.Errorf("Parses(%s, %q) = %v, %v", c.path, c.src, clean, known)
		}
	}
}
