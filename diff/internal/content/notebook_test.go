package content

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"ripple/internal/data/change"
)

func book(output, code string) []byte {
	return fmt.Appendf(nil, "{\"cells\": [{\n\"cell_type\": \"code\",\n\"outputs\": [%s],\n\"source\": [\n%q\n]}]}\n", output, code)
}

func changedLines(d *change.Diff) (lines []string) {
	for _, h := range d.Hunks {
		for _, l := range h.Lines {
			if l.Op != change.Keep && l.Text != "" {
				lines = append(lines, fmt.Sprintf("%c%d %s", l.Op, max(l.Old, l.New), l.Text))
			}
		}
	}
	return lines
}

func TestCellsShowSourceAtItsLinesAndNoOutput(t *testing.T) {
	d := Cells(Compare(book(`"QUJD"`, `say("a")`), book("\n\"REVG\"", `say("b")`)))
	if got, want := changedLines(d), []string{`-5 say("a")`, `+6 say("b")`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChangeOfOutputsAloneIsFolded(t *testing.T) {
	if d := Cells(Compare(book(`"QUJD"`, "x"), book(`"REVG"`, "x"))); d.Folded == "" || len(d.Hunks) != 1 {
		t.Errorf("folded as %q, with %d hunks", d.Folded, len(d.Hunks))
	}
}

func TestABrokenNotebookShowsItsJSON(t *testing.T) {
	if d := Cells(Compare(book("", "x"), book("<<<<<<<", "x"))); d.Raw != nil || d.Folded != "" || len(d.Hunks) != 1 {
		t.Errorf("got %+v", d)
	}
}

func TestACellWithANullIsNotHidden(t *testing.T) {
	after := bytes.Replace(book("", "y"), []byte(`"y"`), []byte(`"y\u0000"`), 1)
	if d := Cells(Compare(book("", "x"), after)); d.Folded != "" || len(d.Hunks) != 1 {
		t.Errorf("folded as %q, with %d hunks", d.Folded, len(d.Hunks))
	}
}
