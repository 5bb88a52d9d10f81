package explorer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/testkit/testrepo"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/sizes"
)

// crowded is the shop with 45 more changed files.
func crowded(t *testing.T) *testrepo.Repo {
	repo, files := shop(t), testrepo.Files{}
	for i := range 45 {
		files[fmt.Sprintf("text/%02d.txt", i)] = "hello\n"
	}
	repo.Write(files)
	return repo
}

// remembering makes the explorer keep its layout in a file.
func (u user) remembering(file string) user {
	u.sizes = sizes.New(u.screen, u.trail, file)
	u.arrange()
	return u
}

func (u user) drags(fromX, fromY, toX, toY int) user {
	u.Update(tea.MouseMsg{X: fromX, Y: fromY, Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
	if fromX != toX || fromY != toY {
		u.Update(tea.MouseMsg{X: toX, Y: toY, Action: tea.MouseActionMotion, Button: tea.MouseButtonLeft})
	}
	u.Update(tea.MouseMsg{X: toX, Y: toY, Action: tea.MouseActionRelease, Button: tea.MouseButtonLeft})
	u.settle()
	return u
}

func TestSpaceGoesWhereItIsNeeded(t *testing.T) {
	repo := crowded(t)
	if code := explore(t, repo, 200, 50).layout.Pane[chrome.Code]; code.W < 136 {
		t.Errorf("at 200x50 the code has %d columns", code.W)
	}
	if code := explore(t, repo, 80, 24).layout.Pane[chrome.Code]; code.H < 15 {
		t.Errorf("at 80x24 the code has %d rows", code.H)
	}
	u := explore(t, repo, 120, 40).sees("08.txt", "○ main").seesNo("22.txt")
	u.press("shift+tab").sees("22.txt")
	if files := explore(t, repo, 260, 50).layout.Pane[chrome.Files]; files.X != 0 {
		t.Errorf("a very wide screen has its files at %+v", files)
	}
}

func TestPanesAreHiddenAndResizedAndThatIsRemembered(t *testing.T) {
	repo, file := crowded(t), filepath.Join(t.TempDir(), "ripple", "layout.json")
	u := explore(t, repo, 120, 40).remembering(file)
	before := u.layout.Pane[chrome.Code].W
	u.press("2)", "gf").seesNo("Files")

	u = explore(t, repo, 120, 40).remembering(file).seesNo("Files").sees("gf files")
	if got := u.layout.Pane[chrome.Code].W; got != before+8 {
		t.Errorf("the code has %d columns, and had %d", got, before)
	}
	u.press("shift+tab").sees("Files").press("tab").seesNo("Files")
	u.press("gi").seesNo("Impact").press("g=").sees("Files", "Impact")
	if got := u.layout.Pane[chrome.Code].W; got != before {
		t.Errorf("after a reset the code has %d columns, not %d", got, before)
	}
}

func TestTheMouseResizesAndHidesPanes(t *testing.T) {
	u := explore(t, crowded(t), 120, 40)
	u.drags(u.layout.Pane[chrome.Code].W, 5, 60, 9).drags(70, u.layout.Pane[chrome.Files].Y, 70, 30)
	if files := u.layout.Pane[chrome.Files]; files.X != 61 || files.Y != 30 || u.diff.Selecting() {
		t.Errorf("the files are at %+v", files)
	}
	u.drags(118, 30, 118, 30).seesNo("Files").sees("Impact")
}

func TestLayoutFiles(t *testing.T) {
	repo, file := shop(t), filepath.Join(t.TempDir(), "layout.json")
	for content, want := range map[string]string{
		`{"version": 1, "hidden": ["files"], "sizes": {"side_width": 9000, "below_height": -4}}`: "gf files",
		"\ufeff{\"version\": 1,\r\n\"hidden\": [\"files\"]}\r\n":                                 "gf files",
		`{"version": 2, "hidden": {}}`:                                                           "from a newer ripple",
		`{"version": 1, "hid`:                                                                    "is damaged",
	} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		explore(t, repo, 400, 40).remembering(file).press(")").sees(want)
		after, _ := os.ReadFile(file)
		if readable := want == "gf files"; (string(after) != content) != readable {
			t.Errorf("%s became %s", content, after)
		}
	}
}

func TestLongNamesKeepTheirInformativePart(t *testing.T) {
	const callee = "package a\n\nfunc Leaf() int { return 1 }\n"
	repo := edited(t, testrepo.Files{
		"go.mod": "module m\n", "a.go": callee,
		"b.go": "package a\n\ntype SubscriptionRenewalReminderController int\n\nfunc (SubscriptionRenewalReminderController) check() { Leaf() }\n",
	}, testrepo.Files{"a.go": strings.Replace(callee, "1", "2", 1)})
	explore(t, repo, 120, 30).sees("○ SubscriptionRenewal", "….check").press("tab").sees("○ SubscriptionRenewalReminderController.check")
}
