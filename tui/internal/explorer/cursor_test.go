package explorer

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

func TestAJumpIntoChangedCodeLandsInTheDiff(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("}", "p", "@Total", "enter").isAt("cart/cart.go", 9)
	u.sees("- ", "sum += item.Price * item.Count", "ƒ Total body").press("esc").isAt("notes.txt", 3)
	u.press("p", "@Empty", "enter").isAt("cart/cart.go", 25).press("M").sees("len(items) < 1")
}

func TestOutsideTheChangeNoKeyActsOnTheHunkThatWasLeft(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("p", "@Checkout", "enter").isAt("order/order.go", 6)
	u.sees("ƒ Checkout unchanged", "○ main").seesNo("ƒ Total")
	for _, key := range []string{"r", "M", "b", "space"} {
		u.press(key).sees("This code is not part of the change").isAt("order/order.go", 6)
	}
	u.press("esc").sees("ƒ Total", "item.Price * item.Count")
}

func TestWalkingIntoAHunkOfAVisitedFileTakesTheKeysAlong(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("p", "@round", "enter").sees("ƒ round unchanged")
	u.press("7j").isAt("cart/cart.go", 26).sees("ƒ Empty body").press("M").sees("len(items) < 1")
}

func TestGoingBackFindsTheTreeAsItWasLeft(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("tab", "j", "enter").isAt("main.go", 6)
	u.press("esc", "enter").isAt("main.go", 6)
}

func TestVisitedFilesShowTodaysText(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 30).press("p", "@OldReport", "enter", "p", "@Checkout", "enter")
	repo.Write(testrepo.Files{
		"order/order.go":   "package order\n\n// Checkout is free today.\nfunc Checkout() int { return 0 }\n",
		"legacy/legacy.go": "package legacy\n\n// New.\n\nfunc Total() int { return 77 }\n\nfunc OldReport() int { return Total() }\n",
	})
	u.press("ctrl+r").sees("free today").seesNo("amountDue").press("esc").sees("return 77").isAt("legacy/legacy.go", 7)
}

func TestALineNumberGoesToTheLine(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press(":", "4", "enter").isAt("cart/cart.go", 4).sees("type Item")
	u.press(":", "999", "enter").isAt("cart/cart.go", 27).press("esc", "esc").isAt("cart/cart.go", 15)
}

func TestDefinitionPreselectsTheCalledName(t *testing.T) {
	explore(t, shop(t), 120, 30).press("p", "@Checkout", "enter", "j", "d", "enter").isAt("cart/cart.go", 9)
}

func TestTestsTakeOneRowBesideOtherCallers(t *testing.T) {
	tests := "package a\n\nimport \"testing\"\n"
	for i := range 30 {
		tests += fmt.Sprintf("func TestLeaf%d(t *testing.T) { Leaf() }\n", i)
	}
	const leaf = "package a\n\nfunc Leaf() int { return 1 }\n"
	files := testrepo.Files{"go.mod": "module m\n", "a.go": leaf, "a_test.go": tests}
	after := testrepo.Files{"a.go": strings.Replace(leaf, "1", "2", 1)}
	explore(t, edited(t, files, after), 120, 40).sees("○ TestLeaf0", "27 more in tests")
	files["b.go"] = "package a\n\nfunc One() { Leaf() }\nfunc Two() { One() }\n"
	explore(t, edited(t, files, after), 120, 40).sees("○ One", "○ Two", "30 in tests").seesNo("○ TestLeaf")
}

func TestAMarkMadeWhileMarksAreReadAgainStays(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	u.change.RereadViewed()
	u.jobs.Flush()
	if u.press("space"); !u.change.File("cart/cart.go").HunkViewed(0) {
		t.Errorf("the mark is gone:\n%s", u.text())
	}
}
