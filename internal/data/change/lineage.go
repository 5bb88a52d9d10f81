package change

import "time"

// Lineage is what git knows of where a change's work comes from. It lets a saved review follow its work to
// another key, and keeps it from other work that happens to have the same key.
type Lineage struct {
	// Stamp is saved with a review. It tells this branch from another of its name, and this request
	// from another project's. It is "" where the key says all, or git keeps no record.
	Stamp string
	// FormerKeys lists the keys that the branch had before it was renamed, the latest first.
	FormerKeys []string
	// Match tells whether a review that was saved under the change's key, or a former one, is this change's.
	Match func(Saved) Match
	// RelatedKeys lists the branches that work may have come here from, as it does through `git checkout -b`.
	RelatedKeys []string
	// FromCommits is true if work may have come from any commit or Jujutsu change: by an amend, a rebase or a detached HEAD.
	FromCommits bool
	// Apart reports whether a key is that of a Jujutsu change which lives on beside this one, so that no work came from it.
	Apart func(key string) bool
	// Base is the change's base. Versions returns its head, then its commits and those that they replaced.
	Base     Snapshot
	Versions func() []Snapshot
	// Committed returns the tip of a related key, and those of the change's commits that it has too.
	// It returns none if the branch or commit is gone.
	Committed func(key string) []Snapshot
}

// Saved describes a saved review. Stamp is "" if it was saved without one.
type Saved struct {
	Key, Stamp, Head string
	Written          time.Time
}

// Match says whose a saved review is.
type Match int

const (
	// Foreign is the review of other work under the same key.
	Foreign Match = iota
	// Possible is the review of a branch that was deleted and created again. It applies if the same code is there.
	Possible
	// Resumed is the review of a branch that was deleted and created again at the same commit.
	Resumed
	// Own is the review of this very branch, request, commit or patch.
	Own
)
