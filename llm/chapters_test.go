package llm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/finding"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/llm"
)

var (
	twoTopics = testrepo.Files{
		"price.py": "def price(n):\n    return n\n", "cart.py": "from price import price\n\n\ndef total():\n    return price(1)\n",
		"mail.py": "def send():\n    return 'hi'\n",
	}
	twoEdits = testrepo.Files{
		"price.py": "def price(n, rate):\n    return n * rate\n", "cart.py": "from price import price\n\n\ndef total():\n    return price(1, 20)\n",
		"mail.py": "def send():\n    return 'hello'\n",
	}
)

func TestRelatedHunksShareARequestAndHearOfTheRest(t *testing.T) {
	prompts := newFixture(t, twoTopics, twoEdits).prompts("graph")
	if len(prompts) != 2 {
		t.Fatalf("got %d requests", len(prompts))
	}
	expect(t, prompts[0].User, "## price.py: to review", "## cart.py: to review", "- mail.py: send (body)", "!hello")
	expect(t, prompts[1].User, "hello", "- price.py: price (signature)", "!to review\n1 from")
}

func TestOneHunkIsReviewedAloneAndTheNewCodeAroundItIsMarked(t *testing.T) {
	f := newFixture(t, twoTopics, twoEdits)
	file := f.load().Files[0]
	prompts, err := f.reviewer().Prompts(t.Context(), llm.Job{File: file})
	if err != nil || len(prompts) != 1 {
		t.Fatalf("got %d requests, %v", len(prompts), err)
	}
	expect(t, prompts[0].User, "## cart.py: to review", "!price.py: to review", "*2     return n * rate")
}

func TestAnEditToAnotherChapterIsNoReasonToAskAgain(t *testing.T) {
	f := newFixture(t, twoTopics, twoEdits)
	server := f.serve(modeltest.Always(modeltest.Review("Fine.", 1)))
	f.review(llm.Job{})
	f.repo.Write(testrepo.Files{"mail.py": "def send(to):\n    return to\n"})
	if result := f.review(llm.Job{}); len(server.Requests()) != 3 || result.Reviewed != 3 {
		t.Errorf("%d requests for %d hunks", len(server.Requests()), result.Reviewed)
	}
}

func TestARepeatedEditSendsItsPatternAndItsException(t *testing.T) {
	before, after := testrepo.Files{}, testrepo.Files{}
	for i := range 35 {
		page := func(key string) string { return fmt.Sprintf("def page%d(t):\n    return t(%s)\n", i, key) }
		name := fmt.Sprintf("page%02d.py", i)
		before[name], after[name] = page("'cart.title'"), page("'cart.heading'")
		if i == 30 {
			after[name] = page("'cart.heding'")
		}
	}
	f := newFixture(t, before, after)
	prompts := f.prompts("graph")
	if len(prompts) != 1 || prompts[0].Size() != 35 || strings.Count(prompts[0].User, ": to review") != 6 {
		t.Fatalf("got %d requests, the first:\n%s", len(prompts), prompts[0].User)
	}
	expect(t, prompts[0].User, "cart.heding", "The same kind of edit is made in 29 more hunks")
}

func TestASuggestionSaysWhichImportItLacks(t *testing.T) {
	for _, c := range []struct{ file, head, line, suggestion, lacks string }{
		{"a.go", "package p\n\nimport \"fmt\"\n\nfunc F() {\n", "\tfmt.Println(%d)\n}", "fmt.Println(math.Floor(1), len(os.Args))", "`math`, `os`"},
		{"a.go", "package p\n\nimport \"fmt\"\n\nfunc F() {\n", "\tfmt.Println(%d)\n}", "fmt.Println(Beside(), max(1, 2))", ""},
		{"a.py", "def f(n):\n", "    print(%d)", "print(math.floor(n), len(n))", "`math`"},
		{"a.py", "from math import *\ndef f(n):\n", "    print(%d)", "print(floor(n))", ""},
		{"a.ts", "export function f() {\n", "  console.log(%d)\n}", "console.log(fs.existsSync('a'), Math.floor(1), structuredClone(1))", "`fs`"},
		{"A.java", "class A {\n  void f() {\n", "    System.out.println(%d);\n}}", "System.out.println(List.of(Math.abs(1)));", "`List`"},
	} {
		f := newFixture(t, testrepo.Files{
			"go.mod": "module p\n", "b.go": "package p\n\nfunc Beside() int { return 0 }\n", "b.ts": "import fs from 'node:fs'\nexport const x = fs\n",
			"B.java": "import java.util.List;\nclass B { List<B> all; }\n", c.file: c.head + fmt.Sprintf(c.line, 1) + "\n",
		}, testrepo.Files{c.file: c.head + fmt.Sprintf(c.line, 2) + "\n"})
		quote, _, _ := strings.Cut(fmt.Sprintf(c.line, 2), "\n")
		f.settings.Verify = false
		f.serve(modeltest.Always(modeltest.Review("", 5, modeltest.Finding{
			File: c.file, Line: strings.Count(c.head, "\n") + 1, Quote: quote, Severity: "major", Title: "Wrong", Body: "It is.", Suggestion: c.suggestion,
		})))
		want := "It is."
		if c.lacks != "" {
			want += "\n\nThe suggestion also needs an import or a declaration of " + c.lacks + "."
		}
		if found := f.review(llm.Job{}).Findings; !slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Body == want }) {
			t.Errorf("%s: got %+v", c.suggestion, found)
		}
	}
}

func TestAnImportGoesWithTheCodeThatNeedsIt(t *testing.T) {
	file := func(imports, result string) testrepo.Files {
		return testrepo.Files{"a.py": imports + "import sys\n" + strings.Repeat("\n", 12) + "def f():\n    return " + result + "\n"}
	}
	prompts := newFixture(t, file("", "1"), file("import os\n", "os.sep")).prompts("graph")
	if len(prompts) != 1 {
		t.Fatalf("got %d requests", len(prompts))
	}
	expect(t, prompts[0].User, "+1 import os", "return os.sep")
}
