package forge

import (
	"cmp"
	"context"
	"slices"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

func (g *gitLab) user(ctx context.Context) (string, error) {
	user, _, err := g.api.Users.CurrentUser(gitlab.WithContext(ctx))
	return cmp.Or(user, new(gitlab.User)).Username, err
}

func (g *gitLab) open(ctx context.Context, user string) ([]Listed, error) {
	requests, err := gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.BasicMergeRequest, *gitlab.Response, error) {
		return g.api.MergeRequests.ListProjectMergeRequests(g.project,
			&gitlab.ListProjectMergeRequestsOptions{State: new("opened"), ListOptions: page}, gitlab.WithContext(ctx))
	})
	list := make([]Listed, len(requests))
	for i, m := range requests {
		isReviewer := slices.ContainsFunc(m.Reviewers, func(u *gitlab.BasicUser) bool { return u.Username == user })
		list[i] = Listed{
			Number: int(m.IID), Title: m.Title, Author: cmp.Or(m.Author, new(gitlab.BasicUser)).Username, Branch: m.SourceBranch, Address: m.WebURL,
			Updated: *cmp.Or(m.UpdatedAt, new(time.Time)), Draft: m.Draft, Waiting: isReviewer && !g.hasReviewed(ctx, m.IID, user),
		}
	}
	return list, err
}

// hasReviewed is needed because a reviewer stays listed after their review. In doubt the request still waits.
func (g *gitLab) hasReviewed(ctx context.Context, number int64, user string) bool {
	reviewers, _, _ := g.api.MergeRequests.GetMergeRequestReviewers(g.project, number, gitlab.WithContext(ctx))
	return slices.ContainsFunc(reviewers, func(r *gitlab.MergeRequestReviewer) bool {
		return r.User != nil && r.User.Username == user && slices.Contains([]string{"reviewed", "approved", "requested_changes"}, r.State)
	})
}

// checks reads the request itself, since a list leaves the pipeline out.
func (g *gitLab) checks(ctx context.Context, l Listed) (Checks, error) {
	m, _, err := g.api.MergeRequests.GetMergeRequest(g.project, int64(l.Number), nil, gitlab.WithContext(ctx))
	if m == nil || m.HeadPipeline == nil {
		return NoChecks, err
	}
	return checksOf(m.HeadPipeline.Status), err
}
