package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// wanted returns the lines of an archive's comment that start with "> ".
func wanted(archive *txtar.Archive) (lines []string) {
	for line := range strings.Lines(string(archive.Comment)) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "> "); ok {
			lines = append(lines, rest)
		}
	}
	return lines
}

// Each file in testdata/flows/LANGUAGE is a small change, under a list of all its entry points as "> LABEL: CALLS".
// A star marks those that the change touches, which the blast radius must find from below too.
func TestFlows(t *testing.T) {
	eachArchive(t, "testdata/flows", func(t *testing.T, archive *txtar.Archive) {
		a := Analyse(readChange(archive), Cache{})
		flows, err := a.Flows(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		report, err := a.Report(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		above := map[string]bool{}
		for _, s := range report.Symbols {
			for _, e := range s.Entries {
				above[fmt.Sprint(e.Label, e.File, e.Line)] = true
			}
		}
		var got []string
		for _, f := range flows {
			line := f.Label + ":"
			for _, c := range f.Calls {
				line += " " + c.Name
			}
			if f.Touched {
				line += " *"
			}
			if got = append(got, line); above[fmt.Sprint(f.Label, f.File, f.Line)] != f.Touched {
				t.Errorf("the blast radius disagrees on %s", line)
			}
		}
		if want := wanted(archive); !slices.Equal(got, want) {
			t.Errorf("got\n> %s\nwant\n> %s", strings.Join(got, "\n> "), strings.Join(want, "\n> "))
		}
	})
}

// Each file in testdata/commands/LANGUAGE is a small change, under the commands that run its tests as "> COMMAND".
func TestTestCommands(t *testing.T) {
	eachArchive(t, "testdata/commands", func(t *testing.T, archive *txtar.Archive) {
		report, err := Analyse(readChange(archive), Cache{}).Report(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		if want := wanted(archive); !slices.Equal(report.TestCommands, want) {
			t.Errorf("got\n> %s\nwant\n> %s", strings.Join(report.TestCommands, "\n> "), strings.Join(want, "\n> "))
		}
	})
}
