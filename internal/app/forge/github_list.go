package forge

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/google/go-github/v93/github"
)

func (g *gitHub) user(ctx context.Context) (string, error) {
	user, _, err := g.api.Users.Get(ctx, "")
	return user.GetLogin(), err
}

func (g *gitHub) open(ctx context.Context, user string) ([]Listed, error) {
	pulls, err := gitHubPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return g.api.PullRequests.List(ctx, g.owner, g.repo, &github.PullRequestListOptions{State: "open", ListOptions: page})
	})
	teams := sync.OnceValue(func() []*github.Team {
		own, _ := gitHubPages(func(page github.ListOptions) ([]*github.Team, *github.Response, error) { // it needs the scope read:org
			return g.api.Teams.ListUserTeams(ctx, &page)
		})
		return own
	})
	isUser := func(asked *github.User) bool { return asked.GetLogin() == user }
	isOwnTeam := func(asked *github.Team) bool {
		return slices.ContainsFunc(teams(), func(own *github.Team) bool { return own.GetID() == asked.GetID() })
	}
	list := make([]Listed, len(pulls))
	for i, p := range pulls {
		isAsked := slices.ContainsFunc(p.RequestedReviewers, isUser) || slices.ContainsFunc(p.RequestedTeams, isOwnTeam)
		list[i] = Listed{
			Number: p.GetNumber(), Title: p.GetTitle(), Author: p.GetUser().GetLogin(), Branch: p.GetHead().GetRef(), Address: p.GetHTMLURL(),
			Updated: p.GetUpdatedAt().Time, Draft: p.GetDraft(), Waiting: isAsked && !isUser(p.GetUser()), head: p.GetHead().GetSHA(),
		}
	}
	return list, err
}

// checks joins GitHub's two sorts: Actions and apps make check runs, and older services make statuses.
func (g *gitHub) checks(ctx context.Context, l Listed) (Checks, error) {
	checks := NoChecks
	status, _, statusErr := g.api.Repositories.GetCombinedStatus(ctx, g.owner, g.repo, l.head, nil)
	if status.GetTotalCount() > 0 { // with none, the state is "pending"
		checks = checksOf(status.GetState())
	}
	runs, err := gitHubPages(func(page github.ListOptions) ([]*github.CheckRun, *github.Response, error) {
		found, response, err := g.api.Checks.ListCheckRunsForRef(ctx, g.owner, g.repo, l.head, &github.ListCheckRunsOptions{ListOptions: page})
		return cmp.Or(found, new(github.ListCheckRunsResults)).CheckRuns, response, err
	})
	for _, run := range runs {
		checks = checks.and(checksOf(cmp.Or(run.GetConclusion(), run.GetStatus())))
	}
	return checks, cmp.Or(statusErr, err)
}
