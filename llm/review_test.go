package llm_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ripple/internal/data/finding"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/llm"
)

func TestABugInAHelperIsFoundAndVerifiedByEveryProvider(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	for _, provider := range []string{"openai", "azure", "anthropic", "ollama"} {
		server := modeltest.New(t, modeltest.Always(
			modeltest.Reply{Calls: []modeltest.Call{{Name: "callers", Arguments: `{"symbol":"Bill"}`}, {Name: "nonsense", Arguments: "{}"}}},
			modeltest.Review("Shares the bill.", 6, offByOne), modeltest.Verdict("confirmed", "Close lets one guest through.")))
		f.settings.Model = server.Endpoint(provider)
		var calls []string
		result := f.review(llm.Job{OnEvent: func(e llm.Event) {
			if e.Kind == llm.ToolCall {
				calls = append(calls, e.Text)
			}
		}})
		if len(result.Findings) != 1 || result.Score != 6 || result.Usage != (llm.Usage{Input: 300, Output: 60, Requests: 3}) || calls[0] != "callers Bill" {
			t.Fatalf("%s: got %+v after %q", provider, result, calls)
		}
		if got := result.Findings[0]; got.Unverified || got.State != finding.Open || got.Evidence[0].File != "bill.go" {
			t.Errorf("%s: got %+v", provider, got)
		}
		requests, sent := server.Requests(), f.prompts("")[0]
		if requests[0].Text != sent.System+"\n\n"+sent.User || fmt.Sprint(requests[0].Tools) != fmt.Sprint(sent.Tools) {
			t.Errorf("%s: the first request is not the one that Prompts shows:\n%s", provider, requests[0].Text)
		}
		expect(t, requests[1].Text, "table.go:7 in Close", `no tool named "nonsense"`)
		expect(t, requests[2].Text, offByOne.Title, "amount / (n - 1)", "if guests == 0")
	}
}

func TestOnlyAClearVerdictDismisses(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	for want, second := range map[string]modeltest.Reply{
		"dismissed false Guarded.":                         modeltest.Verdict("dismissed", "Guarded."),
		"open true Hard to say.":                           modeltest.Verdict("unclear", "Hard to say."),
		"open true The second pass gave no clear verdict.": modeltest.Review("Again.", 1),
		"open true The second pass failed.":                {Status: 401},
	} {
		f.serve(modeltest.Always(modeltest.Review("", 6, offByOne, offByOne), second))
		found := f.review(llm.Job{}).Findings
		if got := fmt.Sprint(found[0].State, " ", found[0].Unverified, " ", found[0].Reason); got != want || len(found) != 1 {
			t.Errorf("got %q of %d, want %q", got, len(found), want)
		}
	}
}

func TestARejectedFindingIsNeitherOpenedNorVerifiedAgain(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	server := f.serve(modeltest.Always(modeltest.Review("", 6, offByOne)))
	rejected := finding.Finding{File: "split.go", Line: 5, EndLine: 5, Side: "new", Title: "Division by zero for one guest", State: finding.Rejected}
	found := f.review(llm.Job{Rejected: []finding.Finding{rejected}}).Findings
	if len(found) != 1 || found[0].State != finding.Rejected || len(server.Requests()) != 1 {
		t.Errorf("got %+v after %d requests", found, len(server.Requests()))
	}
}

func TestFaults(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	good, now := modeltest.Review("Fine.", 1), map[string]string{"Retry-After-Ms": "1"}
	dropped, cutOff, prose := good, good, modeltest.Reply{Text: "Looks good."}
	dropped.Drop, cutOff.CutOff = true, true
	for name, c := range map[string]struct {
		replies  []modeltest.Reply
		requests int
		err      string
	}{
		"rate limit, then 503":  {[]modeltest.Reply{{Status: 429, Header: now}, {Status: 503, Header: now}, good}, 3, ""},
		"500 for ever":          {[]modeltest.Reply{{Status: 500, Header: now}}, 4, "500"},
		"a wait of an hour":     {[]modeltest.Reply{{Status: 429, Header: map[string]string{"Retry-After": "3600"}}}, 1, "try again in 1h"},
		"spent quota":           {[]modeltest.Reply{{Status: 429, Code: "insufficient_quota"}}, 1, "quota"},
		"dropped once":          {[]modeltest.Reply{dropped, good}, 2, ""},
		"cut off once":          {[]modeltest.Reply{cutOff, good}, 2, ""},
		"malformed once":        {[]modeltest.Reply{prose, good}, 2, ""},
		"empty once":            {[]modeltest.Reply{{}, good}, 2, ""},
		"dropped twice":         {[]modeltest.Reply{dropped}, 2, "broke off"},
		"cut off twice":         {[]modeltest.Reply{cutOff}, 2, "cut off"},
		"two different faults":  {[]modeltest.Reply{dropped, prose, good}, 2, "malformed"},
		"tool calls for ever":   {[]modeltest.Reply{{Calls: []modeltest.Call{{Name: "diff", Arguments: "{"}}}}, 6, "malformed"},
		"one body, not streams": {[]modeltest.Reply{{Text: good.Text, Whole: true}}, 1, ""},
	} {
		server := f.serve(modeltest.Always(c.replies...))
		_, err := f.reviewer().Review(t.Context(), llm.Job{Fresh: true})
		if n := len(server.Requests()); n != c.requests || (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %v after %d requests", name, err, n)
		}
	}
	f.settings.Timeout = 30 * time.Millisecond
	f.serve(modeltest.Always(modeltest.Reply{Wait: make(chan struct{})}))
	if _, err := f.reviewer().Review(t.Context(), llm.Job{Fresh: true}); !strings.Contains(fmt.Sprint(err), "timed out") {
		t.Errorf("silence: got %v", err)
	}
}

// manyFiles is a change of n chapters: edits to 00.py and on, each of which returns "text" and its number.
func manyFiles(t *testing.T, n int) *fixture {
	base, edits := testrepo.Files{}, testrepo.Files{}
	for i := range n {
		name := fmt.Sprintf("%02d.py", i)
		base[name], edits[name] = fmt.Sprintf("def f%d(): pass\n", i), fmt.Sprintf("def f%d(): return 'text %02d'\n", i, i)
	}
	f := newFixture(t, base, edits)
	f.settings.Verify = false
	return f
}

var onFirstFile = modeltest.Finding{File: "00.py", Line: 1, Quote: "text 00", Title: "First"}

func TestAFaultKeepsTheFindingsSoFarAndAFatalOneStopsTheRest(t *testing.T) {
	f := manyFiles(t, 8)
	f.settings.Parallel = 1
	server := f.serve(modeltest.Always(modeltest.Review("", 3, onFirstFile), modeltest.Reply{Status: 429, Code: "insufficient_quota"}))
	result, err := f.reviewer().Review(t.Context(), llm.Job{})
	expect(t, fmt.Sprint(err), "7 of 8 hunks are not reviewed", "quota")
	if len(result.Findings) != 1 || len(server.Requests()) != 2 {
		t.Errorf("got %+v after %d requests", result, len(server.Requests()))
	}
}

func TestCancellingKeepsTheFindingsSoFar(t *testing.T) {
	f := manyFiles(t, 3)
	f.serve(func(r modeltest.Request) modeltest.Reply {
		if strings.Contains(r.Text, "text 00") {
			return modeltest.Review("", 3, onFirstFile)
		}
		return modeltest.Reply{Wait: make(chan struct{})}
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := f.reviewer().Review(ctx, llm.Job{OnEvent: func(e llm.Event) {
		if e.Kind == llm.Found {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(result.Findings) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestHunksRunInParallelWithinTheLimit(t *testing.T) {
	f := manyFiles(t, 9)
	f.settings.Parallel = 3
	var running, most atomic.Int32
	full := make(chan struct{})
	f.serve(func(r modeltest.Request) modeltest.Reply {
		defer running.Add(-1)
		n := running.Add(1)
		if n > 3 {
			t.Errorf("%d requests at once", n)
		}
		if n == 3 && most.Swap(n) == 0 {
			close(full)
		}
		if !strings.Contains(r.Text, "text 00") {
			<-full
		}
		return modeltest.Review("Same.", 3, onFirstFile)
	})
	if result := f.review(llm.Job{}); result.Reviewed != 9 || len(result.Findings) != 1 {
		t.Errorf("every hunk made the same finding, which must merge: got %+v", result)
	}
}

func TestAWholeReviewIsSummedUpWithinTheBudget(t *testing.T) {
	f := manyFiles(t, 12)
	f.settings.Budget = 500
	var n atomic.Int32
	server := f.serve(func(r modeltest.Request) modeltest.Reply {
		if strings.HasPrefix(r.Text, "You sum up") {
			return modeltest.Review("All in all.", 4)
		}
		return modeltest.Review(fmt.Sprint(n.Add(1), strings.Repeat(" word", 60)), 2)
	})
	if result := f.review(llm.Job{}); result.Summary != "All in all." || result.Score != 4 || len(server.Requests()) < 12+2 {
		t.Errorf("got %+v after %d requests", result, len(server.Requests()))
	}
}

func TestAnAnswerIsKeptUntilItsHunkOrContextChanges(t *testing.T) {
	padded := func(top, last string) testrepo.Files {
		return testrepo.Files{"bill.go": "package shop\n" + top + strings.Repeat("\n", 9) + "func Bill(total, guests int) int {\n\t_ = total\n\t_ = total\n" + last + "}\n"}
	}
	f := newFixture(t, shop, nil)
	f.repo.Commit("Pad", padded("", ""))
	f.repo.Git("branch", "-f", "main")
	f.repo.Write(padded("", "\treturn share(total, guests)\n"))
	server := f.serve(func(r modeltest.Request) modeltest.Reply {
		if strings.Contains(r.Text, "+14 ") {
			return modeltest.Review("", 1, modeltest.Finding{File: "bill.go", Line: 13, Quote: "_ = total", Title: "The second twin"})
		}
		return modeltest.Review("", 1)
	})
	f.review(llm.Job{})
	if again := f.review(llm.Job{}); again.Usage != (llm.Usage{Cached: 2}) || len(server.Requests()) != 2 {
		t.Errorf("a second run cost %+v", again.Usage)
	}
	f.repo.Commit("Move", padded("// One more line.\n", ""))
	f.repo.Git("branch", "-f", "main")
	f.repo.Write(padded("// One more line.\n", "\treturn share(total, guests)\n"))
	if moved := f.review(llm.Job{}); moved.Usage.Requests != 0 || moved.Findings[0].Line != 14 {
		t.Errorf("nothing should be paid for, and the finding should move: got %+v", moved)
	}
	f.repo.Write(testrepo.Files{"split.go": strings.Replace(shop["split.go"], "n - 1", "n", 1)})
	if changed := f.review(llm.Job{}); changed.Usage.Requests != 1 {
		t.Errorf("the helper's hunk and its caller's should be paid for, together: got %+v", changed.Usage)
	}
}

func TestAQuestionFollowsOnFromAFinding(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	server := f.serve(modeltest.Always(modeltest.Reply{Text: "<think>Hm.</think>Use n."}))
	about := finding.Finding{File: "split.go", Line: 5, EndLine: 5, Side: "new", Title: offByOne.Title}
	answer, _, err := f.reviewer().Ask(t.Context(), llm.Job{}, llm.Question{Text: "And the fix?", Finding: &about, Earlier: []llm.Exchange{{Question: "Why?", Answer: "Because."}}})
	if err != nil || answer != "Use n." {
		t.Fatalf("got %q, %v", answer, err)
	}
	expect(t, allText(server), offByOne.Title, "return share(total, guests)", "Why?\n\nBecause.\n\nAnd the fix?")
}

func TestWithNoModelNothingIsSent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "lies-around")
	if _, err := newFixture(t, shop, shareTheBill).reviewer().Review(t.Context(), llm.Job{}); !errors.Is(err, llm.ErrNoModel) {
		t.Errorf("got %v", err)
	}
}

func TestAScoreDoesNotRestOnADismissedFinding(t *testing.T) {
	f := newFixture(t, shop, shareTheBill)
	for verdict, want := range map[string]int{"dismissed": 4, "confirmed": 9, "unclear": 9} {
		f.serve(modeltest.Always(modeltest.Review("Shares.", 9, offByOne), modeltest.Verdict(verdict, "So.")))
		if got := f.review(llm.Job{}).Score; got != want {
			t.Errorf("%s: score %d, want %d", verdict, got, want)
		}
	}
}
