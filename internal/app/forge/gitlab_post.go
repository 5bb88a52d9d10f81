package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

var errApproval = errors.New("any comments are posted, but GitLab does not let you approve; " +
	"see the request's approval rules, which may bar its author or committers, or ask for your password")

// gitLabPost is one post to a merge request. GitLab has no call that posts a review:
// each note is made a draft, and the drafts are then published.
type gitLabPost struct {
	*gitLab
	*Plan
	number int64
	// drafts holds the ids of the drafts that are part of the post, and others counts the user's other ones.
	drafts []int64
	others int
}

func (g *gitLab) plan(ctx context.Context, plan *Plan) error {
	p := &gitLabPost{gitLab: g, Plan: plan, number: int64(plan.post.Number)}
	version, err := p.version(ctx)
	if err != nil {
		return err
	}
	found, err := p.posted(ctx)
	if err != nil {
		return err
	}
	diffs, err := p.diffs(ctx)
	if err != nil {
		return err
	}
	findings, submission := p.unposted(found)
	notes, err := p.post.Style.GitLabNotes(findings, diffs, version, submission)
	if err != nil {
		return err
	}
	for _, note := range notes {
		p.planDraft(note)
	}
	if p.others > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Your other drafts there (%d) stay as they are, unpublished.", p.others))
	}
	if submission.Verdict == finding.Draft && len(notes) > 0 {
		p.Actions = append(p.Actions, fmt.Sprintf("Leave %s as drafts.", text.Count(len(notes), "comment")))
	} else if n := len(notes) + len(p.drafts); submission.Verdict != finding.Draft && n > 0 {
		p.Actions = append(p.Actions, fmt.Sprintf("Publish %s.", text.Count(n, "comment")))
		p.then(p.publish)
	}
	p.planVerdict(ctx)
	return nil
}

// version returns the commits of the newest diff. They cannot be computed: start moves with the target branch.
func (p *gitLabPost) version(ctx context.Context) (export.GitLabVersion, error) {
	versions, _, err := p.api.MergeRequests.GetMergeRequestDiffVersions(p.project, p.number, nil, gitlab.WithContext(ctx))
	if err != nil || len(versions) == 0 {
		return export.GitLabVersion{}, cmp.Or(err, errors.New("GitLab has not made its diff yet; try again in a moment"))
	}
	v := versions[0]
	return export.GitLabVersion{BaseSHA: v.BaseCommitSHA, StartSHA: v.StartCommitSHA, HeadSHA: v.HeadCommitSHA}, p.checkHead(v.HeadCommitSHA)
}

func (p *gitLabPost) listDrafts(ctx context.Context) ([]*gitlab.DraftNote, error) {
	return gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.DraftNote, *gitlab.Response, error) {
		return p.api.DraftNotes.ListDraftNotes(p.project, p.number, &gitlab.ListDraftNotesOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
}

// posted returns the keys of what is published or drafted, and sorts the drafts into the post's and the others.
func (p *gitLabPost) posted(ctx context.Context) (map[string]bool, error) {
	discussions, err := p.discussions(ctx, p.post.Number)
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, d := range discussions {
		for _, note := range d.Notes {
			keysIn(found, note.Body)
		}
	}
	drafts, err := p.listDrafts(ctx)
	for _, draft := range drafts {
		switch _, keys := export.Unmark(draft.Note); {
		case !p.wants(draft.Note):
			p.others++
		case found[keys[0]]: // a publish that failed half way leaves the drafts of what it did publish
			p.Actions = append(p.Actions, "Remove ripple's leftover draft of "+keys[0]+", which is there already.")
			p.then(func(ctx context.Context) error {
				_, err := p.api.DraftNotes.DeleteDraftNote(p.project, p.number, draft.ID, gitlab.WithContext(ctx))
				return err
			})
		default:
			keysIn(found, draft.Note)
			p.drafts = append(p.drafts, draft.ID)
		}
	}
	return found, err
}

func (p *gitLabPost) diffs(ctx context.Context) (export.Diffs, error) {
	files, err := gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.MergeRequestDiff, *gitlab.Response, error) {
		page.PerPage = 30 // GitLab 17.9 answers 500 to more
		return p.api.MergeRequests.ListMergeRequestDiffs(p.project, p.number, &gitlab.ListMergeRequestDiffsOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
	if status, _ := p.refusal(err); status == http.StatusNotFound { // an old GitLab lacks this list
		return p.post.Diffs, nil
	}
	diffs := make(export.Diffs, len(files))
	for i, f := range files {
		diffs[i] = export.FileDiff{Path: f.NewPath, OldPath: f.OldPath, Hunks: parseHunks(f.Diff)}
	}
	return diffs, err
}

func (p *gitLabPost) planDraft(note export.GitLabNote) {
	draft := &gitlab.CreateDraftNoteOptions{Note: &note.Body}
	where := wholeRequest
	if at := note.Position; at != nil {
		draft.Position = positionOptions(at)
		last := cmp.Or(at.NewLine, at.OldLine)
		first := last
		if r := at.LineRange; r != nil && at.NewLine > 0 {
			first = cmp.Or(r.Start.NewLine, last)
		} else if r != nil {
			first = r.Start.OldLine
		}
		where = lineName(at.NewPath, first, last, at.NewLine == 0)
	}
	p.show(where, note.Body)
	p.then(func(ctx context.Context) error {
		made, _, err := p.api.DraftNotes.CreateDraftNote(p.project, p.number, draft, gitlab.WithContext(ctx))
		if err == nil && made != nil {
			p.drafts = append(p.drafts, made.ID)
		}
		return err
	})
}

func positionOptions(at *export.GitLabPosition) *gitlab.PositionOptions {
	options := &gitlab.PositionOptions{
		BaseSHA: &at.BaseSHA, StartSHA: &at.StartSHA, HeadSHA: &at.HeadSHA, PositionType: &at.PositionType,
		OldPath: &at.OldPath, NewPath: &at.NewPath, OldLine: optional(int64(at.OldLine)), NewLine: optional(int64(at.NewLine)),
	}
	end := func(l export.GitLabLine) *gitlab.LinePositionOptions {
		return &gitlab.LinePositionOptions{LineCode: &l.LineCode, Type: &l.Type, OldLine: optional(int64(l.OldLine)), NewLine: optional(int64(l.NewLine))}
	}
	if r := at.LineRange; r != nil {
		options.LineRange = &gitlab.LineRangeOptions{Start: end(r.Start), End: end(r.End)}
	}
	return options
}

// publish makes one review of the drafts if they are all that the user has. Publishing in bulk takes every draft,
// so beside others, even one that was begun a moment ago, they go one by one.
func (p *gitLabPost) publish(ctx context.Context) error {
	all, err := p.listDrafts(ctx)
	if err != nil {
		return err
	}
	if p.others == 0 && len(all) <= len(p.drafts) {
		_, err := p.api.DraftNotes.PublishAllDraftNotes(p.project, p.number, gitlab.WithContext(ctx))
		return err
	}
	for _, id := range p.drafts {
		if _, err := p.api.DraftNotes.PublishDraftNote(p.project, p.number, id, gitlab.WithContext(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (p *gitLabPost) planVerdict(ctx context.Context) {
	switch p.post.Verdict {
	case finding.Approve:
		approvals, _, err := p.api.MergeRequestApprovals.GetConfiguration(p.project, p.number, gitlab.WithContext(ctx))
		if err == nil && approvals != nil && approvals.UserHasApproved { // a second approval is refused
			return
		}
		p.Actions = append(p.Actions, "Approve the request.")
		p.then(func(ctx context.Context) error {
			_, _, err := p.api.MergeRequestApprovals.ApproveMergeRequest(p.project, p.number,
				&gitlab.ApproveMergeRequestOptions{SHA: &p.post.Head}, gitlab.WithContext(ctx))
			if status, _ := p.refusal(err); status == http.StatusUnauthorized { // the token has just read the request
				return errApproval
			}
			return err
		})
	case finding.RequestChanges:
		p.Actions = append(p.Actions, "Request changes.")
		p.then(p.requestChanges)
	}
}

// requestChanges uses GraphQL, since REST can set the state only together with publishing every draft.
func (p *gitLabPost) requestChanges(ctx context.Context) error {
	var answer struct {
		Data   struct{ MergeRequestRequestChanges struct{ Errors []string } }
		Errors []struct{ Message string }
	}
	_, err := p.api.GraphQL.Do(gitlab.GraphQLQuery{
		Query:     `mutation($path: ID!, $iid: String!) { mergeRequestRequestChanges(input: {projectPath: $path, iid: $iid}) { errors } }`,
		Variables: map[string]any{"path": p.project, "iid": fmt.Sprint(p.number)},
	}, &answer, gitlab.WithContext(ctx))
	reasons := answer.Data.MergeRequestRequestChanges.Errors
	for _, e := range answer.Errors {
		reasons = append(reasons, e.Message)
	}
	if err != nil || len(reasons) == 0 {
		return err
	}
	return fmt.Errorf("the comments are posted, but GitLab did not take the request for changes (%s); you must be one of its reviewers", strings.Join(reasons, ", "))
}
