package forge

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/finding"
	"ripple/internal/testkit/forgetest"
)

func (f *fixture) threads() []Thread {
	f.t.Helper()
	threads, err := f.client.Threads(f.t.Context(), Request{Number: forgetest.Number, HeadCommit: f.Head})
	if err != nil {
		f.t.Fatal(err)
	}
	return threads
}

// draftAnswers begins four threads, and drafts a reply to the last two, and a mark on the one of those that is on code.
func (f *fixture) draftAnswers() {
	f.Notes = []forgetest.Note{
		{ID: 1, Path: "b.go", New: 1, Body: "settled", Resolved: true}, {ID: 2, Path: "b.go", New: 1, Body: "old", Outdated: true},
		{ID: 3, Path: "new.go", Old: 20, Body: "why?"}, {ID: 4, Author: "grace", Body: "Ping @ada"},
	}
	threads := f.threads()
	f.post.Findings, f.post.Replies = nil, []finding.Reply{
		{ID: "reply-a", Thread: threads[2].ID, Resolve: true}, {ID: "reply-b", Thread: threads[2].ID, Text: "Because, @grace.\n/close"},
		{ID: "reply-c", Thread: threads[3].ID, Text: "Here."},
	}
}

func (f *fixture) wantAnswered() {
	f.t.Helper()
	var got []string
	for _, t := range f.threads() {
		got = append(got, fmt.Sprint(t.Resolved, t.Outdated, len(t.Comments)))
	}
	if want := []string{"true false 1", "false true 1", "true false 2", "false false 2"}; !slices.Equal(got, want) {
		f.t.Errorf("the threads are %q", got)
	}
}

func TestRepliesAreSentOnce(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.draftAnswers()
		if !f.send(finding.Draft).Empty() {
			f.t.Errorf("a draft sent %v", f.Writes)
		}
		for range 2 {
			if plan := f.send(finding.Comment); len(plan.Settled) != 3 || len(f.Writes) != 3 {
				f.t.Errorf("settled %v with %v", plan.Settled, f.Writes)
			}
		}
		f.wantAnswered()
		if body := f.Notes[4].Body; !strings.Contains(body, "@grace") || strings.Contains(body, "\n/close") || strings.Contains(f.Notes[5].Body, "@ada") {
			f.t.Errorf("sent %q and %q", body, f.Notes[5].Body)
		}
	})
}

func TestAFailedReplyIsNeitherLostNorRepeated(t *testing.T) {
	for _, arrived := range []bool{false, true} {
		onBoth(t, func(f *fixture) {
			f.draftAnswers()
			second := map[Kind]string{GitHub: "POST /issues/7/comments", GitLab: "POST /4/notes"}[f.client.Project.Kind]
			f.Faults = []forgetest.Fault{{Request: second, Status: http.StatusBadGateway, After: arrived}}
			if plan, err := f.try(finding.Comment); !strings.Contains(fmt.Sprint(err), "your draft is kept") || !slices.Equal(plan.Settled, []string{"reply-b"}) {
				f.t.Errorf("got %v, and settled %v", err, plan.Settled)
			}
			f.send(finding.Comment)
			f.wantAnswered()
		})
	}
}

func TestARefusalToResolveHoldsNoReplyUp(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.draftAnswers()
		f.ReadOnly = true
		plan, err := f.try(finding.Comment)
		if message := fmt.Sprint(err); !strings.Contains(message, "use a token that is allowed to") || !strings.Contains(message, "--discard") || len(plan.Settled) != 2 {
			f.t.Errorf("got %v, and settled %v", err, plan.Settled)
		}
	})
}

func TestADraftThatCannotBeSentStays(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.draftAnswers()
		f.post.Replies = []finding.Reply{{ID: "reply-a", Thread: "7-00000000", Text: "x"}, {ID: "reply-b", Thread: f.threads()[3].ID, Resolve: true}}
		if plan := f.send(finding.Comment); len(plan.Settled) > 0 || !strings.Contains(plan.Preview(), "is gone") || !strings.Contains(plan.Preview(), "stays open") {
			f.t.Errorf("settled %v after\n%s", plan.Settled, plan.Preview())
		}
	})
	f := newFixture(t, GitHub)
	f.draftAnswers()
	f.BeginReview("")
	if f.wantFailure("pending review"); len(f.Writes) > 0 {
		t.Errorf("sent %v", f.Writes)
	}
}

func TestThreadsShowWithoutGraphQL(t *testing.T) {
	f := newFixture(t, GitHub)
	f.draftAnswers()
	f.Faults = []forgetest.Fault{{Request: "POST /graphql", Status: http.StatusForbidden}}
	threads, err := f.client.Threads(t.Context(), Request{Number: forgetest.Number})
	if _, partial := errors.AsType[StateError](err); !partial || len(threads) != 4 || !strings.Contains(err.Error(), "cannot tell which threads are resolved") {
		t.Errorf("got %d threads and %v", len(threads), err)
	}
}

func TestRequestsThatWaitComeFirst(t *testing.T) {
	onBoth(t, func(f *fixture) {
		words := map[Kind][3]string{GitHub: {"timed_out", "in_progress", "team"}, GitLab: {"failed", "running", "me"}}[f.client.Project.Kind]
		f.Others = []forgetest.Other{
			{Number: 1, Author: "ada", Reviewer: "me", Checks: words[0]}, {Number: 2, Author: "ada", Reviewer: words[2], Checks: "success"},
			{Number: 3, Author: "me", Checks: words[1]}, {Number: 4, Author: "ada", Reviewer: "grace"},
		}
		list, err := f.client.List(f.t.Context(), 4)
		var got []string
		for _, r := range list.Requests {
			got = append(got, fmt.Sprintf("%d %s %s", r.Number, r.Checks, r.Standing()))
		}
		if want := []string{"2 passing waits for you", "1 failing waits for you", "3 running yours", "4 none "}; !slices.Equal(got, want) || list.Total != 5 {
			f.t.Errorf("got %q of %d, %v", got, list.Total, err)
		}
		for _, path := range []string{"/user", "/user/teams", "/4/check-runs", "/4"} {
			f.Faults = append(f.Faults, forgetest.Fault{Request: "GET " + path, Status: http.StatusForbidden})
		}
		if list, err = f.client.List(f.t.Context(), 1); err != nil || len(list.Notes) != 2 || list.Requests[0].Checks != UnknownChecks {
			f.t.Errorf("got %+v, %v", list, err)
		}
	})
}
