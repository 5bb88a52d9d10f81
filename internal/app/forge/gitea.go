package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ripple/internal/app/export"
)

type gitea struct{ site, repo endpoint }

func newGitea(web *http.Client, api, path string) *gitea {
	return &gitea{site: endpoint{web, api}, repo: endpoint{web, api + "repos/" + export.EscapePath(path) + "/"}}
}

type giteaUser struct{ Login string }

type giteaTeam struct{ ID int64 }

type giteaPull struct {
	Number             int
	Title, Body, State string
	Draft              bool
	User               giteaUser
	Address            string      `json:"html_url"`
	MergeBase          string      `json:"merge_base"`
	Updated            time.Time   `json:"updated_at"`
	Reviewers          []giteaUser `json:"requested_reviewers"`
	Teams              []giteaTeam `json:"requested_reviewers_teams"`
	Base, Head         struct {
		Ref, SHA string
		Repo     struct {
			Path string `json:"full_name"`
		}
	}
}

type giteaReview struct {
	ID          int64
	User        giteaUser
	State, Body string
	Dismissed   bool
	Commit      string    `json:"commit_id"`
	Comments    int       `json:"comments_count"`
	Submitted   time.Time `json:"submitted_at"`
}

// askedToReview is the state of a row, among the reviews, that only asks its user for one.
const askedToReview = "REQUEST_REVIEW"

// giteaPages gathers a list. A short page is not the last: a server may have a lower limit, and it takes
// other people's pending reviews out of a page, but not out of the total.
func giteaPages[T any](ctx context.Context, from endpoint, path string) ([]T, error) {
	const limit = 50
	seen := 0
	return allPages(func(page int) (items []T, next int, err error) {
		header, err := from.call(ctx, http.MethodGet, fmt.Sprintf("%s?limit=%d&page=%d", path, limit, page), nil, &items)
		total, _ := strconv.Atoi(header.Get("X-Total-Count"))
		if seen += len(items); seen < total && len(items) > 0 {
			next = page + 1
		}
		return items, next, err
	})
}

func (g *gitea) request(ctx context.Context, number int) (Request, error) {
	var p giteaPull
	err := g.repo.get(ctx, fmt.Sprint("pulls/", number), &p)
	return Request{
		Number: number, Title: p.Title, Description: p.Body, Author: p.User.Login, Address: p.Address, Open: p.State != "closed",
		BaseBranch: p.Base.Ref, BaseCommit: cmp.Or(p.MergeBase, p.Base.SHA), HeadCommit: p.Head.SHA,
	}, err
}

func (g *gitea) find(ctx context.Context, branch string, sources []Project) (int, error) {
	pulls, err := giteaPages[giteaPull](ctx, g.repo, "pulls") // the open ones
	for _, p := range pulls {
		isSource := func(source Project) bool { return strings.EqualFold(source.Path, p.Head.Repo.Path) }
		if p.Head.Ref == branch && slices.ContainsFunc(sources, isSource) {
			return p.Number, nil
		}
	}
	return 0, err
}

func (g *gitea) reviews(ctx context.Context, number int) ([]giteaReview, error) {
	return giteaPages[giteaReview](ctx, g.repo, fmt.Sprintf("pulls/%d/reviews", number))
}

func (g *gitea) user(ctx context.Context) (string, error) {
	var user giteaUser
	err := g.site.get(ctx, "user", &user)
	return user.Login, err
}

func (g *gitea) open(ctx context.Context, user string) ([]Listed, error) {
	pulls, err := giteaPages[giteaPull](ctx, g.repo, "pulls")
	teams := sync.OnceValue(func() []giteaTeam {
		own, _ := giteaPages[giteaTeam](ctx, g.site, "user/teams") // the token may lack the scope
		return own
	})
	list := make([]Listed, len(pulls))
	for i, p := range pulls {
		isAsked := slices.Contains(p.Reviewers, giteaUser{user}) || slices.ContainsFunc(p.Teams, func(t giteaTeam) bool { return slices.Contains(teams(), t) })
		list[i] = Listed{
			Number: p.Number, Title: p.Title, Author: p.User.Login, Branch: p.Head.Ref, Address: p.Address, Updated: p.Updated, Draft: p.Draft,
			Waiting: isAsked && p.User.Login != user && !g.hasReviewed(ctx, p.Number, user), head: p.Head.SHA,
		}
	}
	return list, err
}

// hasReviewed reports whether the user has given a verdict since they were last asked: they stay listed as a reviewer.
// A mere comment does not count, on Gitea's own pages either.
func (g *gitea) hasReviewed(ctx context.Context, number int, user string) bool {
	reviews, _ := g.reviews(ctx, number) // in doubt the request still waits
	return lastVote(reviews, func(r giteaReview) bool { return r.User.Login == user }).ID != 0
}

// lastVote returns the user's approval or request for changes that still stands, or else the zero value.
func lastVote(reviews []giteaReview, isOwn func(giteaReview) bool) giteaReview {
	for _, r := range slices.Backward(reviews) {
		switch {
		case !isOwn(r):
		case r.State == askedToReview || r.Dismissed:
			return giteaReview{}
		case r.State == "APPROVED" || r.State == "REQUEST_CHANGES":
			return r
		}
	}
	return giteaReview{}
}

func (g *gitea) checks(ctx context.Context, l Listed) (Checks, error) {
	var status struct {
		State string
		Count int `json:"total_count"`
	}
	if err := g.repo.get(ctx, "commits/"+export.EscapePath(l.head)+"/status", &status); err != nil || status.Count == 0 {
		return NoChecks, err
	}
	return checksOf(status.State), nil
}

// refusal has nothing to add: the client knows a [statusError].
func (*gitea) refusal(error) (int, string) { return 0, "" }
