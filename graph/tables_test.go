package graph

import (
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

// The rows of a long table are not parsed, but must count as if they were.
func TestATableOfNumbersStillChanges(t *testing.T) {
	rows := strings.Repeat("\t{0x1f, -2}, {3: 40},\n", 50)
	file := func(rows string) change.Memory {
		return change.Memory{"a.go": "package a\nvar table = [][]int{\n" + rows + "}\nfunc after() { _ = table }\n"}
	}
	for edited, want := range map[string]impact.Change{
		strings.Replace(rows, "40", "41", 1):        impact.Body,
		strings.ReplaceAll(rows, ",\n\t", ", "):     impact.Cosmetic,
		strings.Replace(rows, ",\n", ", // c\n", 1): impact.Cosmetic,
	} {
		report, err := Analyse(testchange.New(file(rows), file(edited)), Cache{}).Report(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Symbols) != 1 || report.Symbols[0].Name != "table" || report.Symbols[0].Change != want {
			t.Errorf("got %+v, want a change of the kind %q to table", report.Symbols, want)
		}
	}
}
