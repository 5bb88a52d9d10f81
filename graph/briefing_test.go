package graph

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/change"
	"ripple/internal/testkit/testchange"
)

// Each file in testdata/briefing/TOPIC is a small change; see [readChange]. The lines of its comment that start
// with "> " are its risk, checks, contracts, chapters and starts.
func TestBriefing(t *testing.T) {
	eachArchive(t, "testdata/briefing", func(t *testing.T, archive *txtar.Archive) {
		c := readChange(archive)
		report := must(Analyse(c, Cache{}).Report(t.Context(), 2))
		got := fmt.Sprintf("> risk %d\n", report.Risk.Score)
		for _, c := range report.Checks {
			got += fmt.Sprintf("> %s %s %s:%d: %s\n", c.Level, c.Rule, c.File, c.Line, c.Message)
		}
		for _, c := range report.Contracts {
			got += fmt.Sprintf("> %s at %s:%d, breaking %v (%s)\n", c, c.File, c.Line, c.Breaking, c.Note)
		}
		told := map[*change.Hunk]int{}
		for _, c := range report.Chapters {
			got += fmt.Sprintf("> chapter %q, mechanical %v: %s\n", c.Title, c.Mechanical, strings.Join(c.Paths(), " "))
			for _, p := range c.Parts {
				told[p.Hunk]++
			}
		}
		for _, s := range report.Start {
			got += fmt.Sprintf("> start %s:%d: %s\n", s.File, s.Line, s.Why)
		}
		for _, f := range c.Files {
			for i := range must(f.Diff()).Hunks {
				if n := told[&must(f.Diff()).Hunks[i]]; n != 1 {
					t.Errorf("hunk %d of %s is in %d chapters", i, f.Path, n)
				}
			}
		}
		compareWithComment(t, "testdata/briefing", archive, got)
	})
}

func TestCompatible(t *testing.T) {
	for _, test := range []struct {
		file, before, after string
		want                bool
	}{
		{"a.py", "def f(n): pass", "def f(n, log=None): pass", true},
		{"a.py", "def f(n, **rest): pass", "def f(n, log=None, **rest): pass", true},
		{"a.py", "def f(n): pass", "def f(n: int) -> None: pass", true},
		{"a.py", "def f(n): pass", "def f(n, log): pass", false},
		{"a.py", "def f(n): pass", "def f(m): pass", false},
		{"a.py", "def f(n=1): pass", "def f(n): pass", false},
		{"a.py", "def f(n, m=1): pass", "def f(n, log=None, m=1): pass", false},
		{"a.py", "def f(n): pass", "async def f(n): pass", false},
		{"a.py", "class A:\n    def f(self): pass", "class A:\n    @property\n    def f(self): pass", false},
		{"a.ts", "export function f(n: number) {}", "export function f(n: number, log?: boolean) {}", true},
		{"a.ts", "export function f(n: number) {}", "export function f(n: number = 1) {}", true},
		{"a.ts", "export function f(n: number) {}", "export function f(n: string) {}", false},
		{"a.ts", "export function f(n: number) {}", "function f(n: number) {}\nexport {}", false},
		{"a.go", "package a\nfunc f(n int) {}", "package a\nfunc f(n int, more ...int) {}", true},
		{"a.go", "package a\nfunc f(n int) {}", "package a\nfunc f(m int) {}", true},
		{"a.go", "package a\nfunc f(n int) {}", "package a\nfunc f(n *int) {}", false},
		{"a.go", "package a\nfunc f(n int) {}", "package a\nfunc f(n int) error { return nil }", false},
		{"A.java", "class A {\n@Doc(\"a (b\") int f(int n) { return 1; } }", "class A {\n@Doc(\"c\") int f(@Valid int n) { return 1; } }", true},
		{"A.java", "class A { int f(int n) { return 1; } }", "class A { long f(int n) { return 1; } }", false},
		{"A.java", "class A { int f(int n) { return 1; } }", "class A { int f(long n) { return 1; } }", false},
		{"A.cs", "class A {\n[Doc(\"a\")]\nint f(int n) => 1; }", "class A {\n[Doc(\"b\")]\nint f(int n, int m = 0) => 1; }", true},
		{"a.php", "<?php function f(int $n) {}", "<?php function f(int $n, $log = null) {}", true},
		{"a.php", "<?php function f($n) {}", "<?php function f(int $n) {}", false},
		{"a.rb", "def f(n)\nend", "def f(n, log: nil)\nend", true},
		{"a.rs", "fn f(n: u8) {}", "fn f(n: &u8) {}", false},
		{"a.kt", "fun f(n: Int) {}", "fun f(n: Int, m: Int = 0) {}", true},
	} {
		c := testchange.New(change.Memory{test.file: test.before + "\n"}, change.Memory{test.file: test.after + "\n"})
		symbols := must(Analyse(c, Cache{}).Report(t.Context(), 1)).Symbols
		if len(symbols) == 0 || symbols[len(symbols)-1].Compatible != test.want {
			t.Errorf("%q to %q: want compatible %v", test.before, test.after, test.want)
		}
	}
}

func TestOnlyALibraryPublishes(t *testing.T) {
	code := map[string]string{
		"pkg/a.go": "package pkg\nfunc F() int { return %d }\n", "src/a.ts": "export function f() { return %d }\n", "shop/a.py": "def f(): return %d\n",
		"src/A.php": "<?php function f() { return %d; }\n", "src/lib.rs": "pub fn f() -> u8 { %d }\n", "lib/a.rb": "class A\n  def f\n    %d\n  end\nend\n",
		"src/A.java": "public class A {\n public int f() { return %d; }\n}\n", "A.cs": "public class A {\n public int F() { return %d; }\n}\n",
	}
	for _, test := range []struct {
		file    string
		project change.Memory
		want    bool
	}{
		{"pkg/a.go", change.Memory{"go.mod": "module m\n", "examples/x/main.go": "package main\n"}, true},
		{"pkg/a.go", change.Memory{"go.mod": "module m\n", "m.go": "package m\n", "cmd/m/main.go": "package main\n"}, true},
		{"pkg/a.go", change.Memory{"go.mod": "module m\n", "cmd/serve.go": "package main\n"}, false},
		{"src/a.ts", change.Memory{"package.json": `{"main": "src/a.ts"}`}, true},
		{"src/a.ts", change.Memory{"package.json": `{"main": "src/a.ts", "private": true}`}, false},
		{"src/a.ts", change.Memory{"package.json": `{"main": "src/a.ts", "scripts": {"start": "node ."}}`}, false},
		{"shop/a.py", change.Memory{"pyproject.toml": "[project]\n", "shop/__init__.py": ""}, true},
		{"shop/a.py", change.Memory{"pyproject.toml": "[project]\n", "shop/__init__.py": "", "manage.py": ""}, false},
		{"shop/a.py", change.Memory{"shop/__init__.py": ""}, false},
		{"src/A.php", change.Memory{"composer.json": `{"name": "a/b"}`}, true},
		{"src/A.php", change.Memory{"composer.json": `{"name": "a/b", "type": "project"}`}, false},
		{"src/lib.rs", change.Memory{"Cargo.toml": "[package]\nname = \"a\"\n"}, true},
		{"src/lib.rs", change.Memory{"Cargo.toml": "[package]\nname = \"a\"\n", "src/main.rs": ""}, false},
		{"lib/a.rb", change.Memory{"a.gemspec": ""}, true},
		{"lib/a.rb", change.Memory{"Gemfile": ""}, false},
		{"src/A.java", change.Memory{"pom.xml": "<project/>"}, true},
		{"src/A.java", change.Memory{"pom.xml": "<project>spring-boot-maven-plugin</project>"}, false},
		{"A.cs", change.Memory{"A.csproj": "<PackageId>A</PackageId>"}, true},
		{"A.cs", change.Memory{"A.csproj": "<Project/>"}, false},
	} {
		side := func(n int) change.Memory {
			files := maps.Clone(test.project)
			files[test.file] = fmt.Sprintf(code[test.file], n)
			return files
		}
		if got := must(Analyse(testchange.New(side(1), side(2)), Cache{}).Report(t.Context(), 1)).Symbols[0].Published; got != test.want {
			t.Errorf("%s beside %v: published is %v", test.file, test.project, got)
		}
	}
}
