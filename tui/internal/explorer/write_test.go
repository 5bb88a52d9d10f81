package explorer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/data/finding"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/tui/internal/drafts"
)

func (u user) onlyFinding(source finding.Source) (found finding.Finding) {
	u.Helper()
	for _, f := range u.change.Review().Findings() {
		if f.Source == source && found.ID != "" {
			u.Fatalf("there are two: %+v and %+v", found, f)
		} else if f.Source == source {
			found = f
		}
	}
	return found
}

func TestOneKeyMakesASuggestionThatKeepsItsTabs(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40) // on a deleted line, so the suggestion goes on the line that replaces it
	u.press("I", "enter").sees("nothing is saved")
	u.press("I", " * 2", "tab", "enter").sees("Suggested change", "major · comment")
	if f := u.onlyFinding(finding.User); f.Suggestion != "\t\t"+overflow.Quote+" * 2" || f.Severity != finding.Major {
		t.Fatalf("saved %+v", f)
	}
	u.press("E", "down", "down", "down", "end", " +* (", "enter").sees("the file would no longer parse")
	u.press("u", "A")
	if got, _ := os.ReadFile(repo.Path("cart/cart.go")); string(got) != strings.Replace(changedCart, "item.Count", "item.Count * 2", 1) {
		t.Errorf("the file holds:\n%s", got)
	}
}

func TestAModelsSuggestionCanBeEditedButOnlyACommentDeleted(t *testing.T) {
	u := explore(t, shop(t), 120, 40, withModel(t, modeltest.Review("", 6, overflow)))
	u.press("r", "E", "pgdown", "up", "end", "ctrl+w", "9)", "enter", "delete").sees("Only your own comments")
	if f := u.onlyFinding(finding.Model); !strings.HasSuffix(f.Suggestion, "max(item.Count, 9)") || f.Title != overflow.Title || f.Body != overflow.Body {
		t.Fatalf("saved %+v", f)
	}
	u.press("]", "c", "Why?", "enter", "delete").seesNo("Why?").press("u").sees("Why?")
}

func TestTheEditorsTextComesBackEvenIfItFailed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "comment.md")
	if err := os.WriteFile(path, []byte("\ufeffA long\r\nthought\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u := explore(t, shop(t), 120, 40).press("c")
	u.Update(drafts.ReadBack(path, errors.New("exit status 1")))
	u.sees("The editor failed").press("esc").sees("Not saved yet")
	if text := u.ExitMessage(); !strings.Contains(text, "A long\nthought") {
		t.Errorf("quitting now would print %q", text)
	}
	if f := u.press("c", "enter").onlyFinding(finding.User); f.Words() != "A long\nthought" {
		t.Errorf("saved %+v", f)
	}
}

func TestOneCauseIsOneEntryThatIsDecidedOnce(t *testing.T) {
	before := testrepo.Files{"go.mod": "module m\n", "a.go": "package m\n\nfunc F(a int) {}\n"}
	for i := range 9 {
		before[fmt.Sprintf("use%d.go", i)] = fmt.Sprintf("package m\n\nfunc use%d() { F(%d) }\n", i, i)
	}
	u := explore(t, edited(t, before, testrepo.Files{"a.go": "package m\n\nfunc F(a, b int) {}\n"}), 120, 50)
	u.sees("9 places", "use0.go:3 and 8 more").press("L", "critical", "enter").sees("↳ use8.go:3  func use8() { F(8) }")
	if n := len(u.press("a").change.Review().Accepted()); n != 9 {
		t.Fatalf("%d were accepted", n)
	}
	if text := u.press("y").copied(); strings.Count(text, "###") != 1 || !strings.Contains(text, "use8.go:3") {
		t.Errorf("copied %q", text)
	}
	if n := len(u.press("u").change.Review().Accepted()); n != 0 {
		t.Errorf("%d stay accepted after one undo", n)
	}
}

func TestSpaceGoesRoundAndEndsOnTheFinishScreen(t *testing.T) {
	repo := shop(t)
	repo.Write(testrepo.Files{"data.bin": "\x00"})
	u := explore(t, repo, 80, 24).sees("0/4 hunks").press("]", "space").isAt("data.bin", 0)
	u.press("space", "space").isAt("cart/cart.go", 15).sees("3/4 hunks").press("c", "Ask @ada", "enter", "space")
	u.sees("Finish the review", "✓ 4/4 hunks").press("space", "gg").sees("Finish the review", "✓ 4/4 hunks")
	u.press("gc", "Nearly there.", "tab", "tab", "enter").sees("● request changes").looksLike("finish")

	path := filepath.Join(t.TempDir(), "review.md")
	u.press("ctrl+s", path, "enter")
	saved, _ := os.ReadFile(path)
	if text := u.press("y").copied(); text != string(saved) || !strings.Contains(text, "Ask @ada") || !strings.Contains(text, "Nearly there.") {
		t.Errorf("copied %q and saved %q", text, saved)
	}
	u.press("ctrl+s", repo.Path("main.go"), "enter").sees("give another name")
	explore(t, repo, 80, 24).press("Q").sees("Nearly there.", "● request changes")
}

func TestAnApprovalLapsesWithANewCommit(t *testing.T) {
	repo := shop(t)
	explore(t, repo, 100, 40).press("Q", "gv").sees("● approve", "3 of 3 hunks not viewed")
	repo.Commit("More", testrepo.Files{"notes.txt": "four\n"})
	explore(t, repo, 100, 40).press("Q").sees("● comment", "You approved an earlier commit")
}

func TestKeysOnAPageActOnTheFindingThatItShows(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 100, 40).press("j", "c", "Zero?", "enter")
	u.press("?", "x").sees("No finding is selected").press("Q", "j", "x").sees("Finish the review").seesNo("no test reaches")
	if u.onlyFinding(finding.Graph).State != finding.Rejected || u.onlyFinding(finding.User).State != finding.Accepted {
		t.Fatalf("the findings are %+v", u.change.Review().Findings())
	}
	u.press("esc").edits(repo, testrepo.Files{"cart/cart.go": "package cart\n"})
	u.press("L", "Zero", "enter").sees("No longer at a line", "Zero?").press("delete").sees("The code was deleted")
}

func TestANewCommentScrollsIntoView(t *testing.T) {
	u := explore(t, edited(t, testrepo.Files{"a.txt": ""}, testrepo.Files{"a.txt": numbered(90)}), 80, 24)
	u.press("40j", "c", "Why?", "enter").sees("Why?").isAt("a.txt", 41)
}

func TestAReviewThatEndsLeavesTheCursorWithAUserWhoHasMovedOn(t *testing.T) {
	u := explore(t, shop(t), 100, 30, withModel(t, modeltest.Review("", 6, overflow)))
	u.Update(keyMsg("r"))
	u.press("}").isAt("notes.txt", 3).sees("1 finding")
}
