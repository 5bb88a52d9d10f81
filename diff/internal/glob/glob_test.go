package glob

import (
	"strings"
	"testing"
)

func TestPath(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*.go", "a.go", true}, {"*.go", "d/a.go", false}, {"a?b", "a/b", false}, {"a**b", "a/b", false},
		{"**/a", "a", true}, {"**/a", "x/y/a", true}, {"**/a", "xa", false}, {"a/**/b", "a/b", true}, {"a/**", "a/x/y", true}, {"a/**", "a", false},
		{"[a-c]", "b", true}, {"[!a-c]", "b", false}, {"[]a]", "]", true}, {"[a-]", "-", true}, {"[[:digit:]x]", "7", true}, {"[a", "a", false},
		{`\*`, "*", true}, {`\*`, "a", false}, {`a\`, "a", false},
		{strings.Repeat("*a", 30) + "b", strings.Repeat("a", 100), false},
	} {
		if got := Path(c.pattern, c.name); got != c.want {
			t.Errorf("Path(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}
