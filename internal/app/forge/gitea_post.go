package forge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// giteaState is what a pull request already holds.
type giteaState struct {
	// keys leaves out those of the draft's own words, which the next submission replaces.
	keys map[string]bool
	vote giteaReview
	// draft is the user's pending review, which any submission publishes. It is ours if all that it holds is part of the post.
	draft       *giteaReview
	draftIsOurs bool
}

func (g *gitea) plan(ctx context.Context, p *Plan) error {
	user, _ := g.user(ctx) // the token may lack the scope, and then ripple's marker has to tell
	isVote := p.post.Verdict == finding.Approve || p.post.Verdict == finding.RequestChanges
	if isVote && user != "" && user == p.Request.Author {
		return errors.New("you cannot approve or request changes on your own request; post the review as a comment")
	}
	state, err := g.state(ctx, p, user)
	if err != nil {
		return err
	}
	findings, submission := p.unposted(state.keys)
	hasVoted := state.vote.State == export.GiteaEvent(submission.Verdict) && state.vote.Commit == p.post.Head
	vote := isVote && !hasVoted
	more := len(findings) > 0 || submission.Key() != "" || vote
	publish := state.draftIsOurs && submission.Verdict != finding.Draft
	p.pendingStays = state.draft != nil && !state.draftIsOurs
	switch {
	case p.pendingStays && more:
		return errPending
	case p.pendingStays:
		p.Notes = append(p.Notes, "Your pending review stays as it is.")
	case publish:
		p.Actions = append(p.Actions, "Publish the draft review that ripple left.")
	}
	if !more && !publish {
		return nil
	}
	return g.planReviews(ctx, p, findings, submission, state.draft)
}

func (g *gitea) state(ctx context.Context, p *Plan, user string) (giteaState, error) {
	state := giteaState{keys: map[string]bool{}}
	reviews, err := g.reviews(ctx, p.post.Number)
	if err != nil {
		return state, err
	}
	comments, err := g.lineComments(ctx, p.post.Number, published(reviews)...)
	if err != nil {
		return state, err
	}
	for _, r := range reviews {
		if r.State != pending {
			keysIn(state.keys, r.Body)
		} else if user == "" || r.User.Login == user { // an administrator sees everyone's
			state.draft = &r
		}
	}
	state.vote = lastVote(reviews, func(r giteaReview) bool {
		if _, keys := export.Unmark(r.Body); user == "" {
			return len(keys) > 0
		}
		return r.User.Login == user
	})
	if draft := state.draft; draft != nil {
		drafted, err := g.lineComments(ctx, p.post.Number, *draft)
		if err != nil {
			return state, err
		}
		comments = append(comments, drafted...)
		// A post that failed half way leaves its comments in a draft with no words.
		ownWords := draft.Body != "" && !p.wants(draft.Body)
		state.draftIsOurs = !ownWords && cmp.Or(draft.Commit, p.post.Head) == p.post.Head && (len(drafted) > 0 || draft.Body != "") &&
			!slices.ContainsFunc(drafted, func(c giteaComment) bool { return !p.wants(c.Body) })
	}
	for _, c := range comments {
		keysIn(state.keys, c.Body)
	}
	return state, nil
}

// planReviews sends one review, and further ones only for what its body has no room for.
func (g *gitea) planReviews(ctx context.Context, p *Plan, findings []finding.Finding, submission Submission, draft *giteaReview) error {
	diffs, err := g.diffs(ctx, p)
	if err != nil {
		return err
	}
	for {
		review, err := p.post.Style.GiteaReview(findings, diffs, p.post.Head, submission)
		if err != nil {
			return err
		}
		isDraft := submission.Verdict == finding.Draft
		if isDraft && draft != nil && len(review.Comments) == 0 && review.Body == draft.Body {
			return nil
		}
		for _, c := range review.Comments {
			line := cmp.Or(c.OldLine, c.NewLine)
			p.show(lineName(c.Path, line, line, c.OldLine > 0), c.Body)
		}
		if review.Body != "" {
			p.show(wholeRequest, review.Body)
		}
		p.Actions = append(p.Actions, fmt.Sprintf("Send one review with %s, as %q.", text.Count(len(review.Comments), "inline comment"), submission.Verdict))
		p.then(func(ctx context.Context) error { return g.send(ctx, p.post.Number, review) })
		if len(review.Left) == 0 {
			return nil
		}
		if isDraft {
			p.noteNoRoom(review.Left)
			return nil
		}
		findings, submission = review.Left, Submission{Verdict: finding.Comment}
	}
}

func (g *gitea) send(ctx context.Context, number int, review export.GiteaReview) error {
	return g.repo.post(ctx, fmt.Sprintf("pulls/%d/reviews", number), review, nil)
}

// diffs returns Gitea's own hunks. It takes a comment on any line, but shows it among the files only on one of these.
func (g *gitea) diffs(ctx context.Context, p *Plan) (export.Diffs, error) {
	var patch []byte
	if err := g.repo.get(ctx, fmt.Sprintf("pulls/%d.diff", p.post.Number), &patch); err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(bytes.NewReader(patch))
	if err != nil {
		return p.post.Diffs, nil //nolint:nilerr // a huge diff comes cut off, and ripple's own is nearly the same
	}
	diffs := make(export.Diffs, len(files))
	for i, f := range files {
		diffs[i] = export.FileDiff{Path: cmp.Or(f.NewName, f.OldName), OldPath: cmp.Or(f.OldName, f.NewName), Hunks: hunksOf(f)}
	}
	return diffs, nil
}
