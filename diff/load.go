package diff

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// loader holds what one call of Load works with.
type loader struct {
	*Repo
	history *store.History
	source  *snapshot.Source
	quick   bool
}

// comparison is a change before its paths are narrowed and its renames are found.
type comparison struct {
	change.Change
	pairs []store.Pair
	// base and head are the commits that the sides stand on, or "".
	base, head store.ID
	// untracked holds the files of the head that git does not track.
	untracked map[string]bool
	// scanned is true if the change stands for the working tree, so that what it lacks of that is worth a note.
	scanned bool
	// nothingPending is true if the last commit stands in for a branch that has no change of its own.
	nothingPending bool
	// ownBase is true if the branch has no parent, so that its base is its own last commit.
	ownBase bool
}

func (r *Repo) newLoader(ctx context.Context) (*loader, error) {
	history, err := r.objects.History(ctx)
	return &loader{Repo: r, history: history, source: snapshot.NewSource(r.objects)}, err
}

// Load reads the change that a target names. Hunks are computed later, file by file.
func (r *Repo) Load(ctx context.Context, t Target) (*change.Change, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	l, err := r.newLoader(ctx)
	if err != nil {
		return nil, err
	}
	l.quick = t.Quick && t.Patch == nil // a patch is fitted, and named, by ids
	c, err := l.compare(ctx, t)
	if err != nil {
		return nil, err
	}
	l.keyByChange(ctx, c, t)
	l.noteConflicts(c)
	return l.finish(ctx, c, t)
}

func (l *loader) compare(ctx context.Context, t Target) (*comparison, error) {
	switch {
	case t.Patch != nil:
		return l.patched(ctx, t.Patch)
	case t.Request != nil:
		return l.request(ctx, t.Request)
	case t.Commit != "":
		return l.namedCommit(ctx, t.Commit)
	case t.Staged:
		return l.staged(ctx, t.Revision)
	case t.Unstaged:
		return l.unstaged(ctx)
	case t.isRange():
		return l.commitRange(ctx, t.Revision)
	case strings.HasSuffix(t.Revision, "^!"):
		return l.namedCommit(ctx, strings.TrimSuffix(t.Revision, "^!"))
	case t.Revision != "":
		return l.sinceRevision(ctx, t.Revision)
	}
	return l.branch(ctx, t)
}

func (l *loader) finish(ctx context.Context, c *comparison, t Target) (*change.Change, error) {
	c.Title = cmp.Or(t.Title, c.Title)
	c.BaseCommit, c.HeadCommit = store.Hex(c.base), store.Hex(c.head)
	c.Lineage = sync.OnceValue(func() *change.Lineage { return l.lineage(context.WithoutCancel(ctx), c, t) })
	c.Rounds = rounds{l, c, t}
	if t.PartOf != nil {
		c.Key, c.Lineage, c.Rounds = t.PartOf.Key, t.PartOf.Lineage, t.PartOf.Rounds
	}
	c.Origins = l.originsOf(c)
	if c.Commits == nil {
		c.Commits = sync.OnceValues(func() ([]change.Commit, error) { return l.commits(c.base, c.head) })
	}
	return &c.Change, l.listFiles(ctx, c, t)
}

func (l *loader) commits(base, head store.ID) ([]change.Commit, error) {
	if head == "" {
		return nil, nil
	}
	ids, err := l.history.Between(context.Background(), base, head)
	if err != nil {
		return nil, err
	}
	return l.history.DescribeAll(ids)
}

// between compares two commits; base may be "", the empty tree.
func (l *loader) between(base, head store.ID) (*comparison, error) {
	before, err := l.history.TreeOf(base)
	if err != nil {
		return nil, err
	}
	after, err := l.history.TreeOf(head)
	if err != nil {
		return nil, err
	}
	c := &comparison{base: base, head: head}
	c.pairs, err = l.objects.DiffTrees(before, after)
	c.Head = l.source.Tree(after)
	c.Base = l.source.Overlay(c.Head, c.pairs, change.Old)
	return c, err
}

func (l *loader) namedCommit(ctx context.Context, rev string) (*comparison, error) {
	id, err := l.history.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	return l.commit(id)
}

// commit compares a commit with its first parent.
func (l *loader) commit(id store.ID) (*comparison, error) {
	commit, err := l.history.Commit(id)
	if err != nil {
		return nil, err
	}
	if commit.Cut {
		return nil, store.TooShallow("the parent of commit " + store.Short(id))
	}
	parent, against := store.ID(""), "the empty tree"
	if len(commit.Parents) > 0 {
		parent, against = commit.Parents[0], "its parent"
		if len(commit.Parents) > 1 {
			against = "its first parent"
		}
		against = labelled(against, parent)
	}
	c, err := l.between(parent, id)
	if err != nil {
		return nil, err
	}
	c.Key, c.Title = commitKey(id), fmt.Sprintf("commit %s vs %s", store.Short(id), against)
	return c, l.addStashed(c)
}

func (l *loader) commitRange(ctx context.Context, revisions string) (*comparison, error) {
	from, to, _ := strings.Cut(revisions, "..")
	to, symmetric := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	base, err := l.history.ResolveTree(ctx, from)
	if err != nil {
		return nil, err
	}
	head, err := l.history.Resolve(ctx, strings.TrimSuffix(to, "^{tree}"))
	if err != nil {
		return nil, err
	}
	against, trunk, tip := labelled(from, base), "", store.ID("")
	if symmetric && base != "" {
		trunk, tip = from, base
		if base, err = l.mergeBase(ctx, from, base, head); err != nil {
			return nil, err
		}
		against = labelled("merge base with "+from, base)
	}
	c, err := l.between(base, head)
	if err != nil {
		return nil, err
	}
	c.Key, c.Title = l.keyOf(l.history.Refs.Expand(to), head), labelled(to, head)+" vs "+against
	c.Trunk, c.TrunkCommit = trunk, store.Hex(tip)
	return c, l.noteStashed(c)
}

// mergeBase fails, with the remedy, if the commit called name shares no history with head.
func (l *loader) mergeBase(ctx context.Context, name string, other, head store.ID) (store.ID, error) {
	base, err := l.history.MergeBase(ctx, other, head)
	switch {
	case err != nil || base != "":
		return base, err
	case l.history.Shallow():
		return "", store.TooShallow("the merge base with " + name)
	}
	return "", fmt.Errorf("%s shares no history with %s; to compare their files, write %[1]s..%[2]s", name, store.Short(head))
}

// labelled adds a commit's short id to its name, unless the name is that id. No id is the empty tree.
func labelled(name string, id store.ID) string {
	if id == "" {
		return "the empty tree"
	}
	if short := store.Short(id); !strings.Contains(name, short) {
		return fmt.Sprintf("%s (%s)", name, short)
	}
	return strings.Replace(name, store.Hex(id), store.Short(id), 1)
}

func commitKey(id store.ID) string { return "commit/" + store.Hex(id) }

// keyOf names what the findings on a head belong to: its branch if ref is one, else its commit.
func (l *loader) keyOf(ref string, id store.ID) string {
	if ref == "HEAD" {
		ref = l.currentBranch()
	}
	if ref = l.history.Refs.Follow(ref); isBranch(ref) {
		return "branch/" + store.Shorten(ref)
	}
	return commitKey(id)
}

func isBranch(ref string) bool {
	return strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, "refs/remotes/")
}

// currentBranch returns the full name of the branch that is checked out or being rebased, or "".
func (l *loader) currentBranch() string {
	if name := l.history.Refs.Follow("HEAD"); isBranch(name) {
		return name
	}
	if name := cmp.Or(l.layout.State("rebase-merge/head-name"), l.layout.State("rebase-apply/head-name")); isBranch(name) {
		return name
	}
	return ""
}
