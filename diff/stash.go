package diff

import (
	"strings"

	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// stashedUntracked lists, as additions, the files that `git stash -u` keeps in a stash's third parent.
func (l *loader) stashedUntracked(id store.ID) ([]store.Pair, error) {
	commit, err := l.history.Commit(id)
	if err != nil || len(commit.Parents) != 3 {
		return nil, err
	}
	// An octopus merge has three parents too.
	third, err := l.history.Describe(commit.Parents[2])
	if err != nil || !strings.HasPrefix(third.Subject, "untracked files on ") {
		return nil, err
	}
	tree, err := l.history.TreeOf(commit.Parents[2])
	if err != nil {
		return nil, err
	}
	return l.objects.DiffTrees("", tree)
}

// addStashed adds a stash's untracked files to its head. They still count as untracked, so data among them stays private.
func (l *loader) addStashed(c *comparison) error {
	added, err := l.stashedUntracked(c.head)
	c.pairs, c.Head = snapshot.Compose(c.pairs, added), l.source.Overlay(c.Head, added, change.New)
	c.untracked = map[string]bool{}
	for _, p := range added {
		c.untracked[p.Path()] = true
	}
	return err
}

// noteStashed names a stash's untracked files, which a range leaves out, as `git diff` does.
func (l *loader) noteStashed(c *comparison) error {
	added, err := l.stashedUntracked(c.head)
	if len(added) > 0 {
		c.Notes = append(c.Notes, "The stash's untracked files are left out: "+listed(pathsOf(added))+"; --commit shows them.")
	}
	return err
}
