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
	// BaseBranch, BaseCommit and HeadCommit are what the forge says, if it was asked. BaseCommit is not the branch's tip:
	// GitLab gives the merge base, and GitHub where the branch stood at the request's last push.
	BaseBranch, BaseCommit, HeadCommit string
	// Closed is true if the forge says that the request will not be merged, or has been.
	Closed bool
}

// fetched is a request whose commits are here.
type fetched struct {
	head  store.ID
	trunk fork
	// refs is what the remote listed, and wanted names what was asked of it.
	refs   remote.Refs
	wanted []string
	notes  []string
}

func (l *loader) request(ctx context.Context, r *Request) (*comparison, error) {
	from := remote.New(l.objects, r.Remote)
	f, err := l.fetchRequest(ctx, from, r)
	if err != nil {
		return nil, err
	}
	// Each fetch may move a shallow clone's edge, so history is read again.
	for _, depth := range []int{0, 64, 1024, remote.Everything} {
		if depth > 0 {
			if err := from.Fetch(ctx, f.wanted, depth); err != nil {
				return nil, err
			}
		}
		if l.history, err = l.objects.History(ctx); err != nil {
			return nil, err
		}
		if f.trunk.base, err = l.requestBase(ctx, f.trunk.tip, f.head); err != nil {
			return nil, err
		}
		if f.trunk.base != "" || !l.history.Shallow() {
			break
		}
	}
	if r.BaseBranch == "" && r.BaseCommit == "" && f.trunk.base != "" {
		err = l.findTarget(ctx, r, f)
	} else if known := store.ParseID(r.BaseCommit); l.objects.Has(known) {
		err = l.narrowBase(ctx, known, f)
	}
	if err != nil {
		return nil, err
	}
	c, err := l.compareRequest(r.Number, f.trunk, f.head)
	if err != nil {
		return nil, err
	}
	if c.Notes = append(c.Notes, f.notes...); r.Closed { // there is no merge left to check
		c.Trunk, c.TrunkCommit = "", ""
	}
	return c, nil
}

// narrowBase takes the forge's base commit where the target branch no longer shows where the request began:
// the branch was deleted or rewritten, or the request was merged into it by a fast-forward.
func (l *loader) narrowBase(ctx context.Context, known store.ID, f *fetched) error {
	base, err := l.history.MergeBase(ctx, known, f.head)
	if err != nil || base == "" || base == f.head {
		return err
	}
	isBetter := f.trunk.base == "" || f.trunk.base == f.head
	if !isBetter {
		isBetter, err = l.history.IsAncestor(ctx, f.trunk.base, base)
	}
	if isBetter {
		f.trunk.base = base
	}
	return err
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
		c.Notes = append(c.Notes, fmt.Sprintf("The request was merged into %s without a merge commit, so only its last commit is shown.", trunk.name))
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

// fetchRequest gets the request's head and the tip of its target branch, unless they are here already.
func (l *loader) fetchRequest(ctx context.Context, from *remote.Remote, r *Request) (f *fetched, err error) {
	f = &fetched{head: store.ParseID(r.HeadCommit)}
	if f.refs, err = from.List(ctx, []string{"HEAD", branchPrefix + "*", r.siblingRefs(), r.mergeRef()}); err != nil {
		// A token may reach the forge where git cannot. The commits that it named may be here all the same.
		f.trunk = fork{name: cmp.Or(r.BaseBranch, "the default branch"), tip: store.ParseID(r.BaseCommit)}
		if !l.objects.Has(f.head) || !l.objects.Has(f.trunk.tip) || l.history.Shallow() {
			return nil, err
		}
		f.notes = []string{fmt.Sprintf("The merge with today's %s is not checked: %v", f.trunk.name, err)}
		return f, nil
	}
	branch := branchPrefix + r.BaseBranch
	if f.refs.IDs[branch] == "" { // a stacked request's base may have been deleted
		branch = f.refs.Default()
	}
	f.trunk, f.wanted = fork{name: store.Shorten(branch), tip: f.refs.IDs[branch]}, []string{branch}
	switch {
	case f.refs.IDs[r.Ref] == "" && f.head == "":
		return nil, fmt.Errorf("%s has no request %d (no %s); check the number and the remote, or set a token if it was closed weeks ago", from, r.Number, r.Ref)
	case f.trunk.tip == "":
		return nil, fmt.Errorf("%s has no default branch to compare request %d with; set one there", from, r.Number)
	case f.refs.IDs[r.Ref] != "":
		f.wanted = append(f.wanted, r.Ref)
	}
	if r.BaseBranch == "" && f.refs.IDs[r.mergeRef()] != "" {
		f.wanted = append(f.wanted, r.mergeRef())
	}
	if slices.ContainsFunc(f.wanted, func(ref string) bool { return !l.objects.Has(f.refs.IDs[ref]) }) {
		if err := from.Fetch(ctx, f.wanted, 0); err != nil {
			return nil, err
		}
	}
	switch {
	case l.objects.Has(f.head):
	case f.refs.IDs[r.Ref] != "":
		f.head = f.refs.IDs[r.Ref]
	default: // GitLab deletes the ref 14 days after a merge, but keeps the commit
		f.wanted = append(f.wanted, store.Hex(f.head))
		err = from.Fetch(ctx, f.wanted, 0)
	}
	return f, err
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
