package explorer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/testkit/testrepo"
	"ripple/themes"
	"ripple/tui/internal/ui"
)

// edited returns a repository in which the working tree has gone from before to after.
func edited(t testing.TB, before, after testrepo.Files) *testrepo.Repo {
	repo := testrepo.New(t)
	repo.Commit("Start", before)
	repo.Write(after)
	return repo
}

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "entry %d.\n", i+1)
	}
	return text.String()
}

// styleOf returns the style of the first span that holds a text.
func (u user) styleOf(text string) ui.Style {
	u.Helper()
	for _, row := range u.draw() {
		if i := slices.IndexFunc(row, func(s ui.Span) bool { return strings.Contains(ui.Line{s}.String(), text) }); i >= 0 {
			return row[i].Style
		}
	}
	u.Fatalf("no span holds %q:\n%s", text, u.text())
	return ui.Style{}
}

func TestOpensOnTheFirstHunkWithCallersTwoLevelsDeep(t *testing.T) {
	repo := shop(t)
	for _, size := range [][2]int{{80, 24}, {120, 30}} {
		u := explore(t, repo, size[0], size[1]).isAt("cart/cart.go", 15)
		u.sees("item.Price * item.Count", "Total", "Checkout", "order.go:7", "main.go:6").seesNo("OldReport")
		u.looksLike(fmt.Sprintf("opening-%dx%d", size[0], size[1]))
	}
}

func TestFirstFrameHasTheHunkBeforeAnyJobEnds(t *testing.T) {
	start(t, shop(t), 80, 24).sees("item.Price * item.Count", "topic vs main")
}

func TestHunksAndFiles(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	u.press("]").isAt("cart/cart.go", 26).sees("ƒ Empty", "no calls found")
	u.press("]").isAt("notes.txt", 3).sees("Callers are unknown").seesNo("no calls found")
	u.press("]").sees("This is the last hunk")
	u.press("[", "[").isAt("cart/cart.go", 15)
	u.press("}").isAt("notes.txt", 3).press("{").isAt("cart/cart.go", 15)
	u.press("jjj").isAt("cart/cart.go", 17).press("up").isAt("cart/cart.go", 16)
	u.press("2k").isAt("cart/cart.go", 15).press("2]").isAt("notes.txt", 3).press("[").isAt("cart/cart.go", 26)
	u.press("G").isAt("notes.txt", 3).press("gg").isAt("cart/cart.go", 0)
}

func TestSideBySide(t *testing.T) {
	explore(t, shop(t), 160, 24).press("s").isAt("cart/cart.go", 15).looksLike("split")
}

func TestChangedWordsAreMarked(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	if changed, kept := u.styleOf("item.Count").Bg, u.styleOf("+=").Bg; changed != themes.AddedWord || kept != themes.DeletedLine {
		t.Errorf("the new words lie on %v, and the kept ones on %v", changed, kept)
	}
}

func TestHunkInsideACommentIsColouredAsOne(t *testing.T) {
	file := func(word string) testrepo.Files {
		return testrepo.Files{"a.go": "package a\n\n/*\n" + numbered(20) + "func " + word + "\n" + numbered(20) + "*/\n"}
	}
	if got := explore(t, edited(t, file("this"), file("that")), 120, 30).styleOf("func ").Fg; got != themes.Comment {
		t.Errorf("it is coloured as %v", got)
	}
}

func TestMovedCodeIsMarkedAndLeadsToItsOtherPlace(t *testing.T) {
	const block = "the first line that moves\nthe second line that moves\nthe third line that moves\n"
	repo := edited(t, testrepo.Files{"a.txt": block + numbered(9), "b.txt": numbered(4)}, testrepo.Files{"a.txt": numbered(9), "b.txt": numbered(4) + block})
	u := explore(t, repo, 140, 30).sees("moved to b.txt:5", "moved from a.txt:1")
	if got := u.styleOf("second line").Bg; got != themes.MovedLine {
		t.Errorf("it lies on %v", got)
	}
	u.press("j", "enter").isAt("b.txt", 6)
}

func TestWhitespaceHidesOnRequest(t *testing.T) {
	repo := edited(t, testrepo.Files{"a.txt": "x = 1\nold\n" + numbered(12) + "y=2\n"}, testrepo.Files{"a.txt": "  x = 1\nnew\n" + numbered(12) + "y = 2\n"})
	u := explore(t, repo, 120, 30).sees("- x = 1", "- y=2")
	u.press("W").seesNo("- x = 1", "y=2").sees("- old", "+ new", "only whitespace")
}

func TestContextWidens(t *testing.T) {
	u := explore(t, shop(t), 120, 50).seesNo("sum := 0")
	u.press("f").sees("sum := 0").seesNo("type Item").isAt("cart/cart.go", 15)
	u.press("-").seesNo("sum := 0").press("+").sees("type Item", "cents / 5").seesNo("package cart")
	u.press("-", "F").sees("package cart", "cents / 5").press("F").seesNo("package cart")
}

func TestHeaderSticksWithTheEnclosingSymbol(t *testing.T) {
	file := func(n int) testrepo.Files {
		return testrepo.Files{"long.go": "package a\n\nfunc Long() {\n" + strings.Repeat("\tprintln()\n", n) + "}\n"}
	}
	explore(t, edited(t, file(1), file(200)), 80, 24).press("ctrl+f", "ctrl+f").sees("long.go › Long").seesNo("func Long() {")
}

func TestSearch(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("/", "LEN(", "enter").sees("is not in the lines shown")
	u.press("/", "len(", "enter").isAt("cart/cart.go", 26).sees("1 of 2")
	u.press("n").sees("2 of 2").press("n").sees("1 of 2").press("N").sees("2 of 2")
	if got := u.styleOf("len").Bg; got != themes.Match {
		t.Errorf("the match lies on %v", got)
	}
}

func TestFilterAndFileTree(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("shift+tab", "j").isAt("notes.txt", 3)
	u.press("/", "!notes", "enter").seesNo("three").sees("cart.go")
	u.press("v", "/", "x y z", "enter").sees("No changed path matches").press("esc").sees("three")
}

func TestLockFilesStartFolded(t *testing.T) {
	repo := edited(t, testrepo.Files{"Cargo.lock": "a\n", "z.txt": "a\n"}, testrepo.Files{"Cargo.lock": "checksum\n", "z.txt": "b\n", "logo.png": "\x00\x01"})
	u := explore(t, repo, 120, 30).isAt("z.txt", 1).press("gg").sees("Folded (lock file)", "A binary file").seesNo("checksum")
	u.press("enter").sees("checksum")
}

func TestCommitByCommitAndAnotherBase(t *testing.T) {
	repo := shop(t)
	repo.Git("branch", "halfway", "HEAD~1")
	u := explore(t, repo, 140, 30)
	u.press(">").sees("commit 1/2", "Count each item", "item.Count").seesNo("notes.txt")
	u.press(">").sees("commit 2/2", "three").seesNo("cart.go")
	u.press("esc").sees("cart.go", "notes.txt").press("C", "note", "enter").sees("commit 2/2")
	u.press("B", "halfway", "enter").sees("halfway", "notes.txt").seesNo("cart.go")
}

func TestReloadKeepsThePlace(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 30).press("j", "j").isAt("cart/cart.go", 16)
	repo.Write(testrepo.Files{"cart/cart.go": "// Copyright.\n\n" + changedCart, "added.txt": "first\n"})
	u.press("ctrl+r").isAt("cart/cart.go", 18).sees("added.txt", "Checkout")

	u.press("k").isAt("cart/cart.go", 17)
	repo.Write(testrepo.Files{"cart/cart.go": strings.Replace(changedCart, "sum += item.Price *", "sum -=", 1)})
	u.press("ctrl+r").isAt("cart/cart.go", 15)
}

func TestMouse(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	at := func(text string, action tea.MouseAction, button tea.MouseButton) user {
		for y, row := range strings.Split(u.text(), "\n") {
			if before, _, found := strings.Cut(row, text); found {
				u.Update(tea.MouseMsg{X: len([]rune(before)), Y: y, Action: action, Button: button})
				u.settle()
				return u
			}
		}
		return u.sees(text)
	}
	at("return round", tea.MouseActionPress, tea.MouseButtonLeft).isAt("cart/cart.go", 17)
	at("for _, item", tea.MouseActionMotion, tea.MouseButtonLeft).press("c").sees("Comment on cart/cart.go:14–17").press("esc", "esc")
	at("round(sum", tea.MouseActionPress, tea.MouseButtonLeft)
	at("round(sum", tea.MouseActionPress, tea.MouseButtonLeft).isAt("cart/cart.go", 20).press("esc")
	at("Checkout", tea.MouseActionPress, tea.MouseButtonLeft).sees("amountDue")
	at("? help", tea.MouseActionPress, tea.MouseButtonLeft).sees("half a page down")
	at("Keys", tea.MouseActionPress, tea.MouseButtonWheelDown).seesNo("Start here")
}

func TestEmptyChangeSaysWhatToDo(t *testing.T) {
	explore(t, testrepo.New(t), 80, 24).sees("Nothing has changed", "Edit a file").press("r", "]", "c", "space").sees("another base")
}

func TestThemesSwitchLiveAndFollowTheTerminal(t *testing.T) {
	u := explore(t, shop(t), 120, 30)
	theme := func() string { return u.theme.Painter().Theme().Name }
	for _, key := range []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune("]"), Alt: true}, keyMsg("11;rgb:ffff/"), keyMsg("ffff/eeee"), keyMsg("ctrl+g")} {
		u.Update(key)
	}
	if u.isAt("cart/cart.go", 15); theme() != themes.Light {
		t.Errorf("a white terminal got %s", theme())
	}
	if u.press("t", "nord"); theme() != "nord" {
		t.Errorf("the preview shows %s", theme())
	}
	if u.press("esc"); theme() != themes.Light {
		t.Errorf("cancelling left %s", theme())
	}
}

func TestPagesAreSearched(t *testing.T) {
	u := explore(t, shop(t), 80, 24).press("?").seesNo("pick a theme").press("/", "a THEME", "enter").sees("pick a theme")
	if got := u.styleOf("a theme").Bg; got != themes.Match {
		t.Errorf("the match lies on %v", got)
	}
	u.press("/", "next hunk", "enter", "n").sees("next hunk").press("/", "zzz", "enter").sees("is not on this page")
}
