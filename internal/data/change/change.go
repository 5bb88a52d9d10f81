// Package change describes what differs between two snapshots, in terms that need no git.
//
// Invariant: a Change is never altered once it is loaded. Whatever costs a read of content is
// computed on first use, so that a change of thousands of files opens as fast as a small one.
package change

import (
	"cmp"
	"slices"
	"time"
)

// Side names one of the two snapshots of a change.
type Side string

// The two sides.
const (
	New Side = "new"
	Old Side = "old"
)

// Status says what happened to a file.
type Status string

// The statuses of a changed file.
const (
	Added    Status = "added"
	Deleted  Status = "deleted"
	Modified Status = "modified"
	Renamed  Status = "renamed"
)

// Change is a base, a head and the files that differ between them.
type Change struct {
	Base, Head Snapshot
	// Files is sorted by path. It leaves out what the target's paths exclude; the snapshots do not.
	Files []*File
	// Outside lists the changed files that the target's paths exclude. It is nil if there are none.
	Outside func() []*File
	// Title says what is compared with what, such as "working tree vs merge base with main (1a2b3c4)".
	Title string
	// Notes are what the user should know about that choice, a sentence each.
	Notes []string
	// Key names what findings belong to: the request, else the head branch, else the commit or patch.
	Key string
	// Lineage, if not nil, says where the work under Key comes from.
	Lineage func() *Lineage
	// BaseCommit and HeadCommit are full ids in hex, or "" where the side stands on no commit.
	BaseCommit, HeadCommit string
	// Live is true when the head is the working tree, so that it can be edited and watched.
	Live bool
	// Provisional is true after a quick load: renames may show as deletions and additions, a listed file
	// may have no hunks, and the ids of working files may be random placeholders. Load it again, in full.
	Provisional bool
	// Trunk names the branch or revision whose merge base with the head is the base, and TrunkCommit is
	// where it now stands. Both are "" if the base is no merge base.
	Trunk, TrunkCommit string
	// Folders lists the working tree's folders that git does not ignore, for a Live change. The root is "".
	Folders []string
	// Origins is nil for a change that comes from no repository.
	Origins Origins
	// Uncommitted lists, by path, the files that differ between the last commit and the working tree. It is nil unless
	// the change runs from a commit to the working tree.
	Uncommitted func() (map[string]Tracking, error)
	// Commits lists the commits of the change, oldest first.
	Commits func() ([]Commit, error)
	// Rounds is nil for a change that comes from no repository.
	Rounds Rounds
	// Whole is set if this change is what is new in Whole since a round of review. Its Base is then in no commit, and
	// holds the author's work; BaseCommit and Commits are those of Whole.
	Whole *Change
}

// Tracking says how much git knows of a file that is not committed as it stands.
type Tracking int

// The zero Tracking is that of a file that is committed.
const (
	Edited Tracking = iota + 1
	Untracked
)

// Snapshot returns the base for Old and the head otherwise.
func (c *Change) Snapshot(side Side) Snapshot {
	if side == Old {
		return c.Base
	}
	return c.Head
}

// TrustedBase returns the base that holds none of the author's work. The team's settings and rules are read from it.
func (c *Change) TrustedBase() Snapshot { return cmp.Or(c.Whole, c).Base }

// AllFiles lists Files, and then the changed files that the target's paths exclude.
func (c *Change) AllFiles() []*File {
	if c.Outside == nil {
		return c.Files
	}
	return slices.Concat(c.Files, c.Outside())
}

// File finds a changed file by its path on the given side.
func (c *Change) File(path string, side Side) *File {
	for _, f := range c.Files {
		if f.PathOn(side) == path {
			return f
		}
	}
	return nil
}

// Commit is one commit of a change or of a file's history.
type Commit struct {
	ID      string
	Author  string
	When    time.Time
	Subject string
	Body    string
}

// File is one changed file.
type File struct {
	// Path is the path in the head, or in the base for a deleted file.
	Path string
	// OldPath is the path in the base of a renamed file, and "" otherwise.
	OldPath string
	Status  Status
	// Old and New are the file's entries; the one for a side that lacks the file is zero.
	Old, New Entry
	// Diff reads and compares both sides on its first call, and remembers the result.
	Diff func() (*Diff, error)
	// Written says when the head's content was saved or committed. It is nil where that is unknown.
	Written func() time.Time
}

// PathOn returns the file's path on one side.
func (f *File) PathOn(side Side) string {
	if side == Old && f.OldPath != "" {
		return f.OldPath
	}
	return f.Path
}

// Diff is the comparison of one file's two sides.
type Diff struct {
	Hunks          []Hunk
	Added, Deleted int
	Binary         bool
	// TooLarge is true when a side exceeds [MaxSize]; the file is then listed, with no hunks.
	TooLarge bool
	// Folded says why the file starts folded: "generated", "vendored", "minified", "lock file", or "".
	Folded string
	// NotUTF8 is true when a side holds bytes that cannot be decoded, as a file in GBK or Latin-1 does.
	// They stay in the texts and hunks, and show as U+FFFD.
	NotUTF8 bool
	// OldBOM and NewBOM are true for a side that starts with a UTF-8 byte order mark, which its text leaves out.
	OldBOM, NewBOM bool
	// OldText and NewText are the two sides, decoded. Hunks refer to their lines.
	OldText, NewText string
	// Raw is set if the texts and the hunks show a notebook's cells, at the lines that hold them. It compares the file itself.
	Raw *Diff
}

// Literal returns the comparison of the file's own text, for what must agree with git.
func (d *Diff) Literal() *Diff { return cmp.Or(d.Raw, d) }

// Hunk is a run of changed lines with up to three lines of context around it.
// Its numbers are those of a unified diff's header.
type Hunk struct {
	OldStart, OldLines int
	NewStart, NewLines int
	Lines              []Line
}

// Op says what a diff does with a line. Its value is the line's mark in a unified diff.
type Op byte

// The operations on a line.
const (
	Keep   Op = ' '
	Add    Op = '+'
	Delete Op = '-'
)

// Line is one line of a hunk.
type Line struct {
	Op Op
	// Old and New are the line's numbers, from 1; 0 on the side that lacks it.
	Old, New int
	// Text has no final "\n", but keeps a "\r".
	Text string
	// NoNewline is true for a last line that no newline ends.
	NoNewline bool
}
