package graph

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

// Each file in testdata/checks/LANGUAGE is a small change; see [readChange]. Its comments say what must be reported:
//
//	@break(rule), @warning(rule)   on this line of the head, or of the base if the line is deleted
//	@warning(rule: words)          the same, and the message holds the words
//
// They must match both ways. A rule that can only warn is compared only if the text above the first file names it.
func TestChecks(t *testing.T) {
	markers := regexp.MustCompile(`@(break|warning)\(([\w-]+)(?:: ([^)]+))?\)`)
	eachArchive(t, "testdata/checks", func(t *testing.T, archive *txtar.Archive) {
		c := readChange(archive)
		report, err := Analyse(c, Cache{}).Report(t.Context(), 2)
		if err != nil {
			t.Fatal(err)
		}
		for _, note := range report.Notes {
			t.Errorf("a note: %s", note)
		}
		want := map[string]string{}
		for _, side := range []change.Side{change.New, change.Old} {
			for path, text := range c.Snapshot(side).(change.Memory) {
				for i, line := range strings.Split(text, "\n") {
					for _, m := range markers.FindAllStringSubmatch(line, -1) {
						if side == change.New || !holdsLine(c.Head.(change.Memory), line) {
							want[fmt.Sprintf("%s:%d (%s): %s %s", path, i+1, side, m[1], m[2])] = m[3]
						}
					}
				}
			}
		}
		got := map[string]bool{}
		for _, found := range report.Checks {
			key := fmt.Sprintf("%s:%d (%s): %s %s", found.File, found.Line, found.Side, found.Level, found.Rule)
			got[key] = true
			switch words, wanted := want[key]; {
			case !wanted && compared(found, string(archive.Comment)):
				t.Errorf("surplus %s: %s", key, found.Message)
			case !strings.Contains(found.Message, words):
				t.Errorf("%s says %q, without %q", key, found.Message, words)
			case compared(found, "") && (found.Level == impact.Warning) != strings.Contains(found.Message, "(unsure: "):
				t.Errorf("%s: a warning, and no break, must print its doubt: %s", key, found.Message)
			}
		}
		for key := range want {
			if !got[key] {
				t.Errorf("missing %s", key)
			}
		}
		breaks, err := Analyse(c, Cache{}).Breaks(t.Context())
		if inReport := slices.DeleteFunc(report.Checks, func(c impact.Check) bool { return c.Level != impact.Break }); err != nil || !slices.Equal(breaks, inReport) {
			t.Errorf("the gate finds %v (%v), and the report %v", breaks, err, inReport)
		}
	})
}

func compared(c impact.Check, comment string) bool {
	return strings.Contains(comment+" dangling-reference call-mismatch missing-method", c.Rule)
}

func holdsLine(files change.Memory, line string) bool {
	for _, text := range files {
		if slices.Contains(strings.Split(text, "\n"), line) {
			return true
		}
	}
	return false
}

// eachArchive runs a subtest for each txtar file in the subfolders of dir.
func eachArchive(t *testing.T, dir string, run func(*testing.T, *txtar.Archive)) {
	paths, err := filepath.Glob(dir + "/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), dir+"/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			run(t, archive)
		})
	}
}

// readChange reads both sides of a change from one archive. A line that starts with "-" is only in the base, and
// one that starts with "+" only in the head. So too a file whose name does; "OLD -> NEW" names a renamed file.
func readChange(archive *txtar.Archive) *change.Change {
	base, head := change.Memory{}, change.Memory{}
	var renames []string
	for _, f := range archive.Files {
		before, after, renamed := strings.Cut(f.Name, " -> ")
		if renamed {
			renames = append(renames, before, after)
		} else {
			after = before
		}
		if !strings.HasPrefix(f.Name, "+") {
			base[strings.TrimPrefix(before, "-")] = oneSide(string(f.Data), "-", "+")
		}
		if !strings.HasPrefix(f.Name, "-") {
			head[strings.TrimPrefix(after, "+")] = oneSide(string(f.Data), "+", "-")
		}
	}
	return testchange.New(base, head, renames...)
}

func oneSide(text, own, other string) string {
	var side strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, other) {
			side.WriteString(strings.TrimPrefix(line, own))
		}
	}
	return side.String()
}
