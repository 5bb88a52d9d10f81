package graph

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/symbol"
)

const linkedShop = `
-- urls.py --
from django.urls import path
import views
app_name = "shop"
urlpatterns = [path("cart/", views.cart, name="cart"), path("pay/", views.pay, name="pay")]
-- views.py --
-def cart(request): return 1
+def cart(request): return 2
def pay(request): pass
-- test_shop.py --
from django.urls import reverse
def test_cart(client): client.get(reverse("shop:cart"))
def test_pay(client): client.get(reverse("shop:pay"))
`

func TestALinkIsANodeLikeADefinition(t *testing.T) {
	a := Analyse(readChange(txtar.Parse([]byte(linkedShop))), Cache{})
	edges, err := a.Head.EdgesIn(t.Context(), "test_shop.py", 2, 2)
	i := slices.IndexFunc(edges, func(e symbol.Edge) bool { return e.To.Kind == symbol.Link })
	if err != nil || i < 0 || edges[i].To.Name != "shop:cart" || edges[i].To.Line != 4 {
		t.Fatalf("the name does not lead to its route: %v, %v", edges, err)
	}
	reach, err := a.Head.Callers(t.Context(), edges[i].To, 1)
	if err != nil || len(reach.Callers) != 1 || reach.Callers[0].From.Name != "test_cart" {
		t.Errorf("the link's callers are %v, %v", reach.Callers, err)
	}
	report, err := a.Report(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	view := report.Symbols[0]
	if len(view.Tests) != 1 || view.Tests[0].Name != "test_cart" {
		t.Errorf("the view's tests are %v", view.Tests)
	}
	if len(view.Callers) != 2 || view.Callers[0].Via != "shop:cart" {
		t.Errorf("the view's callers are %v", view.Callers)
	}
}
