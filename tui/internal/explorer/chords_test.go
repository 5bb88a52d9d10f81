package explorer

import (
	"fmt"
	"math/rand/v2"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/testkit/modeltest"
)

// randomKey returns any key that a terminal can send, with Alt one time in three.
func randomKey(random *rand.Rand) tea.KeyMsg {
	letters := []rune("bfd jkcx.`世")
	key := tea.KeyMsg{Type: tea.KeyRunes, Alt: random.IntN(3) == 0}
	switch random.IntN(4) {
	case 0:
		key.Type = tea.KeyType(random.IntN(int(tea.KeyCtrlUnderscore) + 1))
	case 1:
		key.Type = tea.KeyUp - tea.KeyType(random.IntN(int(tea.KeyUp-tea.KeyF1)))
	case 2:
		key.Type = []tea.KeyType{tea.KeyLeft, tea.KeyRight, tea.KeyBackspace, tea.KeyDelete}[random.IntN(4)]
	default:
		key.Runes, key.Paste = []rune{letters[random.IntN(len(letters))]}, random.IntN(8) == 0
	}
	return key
}

// Every action is tried, so a new screen or text box is covered as soon as an action opens it.
func TestRandomChordsOnEveryScreenAndTextBox(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir()) // for the editor's files
	t.Chdir(t.TempDir())            // for a review that is saved under a random name
	u := explore(t, shop(t), 80, 24, withModel(t, modeltest.Review("Hm.", 1, overflow))).press("r")
	random, opened := rand.New(rand.NewPCG(3, 4)), 0
	for _, group := range u.keys.Groups {
		for i := range group.Actions {
			action, steps := &group.Actions[i], 4
			open := func() bool {
				u.screen.OpenDialog(nil)
				u.screen.ShowPage(nil)
				u.findings.Show(u.change.Review().Findings()[0].ID)
				u.repeat(action, 1)
				u.sync()
				u.settle()
				return u.screen.Dialog() != nil || u.screen.Page() != nil
			}
			covers := open()
			if covers {
				opened, steps = opened+1, 60
			}
			for step := range steps {
				if covers && u.screen.Dialog() == nil && u.screen.Page() == nil {
					open()
				}
				key := randomKey(random)
				u.Update(key)
				u.isSound(fmt.Sprint(action.Name, ", step ", step, ", ", key))
			}
			u.settle()
		}
	}
	if opened < 18 {
		t.Errorf("only %d screens and boxes were reached", opened)
	}
}
