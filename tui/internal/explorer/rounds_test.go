package explorer

import (
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

func TestASecondRound(t *testing.T) {
	repo := shop(t)
	explore(t, repo, 100, 40).press("U").sees("You have not reviewed this yet").
		press(":", "15", "enter", "c", "May be zero", "enter").press("U").sees("Nothing is new")
	repo.Commit("Count at least one", testrepo.Files{"cart/cart.go": strings.Replace(changedCart, "* item.Count", "* max(item.Count, 1)", 1)})

	u := explore(t, repo, 100, 40).sees("1 file changed since your review. U shows only what is new.", "notes.txt")
	u.press("U").sees("new since round 1", "May be zero", "code changed", "max(item.Count, 1)").seesNo("notes.txt")
	// A comment starts round 2, and what is new stays on the screen.
	u.press(":", "15", "enter", "c", "Thanks", "enter", "ctrl+r").sees("new since round 1", "Thanks")
	u.press("U").sees("notes.txt", "Thanks").press("U").sees("new since round 1")
	u.press("g", "u", "round 2", "enter").sees("Nothing is new since round 2")
}
