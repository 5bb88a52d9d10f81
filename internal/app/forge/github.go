package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
)

type gitHub struct {
	api         *github.Client
	owner, repo string
}

func newGitHub(web *http.Client, api, path string) (*gitHub, error) {
	client, err := github.NewClient(github.WithHTTPClient(web), github.WithURLs(&api, &api),
		github.WithUserAgent("ripple"), github.WithDisableRateLimitCheck())
	owner, repo, _ := strings.Cut(export.EscapePath(path), "/")
	return &gitHub{api: client, owner: owner, repo: repo}, err
}

func gitHubPages[T any](list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	return allPages(func(page int) ([]T, int, error) {
		items, response, err := list(github.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

func (g *gitHub) request(ctx context.Context, number int) (Request, error) {
	pull, _, err := g.api.PullRequests.Get(ctx, g.owner, g.repo, number)
	return Request{
		Number: number, Title: pull.GetTitle(), Description: pull.GetBody(), Author: pull.GetUser().GetLogin(),
		Address: pull.GetHTMLURL(), Open: pull.GetState() != "closed",
		BaseBranch: pull.GetBase().GetRef(), BaseCommit: pull.GetBase().GetSHA(), HeadCommit: pull.GetHead().GetSHA(),
	}, err
}

func (g *gitHub) find(ctx context.Context, branch string, sources []Project) (int, error) {
	for _, source := range sources {
		owner, _, _ := strings.Cut(source.Path, "/")
		pulls, _, err := g.api.PullRequests.List(ctx, g.owner, g.repo, &github.PullRequestListOptions{State: "open", Head: owner + ":" + branch})
		if err != nil {
			return 0, err
		}
		if len(pulls) > 0 {
			return pulls[0].GetNumber(), nil
		}
	}
	return 0, nil
}

func (g *gitHub) lineComments(ctx context.Context, number int) ([]*github.PullRequestComment, error) {
	return gitHubPages(func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		return g.api.PullRequests.ListComments(ctx, g.owner, g.repo, number, &github.PullRequestListCommentsOptions{ListOptions: page})
	})
}

func (g *gitHub) reviews(ctx context.Context, number int) ([]*github.PullRequestReview, error) {
	return gitHubPages(func(page github.ListOptions) ([]*github.PullRequestReview, *github.Response, error) {
		return g.api.PullRequests.ListReviews(ctx, g.owner, g.repo, number, &page)
	})
}

func (g *gitHub) threads(ctx context.Context, r Request) ([]Thread, error) {
	comments, err := g.lineComments(ctx, r.Number)
	if err != nil {
		return nil, err
	}
	var threads []Thread
	threadOf := map[int64]int{}
	for _, c := range comments {
		i, isReply := threadOf[c.GetInReplyTo()]
		if !isReply || c.InReplyTo == nil {
			i, threads = len(threads), append(threads, gitHubThread(c))
		}
		threadOf[c.GetID()] = i
		threads[i].Comments = append(threads[i].Comments, newComment(c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time))
	}
	general, err := g.generalComments(ctx, r.Number)
	for _, c := range general {
		threads = append(threads, Thread{Side: change.New, Comments: []Comment{c}})
	}
	return threads, err
}

func gitHubThread(c *github.PullRequestComment) Thread {
	t := Thread{File: c.GetPath(), Side: change.New}
	if c.GetSide() == "LEFT" {
		t.Side = change.Old
	}
	if c.GetSubjectType() == "file" {
		return t
	}
	t.Line, t.EndLine, t.Outdated = c.GetLine(), c.GetLine(), c.Line == nil
	if c.GetStartLine() > 0 && cmp.Or(c.GetStartSide(), c.GetSide()) == c.GetSide() {
		t.Line = min(c.GetStartLine(), t.EndLine)
	}
	return t
}

// generalComments returns the conversation and the reviews' own words, oldest first.
func (g *gitHub) generalComments(ctx context.Context, number int) ([]Comment, error) {
	reviews, err := g.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	talk, err := gitHubPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return g.api.Issues.ListComments(ctx, g.owner, g.repo, number, &github.IssueListCommentsOptions{ListOptions: page})
	})
	var comments []Comment
	for _, r := range reviews {
		if r.GetBody() != "" && r.GetState() != pending {
			comments = append(comments, newComment(r.GetUser().GetLogin(), r.GetBody(), r.GetSubmittedAt().Time))
		}
	}
	for _, c := range talk {
		comments = append(comments, newComment(c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time))
	}
	slices.SortStableFunc(comments, func(a, b Comment) int { return a.When.Compare(b.When) })
	return comments, err
}

func (*gitHub) refusal(err error) (int, string) {
	answer, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return 0, ""
	}
	message := answer.Message
	for _, detail := range answer.Errors { // the real reason of a 422
		message += ": " + cmp.Or(detail.Message, detail.Field+" "+detail.Code)
	}
	return answer.Response.StatusCode, message
}
