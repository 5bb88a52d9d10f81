package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/app/forge"
)

// RequestName names a pull or merge request by its web address, or else by its number.
type RequestName struct {
	Address string
	Number  int
	// Kind is what the user took the forge for. A host that tells otherwise wins.
	Kind forge.Kind
}

// request is the request that a session shows.
type request struct {
	remote
	number int
}

// remote is a git remote, with the project that it is on.
type remote struct {
	name, address string
	// project has no Site when the remote is on no host.
	project forge.Project
}

// identity names the remote's project, the same for its SSH and its web address.
func (r remote) identity() string {
	if r.project.Site != "" {
		return strings.ToLower(r.project.Host() + "/" + r.project.Path)
	}
	return diff.Location(r.address)
}

func environment() forge.Env { return os.Getenv }

// remotesOf lists the repository's remotes, with the one that requests are made against first.
func remotesOf(repo *diff.Repo) []remote {
	var remotes []remote
	for _, r := range repo.Remotes() {
		project, _ := environment().ParseRemote(r.URL)
		remotes = append(remotes, remote{r.Name, r.URL, project})
	}
	return remotes
}

// LoadRequest loads a request with no checkout. It needs only git access; a token adds the true base.
func LoadRequest(ctx context.Context, repo *diff.Repo, name RequestName, t diff.Target) (*Session, error) {
	from, number, err := locateRequest(remotesOf(repo), name)
	if err != nil {
		return nil, err
	}
	return loadRequest(ctx, repo, from, number, t)
}

func loadRequest(ctx context.Context, repo *diff.Repo, from remote, number int, t diff.Target) (*Session, error) {
	r := &request{remote: from, number: number}
	t.Request = &diff.Request{Number: number, Ref: r.project.Ref(number), Remote: cmp.Or(from.name, from.address), Project: from.identity()}
	_, known, unknown := r.read(ctx)
	if unknown == nil {
		t.Request.BaseBranch, t.Request.BaseCommit, t.Request.HeadCommit = known.BaseBranch, known.BaseCommit, known.HeadCommit
		t.Request.Closed = !known.Open
		t.Title = r.project.Name(number) + ": " + known.Title
	}
	s, err := Load(ctx, repo, t)
	if err != nil {
		return nil, err
	}
	if s.request = r; unknown != nil {
		s.Change.Notes = append(s.Change.Notes, fmt.Sprintf("the request's own base, title and threads are unknown: %v", unknown))
	}
	return s, nil
}

// locateRequest chooses the remote to fetch a request from.
func locateRequest(remotes []remote, name RequestName) (from remote, number int, err error) {
	if name.Address == "" {
		if len(remotes) == 0 {
			return from, 0, errors.New("this repository has no remote to fetch the request from; add one, or give the request's address")
		}
		from = remotes[0]
		from.project = environment().Identify(from.project, name.Kind)
		return from, name.Number, nil
	}
	pasted, number, err := environment().ParseRequest(name.Address)
	if err != nil {
		return from, 0, err
	}
	if i := slices.IndexFunc(remotes, func(r remote) bool { return r.project.Same(pasted) }); i >= 0 {
		from = remotes[i]
		from.project.Kind = pasted.Kind
		return from, number, nil
	}
	from = remote{address: pasted.Address() + ".git", project: pasted}
	for _, fork := range remotes { // a fork's remote shows how the user reaches that host, such as by SSH
		if at := strings.LastIndex(fork.address, fork.project.Path); fork.project.Host() == pasted.Host() && at > 0 {
			from.address = fork.address[:at] + pasted.Path + ".git"
			break
		}
	}
	return from, number, nil
}

func connect(ctx context.Context, project forge.Project) (*forge.Client, error) {
	if project.Site == "" {
		return nil, errors.New("the remote is not on GitHub, GitLab or Gitea; give the request's address")
	}
	return environment().Connect(ctx, project)
}

func (r *request) read(ctx context.Context) (*forge.Client, forge.Request, error) {
	client, err := connect(ctx, r.project)
	if err != nil {
		return nil, forge.Request{}, err
	}
	known, err := client.Request(ctx, r.number)
	return client, known, err
}

// RequestArguments returns what names the session's request on the command line, or "" if it shows none.
func (s *Session) RequestArguments() string {
	if s.request == nil {
		return ""
	}
	return s.request.arguments(s.Repo)
}

func (r *request) arguments(repo *diff.Repo) string {
	switch remotes := remotesOf(repo); {
	case len(remotes) == 0 || remotes[0].name != r.name:
		return r.project.RequestAddress(r.number)
	case r.project.Kind == forge.GitLab:
		return fmt.Sprint("--mr ", r.number)
	}
	return fmt.Sprint("--pr ", r.number)
}
