package llm_test

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/llm"
)

func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasSuffix(name, "_API_KEY") && os.Unsetenv(name) != nil {
			os.Exit(1)
		}
	}
	testrepo.Isolate()
	os.Exit(m.Run())
}

// shop is the base of most tests. The bug is in the body of share, and other/ holds a namesake as a decoy.
var shop = testrepo.Files{
	"go.mod":         "module shop\n",
	"bill.go":        "package shop\n\nfunc Bill(total, guests int) int {\n\treturn total\n}\n",
	"split.go":       "package shop\n\n// share divides an amount.\nfunc share(amount, n int) int {\n\treturn amount / (n - 1)\n}\n",
	"table.go":       "package shop\n\nfunc Close(guests int) int {\n\tif guests == 0 {\n\t\treturn 0\n\t}\n\treturn Bill(100, guests)\n}\n",
	"other/split.go": "package other\n\nfunc share(amount, n int) int {\n\treturn decoy\n}\n",
}

var shareTheBill = testrepo.Files{"bill.go": "package shop\n\nfunc Bill(total, guests int) int {\n\treturn share(total, guests)\n}\n"}

var offByOne = modeltest.Finding{
	File: "split.go", Line: 5, Quote: "return amount / (n - 1)", Severity: "major",
	Title: "One guest divides by zero", Body: "share divides by n - 1.",
}

// fixture is a repository with a change in its working tree, and the settings to review it with.
type fixture struct {
	*testing.T
	repo     *testrepo.Repo
	settings *config.Config
	cache    string
}

func newFixture(t *testing.T, base, edits testrepo.Files) *fixture {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	f := &fixture{T: t, repo: testrepo.New(t), settings: config.Default(), cache: t.TempDir()}
	f.repo.Commit("Start", base)
	f.repo.Git("checkout", "-q", "-b", "topic")
	f.repo.Write(edits)
	return f
}

// serve names a new server as the model.
func (f *fixture) serve(respond func(modeltest.Request) modeltest.Reply) *modeltest.Server {
	server := modeltest.New(f, respond)
	f.settings.Model = server.Endpoint("openai")
	return server
}

// load returns the change as it is now.
func (f *fixture) load() *change.Change {
	f.Helper()
	repo, err := diff.Open(f.repo.Dir)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = repo.Close() })
	c, err := repo.Load(f.Context(), diff.Target{})
	if err != nil {
		f.Fatal(err)
	}
	return c
}

func (f *fixture) reviewer() *llm.Reviewer {
	c := f.load()
	return llm.New(c, sync.OnceValue(func() *graph.Analysis { return graph.Analyse(c, graph.Cache{}) }), &f.settings.Review, f.cache)
}

func (f *fixture) review(job llm.Job) llm.Result {
	f.Helper()
	result, err := f.reviewer().Review(f.Context(), job)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f *fixture) prompts(mode llm.Mode) []llm.Prompt {
	f.Helper()
	prompts, err := f.reviewer().Prompts(f.Context(), llm.Job{Mode: mode, Embed: true})
	if err != nil {
		f.Fatal(err)
	}
	return prompts
}

// expect checks that text holds each wanted string, and none of those that start with "!".
func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if part, absent := strings.CutPrefix(want, "!"); strings.Contains(text, part) == absent {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func allText(server *modeltest.Server) string {
	var texts []string
	for _, request := range server.Requests() {
		texts = append(texts, request.Text)
	}
	return strings.Join(append(texts, server.Embedded()...), "\n")
}
