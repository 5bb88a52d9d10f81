package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"

	"ripple/internal/app/export"
)

type gitHub struct {
	api         *github.Client
	owner, repo string
	// rest is the project's own part of the API.
	rest, graphQL endpoint
}

func newGitHub(web *http.Client, api, path string) (*gitHub, error) {
	client, err := github.NewClient(github.WithHTTPClient(web), github.WithURLs(&api, &api),
		github.WithUserAgent("ripple"), github.WithDisableRateLimitCheck())
	owner, repo, _ := strings.Cut(export.EscapePath(path), "/")
	return &gitHub{
		api: client, owner: owner, repo: repo, rest: endpoint{web, api + "repos/" + owner + "/" + repo + "/"},
		graphQL: endpoint{web, strings.TrimSuffix(api, "v3/") + "graphql"}, // an Enterprise Server has /api/v3 and /api/graphql
	}, err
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
