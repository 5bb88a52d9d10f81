package graph

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

func callsTo(edges []symbol.Edge, name string) (count int) {
	for _, e := range edges {
		if e.Relation == symbol.Calls && e.To.Name == name {
			count++
		}
	}
	return count
}

func TestExtremeSourceStillGivesItsCalls(t *testing.T) {
	const depth = 10_000
	frames := map[string]string{
		"a.go":   "package a\nfunc f(x any) any { return x }\nfunc g() {}\nfunc main() { _ = %s\ng() }\n",
		"a.ts":   "function f(x) { return x }\nfunction g() {}\nconst v = %s\ng()\n",
		"a.py":   "def f(x): return x\ndef g(): pass\nv = %s\ng()\n",
		"a.rs":   "fn f(x: u8) -> u8 { x }\nfn g() {}\nfn main() { let v = %s;\ng(); }\n",
		"a.c":    "int f(int x) { return x; }\nvoid g(void) {}\nint main(void) { int v = %s;\ng(); }\n",
		"a.cc":   "struct A { A f(int x); A f(A x); };\nA f(int x);\nA f(A x);\nvoid g() {}\nint main() { auto v = %s;\ng(); }\n",
		"A.cs":   "class A { A f(int x) => this; A f(A x) => x;\nvoid m() { var v = %s; g(); }\nvoid g() {} }\n",
		"a.kt":   "fun f(x: Any) = x\nfun Any.f(x: Int) = x\nfun g() {}\nfun main() { val v = %s\ng() }\n",
		"a.rb":   "def f(x) = x\ndef g; end\nv = %s\ng()\n",
		"a.php":  "<?php function f($x) { return $x; }\nfunction g() {}\n$v = %s;\ng();\n",
		"A.java": "class A { A f(Object x) { return this; }\nvoid m() { Object v = %s; g(); }\nvoid g() {} }\n",
	}
	expressions := map[string]string{
		"nested calls":  strings.Repeat("f(", depth) + "1" + strings.Repeat(")", depth),
		"parentheses":   strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth),
		"chain":         "f(1)" + strings.Repeat(".f(1)", depth),
		"sum":           "f(1)" + strings.Repeat(" + f(1)", depth),
		"megabyte line": `"` + strings.Repeat("word ", 200_000) + `"`,
	}
	for path, frame := range frames {
		for name, expression := range expressions {
			t.Run(path+"/"+name, func(t *testing.T) {
				t.Parallel()
				edges := allEdges(t, New(change.Memory{path: fmt.Sprintf(frame, expression)}, Cache{}))
				if count := callsTo(edges, "g") + callsTo(edges, "A.g"); count != 1 {
					t.Errorf("g is called %d times, want 1", count)
				}
			})
		}
	}
}

func TestCyclesEnd(t *testing.T) {
	files := change.Memory{
		"a.ts":   "import { B, y } from './b'\nexport * from './b'\nexport class A extends B { m() { this.n() } }\nexport const x = y\nx.z()\ntype T = T[] | T\n",
		"b.ts":   "import { A, x } from './a'\nexport * from './a'\nexport class B extends A { n() {} }\nexport const y = x\n",
		"a.py":   "from b import *\nclass A(B):\n    def m(self): self.n()\nx = y\nx.z()\n",
		"b.py":   "from a import *\nclass B(A):\n    def n(self): pass\ny = x\n",
		"A.java": "class A extends B { void m() { n(); } }\nclass B<T extends T> extends A { void n() {} }\n",
		"a.h":    "#include \"b.h\"\n#define X Y\n#define Y X\ntypedef T U;\nstruct A : B { void m() { n(); X(); U u; u.z(); } };\n",
		"b.h":    "#include \"a.h\"\ntypedef U T;\nstruct B : A { void n() {} };\nstruct C::C { C operator->(); int m() { C c; c->z(); } };\n",
		"a.cs":   "using X = Y;\nusing Y = X;\npartial class A : B { void m(X x) { n(); x.z(); } }\nclass B : A { public void n() {} }\n",
		"a.kt":   "package k\ntypealias T = T\nclass A : B() { fun m(t: T) { n(); t.z() } }\nclass B : A() { fun n() {} }\nval x = y\nval y = x.z()\n",
		"a.go":   "package a\ntype A struct{ *B }\ntype B struct{ *A }\nfunc (B) n() {}\nfunc m(a A) { a.n() }\nvar x, y = y, x\ntype C C\n",
	}
	if count := callsTo(allEdges(t, New(files, Cache{})), "B.n"); count != 7 {
		t.Errorf("B.n is called %d times, want once in each language", count)
	}
}

func casePaths(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/cases/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return paths
}

// Source that is cut or shuffled at random must still give an answer, and the same one lazily as whole.
func TestDamagedSourceGivesOneAnswer(t *testing.T) {
	for _, path := range casePaths(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(filepath.Base(path)))), 0))
			whole := readCase(t, path).files
			for range 8 {
				files := maps.Clone(whole)
				name := slices.Sorted(maps.Keys(files))[random.IntN(len(files))]
				lines := strings.SplitAfter(files[name], "\n")
				a, b := random.IntN(len(lines)), random.IntN(len(lines))
				if random.IntN(2) == 0 {
					lines[a], lines[b] = lines[b], lines[a]
				} else {
					lines[a] = lines[a][:random.IntN(len(lines[a])+1)] + "\n"
				}
				files[name] = strings.Join(lines, "")
				if assertLazyAgrees(t, files, allEdges(t, New(files, Cache{}))); t.Failed() {
					t.Fatalf("with %s as:\n%s", name, files[name])
				}
			}
		})
	}
}

func TestTheCacheChangesNoAnswer(t *testing.T) {
	files, cache := readCase(t, "testdata/cases/go/interfaces.txtar").files, Cache{Dir: t.TempDir()}
	want := allEdges(t, New(files, Cache{}))
	check := func(state string) {
		if got := allEdges(t, New(files, cache)); !slices.Equal(got, want) {
			t.Errorf("with %s cache: %d edges, want %d", state, len(got), len(want))
		}
	}
	check("an empty")
	check("a full")
	stored, _ := filepath.Glob(filepath.Join(cache.Dir, "*", "*"))
	if len(stored) == 0 {
		t.Fatal("nothing was stored")
	}
	for _, path := range stored {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(data)/2; i += 97 {
			data[i]++
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	check("a corrupt")
}

func TestCancelledWorkIsAnErrorAndSpoilsNoLaterAnswer(t *testing.T) {
	g := New(readCase(t, "testdata/cases/go/returned_value.txtar").files, Cache{})
	found, err := g.Find(t.Context(), "Box.Send")
	if err != nil || len(found) != 1 {
		t.Fatalf("found %v, %v", found, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.Callers(ctx, found[0], 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
	if reach, err := g.Callers(t.Context(), found[0], 1); err != nil || len(reach.Callers) == 0 || reach.Partial {
		t.Errorf("the next search gave %v, %v", reach, err)
	}
}
