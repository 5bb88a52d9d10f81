// Package remote fetches objects from another repository: with the installed git, which knows the user's
// credentials, or with go-git where there is none.
//
// Invariant: a fetch adds objects, and may move a shallow edge. It writes no reference, not even FETCH_HEAD.
package remote

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/store"
)

// Everything is the depth that reaches the start of history.
const Everything = math.MaxInt32

// Remote is a repository to fetch from.
type Remote struct {
	objects *store.Store
	name    string
}

// New returns the remote with a name or a URL.
func New(objects *store.Store, name string) *Remote { return &Remote{objects, name} }

// String names the remote, without any password in its URL.
func (r *Remote) String() string {
	if u, err := url.Parse(r.name); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return r.name
}

// Refs is what a remote's references point to.
type Refs struct {
	IDs map[string]store.ID
	// head is the full name of the remote's default branch, if it says.
	head string
}

// usualTrunks are asked for in case the remote's HEAD points nowhere.
var usualTrunks = []string{"refs/heads/main", "refs/heads/master", "refs/heads/develop", "refs/heads/trunk"}

// Default returns the full name of the remote's default branch.
func (r Refs) Default() string {
	if r.head != "" && r.IDs[r.head] != "" {
		return r.head
	}
	for _, name := range usualTrunks {
		if r.IDs[name] != "" && (r.IDs["HEAD"] == "" || r.IDs["HEAD"] == r.IDs[name]) {
			return name
		}
	}
	return "HEAD"
}

// List asks the remote for some references, and for its default branch.
func (r *Remote) List(ctx context.Context, names []string) (Refs, error) {
	refs := Refs{IDs: map[string]store.ID{}}
	out, err := r.objects.Layout.Git(ctx, append(append([]string{"ls-remote", "--symref", "--", r.name}, names...), usualTrunks...)...)
	if errors.Is(err, gitdir.ErrNoGit) {
		err = r.listWithoutGit(ctx, &refs)
	}
	for line := range strings.Lines(out) {
		value, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if target, symbolic := strings.CutPrefix(value, "ref: "); !symbolic {
			refs.IDs[name] = store.ParseID(value)
		} else if name == "HEAD" {
			refs.head = target
		}
	}
	if refs.head != "" && refs.IDs["HEAD"] != "" {
		refs.IDs[refs.head] = refs.IDs["HEAD"]
	}
	return refs, r.explain(err)
}

// Fetch gets the history of some references. A depth above 0 deepens a shallow clone by that many commits.
func (r *Remote) Fetch(ctx context.Context, names []string, depth int) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="}
	if depth == Everything {
		args = append(args, "--unshallow")
	} else if depth > 0 {
		args = append(args, "--deepen="+strconv.Itoa(depth))
	}
	_, err := r.objects.Layout.Git(ctx, append(append(args, "--", r.name), names...)...)
	if errors.Is(err, gitdir.ErrNoGit) {
		if depth > 0 {
			return store.TooShallow("the request's merge base")
		}
		err = r.fetchWithoutGit(ctx, names)
	}
	r.objects.Refresh()
	return r.explain(err)
}

func (r *Remote) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot fetch from %s: %w; check that `git fetch %[1]s` works without a prompt", r, err)
}
