package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

// repeat joins n copies of a text, in which {i} is the copy's number and {next} the next one's, or 0 after the last.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("{i}", fmt.Sprint(i), "{next}", fmt.Sprint((i+1)%n)).Replace(text))
	}
	return all.String()
}

// modules returns n Python files in a folder, with ten functions each.
func modules(n int, folder string) change.Memory {
	files := change.Memory{}
	for i := range n {
		files[fmt.Sprintf("%s/m%d.py", folder, i)] = repeat(10, fmt.Sprintf("def f%d_{i}(a):\n    return a + {i}\n", i))
	}
	return files
}

// BenchmarkGrowth reports on each shape of change at one and ten times its size.
func BenchmarkGrowth(b *testing.B) {
	for name, shape := range map[string]func(n int) *change.Change{
		"ring": func(n int) *change.Change {
			const function = "func F{i}(a int) int {\n\treturn F{next}(a + %d)\n}\n\n"
			ring := func(step int) change.Memory {
				return change.Memory{"a.go": "package p\n" + repeat(n, fmt.Sprintf(function, step))}
			}
			return testchange.New(ring(1), ring(2))
		},
		"classes": func(n int) *change.Change {
			const class = "class C{i}:\n    def run{i}(self):\n        return %d\n\n"
			return testchange.New(change.Memory{"a.py": repeat(n, fmt.Sprintf(class, 1))}, change.Memory{"a.py": repeat(n, fmt.Sprintf(class, 2))})
		},
		"broken calls": func(n int) *change.Change {
			calls := "from a import fee\n" + repeat(n, "def use{i}():\n    return fee({i})\n")
			return testchange.New(change.Memory{"a.py": "def fee(a): pass\n", "b.py": calls}, change.Memory{"a.py": "def fee(a, b): pass\n", "b.py": calls})
		},
		"deleted files": func(n int) *change.Change { return testchange.New(modules(n, "a"), change.Memory{}) },
		"moved files":   func(n int) *change.Change { return testchange.New(modules(n, "a"), modules(n, "b")) },
		"renamed files": func(n int) *change.Change {
			var renames []string
			for i := range n {
				renames = append(renames, fmt.Sprintf("a/m%d.py", i), fmt.Sprintf("b/m%d.py", i))
			}
			return testchange.New(modules(n, "a"), modules(n, "b"), renames...)
		},
	} {
		for _, n := range []int{200, 2000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				c := shape(n)
				b.ReportAllocs()
				for b.Loop() {
					must(Analyse(c, Cache{}).Report(b.Context(), 2))
				}
			})
		}
	}
}

func TestChangedFunctionsShareWhatLiesAboveThem(t *testing.T) {
	const n = 40
	side := func(step int) change.Memory {
		return change.Memory{
			"go.mod": "module p\n",
			"a.go": "package p\n" + repeat(n, fmt.Sprintf("func F{i}() int { return F{next}() + %d }\nfunc G{i}() int { return G{next}() + %[1]d }\n", step)) +
				repeat(n, fmt.Sprintf("func H{i}() int { return H{next}() + %d }\n", step)) + "func init() { H0() }\n",
			"a_test.go": "package p\nimport \"testing\"\nfunc TestF(t *testing.T) { F0() }\n",
		}
	}
	report := must(Analyse(testchange.New(side(1), side(2)), Cache{}).Report(t.Context(), 1))
	untested := map[string]bool{}
	for _, c := range report.Checks {
		untested[c.Symbol] = c.Rule == "untested-change"
	}
	for _, s := range report.Symbols {
		// A test reaches each F, nothing reaches a G, and init runs each H. The Gs are one chapter, with one warning.
		if tested := s.Name[0] == 'F'; s.Tested != tested || (len(s.Tests) == 1) != tested || s.MoreTests || untested[s.Name] != (s.Name == "G0") {
			t.Errorf("%s: tests %v, more %v, untested %v", s.Name, s.Tests, s.MoreTests, untested[s.Name])
		}
	}
}

func TestMovesAreFoundAmongManyFiles(t *testing.T) {
	const n = 60 // enough for the leftovers to be indexed
	report := must(Analyse(testchange.New(modules(n, "a"), modules(n, "b")), Cache{}).Report(t.Context(), 1))
	if len(report.Symbols) != 10*n || slices.ContainsFunc(report.Symbols, func(s impact.Radius) bool { return s.Change != impact.Moved }) {
		t.Errorf("%d symbols, not %d that moved", len(report.Symbols), 10*n)
	}
}
