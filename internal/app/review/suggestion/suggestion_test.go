package suggestion

import (
	"errors"
	"strings"
	"testing"
)

const (
	goFile   = "func a() {\n\tprepare(data)\n\tuse(data)\n}"
	pay      = "def pay(account, n):\n    account.check()\n    account.debit(n)\n\n    account.log(-n)\n    account.close(n)\n    return n"
	guide    = "# Build\n\n```js\nmake\n```\n\nRun it."
	docs     = "def f():\n    \"\"\"\n    Run it as shown.\n    ```js\n    f()\n    ```\n    \"\"\""
	config   = "db:\n  password: hunter2\n  timeout: 1\n  mask: '[REDACTED]'"
	guarded  = "\tif ok {\n\t\tuse(data)\n\t}"
	newBlock = "```sh\nmake all\n```"
)

func TestFit(t *testing.T) {
	for _, c := range []struct {
		name, path, file string
		first, last      int
		code, want       string
		dropped          error
	}{
		{"indents", "a.go", goFile, 3, 3, "use(nil)", "\tuse(nil)", nil},
		{"keeps its own closer", "a.go", goFile, 3, 3, guarded, guarded, nil},
		{"indents a block", "a.go", goFile, 3, 3, "if ok {\n\tuse(data)\n}\n", guarded, nil},
		{"indents a first line", "a.go", goFile, 3, 3, "if ok {\n\t\tuse(data)\n\t}", guarded, nil},
		{"dedents", "a.go", goFile, 3, 4, "\t\t\tuse(nil)\n\t\t}", "\tuse(nil)\n}", nil},
		{"turns tabs to spaces", "a.py", pay, 7, 7, "if n:\n\treturn n\nreturn 0", "    if n:\n        return n\n    return 0", nil},
		{"corrects indentation", "a.py", pay, 7, 7, "        return n", "        return n", nil},
		{"changes nothing", "a.go", goFile, 3, 3, "use(data)", "", errSame},
		{"breaks the syntax", "a.go", goFile, 3, 3, "if ok {", "", errNoSyntax},

		{"hides a secret", "a.yml", config, 2, 3, "  password: [REDACTED]\n  timeout: 2", "", errHidden},
		{"hides a secret in other words", "a.yml", config, 2, 2, "  password: <REDACTED>", "", errHidden},
		{"keeps a real placeholder", "a.yml", config, 4, 4, "  hide: '[REDACTED]'", "  hide: '[REDACTED]'", nil},
		{"elides", "a.py", pay, 2, 7, "    check(n)\n    # ... rest of the function", "", errElided},

		{"repeats above", "a.py", pay, 5, 5, "    account.debit(n)\n    account.log(n)", "    account.log(n)", nil},
		{"repeats below", "a.py", pay, 5, 5, "account.log(n)\naccount.close(n)\nreturn n", "    account.log(n)", nil},
		{"repeats the function", "a.go", goFile, 3, 3, "func a() {\n\tprepare(data)\n\tuse(nil)\n}", "\tuse(nil)", nil},
		{"is its neighbour", "a.py", pay, 5, 5, "    account.close(n)", "", errRepeats},
		{"swaps with its neighbour", "a.py", pay, 3, 3, "    account.debit(n)\n    account.check()", "", errRepeats},
		{"edits past its lines", "a.py", pay, 5, 5, "    account.log(n)\n    account.close(n)\n    return 0", "", errRepeats},
		{"nests a twin", "a.py", "try:\n    f()\nfinally:\n    g()", 2, 2, "    try:\n        f()\n    except E:\n        pass", "    try:\n        f()\n    except E:\n        pass", nil},
		{"keeps a repeat of the file's", "a.py", "next(i)\nnext(i)\nf()", 2, 3, "next(i)\ng()", "next(i)\ng()", nil},
		{"closes an unindented block", "a.css", "@media x {\na: 1\n}", 2, 2, "b {\na: 1\n}", "b {\na: 1\n}", nil},

		{"unwraps code", "a.go", goFile, 3, 3, "```go\n    if ok {\n      use(data)\n    }\n```", guarded, nil},
		{"unwraps a span", "a.go", goFile, 3, 3, "`use(nil)`", "\tuse(nil)", nil},
		{"keeps a template string", "a.js", "f(\n  'a' + b\n)", 2, 2, "`a${b}`", "  `a${b}`", nil},
		{"keeps a block", "a.md", guide, 3, 5, newBlock, newBlock, nil},
		{"unwraps a wrapped block", "a.md", guide, 3, 5, "````\n" + newBlock + "\n````", newBlock, nil},
		{"unwraps inside a block", "a.md", guide, 4, 4, newBlock, "make all", nil},
		{"adds a block", "a.md", guide, 7, 7, newBlock, newBlock, nil},
		{"unwraps a paragraph", "a.md", guide, 7, 7, "```\nRun it twice.\n```", "Run it twice.", nil},
		{"renames a fence", "a.md", guide, 3, 3, "```sh", "```sh", nil},
		{"strips a block", "a.md", guide, 3, 5, "make all", "", errFences},
		{"leaves a block open", "a.md", guide, 3, 5, "```sh\nmake", "", errFences},
		{"keeps a docstring's block", "a.py", docs, 4, 6, "```py\nf()\n```", "    ```py\n    f()\n    ```", nil},

		{"is a diff", "a.py", pay, 5, 5, "-    account.log(-n)\n+    account.log(n)", "", errDiff},
		{"is a fenced diff", "a.md", guide, 7, 7, "```diff\n-Run it.\n+Run this.\n```", "", errDiff},
		{"is a hunk", "a.yml", config, 3, 3, "@@ -3 +3 @@\n  timeout: 2", "", errDiff},
		{"is an added line", "a.py", pay, 5, 5, "+    account.log(n)", "", errDiff},
		{"is a removed line", "a.py", pay, 5, 5, "-    account.log(-n)", "", errDiff},
		{"is numbered", "a.yml", config, 3, 3, "3   timeout: 2", "", errDiff},
		{"makes a list", "a.md", guide, 7, 7, "- Run it.", "- Run it.", nil},
		{"continues a sum", "a.py", "x = (a\n     - b)", 2, 2, "     + b)", "     + b)", nil},

		{"is advice", "a.yml", config, 3, 3, "Use a longer timeout", "", errProse},
		{"is advice with code", "a.sh", "exit 1", 1, 1, "Change x=1 to x=2", "", errProse},
		{"is prose around code", "a.yml", config, 3, 3, "Try:\n```\ntimeout: 2\n```", "", errProse},
		{"explains itself", "a.yml", config, 3, 3, "  timeout: 2\n\nThis gives it more time.", "", errProse},
		{"rewords a docstring", "a.py", docs, 3, 3, "Use it as shown.", "    Use it as shown.", nil},
		{"rewords a document", "a.md", guide, 7, 7, "Use a shell to run it.", "Use a shell to run it.", nil},
		{"declares a variable", "A.java", "int a;", 1, 1, "Check a = new Check();", "Check a = new Check();", nil},
	} {
		place := Place{Path: c.path, Lines: strings.Split(c.file, "\n"), First: c.first, Last: c.last}
		if c.path == "a.go" {
			place.Parses = func(lines []string) bool { return openBrackets(lines) == 0 }
		}
		got, err := place.Fit(c.code)
		if got != c.want || !errors.Is(err, c.dropped) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got, err, c.want, c.dropped)
		}
		if again, err := place.Fit(got); got != "" && again != got {
			t.Errorf("%s: a second fit gave %q, %v", c.name, again, err)
		}
	}
}

func TestTheUsersLayoutIsKept(t *testing.T) {
	place := Place{Path: "a.py", Lines: []string{"def f():", "    for x in y:", "        g(x)", "        return x"}, First: 4, Last: 4, ByHand: true}
	for _, code := range []string{"    return y", "\n        return x", "\n"} {
		if got, err := place.Fit(code); got != code || err != nil {
			t.Errorf("%q became %q, %v", code, got, err)
		}
	}
}
