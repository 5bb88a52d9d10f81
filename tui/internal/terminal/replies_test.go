package terminal

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// keysOf returns the keys that Bubble Tea makes of one read.
func keysOf(read string) (keys []tea.KeyMsg) {
	for read != "" {
		key, n := tea.KeyMsg{Type: tea.KeyRunes}, strings.IndexAny(read+"\a", "\x1b\a")
		switch {
		case read == "\x1b":
			key.Type, n = tea.KeyEsc, 1
		case read[0] == '\x1b':
			key.Alt, key.Runes, n = true, []rune(read[1:2]), 2
		case read[0] == '\a':
			key.Type, n = tea.KeyCtrlG, 1
		default:
			key.Runes = []rune(read[:n])
		}
		keys, read = append(keys, key), read[n:]
	}
	return keys
}

// filter feeds reads to a terminal's replies, with a pause for each "" and at the end. It returns the user's keys.
func filter(reads ...string) (typed string, light bool) {
	r := Replies{awaited: true}
	for _, read := range append(reads, "") {
		var keys []tea.KeyMsg
		if read == "" {
			keys = r.Release(Pause{r.turn})
		}
		for _, key := range keysOf(read) {
			own, _ := r.Filter(key, func(dark bool) { light = !dark })
			keys = append(keys, own...)
		}
		for _, key := range keys {
			typed += spell(key)
		}
	}
	return typed, light
}

func TestAnAnswerCutAnywhereIsNoKey(t *testing.T) {
	for _, answer := range []string{"\x1b]11;rgb:ffff/fafa/eeee\a", "\x1b]11;rgba:ff/fa/ee/ff\x1b\\"} {
		for i := 1; i < len(answer); i++ {
			for j := i + 1; j <= len(answer); j++ {
				if typed, light := filter("j"+answer[:i], answer[i:j], answer[j:]+"r"); typed != "jr" || !light {
					t.Fatalf("%q cut at %d and %d: typed %q, light %v", answer, i, j, typed, light)
				}
			}
		}
	}
}

func TestTheUsersKeysGetThrough(t *testing.T) {
	for want, reads := range map[string][]string{
		"\x1b":      {"\x1b", "", "]11;rgb:ff/ff/ff\a"},
		"jk":        {"\x1b]11;", "", "j", "rgb:ff/", "k", "ff/ff\a"},
		"\x1b]11jr": {"\x1b", "]", "1", "1", "j", "r"},
		"\x1b]":     {"\x1b]"},
		"a[11];r":   {"a[11];r"},
		"r\x1b":     {"\x1b]11;rgb:ff", "r", "\x1b"},
	} {
		if typed, _ := filter(reads...); typed != want {
			t.Errorf("%q: typed %q, want %q", reads, typed, want)
		}
	}
}
