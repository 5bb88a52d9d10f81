package forge

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/go-github/v93/github"

	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// gitHubState is what a pull request already holds.
type gitHubState struct {
	reviews []*github.PullRequestReview
	keys    map[string]bool
	// draft is the user's pending review. It is ours if all that it holds is part of the post.
	draft       *github.PullRequestReview
	draftIsOurs bool
}

func (g *gitHub) plan(ctx context.Context, p *Plan) error {
	state, err := g.state(ctx, p)
	if err != nil {
		return err
	}
	findings, submission := p.unposted(state.keys)
	more := len(findings) > 0 || submission.Key() != ""
	vote := (submission.Verdict == finding.Approve || submission.Verdict == finding.RequestChanges) && !g.hasVoted(ctx, p, state.reviews)
	p.pendingStays = state.draft != nil && !state.draftIsOurs
	switch {
	case state.draftIsOurs && submission.Verdict != finding.Draft:
		g.planSubmit(p, state.draft, more)
	case state.draft != nil && (more || vote):
		return errPending
	case state.draft != nil:
		p.Notes = append(p.Notes, "Your pending review stays as it is.")
	case vote:
		more = true
	}
	if !more {
		return nil
	}
	return g.planReviews(ctx, p, findings, submission)
}

func (g *gitHub) state(ctx context.Context, p *Plan) (gitHubState, error) {
	number := p.post.Number
	reviews, err := g.reviews(ctx, number)
	if err != nil {
		return gitHubState{}, err
	}
	comments, err := g.lineComments(ctx, number)
	if err != nil {
		return gitHubState{}, err
	}
	state := gitHubState{reviews: reviews, keys: map[string]bool{}}
	for _, review := range reviews {
		if keysIn(state.keys, review.GetBody()); review.GetState() == pending {
			state.draft = review
		}
	}
	if state.draft != nil {
		drafted, err := gitHubPages(func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
			return g.api.PullRequests.ListReviewComments(ctx, g.owner, g.repo, number, state.draft.GetID(), &page)
		})
		if err != nil {
			return gitHubState{}, err
		}
		comments = append(comments, drafted...)
		state.draftIsOurs = state.draft.GetCommitID() == p.post.Head && p.wants(state.draft.GetBody()) &&
			!slices.ContainsFunc(drafted, func(c *github.PullRequestComment) bool { return !p.wants(c.GetBody()) })
	}
	for _, comment := range comments {
		keysIn(state.keys, comment.GetBody())
	}
	return state, nil
}

// hasVoted reports whether the user's latest verdict is this one, on this head.
func (g *gitHub) hasVoted(ctx context.Context, p *Plan, reviews []*github.PullRequestReview) bool {
	verdicts := map[string]finding.Verdict{"APPROVED": finding.Approve, "CHANGES_REQUESTED": finding.RequestChanges}
	votes := slices.DeleteFunc(slices.Clone(reviews), func(r *github.PullRequestReview) bool { return verdicts[r.GetState()] == "" })
	if len(votes) == 0 {
		return false
	}
	user, err := g.user(ctx) // a job's token may not ask, and then ripple's marker has to tell
	for _, vote := range slices.Backward(votes) {
		_, keys := export.Unmark(vote.GetBody())
		isOwn := len(keys) > 0
		if err == nil {
			isOwn = vote.GetUser().GetLogin() == user
		}
		if isOwn {
			return verdicts[vote.GetState()] == p.post.Verdict && vote.GetCommitID() == p.post.Head
		}
	}
	return false
}

// planSubmit publishes the draft that an earlier post left. If a review follows, that one carries the verdict.
func (g *gitHub) planSubmit(p *Plan, draft *github.PullRequestReview, followed bool) {
	verdict := p.post.Verdict
	if followed {
		verdict = finding.Comment
	}
	p.Actions = append(p.Actions, fmt.Sprintf("Submit the draft review that ripple left, as %q.", verdict))
	p.then(func(ctx context.Context) error {
		_, _, err := g.api.PullRequests.SubmitReview(ctx, g.owner, g.repo, p.post.Number, draft.GetID(),
			github.PullRequestSubmitReviewRequest{Body: draft.Body, Event: export.GitHubEvent(verdict)})
		return err
	})
}

// planReviews sends one review, and further ones only for what that has no room for.
func (g *gitHub) planReviews(ctx context.Context, p *Plan, findings []finding.Finding, submission Submission) error {
	diffs, err := g.diffs(ctx, p.post.Number)
	if err != nil {
		return err
	}
	for {
		var later []finding.Finding
		if submission.Verdict != finding.Draft { // there can be only one draft
			findings, later = diffs.GitHubBatch(findings)
		}
		review, err := p.post.Style.GitHubReview(findings, diffs, p.post.Head, submission)
		if err != nil {
			return err
		}
		review.Left = append(review.Left, later...)
		g.planReview(p, review, submission.Verdict)
		if len(review.Left) == 0 {
			return nil
		}
		if submission.Verdict == finding.Draft {
			p.noteNoRoom(review.Left)
			return nil
		}
		findings, submission = review.Left, Submission{Verdict: finding.Comment}
	}
}

func (g *gitHub) planReview(p *Plan, review export.GitHubReview, verdict finding.Verdict) {
	request := &github.PullRequestReviewRequest{CommitID: &review.CommitID, Body: &review.Body, Event: optional(review.Event)}
	for _, c := range review.Comments {
		p.show(lineName(c.Path, cmp.Or(c.StartLine, c.Line), c.Line, c.Side == "LEFT"), c.Body)
		request.Comments = append(request.Comments, &github.DraftReviewComment{
			Path: &c.Path, Body: &c.Body, Line: &c.Line, Side: &c.Side, StartLine: optional(c.StartLine), StartSide: optional(c.StartSide),
		})
	}
	p.show(wholeRequest, review.Body)
	p.Actions = append(p.Actions, fmt.Sprintf("Send one review with %s, as %q.", text.Count(len(review.Comments), "inline comment"), verdict))
	p.pause()
	p.then(func(ctx context.Context) error {
		_, _, err := g.api.PullRequests.CreateReview(ctx, g.owner, g.repo, p.post.Number, request)
		return err
	})
}

// diffs returns GitHub's own hunks: one comment outside them would fail the whole review.
func (g *gitHub) diffs(ctx context.Context, number int) (export.Diffs, error) {
	files, err := gitHubPages(func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return g.api.PullRequests.ListFiles(ctx, g.owner, g.repo, number, &page)
	})
	diffs := make(export.Diffs, len(files))
	for i, f := range files {
		diffs[i] = export.FileDiff{Path: f.GetFilename(), OldPath: cmp.Or(f.GetPreviousFilename(), f.GetFilename()), Hunks: parseHunks(f.GetPatch())}
	}
	return diffs, err
}

// optional leaves a zero value out of a request.
func optional[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
