package graph

import (
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

// Each file in testdata/impact/LANGUAGE is a small change; see [readChange]. The lines of its comment that start
// with "> " are all that is said of its hunks: their symbols, each with its risk, and their siblings.
func TestImpact(t *testing.T) {
	eachArchive(t, "testdata/impact", func(t *testing.T, archive *txtar.Archive) {
		c := readChange(archive)
		a := Analyse(c, Cache{})
		report := must(Analyse(c, Cache{}).Report(t.Context(), 2))
		var got strings.Builder
		for _, file := range c.Files {
			for _, hunk := range must(file.Diff()).Hunks {
				symbols, _ := a.Changed(file, &hunk)
				for _, s := range symbols {
					var streamed impact.Radius
					r := must(a.Radius(t.Context(), s, 2, func(sofar impact.Radius) { streamed = sofar }))
					if !slices.Equal(streamed.Callers, r.Callers) {
						t.Errorf("the stream of callers of %s ends with %v, not %v", s.Name, streamed.Callers, r.Callers)
					}
					if !slices.ContainsFunc(report.Symbols, func(other impact.Radius) bool { return reflect.DeepEqual(other, r) }) {
						t.Errorf("asked alone, %s has a radius that the report lacks: %+v", s.Name, r)
					}
					fmt.Fprintf(&got, "> %s %s, risk %d: %s\n", s.Name, s.Change, r.Risk.Score, strings.Join(r.Risk.Reasons, "; "))
				}
				for _, s := range must(a.Siblings(t.Context(), file, &hunk)) {
					fmt.Fprintf(&got, "> %s (%s:%d): %s\n", s.In.Name, s.File, s.Line, s.Why)
				}
			}
		}
		compareWithComment(t, "testdata/impact", archive, got.String())
	})
}

// compareWithComment compares text with the lines of an archive's comment from its first "> " on. UPDATE_GOLDEN rewrites those.
func compareWithComment(t *testing.T, dir string, archive *txtar.Archive, got string) {
	about, want, _ := strings.Cut(string(archive.Comment), "\n> ")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		_, name, _ := strings.Cut(t.Name(), "/")
		archive.Comment = []byte(strings.TrimRight(about, "\n") + "\n" + got)
		if err := os.WriteFile(dir+"/"+name+".txtar", txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != "> "+want {
		t.Errorf("got\n%s", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fakeHistory has one merge.
type fakeHistory struct {
	merged    *change.Change
	conflicts []string
}

func (h fakeHistory) MergeWithTrunk(context.Context, *change.Change) (*change.Change, []string, error) {
	return h.merged, h.conflicts, nil
}

func TestBreaksOnMerge(t *testing.T) {
	const shop, use = "def fee(a): pass\ndef tax(): pass\n", "import shop\ndef run():\n    pass\n"
	for name, test := range map[string]struct {
		branch, trunk, merged change.Memory
		conflicts, want       []string
	}{
		"the trunk deletes and re-signs what the branch starts to call": {
			branch: change.Memory{"use.py": use + "    shop.fee(1)\n    shop.tax()\n"},
			trunk:  change.Memory{"shop.py": "def fee(a, b): pass\n", "use.py": "# moved down\n" + use},
			merged: change.Memory{"use.py": "# moved down\n" + use + "    shop.fee(1)\n    shop.tax()\n"},
			want:   []string{"use.py:4 shop.fee", "use.py:5 shop.tax"},
		},
		"the branch deletes what the trunk starts to call": {
			branch: change.Memory{"shop.py": "def fee(a): pass\n"},
			trunk:  change.Memory{"use.py": use + "    shop.tax()\n"},
			want:   []string{"use.py:4 on the trunk"},
		},
		"a file in conflict only seems to break its users": {
			branch:    change.Memory{"shop.py": shop + "def tip(): pass\n", "use.py": use + "    shop.tip()\n"},
			trunk:     change.Memory{"shop.py": shop + "def vat(): pass\n"},
			merged:    change.Memory{"shop.py": shop + "def vat(): pass\n"},
			conflicts: []string{"shop.py"},
		},
		"what is broken already is not said again": {
			branch: change.Memory{"use.py": use + "    shop.nothing()\n    shop.fee()\n"},
			trunk:  change.Memory{"other.py": "x = 1\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(edits ...change.Memory) change.Memory {
				files := change.Memory{"shop.py": shop, "use.py": use}
				for _, edit := range edits {
					maps.Copy(files, edit)
				}
				return files
			}
			merged := with(test.trunk, test.branch, test.merged)
			a := Analyse(testchange.New(with(), with(test.branch)), Cache{})
			a.History = fakeHistory{merged: testchange.New(with(test.trunk), merged), conflicts: test.conflicts}
			var got []string
			for _, c := range must(a.Report(t.Context(), 1)).Checks {
				if what := "shop." + c.Symbol; c.Rule == impact.BreaksOnMerge {
					if c.OnTrunk {
						what = "on the trunk"
					}
					got = append(got, fmt.Sprintf("%s:%d %s", c.File, c.Line, what))
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// In a large repository, a search one level deep stops at the first test, and says that there may be more.
func TestALargeRepositoryGetsATightBudget(t *testing.T) {
	files := func(result string) change.Memory {
		m := change.Memory{
			"go.mod":    "module m\n",
			"a.go":      "package a\ntype Sizer interface{ Size() int }\ntype Box struct{}\nfunc (Box) Size() int { return " + result + " }\nfunc Total(s Sizer) int { return s.Size() }\n",
			"a_test.go": "package a\nimport \"testing\"\nfunc TestSize(t *testing.T) { Box{}.Size() }\nfunc TestTotal(t *testing.T) { Total(Box{}) }\n",
		}
		for i := range 1000 {
			m[fmt.Sprintf("filler/%d.go", i)] = "package filler\n"
		}
		return m
	}
	a := Analyse(testchange.New(files("1"), files("2")), Cache{})
	for depth, tests := range map[int]int{1: 1, 2: 2} {
		r := must(a.Report(t.Context(), depth)).Symbols[0]
		if len(r.Tests) != tests || r.MoreTests != (depth == 1) || len(r.Hierarchy.Supers) != 1 {
			t.Errorf("at depth %d: the tests %v (more: %v), and %v", depth, r.Tests, r.MoreTests, r.Hierarchy)
		}
	}
}
