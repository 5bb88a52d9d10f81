package explorer

import (
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

func TestTheHeaderNamesTheBranch(t *testing.T) {
	repo := shop(t)
	explore(t, repo, 80, 24).sees("topic vs main")
	explore(t, repo, 140, 24).sees("topic  working tree vs merge base with main")
}

func TestUncommittedWorkIsMarkedAndIsAStep(t *testing.T) {
	repo := shop(t)
	repo.Write(testrepo.Files{"notes.txt": "one\ntwo\nthree\nfour\n", "todo.txt": "ship\n"})
	u := explore(t, repo, 140, 50).sees("M  cart.go", "M* notes.txt", "A? todo.txt", "uncommitted +2", "untracked +1")
	repo.Git("add", "todo.txt")
	u.press("ctrl+r").sees("A* todo.txt")
	u.press(">").sees("commit 1/2").press("C", "Uncommitted", "enter").sees("uncommitted work vs the last commit", "+ four").seesNo("+ three", "cart.go")
	repo.Write(testrepo.Files{"todo.txt": "ship today\n"})
	u.press("ctrl+r").sees("ship today", "uncommitted work").press(">").sees("cart.go", "ship today")
}

func TestABreakThatOnlyTheWorkingTreeFixesIsTold(t *testing.T) {
	repo := shop(t)
	repo.Commit("Rename", testrepo.Files{"cart/cart.go": strings.Replace(changedCart, "func round(", "func rounded(", 1)})
	repo.Write(testrepo.Files{"notes.txt": "unrelated\n"})
	u := explore(t, repo, 140, 50).sees("1 break").seesNo("not committed")
	repo.Write(testrepo.Files{"cart/cart.go": strings.ReplaceAll(changedCart, "round(", "rounded(")})
	u.press("ctrl+r").sees("fix not committed", "Commit before you push").press("o").sees("only uncommitted work fixes 1 break", "cart/cart.go:17")
	repo.Git("commit", "-qam", "Call it by its new name")
	u.press("ctrl+r").seesNo("not committed")
}

func TestTheOverviewOpensWithTheDescription(t *testing.T) {
	page := explore(t, shop(t), 100, 50).press("o").text()
	if said := strings.Index(page, "An item may be bought twice."); said < 0 || said > strings.Index(page, "Risk") {
		t.Errorf("the description is not first:\n%s", page)
	}
}

func TestOfTwoBrokenCallsTheFixedOneIsNamed(t *testing.T) {
	const uses = "from a import pay\n\npay(1)\npay(2)\n"
	repo := testrepo.New(t)
	repo.Commit("Start", testrepo.Files{"a.py": "def pay(cents):\n    pass\n", "b.py": uses})
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit("Take a currency", testrepo.Files{"a.py": "def pay(cents, currency):\n    pass\n"})
	repo.Write(testrepo.Files{"b.py": "# Payments.\n\n" + strings.Replace(uses, "(1)", "(1, 'EUR')", 1)})
	explore(t, repo, 140, 50).press("o").sees("fixes 1 break", "b.py:3 ").seesNo("b.py:4 ")
}
