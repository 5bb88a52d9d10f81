package diff

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"ripple/diff/internal/store"
)

// underWay names the git command that has stopped halfway, as on a conflict, or returns "".
func (l *loader) underWay() string {
	for _, state := range []struct{ file, name string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "`git am`"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(l.GitDir(), state.file)); err == nil {
			return state.name
		}
	}
	return ""
}

// mergeHeads lists the commits that are being merged into HEAD.
func (l *loader) mergeHeads() (ids []store.ID) {
	data, _ := os.ReadFile(filepath.Join(l.GitDir(), "MERGE_HEAD")) // absent unless a merge is under way
	for digits := range strings.FieldsSeq(string(data)) {
		if id := store.ParseID(digits); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// afterMerge moves a merge base with tip to where it will be once the merge under way is committed.
// The working tree holds the trunk's changes already, and they are not the branch's.
func (l *loader) afterMerge(ctx context.Context, tip, base store.ID) (store.ID, error) {
	if base == "" {
		return "", nil
	}
	for _, merged := range l.mergeHeads() {
		shared, err := l.history.MergeBase(ctx, tip, merged)
		if err != nil {
			return "", err
		}
		if shared == "" {
			continue
		}
		if newer, err := l.history.IsAncestor(ctx, base, shared); err != nil {
			return "", err
		} else if newer {
			base = shared
		}
	}
	return base, nil
}

// noteUnderWay says how an unfinished git command bears on a comparison with the index or the working tree.
func (l *loader) noteUnderWay(c *comparison) {
	switch name := l.underWay(); {
	case name == "":
	case name != "merge":
		c.Notes = append(c.Notes, "A "+name+" is under way, so any commits that it has yet to apply are left out.")
	case c.base == c.head:
		c.Notes = append(c.Notes, "A merge is under way, so this includes what it brings in.")
	}
}
