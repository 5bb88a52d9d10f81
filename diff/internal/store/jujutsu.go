package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/diff/internal/jj"
)

// maxChangeSearch bounds the commits that are searched for a change id.
const maxChangeSearch = 20_000

// addJujutsu adds what a Jujutsu workspace knows. Unless it is colocated, git's own HEAD and branches are stale or
// another workspace's, so they are set as jj would export them: HEAD is detached at the parent of the working copy.
func (s *Store) addJujutsu(r *Refs) error {
	view, err := s.Layout.Jujutsu.View()
	if r.Jujutsu = view; s.Layout.HasGitCheckout() {
		return nil // git's records are enough to review by
	} else if err != nil {
		return err
	}
	working, err := (&History{Store: s, Refs: r}).Commit(ID(view.WorkingCopy))
	if err != nil {
		return err
	}
	delete(r.targets, "HEAD")
	maps.DeleteFunc(r.ids, func(name string, _ ID) bool { return name == "HEAD" || strings.HasPrefix(name, "refs/heads/") })
	if len(working.Parents) > 0 {
		r.ids["HEAD"] = working.Parents[0]
	}
	for name, id := range view.Bookmarks {
		r.ids["refs/heads/"+name] = ID(id)
	}
	return nil
}

// readJujutsu fills in what Jujutsu says in a commit's header.
func (c *Commit) readJujutsu(header string) {
	if c.ChangeID = field(header, "change-id"); c.ChangeID == "" {
		c.ChangeID = jj.DerivedChangeID(string(c.ID))
	}
	// The tree of a commit in conflict holds a .jjconflict-* folder for each side, and those are no code.
	if sides := strings.Fields(field(header, "jj:trees")); len(sides) > 1 && ParseID(sides[0]) != "" {
		c.Tree, c.Conflicted = ParseID(sides[0]), true
	}
}

// FindChange returns the visible commit whose change id starts with prefix, or "".
func (h *History) FindChange(prefix string) (ID, error) {
	if h.Refs.Jujutsu == nil || prefix == "" || strings.Trim(prefix, jj.Digits) != "" {
		return "", nil
	}
	var queue, found []ID
	for _, head := range h.Refs.Jujutsu.Heads {
		queue = append(queue, ID(head))
	}
	for seen := map[ID]bool{}; len(queue) > 0 && len(seen) < maxChangeSearch; queue = queue[1:] {
		c, err := h.Commit(queue[0])
		if err != nil || seen[c.ID] { // jj's root is no commit of git's
			continue
		}
		if seen[c.ID], queue = true, append(queue, c.Parents...); strings.HasPrefix(c.ChangeID, prefix) {
			found = append(found, c.ID)
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("%d changes start with %q; give more letters, or the commit's id", len(found), prefix)
	}
	return slices.Concat(found, []ID{""})[0], nil
}
