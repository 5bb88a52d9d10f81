package suggestion

import "testing"

func TestCut(t *testing.T) {
	for comment, want := range map[string][2]string{
		"Why?\n```suggestion\n\ta\n```\nThanks": {"Why?\nThanks", "\ta"},
		"~~~suggestion:-0+0\na\n\n~~~":          {"", "a\n\n"},
		"```suggestion\n```":                    {"", "\n"},
		"Open\n```suggestion\na":                {"Open", "a"},
		Fence("```go\na\n```"):                  {"", "```go\na\n```"},
		"````md\n```suggestion\na\n```\n````":   {"````md\n```suggestion\na\n```\n````", ""},
		"> ```suggestion\n> a\n> ```":           {"> ```suggestion\n> a\n> ```", ""},
		"```suggestion:-2+0\nother lines\n```":  {"```suggestion:-2+0\nother lines\n```", ""},
	} {
		if rest, code := Cut(comment); [2]string{rest, code} != want {
			t.Errorf("%q gives %q and %q", comment, rest, code)
		}
	}
}
