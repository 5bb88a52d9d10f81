package linediff

import (
	"strings"
	"testing"
)

func TestReplay(t *testing.T) {
	text := func(letters string) string { return strings.ReplaceAll(letters+" ", " ", "\n") }
	for _, c := range []struct {
		name, base, ours, theirs, final, want string
		conflict                              bool
	}{
		{"edits apart", "a b c d", "A b c d", "a b c D", "A b c D", "A b c D", false},
		{"edits that touch", "a b c", "A b c", "a B c", "A B c", "A B c", false},
		{"the same edit", "a b", "a B", "a B", "a B", "a B", false},
		{"both add, theirs first", "a z", "a o z", "a t z", "a t o z", "a t o z", false},
		{"both add, ours first", "a z", "a o z", "a t z", "a o t z", "a o t z", false},
		{"both add, and ours is then edited", "a z", "a o z", "a t z", "a t O z", "a t o z", false},
		{"two drafts of one addition", "a z", "a o z", "a o p z", "a o p z", "a o z", true},
		{"a conflict that was resolved", "a b c", "a o c", "a t c", "a ot c", "a o c", true},
		{"a conflict that drops ours", "a b c", "a o c", "a t c", "a t c", "a o c", true},
		{"a conflict that overwrites theirs", "a b c", "a o c", "a t c", "a o c", "a t c", true},
	} {
		merged, conflict := Replay(Split(text(c.base)), Split(text(c.ours)), Split(text(c.theirs)), text(c.final))
		if got := strings.Join(merged, ""); got != text(c.want) || conflict != c.conflict {
			t.Errorf("%s: got %q, conflict %v; want %q, %v", c.name, got, conflict, text(c.want), c.conflict)
		}
	}
}
