package explorer

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
	"ripple/tui/internal/jobs"
)

func TestEnterOnACallerShowsItsCodeAndEscReturns(t *testing.T) {
	u := explore(t, shop(t), 80, 24).seesNo("amountDue")
	u.press("tab").sees("amountDue := cart.Total(items)", "left alone by this change", "item.Price").looksLike("preview")
	u.press("j").sees("order.Checkout(nil)").press("k", "enter").isAt("order/order.go", 7).seesNo("item.Price")
	u.press("esc").sees("item.Price * item.Count").seesNo("amountDue").isAt("cart/cart.go", 15)
}

func TestCallersExpandToAnyDepth(t *testing.T) {
	chain := func(body string) testrepo.Files {
		return testrepo.Files{
			"go.mod": "module m\n", "a.go": "package a\n\nfunc Leaf() int { return " + body + " }\n",
			"b.go": "package a\n\nfunc One() { Leaf() }\nfunc Two() { One() }\nfunc Three() { Two() }\nfunc Four() { Three() }\n",
		}
	}
	u := explore(t, edited(t, chain("1"), chain("2")), 120, 30).sees("○ One", "○ Two").seesNo("○ Three")
	u.press("tab", "j", "l").sees("○ Three").press("j", "l").sees("○ Four").press("j", "l").sees("no callers found")
	u.press("h", "h").seesNo("○ Four")
}

func TestAHubIsGroupedAndCounted(t *testing.T) {
	files := testrepo.Files{"go.mod": "module m\n", "hub/hub.go": "package hub\n\nfunc Log() int { return 1 }\n"}
	for folder := range 5 {
		code := fmt.Sprintf("package p%d\n\nimport \"m/hub\"\n", folder)
		for i := range 60 {
			code += fmt.Sprintf("func User%d() { hub.Log() }\n", i)
		}
		files[fmt.Sprintf("p%d/p.go", folder)] = code
	}
	repo := edited(t, files, testrepo.Files{"hub/hub.go": "package hub\n\nfunc Log() int { return 2 }\n"})
	u := explore(t, repo, 140, 40).sees("300 calls, 300 left alone", "288 more")
	u.press("tab", strings.Repeat("j", 12), "enter").sees("p1/", "60 callers", "48 callers")
}

func TestDefinitionsAndReferencesWithBackAndForward(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("jjj").isAt("cart/cart.go", 17)
	u.press("d", "enter").isAt("cart/cart.go", 20).sees("definition of round", "cents / 5")
	u.press("ctrl+o").isAt("cart/cart.go", 17).press("ctrl+n").isAt("cart/cart.go", 20).press("esc")
	u.press("kk", "gd").sees("Item.Price", "Item.Count").press("Count", "enter").isAt("cart/cart.go", 5)
	u.press("jjjj", "D", "Total", "enter").sees("References of Total", "order/order.go:7", "test if Total(nil)").seesNo("legacy")
	u.press("amount", "enter").isAt("order/order.go", 7)
}

func TestBlameAndHistory(t *testing.T) {
	explore(t, shop(t), 120, 30).press("b").sees("History of cart/cart.go:15", "sum += item.Price", "Open the shop")
}

func TestFinder(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	u.press("p", "notes", "enter").isAt("notes.txt", 3)
	u.press("p", "lgcy/", "enter").isAt("legacy/legacy.go", 1)
	u.press("p", "@Checkout", "enter").isAt("order/order.go", 6)
	u.press("p", ">overview", "enter").sees("Blast radius")
}

func TestOverview(t *testing.T) {
	u := explore(t, shop(t), 100, 50).press("o").sees("Risk", "0 breaks, 1 warning", "no test reaches Empty", "cart/", "order/", "Count each item", "An item may be bought twice.")
	if u.press("99j", "enter"); !strings.Contains(u.copied(), "go test") {
		t.Error("the last row did not copy the command that runs the tests")
	}
}

func TestABreakIsAFindingAtItsCause(t *testing.T) {
	repo := shop(t)
	repo.Write(testrepo.Files{"cart/cart.go": strings.Replace(changedCart, "Total(items []Item)", "Total(items []Item, tax int)", 1)})
	u := explore(t, repo, 140, 40).sees("2 breaks", "✗ break call-mismatch", "- func Total(items []Item) int", "+ func Total(items []Item, tax int) int")
	u.press("L", "critical order", "enter").sees("↳ order/order.go:7").press("a").sees("✓ accepted")
	u.press("enter", "order", "enter").isAt("order/order.go", 7).sees("passes nothing for tax")
}

func TestAHunkWithNoSymbolsPointsElsewhere(t *testing.T) {
	repo := shop(t)
	repo.Write(testrepo.Files{"CHANGES": "Count items.\n", "cart/cart.go": strings.Replace(changedCart, "cart\n", "cart\n\nimport _ \"embed\"\n", 1)})
	u := explore(t, repo, 120, 40).isAt("CHANGES", 1).sees("Callers are unknown", "Elsewhere in this change", "ƒ Total", "○ Checkout")
	u.press("]").sees("This hunk changes no definition", "Elsewhere in this file", "ƒ Total", "○ Checkout")
	u.press("]").seesNo("Elsewhere")
}

func TestACrowdOfSymbolsIsTracedAsTheCursorReachesThem(t *testing.T) {
	var many strings.Builder
	for i := range 200 {
		fmt.Fprintf(&many, "func F%d() {}\n", i)
	}
	repo := edited(t, testrepo.Files{"go.mod": "module m\n", "use.go": "package a\n\nfunc Last() { F199() }\n"}, testrepo.Files{"a.go": "package a\n" + many.String()})
	u := explore(t, repo, 120, 30).seesNo("○ Last")
	if u.Update(keyMsg("G")); !u.jobs.Running(jobs.Tracing) {
		t.Error("the last symbol was traced before it came into sight")
	}
	u.settle()
	u.sees("ƒ F199", "○ Last")
}

func TestAnyWordIsSoughtAsText(t *testing.T) {
	repo := shop(t)
	repo.Write(testrepo.Files{"notes.txt": "one\ntwo\namountDue amount\n"})
	u := explore(t, repo, 120, 30).press("}", "D").sees("No known symbol is on this line").press("Due", "enter")
	u.sees("order/order.go:7", "order/order.go:8", "notes.txt:3").press("return", "enter").isAt("order/order.go", 8)
	u.press("g/", "func OldRep", "enter", "enter").isAt("legacy/legacy.go", 5)
}

func TestLocalsHaveDefinitionsAndReferences(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("3j", "d", "sum", "enter").isAt("cart/cart.go", 10)
	u.press("esc", "D", "sum", "enter").sees("References of sum", "cart/cart.go:12", "cart/cart.go:17")
}
