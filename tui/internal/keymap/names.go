package keymap

import (
	"fmt"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// Name returns the name under which a key press is bound.
func Name(key tea.KeyMsg) string { return strings.ReplaceAll(key.String(), " ", "space") }

// Label returns a key as the screen shows it.
func Label(key string) string {
	parts := strings.Fields(key)
	for i, part := range parts {
		parts[i] = label(part)
	}
	if label := strings.Join(parts, ""); utf8.RuneCountInString(label) == len(parts) {
		return label
	}
	return strings.Join(parts, " ")
}

// Labels returns the labels of some keys, with a separator between them.
func Labels(keys []string, separator string) string {
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = Label(key)
	}
	return strings.Join(labels, separator)
}

func label(key string) string {
	if arrow := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn"}[key]; arrow != "" {
		return arrow
	}
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	modifier, rest, found := strings.Cut(key, "+")
	modifier = strings.ToUpper(modifier[:1]) + modifier[1:]
	if found {
		return modifier + "-" + label(rest)
	}
	return modifier
}

// parse reads a key, or a sequence of two, as people write them: "Ctrl-D", "<C-d>", "Escape", "gd".
func parse(typed string) (string, error) {
	if typed == " " {
		return "space", nil
	}
	parts := strings.Fields(typed)
	if len(parts) == 1 && utf8.RuneCountInString(parts[0]) == 2 && canonical(parts[0]) == "" {
		parts = strings.Split(parts[0], "")
	}
	valid := len(parts) == 1 || len(parts) == 2
	for i, part := range parts {
		parts[i] = canonical(part)
		valid = valid && parts[i] != ""
	}
	if !valid {
		return "", fmt.Errorf(`%q is not a key that a terminal reports; write it like "a", "A", "ctrl+d", "alt+x", "enter", "f5" or "g d"`, typed)
	}
	return strings.Join(parts, " "), nil
}

// canonical returns Bubble Tea's name for one key, or "" if it has none.
func canonical(key string) string {
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	if strings.HasPrefix(key, "<") {
		key = strings.TrimSuffix(key[1:], ">")
	}
	name := strings.ReplaceAll(strings.ToLower(key), "-", "+")
	switch modifier, rest, _ := strings.Cut(name, "+"); {
	case rest == "":
	case modifier == "alt" || modifier == "meta" || modifier == "m" || modifier == "a":
		if rest = canonical(key[len(modifier)+1:]); rest != "" {
			return "alt+" + rest
		}
	case modifier == "shift" && len(rest) == 1 && rest != strings.ToUpper(rest):
		return strings.ToUpper(rest)
	case modifier == "c" || modifier == "control":
		name = "ctrl+" + rest
	case modifier == "s":
		name = "shift+" + rest
	}
	aliases := map[string]string{
		"space": "space", "escape": "esc", "return": "enter", "cr": "enter", "del": "delete",
		"pageup": "pgup", "pagedown": "pgdown", "pgdn": "pgdown",
	}
	if alias := aliases[name]; alias != "" {
		return alias
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return name
		}
	}
	return ""
}
