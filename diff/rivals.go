package diff

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// Rival is other work in the repository that a change will meet: a branch, or a worktree as it is on disk.
type Rival struct {
	// Name is the branch's, or the folder's for a worktree that is on none.
	Name string
	// Worktree is its folder, if it has uncommitted work.
	Worktree string

	tip store.ID
	// edits is the uncommitted work.
	edits []store.Pair
}

// Rivals is the other work in a repository.
type Rivals struct {
	Live []Rival
	// Merged and Stale count the branches that were skipped.
	Merged, Stale int
	// Unreadable lists the worktrees whose uncommitted work could not be read.
	Unreadable []string
}

// Rivals lists the branches and worktrees that hold work of their own. A branch is stale if its last commit is
// older, by staleAfter, than both the change's and the trunk's.
func (r *Repo) Rivals(ctx context.Context, c *change.Change, staleAfter time.Duration) (found Rivals, err error) {
	l, err := r.loaderFor(ctx, c)
	if err != nil {
		return found, err
	}
	rivals := l.otherBranches(ctx, c)
	for _, layout := range l.otherWorktrees() {
		rival, err := l.uncommittedIn(ctx, layout)
		if err != nil {
			found.Unreadable = append(found.Unreadable, layout.Root)
		} else if len(rival.edits) > 0 {
			rivals[rival.Name] = rival
		}
	}
	ours := l.landmarks(c)
	newest := time.Unix(slices.Max(append(l.timesOf(ours), 0)), 0)
	seen := map[store.ID]bool{}
	for _, name := range slices.SortedFunc(maps.Keys(rivals), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		rival := rivals[name]
		if rival.Worktree == "" {
			if seen[rival.tip] {
				continue
			}
			seen[rival.tip] = true
			// Age comes first, as it costs no walk through history.
			if times := l.timesOf([]store.ID{rival.tip}); len(times) == 0 || newest.Sub(time.Unix(times[0], 0)) > staleAfter {
				found.Stale++
				continue
			}
		}
		switch fork, err := l.history.MergeBaseOfAny(ctx, ours, rival.tip); {
		case err != nil:
			return found, err
		case fork == "": // such as gh-pages
		case fork == rival.tip && rival.Worktree == "":
			found.Merged++
		default:
			found.Live = append(found.Live, rival)
		}
	}
	slices.SortFunc(found.Live, func(a, b Rival) int { return cmp.Compare(a.Name, b.Name) })
	return found, nil
}

// landmarks returns the commits whose history is no rival's own: those of the change, and the trunks.
func (l *loader) landmarks(c *change.Change) []store.ID {
	ids := []store.ID{store.ParseID(c.HeadCommit), store.ParseID(c.BaseCommit), store.ParseID(c.TrunkCommit), l.history.Refs.ID(l.parents().Trunk())}
	return slices.DeleteFunc(ids, func(id store.ID) bool { return id == "" })
}

func (l *loader) timesOf(ids []store.ID) (times []int64) {
	for _, id := range ids {
		if commit, err := l.history.Commit(id); err == nil {
			times = append(times, commit.Time)
		}
	}
	return times
}

// otherBranches returns the local and remote branches by name, but for copies of the change's own and of local ones.
func (l *loader) otherBranches(ctx context.Context, c *change.Change) map[string]Rival {
	refs, rivals := l.history.Refs, map[string]Rival{}
	own, _ := strings.CutPrefix(c.Key, "branch/")
	for _, ref := range slices.Concat(refs.Names("refs/heads/"), refs.Names("refs/remotes/")) {
		rival := Rival{Name: store.Shorten(ref), tip: refs.ID(ref)}
		bare := rival.Name
		if strings.HasPrefix(ref, "refs/remotes/") {
			_, bare, _ = strings.Cut(rival.Name, "/")
		}
		isOwn := rival.Name == own || bare == own || bare == "HEAD" || rival.Name == c.Trunk
		if local, ok := rivals[bare]; ok && !isOwn {
			isOwn, _ = l.history.IsAncestor(ctx, rival.tip, local.tip) // if that cannot be told, both are checked
		}
		if !isOwn && rival.tip != "" {
			rivals[rival.Name] = rival
		}
	}
	return rivals
}

// otherWorktrees returns the repository's working trees that still exist, but for this one.
func (l *loader) otherWorktrees() (layouts []*gitdir.Layout) {
	common := l.CommonDir()
	roots := []string{filepath.Dir(common)}
	links, _ := os.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	for _, link := range links {
		dir := filepath.Join(common, "worktrees", link.Name())
		if dotGit := (&gitdir.Layout{GitDir: dir}).State("gitdir"); filepath.IsAbs(dotGit) {
			roots = append(roots, filepath.Dir(dotGit))
		} else if dotGit != "" {
			roots = append(roots, filepath.Dir(filepath.Join(dir, dotGit)))
		}
	}
	for _, root := range roots {
		if other := gitdir.Nested(root); other != nil && isSameFolder(other.CommonDir, common) && !isSameFolder(other.GitDir, l.GitDir()) {
			layouts = append(layouts, other)
		}
	}
	return layouts
}

func isSameFolder(a, b string) bool {
	first, _ := os.Stat(a) // no file is the same as one that is absent
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}

// uncommittedIn returns another worktree as a rival, and makes its edited files readable here.
func (l *loader) uncommittedIn(ctx context.Context, layout *gitdir.Layout) (Rival, error) {
	repo := &Repo{layout: layout, objects: store.Open(layout)}
	defer repo.Close() //nolint:errcheck // only read
	there, err := repo.newLoader(ctx)
	if err != nil {
		return Rival{}, err
	}
	rival := Rival{Name: cmp.Or(store.Shorten(there.currentBranch()), layout.Root), Worktree: layout.Root, tip: there.history.Refs.ID("HEAD")}
	c, err := there.since(ctx, fork{name: "HEAD", base: rival.tip})
	if err != nil {
		return Rival{}, err
	}
	for _, p := range c.pairs {
		if size, err := there.source.Size(p.New); err != nil || size > change.MaxSize { // the graph would not read it
			continue
		}
		if p.New.Mode.IsFile() {
			content, err := there.source.Read(p.New, nil)
			if err != nil {
				return Rival{}, err
			}
			p.New.ID = l.source.Add(content)
		} else if p.New.Mode != 0 {
			continue
		}
		rival.edits = append(rival.edits, p)
	}
	return rival, nil
}

// Meeting is a change beside a rival's.
type Meeting struct {
	// Theirs is the rival's own work, moved onto the change's trunk. It has no files if the trunk has that work already.
	Theirs *change.Change
	// Behind lists the files that it lacks, because there the rival conflicts with the trunk.
	Behind []string
	// Merge returns the change from the head of Theirs to the merge of both, and the files in conflict, which stay as they are there.
	Merge func(ctx context.Context) (merged *change.Change, conflicts []string, err error)
}

// Meet sets a rival beside a change, in memory.
//
// Both are moved onto the trunk first. Otherwise an older branch would seem to delete all that the trunk has gained since.
func (r *Repo) Meet(ctx context.Context, c *change.Change, rival Rival) (*Meeting, error) {
	l, err := r.loaderFor(ctx, c)
	if err != nil {
		return nil, err
	}
	fork, err := l.history.MergeBaseOfAny(ctx, l.landmarks(c), rival.tip)
	if err != nil {
		return nil, err
	}
	work, err := l.between(fork, rival.tip)
	if err != nil {
		return nil, err
	}
	ground, shared := c.Base, c.Base
	if ours, _ := l.isOurs(ctx, c, fork); ours { // it is stacked on the change, and has that much of it already
		ground, shared = work.Base, work.Base
	} else if c.TrunkCommit != "" {
		tree, err := l.history.TreeOf(store.ParseID(c.TrunkCommit))
		if err != nil {
			return nil, err
		}
		ground = l.source.Tree(tree)
	}
	m := &Meeting{}
	if m.Theirs, m.Behind, err = l.mergeOnto(ctx, c, work.Base, l.source.Overlay(work.Head, rival.edits, change.New), ground); err != nil {
		return nil, err
	}
	m.Merge = func(ctx context.Context) (*change.Change, []string, error) {
		return l.mergeOnto(ctx, c, shared, c.Head, m.Theirs.Head)
	}
	return m, nil
}

// isOurs reports whether a commit is one of the change's own.
func (l *loader) isOurs(ctx context.Context, c *change.Change, id store.ID) (bool, error) {
	if c.HeadCommit == "" || c.BaseCommit == "" {
		return false, nil
	}
	own, err := l.history.Between(ctx, store.ParseID(c.BaseCommit), store.ParseID(c.HeadCommit))
	return slices.Contains(own, id), err
}
