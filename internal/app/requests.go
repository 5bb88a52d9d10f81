package app

import (
	"context"
	"errors"

	"ripple/diff"
	"ripple/internal/app/forge"
)

// ListRequests lists the open requests of the project that the repository's requests are made against.
func ListRequests(ctx context.Context, repo *diff.Repo, limit int) (forge.List, error) {
	return (&Session{Repo: repo}).Requests(ctx, limit)
}

// Requests is like [ListRequests], but for the project of the session's request, if it shows one.
func (s *Session) Requests(ctx context.Context, limit int) (forge.List, error) {
	from, err := s.requestsRemote()
	if err != nil {
		return forge.List{}, err
	}
	client, err := connect(ctx, from.project)
	if err != nil {
		return forge.List{}, err
	}
	return client.List(ctx, limit)
}

// OpenRequest loads one of the requests that [Session.Requests] lists.
func (s *Session) OpenRequest(ctx context.Context, number int) (*Session, error) {
	from, err := s.requestsRemote()
	if err != nil {
		return nil, err
	}
	return loadRequest(ctx, s.Repo, from, number, diff.Target{})
}

func (s *Session) requestsRemote() (remote, error) {
	if s.request != nil {
		return s.request.remote, nil
	}
	remotes := remotesOf(s.Repo)
	if len(remotes) == 0 || remotes[0].project.Site == "" {
		return remote{}, errors.New("this repository has no remote on GitHub, GitLab or Gitea; add one with `git remote add`")
	}
	from := remotes[0]
	from.project = environment().Identify(from.project, "")
	return from, nil
}
