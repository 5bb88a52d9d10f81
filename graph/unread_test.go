package graph

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/testkit/testchange"
)

func reachOf(t *testing.T, g *Graph, name string) symbol.Reach {
	t.Helper()
	found := must(g.Find(t.Context(), name))
	if len(found) == 0 {
		t.Fatalf("no symbol %s", name)
	}
	return must(g.Callers(t.Context(), found[0], 1))
}

func describeUnread(places []symbol.Unread) string {
	var all []string
	for _, u := range places {
		all = append(all, fmt.Sprintf("%s:%d %s", u.File, u.Line, u.Why))
	}
	return strings.Join(all, "; ")
}

func TestUnread(t *testing.T) {
	const (
		tax     = "public class Tax {\n  public static int rateFor(String zone) { return 1; }\n  public int get() { return 1; }\n}\n"
		fee     = "export function fee(a: number) {}\n"
		aliased = "import {fee} from '@app/m'\nfee(1)\n"
		price   = "package price\nfunc Total() int { return 1 }\n"
		cart    = "package cart\nimport \"example.com/shop/price\"\nvar sum = price.Total()\n"
	)
	for name, c := range map[string]struct {
		files        change.Memory
		symbol, want string
	}{
		"a language that is not read": {change.Memory{"Tax.java": tax, "Bill.groovy": "// rateFor\nTax.rateFor('eu')\nprintln 'see rateFor for more'\n"},
			"Tax.rateFor", "Bill.groovy:2 language not supported"},
		"docs, data and copies of libraries": {change.Memory{"Tax.java": tax, "README.md": "Tax.rateFor()", "a.lock": "rateFor()", "fr.po": "rateFor()",
			"vendor/a.groovy": "Tax.rateFor()", "a.min.js": "Tax.rateFor()"}, "Tax.rateFor", ""},
		"a common word in another language":   {change.Memory{"Tax.java": tax, "a.lua": "cache.get(1)\n"}, "Tax.get", ""},
		"a common word in a related language": {change.Memory{"Tax.java": tax, "A.scala": "t.get()\nval get = 1\n"}, "Tax.get", "A.scala:1 language not supported"},
		"a common word that is everywhere": {change.Memory{"Tax.java": tax, "A.scala": "tax.get()\n" + strings.Repeat("m.get()\n", 20)},
			"Tax.get", "A.scala:1 language not supported"},
		"a template": {change.Memory{"m.py": "class Book:\n    def title(self): pass\n", "a.vm": "<title>A title.</title>\n${book.title}\n"},
			"Book.title", "a.vm:2 language not supported"},
		"a file that is too large": {change.Memory{"l.go": "package p\nfunc Fee() {}\n", "u.go": "package p\nfunc U() { Fee() }\n" + strings.Repeat("// padding\n", change.MaxSize/10)},
			"Fee", "u.go:2 file too large"},
		"a file with a NUL": {change.Memory{"l.go": "package p\nfunc Fee() {}\n", "u.go": "package p\n// \x00\nfunc U() { Fee() }\n"}, "Fee", "u.go:3 file could not be read"},
		"no go.mod":         {change.Memory{"tools/go.mod": "module tools\n", "price/p.go": price, "cart/c.go": cart}, "Total", "cart/c.go:3 no go.mod"},
		"another module":    {change.Memory{"go.mod": "module example.com/other\n", "price/p.go": price, "cart/c.go": cart}, "Total", ""},
		"a manifest in conflict": {change.Memory{"src/m.ts": fee, "u.ts": aliased, "tsconfig.json": "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n"},
			"fee", "u.ts:1 tsconfig.json cannot be read; u.ts:2 tsconfig.json cannot be read"},
		"an alias that no manifest has": {change.Memory{"src/m.ts": fee, "u.ts": aliased, "package.json": "{}"}, "fee", "u.ts:1 no tsconfig.json; u.ts:2 no tsconfig.json"},
		"a library's namesake":          {change.Memory{"src/m.ts": fee, "u.ts": aliased, "package.json": `{"dependencies": {"@app/m": "1"}}`}, "fee", ""},
		"an import that leads nowhere":  {change.Memory{"m.ts": fee, "u.ts": "import {fee} from './built/m'\nfee(1)\n"}, "fee", "u.ts:1 name not resolved; u.ts:2 name not resolved"},
		"a method of an unknown value": {change.Memory{"m.py": "class Shop:\n    def close_books(self): pass\n", "u.py": "def plan(shop):\n    return shop.close_books\n"},
			"Shop.close_books", "u.py:2 name not resolved"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describeUnread(reachOf(t, New(c.files, Cache{}), c.symbol).Unread); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// programs holds, for each language, a file that declares total_due and one that calls it on line 3.
var programs = map[string][2]string{
	".go":   {"package p\nfunc total_due(a int) {}\n", "package p\nfunc u() {\n\ttotal_due(1)\n}\n"},
	".py":   {"def total_due(a):\n    pass\n", "from l import *\ndef u():\n    total_due(1)\n"},
	".ts":   {"// a script\nfunction total_due(a: number) {}\n", "// a script\nfunction u() {\n  total_due(1)\n}\n"},
	".java": {"// L\nclass L { static void total_due(int a) {} }\n", "// U\nclass U { void u() {\n  L.total_due(1);\n} }\n"},
	".kt":   {"package p\nfun total_due(a: Int) {}\n", "package p\nfun u() {\n  total_due(1)\n}\n"},
	".cs":   {"// L\nclass L { public static void total_due(int a) {} }\n", "// U\nclass U { void u() {\n  L.total_due(1);\n} }\n"},
	".php":  {"<?php // L\nfunction total_due($a) {}\n", "<?php // U\nfunction u() {\n  total_due(1);\n}\n"},
	".rb":   {"class L\n  def self.total_due(a)\n  end\nend\n", "# U\ndef u\n  L.total_due(1)\nend\n"},
	".c":    {"// L\nvoid total_due(int a) {}\n", "#include \"l.c\"\nvoid u(void) {\n  total_due(1);\n}\n"},
	".rs":   {"mod u;\npub fn total_due(a: i32) {}\n", "// U\nfn u() {\n  crate::total_due(1);\n}\n"},
}

func programIn(extension string) (files change.Memory, user string) {
	if extension == ".rs" {
		return change.Memory{"Cargo.toml": "[package]\nname = \"p\"\n", "src/lib.rs": programs[extension][0], "src/u.rs": programs[extension][1]}, "src/u.rs"
	}
	return change.Memory{"l" + extension: programs[extension][0], "u" + extension: programs[extension][1]}, "u" + extension
}

// However the code around it is damaged, a call is a caller or is unread, and a comment is neither.
func TestEveryMentionIsAccountedFor(t *testing.T) {
	damage := []string{"(", ")", "{", "}", "[", "]]", "=> ?", "@@", "class {", "if", "<<<<<<< HEAD", "=======", ">>>>>>> main", "x y z", ",", "<", "else", "end"}
	for extension := range programs {
		t.Run(extension, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(extension))), 0))
			for range 40 {
				files, user := programIn(extension)
				lines := append(strings.Split(files[user], "\n"), map[bool]string{true: "# ", false: "// "}[extension == ".py" || extension == ".rb"]+"total_due(2)")
				for range random.IntN(4) {
					lines = slices.Insert(lines, 1+random.IntN(len(lines)), damage[random.IntN(len(damage))])
				}
				files[user] = strings.Join(lines, "\n") + "\n"
				if random.IntN(8) == 0 {
					files[strings.TrimSuffix(user, extension)+".lua"], files[user] = files[user], ""
				}
				reach, listed := must(New(files, Cache{}).References(t.Context(), declared(t, files, user))), map[int]bool{}
				for _, c := range reach.Callers {
					listed[c.Line] = true
				}
				for _, u := range reach.Unread {
					listed[u.Line] = true
				}
				for i, line := range lines {
					if listed[i+1] != strings.Contains(line, "total_due(1)") {
						t.Fatalf("line %d listed: %v, in\n%s", i+1, listed[i+1], strings.Join(lines, "\n"))
					}
				}
			}
		})
	}
}

func declared(t *testing.T, files change.Memory, notIn string) symbol.Symbol {
	found := must(New(files, Cache{}).Find(t.Context(), "total_due"))
	return found[slices.IndexFunc(found, func(s symbol.Symbol) bool { return s.File != notIn })]
}

// In the graph's own cases, each call that spells a function's name is bound to it, is bound to something else, or is unread.
func TestEveryCallInTheCasesIsAccountedFor(t *testing.T) {
	for _, file := range casePaths(t) {
		files := readCase(t, file).files
		g := New(files, Cache{})
		for name := range files {
			symbols, _ := g.Outline(name)
			for _, s := range symbols {
				short := s.Name[strings.LastIndexByte(s.Name, '.')+1:]
				if s.Kind == symbol.Function && !s.Test && regexp.MustCompile(`^\w+$`).MatchString(short) {
					assertAccounted(t, file, g, s, short)
				}
			}
		}
	}
}

func assertAccounted(t *testing.T, title string, g *Graph, s symbol.Symbol, name string) {
	reach, e := must(g.References(t.Context(), s)), g.query.NewEval()
	for _, f := range g.query.Visible(must(g.def(s))) {
		u := f.Whole()
		for _, at := range query.References(u, 0, u.Decls[0].End) {
			if at.Name() != name || at.Expr().Role != facts.Call || at.Head().Expr().Op != facts.OpName || e.Use(at).Ok() {
				continue
			}
			line := u.Line(at.Expr().Pos)
			isCaller := slices.ContainsFunc(reach.Callers, func(c symbol.Caller) bool { return c.File == f.Path && c.Line == line })
			if !isCaller && !slices.ContainsFunc(reach.Unread, func(p symbol.Unread) bool { return p.File == f.Path && p.Line == line }) {
				t.Errorf("%s: %s:%d names %s, and is neither bound nor unread", title, f.Path, line, name)
			}
		}
	}
}

func TestHowAFileIsSavedChangesNoCaller(t *testing.T) {
	forms := map[string]func(string) string{
		"byte order mark": func(text string) string { return "\ufeff" + text },
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"one lone CR":     func(text string) string { return strings.Replace(text, "\n", "\r", 1) },
		"UTF-16":          func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" },
	}
	for extension := range programs {
		for form, save := range forms {
			files, _ := programIn(extension)
			for name, text := range files {
				files[name] = save(text)
			}
			if reach := reachOf(t, New(files, Cache{}), "total_due"); len(reach.Callers) != 1 || len(reach.Unread) > 0 {
				t.Errorf("%s with %s: %d callers, unread %v", extension, form, len(reach.Callers), reach.Unread)
			}
		}
	}
}

func TestPHPCallsInAnotherCase(t *testing.T) {
	files := change.Memory{
		"l.php": "<?php\nclass Pen { function write() {} }\nfunction sharpen() {}\n",
		"u.php": "<?php\nfunction a(Pen $pen) { $pen->WRITE(); }\nfunction b() { SHARPEN(); }\nfunction c() { return new PEN(); }\nfunction d($x) { $x->Write(); }\n",
	}
	for name, want := range map[string]int{"Pen.write": 2, "sharpen": 1, "Pen": 1} {
		if got := reachOf(t, New(files, Cache{}), name).Callers; len(got) != want {
			t.Errorf("%s has %d callers, want %d", name, len(got), want)
		}
	}
}

func reportOf(t *testing.T, before, after change.Memory) *impact.Report {
	return must(Analyse(testchange.New(before, after), Cache{}).Report(t.Context(), 1))
}

func TestCosmetic(t *testing.T) {
	frames := map[string]string{
		".py": "def f(x):\n    %s\n", ".js": "function f(x) {\n  %s\n}\n", ".tsx": "function f(x) {\n  %s\n}\n", ".rs": "fn f(x: T) -> T {\n  %s\n}\n",
		".java": "class A { void f() {\n  %s\n} }\n", ".c": "void f(int x) {\n  %s\n}\n", ".cs": "class A { void f() {\n  %s\n} }\n",
		".rb": "def f(x)\n  %s\nend\n", ".go": "package p\nfunc f() {\n  %s\n}\n", ".kt": "fun f(x: Int) {\n  %s\n}\n", ".php": "<?php\nfunction f($x) {\n  %s\n}\n",
	}
	for _, c := range []struct {
		extension, before, after string
		cosmetic                 bool
	}{
		{".py", "return (x,)", "return (x)", false},
		{".py", "row, = x", "row = x", false},
		{".py", "(row,) = x", "(row) = x", false},
		{".py", "return x[1,]", "return x[1]", false},
		{".py", "return ['a', 'b']", "return ['a' 'b']", false},
		{".py", "return \"'a'\"", "return \"a\"", false},
		{".py", "if x:\n        a()\n        b()", "if x:\n        a()\n    b()", false},
		{".py", "return g(x[1, 2], 'a')", "return g(\n        x[1, 2,],\n        \"a\",  # why\n    )", true},
		{".js", "return x + 1", "return\n  x + 1", false},
		{".js", "const [, b] = x", "const [b] = x", false},
		{".js", "a();\n  [b] = x", "a()\n  [b] = x", false},
		{".js", "for (; x;) g()", "for (x;;) g()", false},
		{".js", "const a = g(x, 'b'); return", "const a = g(\n    x,\n    \"b\",\n  )\n  return;", true},
		{".tsx", "return <p>\n one\n</p>", "return <p>\n two\n</p>", false},
		{".rs", "g()", "g();", false},
		{".rs", "vec![0; 3]", "vec![0, 3]", false},
		{".rs", "[0; 3]", "[0, 3]", false},
		{".rs", "vec![g(1, 2), 3]", "vec![\n g(1, 2),\n 3,\n]", true},
		{".java", "if (x) g();", "if (x); g();", false},
		{".java", "g('a');", "g(\"a\");", false},
		{".java", "int[] a = {1, 2};", "int[] a = {\n1, 2,\n};", true},
		{".c", "while (x) g();", "while (x); g();", false},
		{".c", "if (x) g();", "if (x)\n    g(); /* why */", true},
		{".cs", "int[,] a;", "int[] a;", false},
		{".rb", "x.each { |a,| a }", "x.each { |a| a }", false},
		{".rb", "g x", "g\n  x", false},
		{".rb", "a; b", "a\n  b", true},
		{".go", "g(\"a\\n\")", "g(`a\\n`)", false},
		{".go", "g(1, 2); h()", "g(\n1, 2,\n)\nh()", true},
		{".kt", "val a = x - 1", "val a = x\n  - 1", false},
		{".kt", "g(1); h()", "g(\n1,\n)\n  h()", true},
		{".php", "[, $b] = $x;", "[$b] = $x;", false},
		{".php", "g([1, 2]);", "g([\n1, 2,\n]);", true},
	} {
		name, frame := "a"+c.extension, frames[c.extension]
		report := reportOf(t, change.Memory{name: fmt.Sprintf(frame, c.before)}, change.Memory{name: fmt.Sprintf(frame, c.after)})
		if got := report.Risk.Score == 0; got != c.cosmetic {
			t.Errorf("%s: %q to %q: cosmetic is %v", c.extension, c.before, c.after, got)
		}
	}
}

func TestUnscored(t *testing.T) {
	for name, want := range map[string]bool{
		"pay.lua": true, "deploy": true, "up.sql": true, "ci.yml": true, "package.json": true,
		"README.md": false, "LICENSE": false, "locales/fr.yml": false, "site.css": false, "rows.csv": false,
	} {
		report := reportOf(t, change.Memory{name: "1\n"}, change.Memory{name: "2\n"})
		if got := slices.Equal(report.Unscored(), []string{name}); got != want || (report.Risk.Score > 0) != want {
			t.Errorf("%s: unscored is %v, and the risk %d", name, got, report.Risk.Score)
		}
	}
	if report := reportOf(t, change.Memory{"run.py": "print(1)\n"}, change.Memory{"run.py": "print(1 / 0)\n"}); report.Risk.Score == 0 {
		t.Error("a script's own code changed, at no risk")
	}
}

// faulty returns a copy of the languages whose extractors panic on "EXTRACT", and whose evaluation panics on the name "evaluate".
func faulty() (all []*eval.Language) {
	for _, original := range languages() {
		language, dialect := *original, *original.Dialects[0]
		dialect.Extract = func(src []byte, skip []syntax.Span) *facts.File {
			if strings.Contains(string(src), "EXTRACT") {
				panic("in the extractor")
			}
			return original.Dialects[0].Extract(src, skip)
		}
		language.Dialects = []*source.Dialect{&dialect}
		language.Global = func(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
			if name == "evaluate" {
				panic("in the evaluator")
			}
			return original.Global(e, at, name, space)
		}
		all = append(all, &language)
	}
	return all
}

func TestAFaultLeavesOneFileUnread(t *testing.T) {
	before := change.Memory{
		"m.py":    "def fee(a):\n    return a\n",
		"good.py": "import m\nm.fee(1)\n",
		"lex.py":  "import m\nm.fee(1)  # EXTRACT\n",
		"eval.py": "import m\nevaluate().fee(1)\n",
	}
	after := maps.Clone(before)
	after["m.py"] = "def fee(a, b):\n    return a\n"
	a, all := Analyse(testchange.New(before, after), Cache{}), faulty()
	a.Base.query = query.New(eval.NewWorld(before, a.Base.store, all), frameworks)
	a.Head.query = query.New(eval.NewWorld(after, a.Head.store, all), frameworks)
	report := must(a.Report(t.Context(), 2))
	if len(report.Checks) == 0 || report.Checks[0].Level != impact.Break || report.Checks[0].File != "good.py" {
		t.Errorf("the break in the sound file is lost: %v", report.Checks)
	}
	for _, file := range []string{"lex.py", "eval.py"} {
		if !slices.Contains(report.Symbols[0].Unread, impact.Unread{Unread: symbol.Unread{File: file, Line: 2, Why: symbol.Fault}, Side: change.New}) {
			t.Errorf("%s is not unread: %v", file, report.Symbols[0].Unread)
		}
		if !strings.Contains(strings.Join(report.Notes, ""), file) {
			t.Errorf("no note names %s: %v", file, report.Notes)
		}
	}
}
