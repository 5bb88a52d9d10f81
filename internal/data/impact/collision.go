package impact

import (
	"fmt"
	"slices"

	"ripple/internal/data/text"
)

// Collision is what happens when a change meets one other branch or worktree.
type Collision struct {
	Branch string
	// Worktree is the folder whose uncommitted work is included, or "".
	Worktree string
	// Checks lists what breaks only in the merge. One that is OnTrunk lies in the other branch.
	Checks []Check
	// Conflicts lists the files in which both edit the same lines, and Behind those in which the branch conflicts
	// with the trunk. What breaks there is unknown.
	Conflicts, Behind []string
	// Failure says why the branch could not be checked, or is "".
	Failure string
}

// IsClear reports whether the two merge with nothing to fix and nothing unknown.
func (c Collision) IsClear() bool {
	return len(c.Checks)+len(c.Conflicts)+len(c.Behind) == 0 && c.Failure == ""
}

// Notes words all but the checks, a sentence each.
func (c Collision) Notes(trunk string) (notes []string) {
	const most = 5
	if len(c.Conflicts) > 0 {
		notes = append(notes, "Both edit the same lines of "+text.Some(c.Conflicts, most)+".")
	}
	if len(c.Behind) > 0 {
		notes = append(notes, fmt.Sprintf("Its edits to %s conflict with %s, and were not checked.", text.Some(c.Behind, most), trunk))
	}
	if c.Failure != "" {
		notes = append(notes, "It was not checked: "+c.Failure)
	}
	return notes
}

// Collisions is a change beside all the other work in its repository.
type Collisions struct {
	// Live holds one entry for each branch that was checked, by name.
	Live []Collision
	// Merged and Stale count the branches that were skipped.
	Merged, Stale int
	// Trunk names what all are moved onto.
	Trunk string
}

// Troubled returns the entries that are not clear, those that break most first.
func (c Collisions) Troubled() []Collision {
	troubled := slices.DeleteFunc(slices.Clone(c.Live), Collision.IsClear)
	slices.SortStableFunc(troubled, func(a, b Collision) int { return len(b.Checks) - len(a.Checks) })
	return troubled
}

// Summary says in a sentence or two what was checked, and how much collides.
func (c Collisions) Summary() string {
	colliding := slices.DeleteFunc(slices.Clone(c.Live), func(c Collision) bool { return len(c.Checks)+len(c.Conflicts) == 0 })
	branches := "other branches"
	if len(c.Live) == 1 {
		branches = "other branch"
	}
	summary := fmt.Sprintf("This change collides with %d of %d %s.", len(colliding), len(c.Live), branches)
	if len(c.Live) == 0 {
		summary = "No other branch or worktree has work of its own."
	} else if len(colliding) == 0 {
		summary = fmt.Sprintf("No collision was found with %d %s.", len(c.Live), branches)
	}
	if c.Merged+c.Stale > 0 {
		summary += fmt.Sprintf(" Skipped: %d merged, %d stale.", c.Merged, c.Stale)
	}
	return text.Line(summary)
}

type collisionCheckJSON struct {
	checkJSON
	Branch string `json:"branch"`
}

type branchJSON struct {
	Name      string   `json:"name"`
	Worktree  string   `json:"worktree"`
	Conflicts []string `json:"conflicts"`
	Behind    []string `json:"behind"`
	Error     string   `json:"error"`
}

// JSON returns the form in which `ripple collisions --json` prints it.
func (c Collisions) JSON() any {
	j := struct {
		Version  int                  `json:"version"`
		Checks   []collisionCheckJSON `json:"checks"`
		Branches []branchJSON         `json:"branches"`
		Merged   int                  `json:"merged"`
		Stale    int                  `json:"stale"`
	}{1, []collisionCheckJSON{}, []branchJSON{}, c.Merged, c.Stale}
	for _, one := range c.Live {
		j.Branches = append(j.Branches, branchJSON{one.Branch, one.Worktree, append([]string{}, one.Conflicts...), append([]string{}, one.Behind...), one.Failure})
		for _, check := range one.Checks {
			j.Checks = append(j.Checks, collisionCheckJSON{check.json(), one.Branch})
		}
	}
	return j
}
