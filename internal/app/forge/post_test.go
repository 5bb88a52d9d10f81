package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/testkit/forgetest"
)

// fixture is a client and its server, whose request changes a renamed file that is on the list's second page.
type fixture struct {
	*forgetest.Server
	t      *testing.T
	client *Client
	post   Post
	waits  []time.Duration
}

func newFixture(t *testing.T, kind Kind) *fixture {
	t.Setenv("PATH", "") // no gh or glab
	start, path := forgetest.GitHub, "acme/shop"
	if kind == GitLab {
		start, path = forgetest.GitLab, "acme/web/shop"
	}
	f := &fixture{Server: start(), t: t}
	t.Cleanup(f.Close)
	if schemas := gitHubSchemas(t); kind == GitHub && schemas != nil {
		t.Cleanup(func() {
			for _, exchange := range f.Traffic {
				if err := schemas.check(exchange); err != nil {
					t.Errorf("%s %s: %v", exchange.Method, exchange.URL, err)
				}
			}
		})
	}
	f.Files = []forgetest.File{{Path: "large.go"}, {Path: "b.go", Patch: "@@ -0,0 +1 @@\n+b"}, {
		Path: "new.go", OldPath: "old.go",
		Patch: "@@ -4,3 +4,4 @@ func f() {\n four\n-five\n+5\n+5.5\n six\n@@ -19,3 +20,2 @@\n nineteen\n-twenty\n last\n\\ No newline at end of file",
	}}
	f.post = Post{Number: forgetest.Number, Head: f.Head, Findings: []finding.Finding{
		{ID: "range", File: "new.go", Line: 4, EndLine: 6, Title: "A", Suggestion: "x"},
		{ID: "kept", File: "new.go", Line: 7, Title: "B"},
		{ID: "deleted", File: "old.go", Side: change.Old, Line: 20, Title: "C"},
		{ID: "old-range", File: "old.go", Side: change.Old, Line: 4, EndLine: 5, Title: "D"},
		{ID: "two-hunks", File: "new.go", Line: 6, EndLine: 20, Title: "E"},
		{ID: "caller", File: "main.go", Line: 9, Title: "F", Evidence: []finding.Evidence{{File: "b.go", Line: 1}}},
		{ID: "no-patch", File: "large.go", Line: 1, Title: "G"},
	}}
	env := envOf("GH_ENTERPRISE_TOKEN="+forgetest.Token, "GITLAB_TOKEN="+forgetest.Token)
	var err error
	if f.client, err = env.Connect(t.Context(), Project{Kind: kind, Site: f.URL, Path: path}); err != nil {
		t.Fatal(err)
	}
	f.client.transport.wait = func(_ context.Context, pause time.Duration) error {
		f.waits = append(f.waits, pause)
		return nil
	}
	return f
}

func onBoth(t *testing.T, test func(*fixture)) {
	for _, kind := range []Kind{GitHub, GitLab} {
		t.Run(string(kind), func(t *testing.T) { test(newFixture(t, kind)) })
	}
}

func (f *fixture) try(verdict finding.Verdict) (*Plan, error) {
	f.post.Verdict = verdict
	plan, err := f.client.Plan(f.t.Context(), f.post)
	if err == nil {
		_, err = plan.Send(f.t.Context())
	}
	return plan, err
}

func (f *fixture) send(verdict finding.Verdict) *Plan {
	f.t.Helper()
	plan, err := f.try(verdict)
	if err != nil {
		f.t.Fatal(err)
	}
	return plan
}

func (f *fixture) wantFailure(want string) {
	f.t.Helper()
	if _, err := f.try(finding.Comment); err == nil || !strings.Contains(err.Error(), want) {
		f.t.Fatalf("got %v, want %q", err, want)
	}
}

// wantEachOnce checks what everyone can read on the request.
func (f *fixture) wantEachOnce() {
	f.t.Helper()
	threads, err := f.client.Threads(f.t.Context(), Request{Number: forgetest.Number, HeadCommit: f.Head})
	times := map[string]int{}
	for _, thread := range threads {
		for _, id := range thread.Comments[0].Findings {
			times[id]++
		}
	}
	for _, posted := range f.post.Findings {
		if times[posted.ID] != 1 {
			f.t.Errorf("%s is there %d times (%v)", posted.ID, times[posted.ID], err)
		}
	}
}

func TestCommentsLandOnTheirLinesOnce(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.post.Comment = "Nearly there."
		f.send(finding.Comment)
		var got []string
		for _, n := range f.Notes[:6] {
			got = append(got, fmt.Sprintf("%s from %d to -%d +%d", n.Path, n.Start, n.Old, n.New))
		}
		kept := map[Kind]string{GitHub: "-0 +7", GitLab: "-6 +7"}[f.client.Project.Kind]
		want := []string{
			"new.go from 4 to -0 +6", "new.go from 0 to " + kept, "new.go from 0 to -20 +0",
			"new.go from 4 to -5 +0", "new.go from 6 to " + kept, "b.go from 0 to -0 +1",
		}
		if !slices.Equal(got, want) {
			f.t.Errorf("got %q", got)
		}
		writes := len(f.Writes)
		if again := f.send(finding.Comment); !again.Empty() || len(f.Writes) != writes {
			f.t.Errorf("posting again sent %v", f.Writes[writes:])
		}
		f.post.Findings = append(f.post.Findings, finding.Finding{ID: "later", File: "b.go", Line: 1, Title: "H"})
		if preview := f.send(finding.Comment).Preview(); strings.Contains(preview, "Nearly") || !strings.Contains(preview, "On b.go:1:") {
			f.t.Errorf("the preview is\n%s", preview)
		}
		f.wantEachOnce()
	})
}

func TestAVerdictIsGivenOnce(t *testing.T) {
	for verdict, want := range map[finding.Verdict]string{finding.Approve: "APPROVED", finding.RequestChanges: "CHANGES_REQUESTED"} {
		onBoth(t, func(f *fixture) {
			f.post.Findings = nil
			f.send(verdict)
			if f.send(verdict); !slices.Equal(f.Verdicts, []string{want}) {
				f.t.Errorf("got %v, want %s", f.Verdicts, want)
			}
		})
	}
}

func TestADraftIsPublishedByALaterPost(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.send(finding.Draft)
		if !f.send(finding.Draft).Empty() || slices.ContainsFunc(f.Notes, func(n forgetest.Note) bool { return !n.Draft }) {
			f.t.Fatalf("after two drafts: %v", f.Notes)
		}
		f.post.Findings = append(f.post.Findings, finding.Finding{ID: "later", File: "b.go", Line: 1, Title: "H"})
		f.send(finding.Approve)
		if f.wantEachOnce(); f.Verdicts[len(f.Verdicts)-1] != "APPROVED" {
			f.t.Errorf("the verdicts are %v", f.Verdicts)
		}
	})
}

func TestTheUsersPendingReviewStays(t *testing.T) {
	f := newFixture(t, GitHub)
	f.BeginReview("")
	if f.wantFailure("already have a pending review there"); len(f.Writes) > 0 {
		t.Errorf("sent %v", f.Writes)
	}

	f = newFixture(t, GitHub)
	f.send(finding.Draft)
	f.Notes = append(f.Notes, forgetest.Note{Review: 1, Path: "b.go", New: 1, Body: "added on the web", Draft: true})
	if plan := f.send(finding.Comment); f.Verdicts[0] != "PENDING" || !strings.Contains(plan.Preview(), "stays as it is") {
		t.Errorf("the verdicts are %v", f.Verdicts)
	}
}

func TestTheUsersDraftsStay(t *testing.T) {
	f := newFixture(t, GitLab)
	f.Notes = []forgetest.Note{{ID: 1, Body: "half a thought", Draft: true}}
	if plan := f.send(finding.RequestChanges); !f.Notes[0].Draft || !strings.Contains(plan.Preview(), "other drafts there (1) stay") {
		t.Errorf("the draft is %v, after\n%s", f.Notes[0], plan.Preview())
	}
	f.wantEachOnce()
}

func TestAFailureHalfWayRepeatsNothing(t *testing.T) {
	for _, after := range []bool{false, true} {
		for _, fault := range []forgetest.Fault{{Request: "POST /reviews"}, {Request: "POST /draft_notes", Skip: 2}, {Request: "POST /bulk_publish"}} {
			kind := GitLab
			if fault.Request == "POST /reviews" {
				kind = GitHub
			}
			f := newFixture(t, kind)
			fault.Status, fault.After = http.StatusBadGateway, after
			f.Faults = []forgetest.Fault{fault}
			f.wantFailure("answered 502")
			f.send(finding.Comment)
			f.wantEachOnce()
		}
	}
}

func TestALeftoverDraftIsNotPublishedTwice(t *testing.T) {
	f := newFixture(t, GitLab)
	f.send(finding.Draft)
	published := f.Notes[0]
	published.ID, published.Draft = 1, false
	f.Notes = append(f.Notes, published)
	f.send(finding.Comment)
	f.wantEachOnce()
}

func TestAHeadThatMovesAfterThePlanIsNoticed(t *testing.T) {
	onBoth(t, func(f *fixture) {
		plan, _ := f.client.Plan(f.t.Context(), f.post)
		f.Head = "decaf"
		if _, err := plan.Send(f.t.Context()); err == nil || !strings.Contains(err.Error(), "moved from c0ffee to decaf") || len(f.Writes) > 0 {
			f.t.Errorf("got %v, and sent %v", err, f.Writes)
		}
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.Faults = []forgetest.Fault{
			{Request: "GET /7", Status: http.StatusForbidden, Body: "You have exceeded a secondary rate limit"},
			{Request: "GET /7", Status: http.StatusServiceUnavailable},
			{Request: "POST ", Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"7"}}},
		}
		f.send(finding.Comment)
		if f.wantEachOnce(); !slices.Equal(f.waits, []time.Duration{time.Minute, time.Second, 7 * time.Second}) {
			f.t.Errorf("waited %v", f.waits)
		}
		reset := fmt.Sprint(time.Now().Add(time.Hour).Unix())
		f.Faults = []forgetest.Fault{
			{Request: "GET /7", Status: http.StatusForbidden, Header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}},
			{Request: "GET /7", Status: http.StatusForbidden, Body: "Resource not accessible"},
		}
		f.wantFailure("rate limit is reached; try again in")
		f.wantFailure("Resource not accessible")
	})
}

func TestWhatOneReviewHasNoRoomForGoesInAnother(t *testing.T) {
	f := newFixture(t, GitHub)
	for i := range 3 {
		f.post.Findings = append(f.post.Findings, finding.Finding{ID: fmt.Sprint("far-", i), File: "far.go", Title: "Far", Body: strings.Repeat("x", 30_000)})
	}
	f.send(finding.RequestChanges)
	if f.wantEachOnce(); !slices.Equal(f.Verdicts, []string{"CHANGES_REQUESTED", "COMMENTED"}) {
		t.Errorf("the verdicts are %v", f.Verdicts)
	}
}

func TestThreadsAndRequests(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.Notes = []forgetest.Note{
			{ID: 1, Path: "new.go", Start: 5, New: 6, Body: "why?"}, {ID: 2, Path: "new.go", Old: 20, Body: "gone"},
			{ID: 3, Path: "new.go", New: 6, ReplyTo: 1, Body: "because"}, {ID: 4, Path: "b.go", New: 1, Outdated: true}, {ID: 5, Body: "thanks"},
		}
		number, _ := f.client.Find(f.t.Context(), forgetest.Branch, []Project{f.client.Project})
		request, err := f.client.Request(f.t.Context(), number)
		if err != nil || request.Description != "Floats lose money." || request.BaseBranch != "release" || request.BaseCommit != f.Base {
			f.t.Fatalf("got %+v, %v", request, err)
		}
		threads, err := f.client.Threads(f.t.Context(), request)
		var got []string
		for _, t := range threads {
			got = append(got, fmt.Sprintln(t.File, t.Line, t.EndLine, t.Side, t.Outdated, len(t.Comments)))
		}
		if want := "new.go 5 6 new false 2\nnew.go 20 20 old false 1\nb.go 0 0 new true 1\n 0 0 new false 1\n"; strings.Join(got, "") != want {
			f.t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestATokenDoesNotFollowARedirect(t *testing.T) {
	onBoth(t, func(f *fixture) {
		elsewhere := newFixture(f.t, GitHub)
		f.Faults = []forgetest.Fault{{Request: "GET /7", Status: http.StatusFound, Header: http.Header{"Location": {elsewhere.URL + "/api/v3/user"}}}}
		f.wantFailure("which the token does not belong to")
	})
}

func TestManyCommentsGoToGitHubInSeveralReviews(t *testing.T) {
	for verdict, reviews := range map[finding.Verdict]int{finding.Comment: 3, finding.Draft: 1} {
		f := newFixture(t, GitHub)
		f.post.Findings = nil
		for i := range 70 {
			f.post.Findings = append(f.post.Findings, finding.Finding{ID: fmt.Sprint("id", i), File: "b.go", Line: 1, Title: fmt.Sprint("Point ", i)})
		}
		if f.send(verdict); len(f.Writes) != reviews {
			t.Errorf("%s: wrote %q", verdict, f.Writes)
		}
		f.send(finding.Comment)
		threads, _ := f.client.Threads(t.Context(), Request{Number: forgetest.Number})
		var posted []string
		for _, thread := range threads {
			posted = append(posted, slices.DeleteFunc(thread.Comments[0].Findings, func(id string) bool { return !strings.HasPrefix(id, "id") })...)
		}
		if len(posted) != 70 {
			t.Errorf("%s: %d findings are there", verdict, len(posted))
		}
	}
}

func TestARefusedApprovalIsNotBlamedOnTheToken(t *testing.T) {
	f := newFixture(t, GitLab)
	f.Faults = []forgetest.Fault{{Request: "POST /approve", Status: http.StatusUnauthorized, Body: "401 Unauthorized"}}
	if _, err := f.try(finding.Approve); err == nil || strings.Contains(err.Error(), "token") || !strings.Contains(err.Error(), "approval rules") {
		t.Errorf("got %v", err)
	}
	f.wantEachOnce()
}
