package host

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lang/python"
	"ripple/graph/internal/lang/ruby"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
)

func TestAFileHoldsSeveralLanguages(t *testing.T) {
	// In this made-up format, a line that starts with an extension and a colon is followed by one line of code.
	regions := func(src []byte) (found []Region) {
		offset, as := uint32(0), ""
		for line := range bytes.Lines(src) {
			end := offset + uint32(len(line))
			if as != "" {
				found = append(found, Region{syntax.Span{Start: offset, End: end}, as})
			}
			offset, as = end, ""
			if extension, opens := bytes.CutSuffix(line, []byte(":\n")); opens {
				as = string(extension)
			}
		}
		return found
	}
	languages := Install([]*eval.Language{python.Language(), ruby.Language()},
		Host{Name: "Mixed", Extensions: []string{".mix"}, Holds: []string{".py", ".rb"}, Regions: regions})
	files := change.Memory{"a.mix": "def prose(): pass\n.rb:\ndef ship; end\n.py:\ndef pay(): pass\n"}
	var got []string
	for _, f := range eval.NewWorld(files, source.NewStore("", ""), languages).Files() {
		u := f.Whole()
		for _, d := range u.Decls {
			if d.Is(facts.Listed) {
				got = append(got, fmt.Sprint(f.Language.Name, " ", u.String(d.Name), " ", u.Line(d.Pos)))
			}
		}
	}
	if want := []string{"Python pay 5", "Ruby ship 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
