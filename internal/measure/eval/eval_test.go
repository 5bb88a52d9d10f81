package eval_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/measure/eval"
	"ripple/internal/testkit/testrepo"
	"ripple/llm/tokens"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	os.Exit(m.Run())
}

func newPlan(t *testing.T, benchmarks ...string) eval.Plan {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	return eval.Plan{Benchmarks: benchmarks, Settings: config.Default(), Dir: t.TempDir(), Progress: func(string) {}}
}

// answers are what go/types says of the shop, and one call more that is not there, for ripple to miss.
const answers = `{"file":"bill.go","line":4,"name":"share","defs":[{"file":"split.go","line":3}],"status":"internal"}
{"file":"table.go","line":4,"name":"Bill","defs":[{"file":"bill.go","line":3}],"status":"internal"}
{"file":"main.go","line":4,"name":"Close","defs":[{"file":"table.go","line":3}],"status":"internal"}
{"file":"notes.txt","line":1,"name":"Bill","defs":[{"file":"bill.go","line":3}],"status":"internal"}
`

// edits make Bill call share, and alter its caller and a file that has nothing to do with it.
var edits = testrepo.Files{
	"bill.go":  "package main\n\nfunc Bill(total, guests int) int {\n\treturn share(total, guests)\n}\n",
	"table.go": "package main\n\nfunc Close(guests int) int {\n\treturn Bill(100, guests)\n}\n\n\n\n\n\n// The end.\n",
	"other.go": "package main\n\n// Nothing yet.\n",
}

func shop(t *testing.T) eval.Repository {
	repo := testrepo.New(t)
	repo.Commit("Start", testrepo.Files{
		"go.mod": "module shop\n", "notes.txt": "zzz\n", "other.go": "package main\n",
		"main.go":  "package main\n\nfunc main() {\n\tClose(2)\n}\n",
		"bill.go":  "package main\n\nfunc Bill(total, guests int) int {\n\treturn total\n}\n",
		"split.go": "package main\n\nfunc share(amount, n int) int {\n\treturn amount / n\n}\n",
		"table.go": "package main\n\nfunc Close(guests int) int {\n\treturn Bill(100, guests)\n}\n",
	})
	head := repo.Commit("Share", edits)
	file := filepath.Join(t.TempDir(), "answers.jsonl")
	if err := os.WriteFile(file, []byte(answers), 0o600); err != nil {
		t.Fatal(err)
	}
	return eval.Repository{Name: "shop", URL: "file://" + filepath.ToSlash(repo.Dir), Commit: head, History: 1, Answers: file}
}

// figure is one expected figure. NaN stands for none.
type figure struct {
	benchmark, variant, measure string
	want                        float64
}

func expect(t *testing.T, plan eval.Plan, figures ...figure) eval.Outcome {
	t.Helper()
	outcome, err := eval.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range figures {
		got := math.NaN()
		for _, table := range outcome.Tables {
			for _, line := range table.Figures() {
				if value, has := line.Values[f.measure]; has && table.Name == f.benchmark && line.Variant == f.variant {
					got = value
				}
			}
		}
		if math.IsNaN(got) != math.IsNaN(f.want) || math.Abs(got-f.want) > 0.001 {
			t.Errorf("%+v: got %v", f, got)
		}
	}
	return outcome
}

func TestFiguresComeFromTheAnswersAndTheHistory(t *testing.T) {
	plan := newPlan(t, slices.DeleteFunc(eval.Names(), func(name string) bool { return name == eval.Review })...)
	repository := shop(t)
	repository.EntryPoints = append(repository.EntryPoints, "main.go::main", "main.go:3", "table.go::Close", "other.go::main")
	repository.Searches = []eval.Search{{Query: "share", Expect: "Gone | split.go::share"}, {Query: "close", Expect: "other.go::Close"}}
	plan.Repositories = []eval.Repository{repository}
	whole := 0
	for _, text := range edits {
		whole += tokens.Count(text)
	}
	expect(t, plan,
		figure{"tokens", "graph", "whole files", float64(whole)},
		figure{"impact", "whole graph", "precision", 1}, figure{"impact", "whole graph", "recall", 0.75},
		figure{"impact", "call sites", "precision", 1}, figure{"impact", "calling files", "F1", 2.0 / 3},
		figure{"impact", "changed together", "precision", 1}, figure{"impact", "changed together", "recall", 0.5},
		figure{"evidence", "diff", "callee bodies held", 0}, figure{"evidence", "graph", "callee bodies held", 1},
		figure{"evidence", "diff", "call sites held", 0}, figure{"evidence", "graph", "call sites held", 0.5},
		figure{"search", "", "mean reciprocal rank", 0.5}, figure{"flows", "", "found", 0.5},
		figure{"build", "", "files", 5},
	)
}

func TestARunResumesAndRepeatsOnlyWhatFailedOrChanged(t *testing.T) {
	plan, repository := newPlan(t, "tokens", "evidence"), shop(t)
	repository.History = 2
	plan.Repositories = []eval.Repository{repository}
	var ran []string
	ctx, interrupt := context.WithCancel(t.Context())
	plan.Progress = func(line string) {
		if _, step, ok := strings.Cut(line, ", "); ok && strings.Contains(step, "]") {
			if ran = append(ran, step[:strings.IndexByte(step, ']')+1]); len(ran) == 2 {
				interrupt()
			}
		}
	}
	if _, err := eval.Run(ctx, plan); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	expect(t, plan)
	expect(t, plan)
	if want := []string{"tokens [1/2]", "tokens [2/2]", "tokens [2/2]", "evidence [1/1]"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}

	plan.Benchmarks, plan.Repositories[0].Answers, ran = []string{"evidence"}, "missing.jsonl", []string{"", ""}
	expect(t, plan)
	outcome := expect(t, plan, figure{"evidence", "graph", "callee bodies held", math.NaN()})
	page, _ := os.ReadFile(outcome.Report)
	if len(ran) != 4 || !strings.Contains(string(page), "Failed, and not scored") || !strings.Contains(string(page), "tokens.csv") {
		t.Errorf("ran %q, and wrote:\n%s", ran, page)
	}
}

func TestTheBuiltInSuiteIsPinned(t *testing.T) {
	suite, err := eval.LoadSuite("")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := suite.Choose(".", []string{"gin", "express", "fastapi", "flask", "httpx"}); err != nil {
		t.Error(err)
	}
	for _, r := range suite.Repositories {
		if slices.ContainsFunc(append(r.Commits, r.Commit), func(id string) bool { return len(id) != 40 }) || r.URL == "" {
			t.Errorf("%s is not pinned: %+v", r.Name, r)
		}
	}
}

func TestWiringIsScoredAtTheBrokenLine(t *testing.T) {
	repo := testrepo.New(t)
	repo.Commit("Start", testrepo.Files{
		"api.py":      "from fastapi import FastAPI\napp = FastAPI()\n@app.get(\"/carts\")\ndef carts(): pass\ndef idle(): pass\n",
		"test_api.py": "def test_it(client):\n    client.get(\"/carts\")\n",
		"start.sh":    "true\n", "Dockerfile": "FROM scratch\nCOPY start.sh /\n",
	})
	plan := newPlan(t, "wiring", "reached")
	plan.Repositories = []eval.Repository{{
		Name: "shop", Path: repo.Dir, Commit: "HEAD",
		Edits: []eval.Name{
			{At: "api.py:3", Name: "carts", Breaks: "test_api.py:2"}, {At: "start.sh", Name: "start", Breaks: "Dockerfile:2"},
			{At: "api.py:3", Name: "carts", Breaks: "test_api.py:1"},
		},
		CalledByFramework: []eval.Name{{At: "api.py:4", Name: "carts", Test: "test_api.py"}, {At: "api.py:5", Name: "idle"}},
	}}
	expect(t, plan, figure{"wiring", "", "reported", 2.0 / 3}, figure{"reached", "", "reached", 0.5}, figure{"reached", "", "shown with its test", 1})
}
