package change

import "context"

// Round is a change as the user once reviewed it. It holds all that is needed to compare with it, so it
// outlives its commits and its working tree.
type Round struct {
	// Number counts the rounds of a review, from 1.
	Number int
	// BaseCommit and HeadCommit are as in [Change]. Git may have forgotten them.
	BaseCommit, HeadCommit string
	// Files is sorted by path. A rename is a deletion and an addition.
	Files []RoundFile
	// Content holds both sides of the files, except those that were too large to keep.
	Content map[BlobID][]byte
}

// RoundFile is a path that differed between a round's base and head.
type RoundFile struct {
	// Old and New are as in [File].
	Old, New Entry
	// Untracked and Encrypted are what [Origins] said of it.
	Untracked, Encrypted bool
}

// Rounds records a change as a round, and compares it with earlier ones. It is safe for concurrent use.
// For a part of a change, such as one commit or some paths, it stands for the whole.
type Rounds interface {
	// Fingerprint is the same for two changes whose changed files are the same on both sides.
	Fingerprint() string
	// Capture returns the change as a round with at most limit bytes of content.
	Capture(limit int64) *Round
	// Since returns the change from a round, moved onto today's base, to today's head.
	Since(ctx context.Context, round *Round) (*Change, error)
}
