package explorer

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
)

func (u user) copied() string {
	u.Helper()
	_, sequence, found := strings.Cut(u.sent.String(), "\x1b]52;c;")
	text, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(sequence, "\a"))
	if u.sent.Reset(); !found || err != nil {
		u.Fatalf("nothing was copied (%v)", err)
	}
	return string(text)
}

func TestFindingsAreDecidedUndoneEditedAndKept(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 100, 30, withModel(t, modeltest.Review("One risk.", 6, overflow)))
	u.press("r").sees("1 finding · risk 6/10 · 200 tokens in, 40 out").looksLike("finding")
	u.press("y").sees("Nothing is accepted yet").press("x").sees("✗ rejected").press("u").sees("● open")
	u.press("E", " Really.", "enter").sees("nothing. Really.").press("a", "y").sees("✓ accepted", "Copied 1 finding")
	if text := u.copied(); !strings.Contains(text, "cart/cart.go:15") || !strings.Contains(text, "Really.") {
		t.Errorf("copied %q", text)
	}
	if text := u.ExitMessage(); !strings.Contains(text, overflow.Title) || !strings.Contains(text, "ripple export") {
		t.Errorf("the exit message is %q", text)
	}
	explore(t, repo, 100, 30).sees("✓ accepted", overflow.Title)
}

func TestSuggestionIsAppliedAndTakenBack(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 40, withModel(t, modeltest.Review("", 6, overflow)))
	holds := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile(repo.Path("cart/cart.go")); string(got) != want {
			t.Fatalf("the file holds:\n%s", got)
		}
	}
	u.press("r", "A").sees("15 + " + "        " + overflow.Suggestion)
	holds(strings.Replace(changedCart, overflow.Quote, overflow.Suggestion, 1))
	u.press("u").sees(overflow.Title)
	holds(changedCart)

	meanwhile := strings.Replace(changedCart, "* item.Count", "* 2", 1)
	repo.Write(testrepo.Files{"cart/cart.go": meanwhile})
	u.press("A").seesNo("Applied")
	holds(meanwhile)
}

func TestToolCallsShowAndEscCancels(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	call := modeltest.Reply{Calls: []modeltest.Call{{Name: "callers", Arguments: `{"symbol":"Checkout"}`}}}
	u := explore(t, shop(t), 100, 30, withModel(t, call, modeltest.Reply{Text: "{", Wait: never}))
	u.Update(keyMsg("r"))
	u.until(func() bool { return strings.Contains(u.text(), "→ callers") })
	u.Update(keyMsg("]"))
	u.isAt("cart/cart.go", 26).sees("100 tokens in", "Esc cancels")
	u.press("esc").sees("cancelled").press("S").sees("→ callers", "It was cancelled")
}

func TestALargeReviewIsSentOnlyAfterAYes(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	before, after := testrepo.Files{}, testrepo.Files{}
	for i := range 31 {
		name := fmt.Sprintf("f%d.py", i)
		before[name], after[name] = "x = 0\n", fmt.Sprintf("x = %d\n", i+1)
	}
	server := modeltest.New(t, modeltest.Always(modeltest.Review("Fine.", 1)))
	u := explore(t, edited(t, before, after), 100, 30, func(c *config.Config) { c.Model = server.Endpoint("openai") })
	for _, refusal := range []string{"enter", "esc"} {
		u.press("R").sees("Review everything? 31 requests").press(refusal).seesNo("Review everything?")
		if sent := len(server.Requests()); sent > 0 {
			t.Fatalf("%d requests were sent after %s", sent, refusal)
		}
	}
	u.press("R", "down", "enter").sees("0 findings")
	if len(server.Requests()) == 0 {
		t.Error("nothing was sent after a yes")
	}
}

func TestACollapsedHunkCountsItsFindings(t *testing.T) {
	u := explore(t, shop(t), 120, 30).press("c", "Why?", "enter", "space", "g", "g")
	u.seesNo("Why?").sees("viewed · line 15 · 1 finding")
}

func TestDismissedFindingsStayViewable(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := modeltest.New(t, modeltest.Always(modeltest.Review("", 2, overflow), modeltest.Verdict("dismissed", "Every caller sets Count.")))
	u := explore(t, shop(t), 120, 30, func(c *config.Config) { c.Model = server.Endpoint("openai") })
	u.press("r").sees("0 findings", "1 dismissed").seesNo(overflow.Title)
	u.press("L", "dismissed", "enter").sees(overflow.Title, "Every caller sets Count.")
}

func TestPromptShowsInEachMode(t *testing.T) {
	u := explore(t, shop(t), 120, 120).press("M").sees("context: graph", "item.Count", "amountDue")
	u.press("m").sees("context: rag").press("m", "m").sees("context: diff", "item.Count").seesNo("amountDue")
}

func TestFollowUpQuestions(t *testing.T) {
	u := explore(t, shop(t), 100, 30, withModel(t, modeltest.Reply{Text: "It is `safe`."}, modeltest.Reply{Text: "Quite sure."}))
	u.press("i", "Is it safe?", "enter").sees("› Is it safe?", "It is safe.")
	u.press("i", "Sure?", "enter").sees("It is safe.", "Quite sure.").press("esc").sees("item.Count")
}

func TestCommentsOnALineARangeAndAFile(t *testing.T) {
	u := explore(t, shop(t), 120, 50)
	u.press("c", "Why drop this?", "enter").sees("Why drop this?", "✓ accepted")
	u.press("jj", "v", "jj", "c", "half a th", "esc", "c", "ought", "enter").sees("half a thought", "lines 15–17")
	u.press("}", "kkk", "c", "Needless file", "enter", "y")
	text := u.copied()
	for _, want := range []string{"cart/cart.go:15", "cart/cart.go:15-17", "Needless file"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
	u.press("u").seesNo("Needless file")
}

func TestViewedHunksCollapseUntilTheyChange(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 30).press("space").isAt("cart/cart.go", 26).seesNo("item.Count")
	u.press("space").isAt("notes.txt", 3).sees("1/2 viewed").press("u").seesNo("1/2 viewed").press("[", "space")
	explore(t, repo, 120, 30).isAt("notes.txt", 3)

	repo.Write(testrepo.Files{"cart/cart.go": strings.Replace(changedCart, "< 1", "<= 0", 1)})
	explore(t, repo, 120, 30).isAt("cart/cart.go", 26).press("gg").seesNo("item.Count").sees("viewed · line 15")
}

func TestAnotherProcessesFindingsAppear(t *testing.T) {
	repo := shop(t)
	u := explore(t, repo, 120, 30)
	explore(t, repo, 120, 30).press("c", "From elsewhere", "enter")
	u.Update(storePoll{})
	u.settle()
	u.sees("From elsewhere")
}

func TestATallFindingGetsRoomOnASmallScreen(t *testing.T) {
	tall := overflow
	tall.Body = strings.Repeat("- a point\n", 9) + "- the last point"
	u := explore(t, shop(t), 80, 24, withModel(t, modeltest.Review("", 6, tall)))
	u.press("r").sees("15 +", tall.Title, "the last point", "a accept").press("j").sees("Impact", "Checkout")
}
