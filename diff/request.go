package diff

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"ripple/diff/internal/parent"
	"ripple/diff/internal/remote"
	"ripple/diff/internal/store"
)

// Remote is one of a repository's remotes, with its URL as configured.
type Remote struct{ Name, URL string }

// Remotes lists the remotes: upstream, then origin, then the others by name.
func (r *Repo) Remotes() (remotes []Remote) {
	for _, name := range parent.Remotes(r.layout.Config) {
		remotes = append(remotes, Remote{name, r.layout.Config["remote."+name+".url"][0]})
	}
	return remotes
}

// Location returns the host and path of a remote's URL, without its protocol, user, password and ".git".
func Location(url string) string {
	endpoint, err := transport.NewEndpoint(url)
	if err != nil {
		return ""
	}
	if endpoint.Protocol == "file" { // the endpoint's own path depends on the current folder
		endpoint.Path = strings.TrimPrefix(url, "file://")
	}
	return strings.ToLower(endpoint.Host) + strings.TrimSuffix(path.Join("/", endpoint.Path), ".git")
}

// Request is a pull or merge request. Loading it fetches objects, but changes no reference.
type Request struct {
	Number int
	// Ref is the request's head on the remote, such as refs/pull/7/head.
	Ref string
	// Remote is a remote's name, or a URL.
	Remote string
	// Project names the project that the request is on, the same by whatever address it is reached.
	Project string
	// BaseBranch, BaseCommit and HeadCommit are what the forge says, if it was asked. The head is compared
	// with its merge base against BaseCommit, else BaseBranch, else the remote's default branch.
	BaseBranch, BaseCommit, HeadCommit string
}

func (l *loader) request(ctx context.Context, r *Request) (*comparison, error) {
	from := remote.New(l.objects, r.Remote)
	head, trunk, wanted, err := l.fetchRequest(ctx, from, r)
	if err != nil {
		return nil, err
	}
	// Each fetch may move a shallow clone's edge, so history is read again.
	for _, depth := range []int{0, 64, 1024, remote.Everything} {
		if depth > 0 {
			if err := from.Fetch(ctx, wanted, depth); err != nil {
				return nil, err
			}
		}
		if l.history, err = l.objects.History(ctx); err != nil {
			return nil, err
		}
		if trunk.base, err = l.requestBase(ctx, trunk.tip, head); err != nil {
			return nil, err
		}
		if trunk.base != "" || !l.history.Shallow() {
			break
		}
	}
	return l.compareRequest(r.Number, trunk, head)
}

func (l *loader) compareRequest(number int, trunk fork, head store.ID) (c *comparison, err error) {
	name := fmt.Sprintf("request %d", number)
	switch trunk.base {
	case "":
		return nil, fmt.Errorf("%s shares no history with %s; check that the remote is the request's repository", name, trunk.name)
	case head:
		if c, err = l.commit(head); err != nil {
			return nil, err
		}
		c.Title = name + ": last " + c.Title
		c.Notes = append(c.Notes, fmt.Sprintf("The request is part of %s and left no merge commit, so this is its last commit.", trunk.name))
	default:
		if c, err = l.between(trunk.base, head); err != nil {
			return nil, err
		}
		c.Title = labelled(name, head) + " vs " + labelled("merge base with "+trunk.name, trunk.base)
		c.Trunk, c.TrunkCommit = trunk.name, store.Hex(trunk.tip)
	}
	c.Key = fmt.Sprintf("request/%d", number)
	return c, nil
}

// fetchRequest gets the request's head and its base branch, unless they are here already.
// Wanted names the two on the remote.
func (l *loader) fetchRequest(ctx context.Context, from *remote.Remote, r *Request) (head store.ID, trunk fork, wanted []string, err error) {
	head, trunk.tip = store.ParseID(r.HeadCommit), store.ParseID(r.BaseCommit)
	trunk.name = cmp.Or(r.BaseBranch, "the default branch")
	if l.objects.Has(head) && l.objects.Has(trunk.tip) && !l.history.Shallow() {
		return head, trunk, nil, nil
	}
	wanted = []string{r.Ref, "HEAD"}
	if r.BaseBranch != "" {
		wanted = append(wanted, "refs/heads/"+r.BaseBranch)
	}
	refs, err := from.List(ctx, wanted)
	if err != nil {
		return "", trunk, nil, err
	}
	if refs.IDs[r.Ref] == "" {
		return "", trunk, nil, fmt.Errorf("%s has no request %d (no %s); check the number and the remote", from, r.Number, r.Ref)
	}
	branch := wanted[len(wanted)-1]
	if refs.IDs[branch] == "" || branch == "HEAD" { // a stacked request's base may have been deleted
		branch = refs.Default()
		trunk.name = store.Shorten(branch)
	}
	if refs.IDs[branch] == "" {
		return "", trunk, nil, fmt.Errorf("%s has no default branch to compare request %d with; set one there", from, r.Number)
	}
	wanted = []string{r.Ref, branch}
	if slices.ContainsFunc(wanted, func(ref string) bool { return !l.objects.Has(refs.IDs[ref]) }) {
		err = from.Fetch(ctx, wanted, 0)
	}
	if !l.objects.Has(head) {
		head = refs.IDs[r.Ref]
	}
	if !l.objects.Has(trunk.tip) {
		trunk.tip = refs.IDs[branch]
	}
	return head, trunk, wanted, err
}

// requestBase returns the merge base of a request. For one that is merged, it is the base as it was before that.
func (l *loader) requestBase(ctx context.Context, tip, head store.ID) (store.ID, error) {
	base, err := l.history.MergeBase(ctx, tip, head)
	if err != nil || base != head {
		return base, err
	}
	later, err := l.history.Between(ctx, head, tip)
	if err != nil {
		return "", err
	}
	holds, firstParent := map[store.ID]bool{head: true}, map[store.ID]store.ID{}
	for _, id := range later {
		c, err := l.history.Commit(id)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(c.Parents, func(p store.ID) bool { return holds[p] }) {
			holds[id], firstParent[id] = true, c.Parents[0]
		}
	}
	for holds[tip] && tip != head {
		tip = firstParent[tip]
	}
	return l.history.MergeBase(ctx, tip, head)
}
