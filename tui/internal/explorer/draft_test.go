package explorer

import (
	"errors"
	"os"
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
)

// edits writes files as another program would, and lets the explorer reload.
func (u user) edits(repo *testrepo.Repo, files testrepo.Files) user {
	repo.Write(files)
	u.change.Reload()
	u.settle()
	return u
}

func (u user) hasOneComment(file string, line int, quote string) {
	u.Helper()
	if all := u.change.Review().Accepted(); len(all) != 1 || all[0].File != file || all[0].Line != line || strings.TrimSpace(all[0].Quote) != quote {
		u.Fatalf("want one comment on %s:%d %q, got %+v", file, line, quote, all)
	}
}

func TestACommentStaysWithTheLineThatItsBoxWasOpenedOn(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40).press("j").isAt("cart/cart.go", 15).press("c", "Zero?")
	u.edits(repo, testrepo.Files{"cart/cart.go": "// one\n// two\n" + changedCart}).press("enter")
	u.hasOneComment("cart/cart.go", 17, overflow.Quote)
}

func TestADraftFollowsItsLine(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40).press("j", "c", "Zero?", "esc")
	u.edits(repo, testrepo.Files{"cart/cart.go": "// one\n" + changedCart}).isAt("cart/cart.go", 16)
	u.press("j", "c").seesNo("Zero?").press("esc", "k", "c").sees("Zero?")
}

func TestACommentOutlivesItsLine(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40).press("j", "c", "Zero?")
	u.edits(repo, testrepo.Files{"cart/cart.go": "package cart\n"}).press("enter").sees("Saved, but its code has changed")
	u.edits(repo, testrepo.Files{"cart/cart.go": changedCart}).hasOneComment("cart/cart.go", 15, overflow.Quote)
}

func TestTypedTextSurvivesAFailedSave(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40).press("j", "c", "Zero?")
	saved := u.change.Review().Path()
	if err := errors.Join(os.RemoveAll(saved), os.MkdirAll(saved, 0o755)); err != nil { // a folder where the file should be
		t.Fatal(err)
	}
	u.press("enter").sees("Comment on cart/cart.go:15", "Zero?", "cannot read the saved review")
	if text := u.ExitMessage(); !strings.Contains(text, "Zero?") {
		t.Errorf("quitting now would print %q", text)
	}
	if err := os.Remove(saved); err != nil {
		t.Fatal(err)
	}
	u.press("enter").hasOneComment("cart/cart.go", 15, overflow.Quote)
	if text := u.ExitMessage(); strings.Contains(text, "Not saved") {
		t.Errorf("the exit message is %q", text)
	}
}

func TestAQuestionSurvivesAFailedRequest(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := modeltest.New(t, modeltest.Always(modeltest.Reply{Status: 401}))
	u := explore(t, shop(t), 120, 40, func(c *config.Config) { c.Model = server.Endpoint("openai") })
	u.press("i", "Is it safe?", "enter", "esc").seesNo("Is it safe?").press("i").sees("Is it safe?")
}

func TestAHarmfulSuggestionIsShownButNotApplied(t *testing.T) {
	repo, harmful := shop(t), overflow
	harmful.Suggestion = `sum += price("[REDACTED]")`
	u := explore(t, repo, 120, 40, withModel(t, modeltest.Review("", 6, harmful)))
	u.press("r", "A").sees(harmful.Title, "The suggestion is dropped: it would write a placeholder")
	u.press("E", " Really.", "enter").sees("Really.", harmful.Suggestion)
	if got, _ := os.ReadFile(repo.Path("cart/cart.go")); string(got) != changedCart {
		t.Errorf("the file holds:\n%s", got)
	}
}
