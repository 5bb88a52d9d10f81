package app

import (
	"strings"
	"testing"
)

func TestAThreadFollowsItsLine(t *testing.T) {
	for _, c := range []struct {
		quoted, now string
		was, want   int
	}{
		{"a }", "top a } b }", 2, 3},
		{"a }", "b }", 2, 0},
		{"a }", "a } a }", 4, 4},
		{"a }", "top a } a }", 4, 0},
		{"a total+=price", "b c total+=price", 2, 3},
		{"a total+=price", "a total+=cents", 2, 0},
		{"", "a", 1, 0},
	} {
		if got := follow(strings.Fields(c.quoted), c.was, strings.Fields(c.now)); got != c.want {
			t.Errorf("%v: got %d", c, got)
		}
	}
}
