package explorer

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/themes"
	"ripple/tui/internal/ui"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// isSound checks that a frame fills the screen exactly, and holds nothing but text and colours.
func (u user) isSound(after any) {
	u.Helper()
	frame := colours.ReplaceAllString(u.View(), "")
	rows := strings.Split(frame, "\n")
	if len(rows) != u.options.Height {
		u.Fatalf("after %v: %d rows on a screen of %d", after, len(rows), u.options.Height)
	}
	for _, row := range rows {
		if width := ansi.StringWidth(row); width != u.options.Width {
			u.Fatalf("after %v: a row of %d columns on a screen of %d: %q", after, width, u.options.Width, row)
		}
		if strings.ContainsFunc(row, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 || r == 0x202e }) {
			u.Fatalf("after %v: a control character in %q", after, row)
		}
	}
}

const awkward = "\x1b[2J\x1b]0;title\a\u202e\u009b 世界\t👩‍👩‍👧 e\u0301 🇳🇴 ❤️\t"

func awkwardShop(t *testing.T) *testrepo.Repo {
	repo := shop(t)
	repo.Commit("Subject "+awkward+"\n\nBody "+awkward, testrepo.Files{
		"世界/naïve \u202e.go": "package a\n\n// " + awkward + "\nvar s = \"" + strings.Repeat(awkward, 9) + "\"\r\nvar t\u0301 = 1",
		"empty":              "", "data.bin": "\x00", "go.sum": "a\n",
	})
	repo.Remove("legacy/legacy.go")
	return repo
}

func TestControlCharactersShowAsMarks(t *testing.T) {
	finding := overflow
	finding.Title, finding.Body = "Title "+awkward, "Body &#27;[2J "+awkward+"\n\n```go\n"+awkward+"\n```"
	u := explore(t, awkwardShop(t), 120, 40, withModel(t, modeltest.Review(awkward, 1, finding)))
	for _, keys := range [][]string{{"r"}, {"S"}, {"L"}, {"esc", "C"}, {"esc", "G"}, {"s"}} {
		u.press(keys...).sees("␛[2J").isSound(keys)
	}
	u.sees("naïve ‹U+202E›.go")
}

// A seeded monkey presses keys, clicks and resizes, down to one cell.
func TestAnyKeysAtAnySize(t *testing.T) {
	steps := 1500
	if testing.Short() {
		steps = 300
	}
	t.Chdir(t.TempDir()) // for a review that is saved under a random name
	repo := awkwardShop(t)
	u := explore(t, repo, 80, 24, withModel(t, modeltest.Review("Hm.", 1, overflow)))
	random := rand.New(rand.NewPCG(1, 2))
	keys := slices.Repeat([]string{"j", "k", "esc", "enter", "tab"}, 6)
	for _, group := range u.keys.Groups {
		for _, action := range group.Actions {
			keys = append(keys, strings.ReplaceAll(action.Keys[0], " ", ""))
		}
	}
	sizes := []int{1, 2, 3, 5, 9, 14, 24, 40, 80, 120, 170}
	for step := range steps {
		var msg tea.Msg = keyMsg(keys[random.IntN(len(keys))])
		switch random.IntN(16) {
		case 0:
			msg = tea.WindowSizeMsg{Width: sizes[random.IntN(len(sizes))], Height: sizes[random.IntN(len(sizes)-3)]}
		case 1, 2:
			msg = tea.MouseMsg{
				X: random.IntN(u.options.Width), Y: random.IntN(u.options.Height),
				Action: tea.MouseAction(random.IntN(3)), Button: tea.MouseButton(random.IntN(8)),
			}
		case 3:
			if random.IntN(8) == 0 {
				repo.Write(testrepo.Files{"notes.txt": numbered(random.IntN(40))})
				msg = tea.ResumeMsg{}
			}
		}
		if u.Update(msg); random.IntN(3) == 0 {
			u.Update(jobsReady{})
		} else if random.IntN(8) == 0 {
			u.settle()
		}
		u.isSound(fmt.Sprint("step ", step, ", ", msg))
	}
	u.settle()
}

func TestFewColoursStillTellLinesApart(t *testing.T) {
	u := explore(t, shop(t), 80, 24).press("tab")
	for depth, forbidden := range map[themes.Depth]string{themes.Colors256: `[34]8;2;`, themes.Colors16: `[34]8;`, themes.NoColor: `[\[;][349]\d`} {
		frame := ui.NewPainter(themes.Default(true), depth).Paint(u.draw())
		if found := regexp.MustCompile(forbidden).FindString(strings.Join(colours.FindAllString(frame, -1), "")); found != "" {
			t.Errorf("depth %d uses %q", depth, found)
		}
		if depth != themes.Colors256 && !regexp.MustCompile(`[\[;]7m`).MatchString(frame) {
			t.Errorf("depth %d does not show the selection in reverse", depth)
		}
	}
	u.sees("▌Impact").press("esc").sees("15 -", "15 +")
}
