package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ripple/diff"
	"ripple/internal/app/export"
	"ripple/internal/app/forge"
	"ripple/internal/app/review"
)

// Plan is a post that waits for the user to confirm it: show its Preview, then Send it.
type Plan struct {
	*forge.Plan
	// Moved is true when the request has commits that the review has not seen. The preview says so.
	Moved bool
	// reviewed is the review of the change as the user sees it, which may be behind the request.
	reviewed *review.Review
	replies  review.Replies
}

// Send posts the review, and records a round. It returns a sentence on the outcome.
// It drops the drafts of the replies that have arrived, even if others have not.
func (p *Plan) Send(ctx context.Context) (string, error) {
	outcome, err := p.Plan.Send(ctx)
	if err == nil {
		if err := p.reviewed.RecordRound(); err != nil {
			outcome += " This round of review was " + err.Error() + "."
		}
	}
	return outcome, cmp.Or(err, p.replies.Remove(p.Settled...))
}

// PlanPost works out what posting the accepted findings would send. It writes nothing to the forge.
// For a branch, it looks for the open request that comes from it.
func (s *Session) PlanPost(ctx context.Context, saved *review.Review, submission forge.Submission) (*Plan, error) {
	return s.planPost(ctx, saved, submission, false)
}

// PlanPostAll is like [Session.PlanPost], but takes the open findings too.
func (s *Session) PlanPostAll(ctx context.Context, saved *review.Review, submission forge.Submission) (*Plan, error) {
	return s.planPost(ctx, saved, submission, true)
}

func (s *Session) planPost(ctx context.Context, saved *review.Review, submission forge.Submission, open bool) (*Plan, error) {
	s = s.Whole() // a forge knows the lines of the whole change
	whole, err := s.WholeRequest(ctx)
	if err != nil {
		return nil, err
	}
	client, err := connect(ctx, whole.request.project)
	if err != nil {
		return nil, err
	}
	reviewed := saved
	if saved, err = saved.Follow(whole.Change); err != nil {
		return nil, err
	}
	post := forge.Post{
		Submission: submission, Number: whole.request.number, Head: whole.Change.HeadCommit,
		Findings: s.Narrow(saved.Shared(open)), Style: whole.Style(),
	}
	if post.Diffs, err = export.DiffsOf(whole.Change, post.Findings); err != nil {
		return nil, err
	}
	replies := whole.request.replies(s.Repo)
	if post.Replies, err = replies.List(); err != nil {
		return nil, err
	}
	planned, err := client.Plan(ctx, post)
	if err != nil {
		return nil, err
	}
	// A post whose answer was lost has left these. A mark that stayed would resolve its thread again once it is reopened.
	if err := replies.Remove(planned.Settled...); err != nil {
		return nil, err
	}
	plan, seen := &Plan{Plan: planned, reviewed: reviewed, replies: replies}, saved.Head()
	if s.request == nil {
		seen = s.Change.HeadCommit
	}
	if plan.Moved = cmp.Or(seen, post.Head) != post.Head; plan.Moved {
		plan.Notes = append(plan.Notes, fmt.Sprintf("The head has moved: you reviewed %.7s, and the request is at %.7s. Comments follow their code.", seen, post.Head))
	}
	plan.Notes = append(plan.Notes, LeftOut(saved)...)
	plan.Notes = append(plan.Notes, export.DroppedNotes(post.Findings)...)
	return plan, nil
}

// WholeRequest returns a session of the request that this one shows, or is the branch of.
func (s *Session) WholeRequest(ctx context.Context) (*Session, error) {
	if s = s.Whole(); s.request != nil {
		return s, nil
	}
	remotes := remotesOf(s.Repo)
	branch, isBranch := strings.CutPrefix(s.Change.Key, "branch/")
	if len(remotes) > 0 {
		remotes[0].project = environment().Identify(remotes[0].project, "")
	}
	if !isBranch || len(remotes) == 0 || remotes[0].project.Kind == "" {
		return nil, errors.New("there is no request here; open one with --pr N, --mr N or its address")
	}
	client, err := connect(ctx, remotes[0].project)
	if err != nil {
		return nil, err
	}
	var sources []forge.Project
	for _, r := range remotes {
		if r.project.Host() == client.Project.Host() {
			sources = append(sources, r.project)
		}
	}
	number, err := client.Find(ctx, branch, sources)
	if err != nil || number == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no open request from the branch %q; open one, or use `ripple export`", client.Project.Path, branch))
	}
	return loadRequest(ctx, s.Repo, remotes[0], number, diff.Target{PartOf: s.Change})
}
