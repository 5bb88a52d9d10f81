package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

type gitLab struct {
	api     *gitlab.Client
	project string
}

func newGitLab(web *http.Client, api, path string) (*gitLab, error) {
	client, err := gitlab.NewClient("", gitlab.WithHTTPClient(web), gitlab.WithBaseURL(api), gitlab.WithUserAgent("ripple"),
		gitlab.WithoutRetries(), gitlab.WithNilOptionsOmitted(), gitlab.WithDetailedNotFoundErrors())
	return &gitLab{api: client, project: path}, err
}

func gitLabPages[T any](list func(gitlab.ListOptions) ([]T, *gitlab.Response, error)) ([]T, error) {
	return allPages(func(page int) ([]T, int, error) {
		items, response, err := list(gitlab.ListOptions{Page: int64(page), PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, int(response.NextPage), nil
	})
}

func (g *gitLab) request(ctx context.Context, number int) (Request, error) {
	m, _, err := g.api.MergeRequests.GetMergeRequest(g.project, int64(number), nil, gitlab.WithContext(ctx))
	if err != nil || m == nil {
		return Request{}, cmp.Or(err, errors.New("the answer is empty"))
	}
	r := Request{
		Number: number, Title: m.Title, Description: m.Description, Address: m.WebURL, Open: m.State != "closed" && m.State != "merged",
		BaseBranch: m.TargetBranch, BaseCommit: m.DiffRefs.BaseSha, HeadCommit: cmp.Or(m.SHA, m.DiffRefs.HeadSha),
		StartCommit: m.DiffRefs.StartSha,
	}
	if m.Author != nil {
		r.Author = m.Author.Username
	}
	return r, nil
}

// find checks where each request comes from, since strangers' forks have branches of the same name.
func (g *gitLab) find(ctx context.Context, branch string, sources []Project) (int, error) {
	requests, _, err := g.api.MergeRequests.ListProjectMergeRequests(g.project,
		&gitlab.ListProjectMergeRequestsOptions{State: new("opened"), SourceBranch: &branch}, gitlab.WithContext(ctx))
	if err != nil {
		return 0, err
	}
	for _, m := range requests {
		if m.SourceProjectID == m.TargetProjectID {
			return int(m.IID), nil
		}
		fork, _, err := g.api.Projects.GetProject(m.SourceProjectID, nil, gitlab.WithContext(ctx))
		for _, source := range sources {
			if err == nil && source.Same(Project{Site: source.Site, Path: fork.PathWithNamespace}) {
				return int(m.IID), nil
			}
		}
	}
	return 0, nil
}

func (g *gitLab) discussions(ctx context.Context, number int) ([]*gitlab.Discussion, error) {
	return gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.Discussion, *gitlab.Response, error) {
		return g.api.Discussions.ListMergeRequestDiscussions(g.project, int64(number),
			&gitlab.ListMergeRequestDiscussionsOptions{ListOptions: page}, gitlab.WithContext(ctx))
	})
}

func (g *gitLab) threads(ctx context.Context, r Request) ([]Thread, error) {
	discussions, err := g.discussions(ctx, r.Number)
	var threads []Thread
	for _, d := range discussions {
		if len(d.Notes) == 0 || d.Notes[0].System {
			continue
		}
		thread := gitLabThread(d.Notes[0], r.HeadCommit)
		if thread.ID, thread.own = threadID(r.Number, "discussion", d.ID), d.ID; !d.Notes[0].Resolvable {
			thread.CannotResolve = "it is a single comment, which GitLab cannot resolve until it has a reply"
		}
		for _, note := range d.Notes {
			if !note.System {
				thread.Comments = append(thread.Comments, newComment(note.Author.Username, note.Body, *cmp.Or(note.CreatedAt, new(time.Time))))
			}
		}
		threads = append(threads, thread)
	}
	return threads, err
}

// gitLabThread places a thread by its first note. GitLab moves a position to each new head for as long as
// its line lasts, but leaves the range as it was, so only the range's length is of use.
func gitLabThread(first *gitlab.Note, head string) Thread {
	t := Thread{Side: change.New, Resolved: first.Resolved}
	at := first.Position
	if at == nil {
		return t
	}
	t.File = cmp.Or(at.NewPath, at.OldPath)
	if t.Outdated = at.HeadSHA != head; t.Outdated {
		return t
	}
	number := func(line *gitlab.LinePosition) int { return int(line.NewLine) }
	if t.EndLine = int(at.NewLine); at.NewLine == 0 && at.OldLine > 0 {
		t.Side, t.EndLine = change.Old, int(at.OldLine)
		number = func(line *gitlab.LinePosition) int { return int(line.OldLine) }
	}
	t.Line = t.EndLine
	if r := at.LineRange; r != nil && r.StartRange != nil && r.EndRange != nil && number(r.StartRange) > 0 && t.Line > 0 {
		t.Line = max(t.EndLine-max(number(r.EndRange)-number(r.StartRange), 0), 1)
	}
	return t
}

// reply makes no draft first: one that is published without resolve_discussion reopens a resolved thread.
func (g *gitLab) reply(ctx context.Context, r Request, t Thread, draft finding.Reply) error {
	_, _, err := g.api.Discussions.AddMergeRequestDiscussionNote(g.project, int64(r.Number), t.own,
		&gitlab.AddMergeRequestDiscussionNoteOptions{Body: new(export.Reply(draft, ""))}, gitlab.WithContext(ctx))
	return err
}

func (g *gitLab) resolve(ctx context.Context, r Request, t Thread) error {
	_, _, err := g.api.Discussions.ResolveMergeRequestDiscussion(g.project, int64(r.Number), t.own,
		&gitlab.ResolveMergeRequestDiscussionOptions{Resolved: new(true)}, gitlab.WithContext(ctx))
	return err
}

func (*gitLab) refusal(err error) (int, string) {
	if answer, ok := errors.AsType[*gitlab.ErrorResponse](err); ok {
		return answer.StatusCode, answer.Message
	}
	return 0, ""
}
