package input

import (
	"math/rand/v2"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/ui"
)

func alt(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: true} }

func TestEditing(t *testing.T) {
	left, wordLeft := tea.KeyMsg{Type: tea.KeyLeft}, tea.KeyMsg{Type: tea.KeyLeft, Alt: true}
	mark := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("|")}
	for name, c := range map[string]struct {
		text string
		keys []tea.KeyMsg
		want string
	}{
		"a word left in no text":      {"", []tea.KeyMsg{wordLeft}, "|"},
		"a word left over blanks":     {" \n ", []tea.KeyMsg{alt('b')}, "| \n "},
		"deleting the last letter":    {"ab", []tea.KeyMsg{left, alt('d')}, "a|"},
		"a killed word comes back":    {"a bc", []tea.KeyMsg{{Type: tea.KeyCtrlW}, {Type: tea.KeyHome}, {Type: tea.KeyCtrlY}}, "bc|a "},
		"a new line keeps its indent": {"\tx", []tea.KeyMsg{{Type: tea.KeyCtrlJ}}, "\tx\n\t|"},
		"pasted tabs stay":            {"", []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune("a\r\n\tb"), Paste: true}}, "a\n\tb|"},
		"a key's name is only text":   {"", []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune("enter")}}, "enter|"},
		"tab indents code":            {"```\n\tx\n", []tea.KeyMsg{{Type: tea.KeyTab}}, "```\n\tx\n\t|"},
		"up follows wrapped rows":     {"aaaa bbbb cccc dd", []tea.KeyMsg{{Type: tea.KeyUp}}, "aaaa bb|bb cccc dd"},
	} {
		box := NewBox("", c.text, "")
		box.Place(ui.Rect{W: 15, H: 20})
		for _, key := range append(c.keys, mark) {
			box.Key(key)
		}
		if got := box.editor.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnyKeyLeavesTheCursorInTheText(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("abdf `\t\n世\u0301")
	for range 400 {
		box, field := NewBox("", "", ""), NewField("")
		box.Suggestion = "```suggestion\n\tx\n```"
		for range 60 {
			key := tea.KeyMsg{Type: tea.KeyF1 + tea.KeyType(random.IntN(int(tea.KeyCtrlUnderscore-tea.KeyF1)))}
			switch random.IntN(8) {
			case 0:
				key.Type = tea.KeyBackspace
			case 1, 2, 3:
				key.Type = tea.KeyRunes
			}
			key.Runes, key.Alt = []rune{letters[random.IntN(len(letters))]}, random.IntN(3) == 0
			box.Key(key)
			field.Key(key)
			box.Place(ui.Rect{W: random.IntN(20), H: random.IntN(12)})
			field.View(random.IntN(20))
			for _, b := range []buffer{box.editor, field.editor} {
				if b.at < 0 || b.at > len(b.text) {
					t.Fatalf("after %v the cursor is at %d in %q", key, b.at, b.String())
				}
			}
		}
	}
}
