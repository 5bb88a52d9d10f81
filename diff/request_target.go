package diff

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/diff/internal/store"
)

const branchPrefix = "refs/heads/"

// mergeRef is where GitHub and GitLab keep a trial merge of an open request, whose first parent is its target.
func (r *Request) mergeRef() string { return path.Join(path.Dir(r.Ref), "merge") }

// siblingRefs is a pattern for the heads of all requests.
func (r *Request) siblingRefs() string { return path.Join(path.Dir(path.Dir(r.Ref)), "*", "head") }

// findTarget corrects the guess that a request goes into the default branch, when git's references show that it is
// stacked on another branch. A request that targets the default branch keeps all of its commits.
func (l *loader) findTarget(ctx context.Context, r *Request, f *fetched) error {
	tip, err := l.trialMergeTarget(ctx, r, f)
	if err == nil && f.refs.IDs[r.mergeRef()] == "" {
		tip, err = l.requestBelow(ctx, r, f)
	}
	if err != nil || tip == "" {
		return err
	}
	base, err := l.history.MergeBase(ctx, tip, f.head)
	if err != nil || base == "" || base == f.head {
		return err
	}
	f.trunk = fork{name: "its target branch", tip: tip, base: base}
	if branch := f.refAt(tip, branchPrefix+"*"); branch != "" {
		f.trunk.name = store.Shorten(branch)
	}
	f.notes = append(f.notes, fmt.Sprintf("Request %d is stacked, so the commits of %s are left out.", r.Number, f.trunk.name))
	return nil
}

// trialMergeTarget returns the commit that the forge last tried to merge the request into, unless that is on the default branch.
func (l *loader) trialMergeTarget(ctx context.Context, r *Request, f *fetched) (store.ID, error) {
	id := f.refs.IDs[r.mergeRef()]
	if !l.objects.Has(id) {
		return "", nil
	}
	merge, err := l.history.Commit(id)
	if err != nil || len(merge.Parents) != 2 {
		return "", err
	}
	if onTrunk, err := l.history.IsAncestor(ctx, merge.Parents[0], f.trunk.tip); err != nil || onTrunk {
		return "", err
	}
	return merge.Parents[0], nil
}

// requestBelow serves where there is no trial merge. It returns the newest of the request's earlier commits that is both
// a branch and the head of another request. A branch alone may be a backup, and a request alone may be a closed attempt.
func (l *loader) requestBelow(ctx context.Context, r *Request, f *fetched) (newest store.ID, err error) {
	commits, err := l.history.Between(ctx, f.trunk.base, f.head)
	isReferenced := map[store.ID]bool{}
	for _, id := range f.refs.IDs {
		isReferenced[id] = true
	}
	for _, id := range commits {
		if id != f.head && isReferenced[id] && f.refAt(id, branchPrefix+"*") != "" && f.refAt(id, r.siblingRefs()) != "" {
			newest = id
		}
	}
	return newest, err
}

// refAt returns the first of the remote's references that fits a pattern with one star, and points at a commit.
func (f *fetched) refAt(id store.ID, pattern string) string {
	prefix, suffix, _ := strings.Cut(pattern, "*")
	for _, name := range slices.Sorted(maps.Keys(f.refs.IDs)) {
		if f.refs.IDs[name] == id && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			return name
		}
	}
	return ""
}
