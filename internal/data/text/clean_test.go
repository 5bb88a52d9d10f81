package text

import "testing"

func TestControlsBecomeVisibleMarks(t *testing.T) {
	for in, want := range map[string]string{
		"plain\t世界":         "plain\t世界",
		"\x1b[2J":           "␛[2J",
		"a\nb\r":            "a␊b␍",
		"\u009b31m":         "‹U+009B›31m",
		"if \u202eadmin":    "if ‹U+202E›admin",
		"bad \x9b byte\x7f": "bad \ufffd byte␡",
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestBlockKeepsLineBreaks(t *testing.T) {
	if got, want := Block("a\r\nb\x07\n"), "a\nb␇\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
