package explorer

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/pages"
)

const keysIntroduction = `# Keys

<!-- Generated from the table of actions: UPDATE_GOLDEN=1 go test ./tui/... -run KeyReference -->

'?' shows this list in the explorer, and the footer shows the keys that apply now. 'Ctrl-c' quits and 'Ctrl-z' suspends
from anywhere. A count repeats a move, as in '5j' or '3]'. In a list, typing filters, the arrows move and 'Enter' chooses. In a text box, 'Enter' saves and 'Ctrl-j'
or 'Alt-Enter' starts a new line.

The '[keys]' table of [config.toml](configuration.md) replaces the keys of an action. A key given to one action is taken from
any other. An action with no key can still be run from ':'.

'''toml
[keys]
hunk.next = ["J", "ctrl+down"]
finding.accept = "g a"  # g, then a
wrap = []
'''
`

// keyReference writes docs/keys.md.
func keyReference(groups []pages.KeyGroup) string {
	var out strings.Builder
	out.WriteString(keysIntroduction)
	for _, group := range groups {
		fmt.Fprintf(&out, "\n## %s\n\n| keys | does | action |\n| --- | --- | --- |\n", group.Title)
		for _, key := range group.Keys {
			fmt.Fprintf(&out, "| '%s' | %s | '%s' |\n", keymap.Labels(key.Keys, "' '"), key.Help, key.Action)
		}
	}
	return strings.ReplaceAll(out.String(), "'", "`") // a raw string cannot hold a backquote
}

func TestRemappedKeysWorkAndShow(t *testing.T) {
	u := explore(t, shop(t), 120, 30, func(c *config.Config) { c.Keys = map[string][]string{"hunk.next": {"Ctrl-J", "s"}} })
	u.sees("Ctrl-j hunk").seesNo("s split").press("]").isAt("cart/cart.go", 15).press("s").isAt("cart/cart.go", 26)
}

func TestKeyReferenceIsCurrent(t *testing.T) {
	u := explore(t, shop(t), 200, 60).press("?")
	for _, group := range u.keys.Groups {
		for _, action := range group.Actions {
			u.sees(action.Help)
		}
	}
	golden(t, "../../../docs/keys.md", keyReference(keyGroups(u.keys)))
}
