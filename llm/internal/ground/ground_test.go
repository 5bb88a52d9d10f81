package ground

import (
	"fmt"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/app/review/suggestion"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/internal/testkit/testchange"
	"ripple/llm/internal/privacy"
	"ripple/llm/internal/secret"
	"ripple/llm/internal/source"
)

const (
	before = "func a() {\n\tif data == nil {\n\t\treturn\n\t}\n\tuse(data)\n}\n\nfunc b() {\n\tuse(data)\n}\n"
	after  = "func a() {\n\tuse(data)\n}\n\nfunc b() {\n\tuse(data)\n}\n"
	python = "def f(x):\n    if x:\n        y = 1\n    return y\n"
)

// checker is for a change that renames old.go to src/new.go and deletes its lines 2 to 4.
func checker() Checker {
	diff := &change.Diff{OldText: before, NewText: after, Hunks: []change.Hunk{{Lines: []change.Line{
		{Op: change.Keep, Old: 1, New: 1}, {Op: change.Delete, Old: 2}, {Op: change.Delete, Old: 3}, {Op: change.Delete, Old: 4}, {Op: change.Keep, Old: 5, New: 2},
	}}}}
	c := &change.Change{
		Base:  change.Memory{"old.go": before},
		Head:  change.Memory{"src/new.go": after, "f.py": python, ".env": "A=1\n"},
		Files: []*change.File{{Path: "src/new.go", OldPath: "old.go", Status: change.Renamed, Diff: func() (*change.Diff, error) { return diff, nil }}},
	}
	return checkerOf(c)
}

func checkerOf(c *change.Change) Checker {
	return Checker{Files: source.New(c, privacy.New(c, &config.Default().Review, nil)), Changed: c.Files}
}

func TestAFindingGoesToItsQuote(t *testing.T) {
	for _, c := range []struct {
		file      string
		line, end int
		side      change.Side
		quote     string
		want      string
	}{
		{"src/new.go", 6, 0, change.New, "use(data)", "src/new.go:6-6 new"},
		{"src/new.go", 99, 0, change.New, "use( data )", "src/new.go:2-2 new"},
		{"b/src/new.go", 1, 0, change.New, "`func b() {`", "src/new.go:5-5 new"},
		{"new.go", 0, 0, change.New, "5 func b() {\n+6 \tuse(data)", "src/new.go:5-6 new"},
		{"src/new.go", 5, 7, change.New, "use(data)", "src/new.go:5-7 new"},
		{"src/new.go", 1, 2, change.New, "func b() {", "src/new.go:5-6 new"},
		{"src/new.go", 5, 900, change.New, "func b() { ... }", "src/new.go:5-7 new"},
		{"src/new.go", 2, 0, change.Old, "-\tif data == nil {", "old.go:2-2 old"},
		{"src/new.go", 2, 0, change.New, "if data == nil {", "old.go:2-2 old"},
		{"f.py", 1, 0, change.New, "return y", "f.py:4-4 new"},
		{"src/new.go", 2, 0, change.New, "use(other)", "dismissed"},
		{"src/new.go", 2, 0, change.New, "se(data)", "dismissed"},
		{"src/new.go", 2, 0, change.New, "...", "dismissed"},
		{"src/new.go", 2, 0, change.New, " ", "dismissed"},
		{"lib/new.go", 2, 0, change.New, "use(data)", "dismissed"},
		{"lib/new.go", 2, 0, change.New, "if data == nil {", "old.go:2-2 old"},
		{"f.py", 1, 0, change.New, "func b() {", "src/new.go:5-5 new"},
		{"f.py", 1, 0, change.New, "if data == nil {", "old.go:2-2 old"},
		{"src/new.go", 1, 0, change.New, "return y", "dismissed"},
		{".env", 1, 0, change.New, "use(data)", "dismissed"},
		{"../f.py", 4, 0, change.New, "return y", "dismissed"},
		{".env", 1, 0, change.New, "A=1", "dismissed"},
	} {
		f := checker().Check(finding.Finding{File: c.file, Line: c.line, EndLine: c.end, Side: c.side, Quote: c.quote}, []string{"src/new.go"})
		got := fmt.Sprintf("%s:%d-%d %s", f.File, f.Line, f.EndLine, f.Side)
		if f.State == finding.Dismissed && f.Reason != "" {
			got = "dismissed"
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAQuoteInTwoOtherFilesMovesNowhere(t *testing.T) {
	c := testchange.New(change.Memory{}, change.Memory{"a.py": "x = 1\n", "b.py": python, "c.py": python})
	if f := checkerOf(c).Check(finding.Finding{File: "a.py", Line: 4, Side: change.New, Quote: "return y"}, nil); f.State != finding.Dismissed {
		t.Errorf("it went to %s", f.File)
	}
}

func TestNoSuggestionKeepsWhatStoodInForHiddenText(t *testing.T) {
	place := suggestion.Place{Path: "a.txt", Lines: []string{"a"}, First: 1, Last: 1}
	for _, mark := range []string{secret.Mark, source.Clipped, text.Line("\x1b"), text.Line("\u202e")} {
		if _, err := place.Fit("b " + mark); err == nil {
			t.Errorf("%s would be written", mark)
		}
	}
}

func TestOnlyTheSamePointMerges(t *testing.T) {
	at := func(line int, severity finding.Severity, title string) finding.Finding {
		return finding.Finding{File: "a.go", Line: line, EndLine: line, Severity: severity, Title: title, Body: "See above."}
	}
	merged := Merge([]finding.Finding{
		at(1, finding.Minor, "Nil pointer dereference"), at(1, finding.Major, "Possible dereference of a nil pointer"),
		at(1, finding.Nit, "The error is ignored"), at(9, finding.Minor, "Nil pointer dereference"),
	})
	if len(merged) != 3 || merged[0].Severity != finding.Major {
		t.Errorf("got %+v", merged)
	}
	rejected := at(1, finding.Minor, "Division by zero when the list is empty")
	if !Echoes(at(1, finding.Major, "Empty list divides by zero"), rejected) || Echoes(at(1, finding.Major, "The sum can overflow"), rejected) {
		t.Error("Echoes must know a rewording from another point")
	}
}
