package explorer

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/themes"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	cache, err := os.MkdirTemp("", "explorer")
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"XDG_CACHE_HOME": cache, "TMUX": "", "STY": "", "SSH_TTY": "far"} { // so no real clipboard is touched
		_ = os.Setenv(name, value)
	}
	status := m.Run()
	_ = os.RemoveAll(cache)
	os.Exit(status)
}

// shop is a small project. Its branch changes Total, which Checkout calls, which main calls.
// The legacy package has a namesake.
func shop(t testing.TB) *testrepo.Repo {
	repo := testrepo.New(t)
	repo.Commit("Open the shop", testrepo.Files{
		"go.mod":       "module example.com/shop\n",
		"cart/cart.go": cart,
		"cart/cart_test.go": `package cart

import "testing"

func TestTotal(t *testing.T) {
	if Total(nil) != 0 {
		t.Fail()
	}
}
`,
		"order/order.go": `package order

import "example.com/shop/cart"

// Checkout charges for the items.
func Checkout(items []cart.Item) int {
	amountDue := cart.Total(items)
	return amountDue
}
`,
		"legacy/legacy.go": "package legacy\n\nfunc Total() int { return 0 }\n\nfunc OldReport() int { return Total() }\n",
		"main.go":          "package main\n\nimport \"example.com/shop/order\"\n\nfunc main() {\n\torder.Checkout(nil)\n}\n",
		"notes.txt":        "one\ntwo\n",
	})
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit("Count each item\n\nAn item may be bought twice.", testrepo.Files{"cart/cart.go": changedCart})
	repo.Commit("Add a note", testrepo.Files{"notes.txt": "one\ntwo\nthree\n"})
	return repo
}

const cart = `package cart

// Item is something in the cart.
type Item struct {
	Price, Count int
}

// Total adds up the items.
func Total(items []Item) int {
	sum := 0
	if len(items) == 0 {
		return sum
	}
	for _, item := range items {
		sum += item.Price
	}
	return round(sum)
}

func round(cents int) int {
	return cents / 5 * 5
}

// Empty reports whether nothing is in the cart.
func Empty(items []Item) bool {
	return len(items) == 0
}
`

var changedCart = strings.NewReplacer("item.Price\n", "item.Price * item.Count\n", "return len(items) == 0", "return len(items) < 1").Replace(cart)

var overflow = modeltest.Finding{
	File: "cart/cart.go", Line: 15, Quote: "sum += item.Price * item.Count", Severity: "major", Title: "A zero count makes the item free",
	Body: "Callers that never set `Count` now pay **nothing**.", Suggestion: "sum += item.Price * max(item.Count, 1)",
}

// user drives an explorer as a person would, but waits for every job after each key.
type user struct {
	testing.TB
	*Model
	sent *bytes.Buffer
}

func explore(t testing.TB, repo *testrepo.Repo, width, height int, adjust ...func(*config.Config)) user {
	t.Helper()
	u := start(t, repo, width, height, adjust...)
	u.settle()
	return u
}

// start is like explore, but returns at the first frame.
func start(t testing.TB, repo *testrepo.Repo, width, height int, adjust ...func(*config.Config)) user {
	t.Helper()
	opened, err := diff.Open(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	session, err := app.Load(t.Context(), opened, diff.Target{})
	if err != nil {
		t.Fatal(err)
	}
	settings, sent := config.Default(), &bytes.Buffer{}
	for _, adjust := range adjust {
		adjust(settings)
	}
	m, err := New(t.Context(), session, Options{Settings: settings, Depth: 2, Width: width, Height: height, Colors: themes.TrueColor, Dark: true, Terminal: sent})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.jobs.Flush)
	m.Init()
	return user{t, m, sent}
}

// withModel names a model that gives these replies, and confirms every finding.
func withModel(t *testing.T, replies ...modeltest.Reply) func(*config.Config) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir()) // answers are kept there
	next := modeltest.Always(replies...)
	server := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		if r.Verifies() {
			return modeltest.Verdict("confirmed", "No caller sets it.")
		}
		return next(r)
	})
	return func(c *config.Config) { c.Model = server.Endpoint("openai") }
}

func (u user) until(done func() bool) {
	u.Helper()
	for deadline := time.After(5 * time.Minute); !done(); {
		select {
		case <-u.jobs.Ready():
			u.Update(jobsReady{})
		case <-deadline:
			u.Fatalf("waited in vain; the screen shows:\n%s", u.text())
		}
	}
}

func (u user) settle() {
	u.Helper()
	u.until(func() bool { return u.jobs.Count() == 0 })
}

func keyMsg(name string) tea.KeyMsg {
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && (kind.String() == name || name == "space" && kind == tea.KeySpace) {
			return tea.KeyMsg{Type: kind, Runes: []rune(strings.Trim(kind.String(), "abcdefghijklmnopqrstuvwxyz+"))}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// press sends keys by their names. Any other word is typed.
func (u user) press(keys ...string) user {
	u.Helper()
	for _, key := range keys {
		u.Update(keyMsg(key))
		u.settle()
	}
	return u
}

func (u user) text() string {
	var out strings.Builder
	for _, row := range u.draw() {
		out.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return out.String()
}

func (u user) sees(texts ...string) user {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(u.text(), text) {
			u.Fatalf("%q is not on the screen:\n%s", text, u.text())
		}
	}
	return u
}

func (u user) seesNo(texts ...string) user {
	u.Helper()
	for _, text := range texts {
		if strings.Contains(u.text(), text) {
			u.Fatalf("%q is on the screen:\n%s", text, u.text())
		}
	}
	return u
}

func (u user) isAt(file string, line int) user {
	u.Helper()
	if spot := u.trail.View().Spot(); spot.File.Path != file || spot.Line != line {
		u.Fatalf("the cursor is at %s:%d, not %s:%d:\n%s", spot.File.Path, spot.Line, file, line, u.text())
	}
	return u
}

// golden compares text with a file, or with UPDATE_GOLDEN set, writes it.
func golden(t testing.TB, path, text string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(want), "\r\n", "\n") != text {
		t.Errorf("%s is out of date (%v); UPDATE_GOLDEN=1 rewrites it. It should be:\n%s", path, err, text)
	}
}

func (u user) looksLike(name string) {
	u.Helper()
	golden(u, filepath.Join("testdata", name+".txt"), u.text())
}
