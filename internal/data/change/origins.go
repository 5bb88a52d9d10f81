package change

// Origins tells what a repository knows of a change's files, beyond their content. It is safe for concurrent use.
type Origins interface {
	// Untracked reports whether a file of the head merely lies in the working tree.
	Untracked(path string) bool
	// Encrypted reports whether git stores a file encrypted, so that a snapshot may hold its plain text.
	Encrypted(path string) bool
	// Versions returns the versions of a file that the change's commits did not write: those of the trunk,
	// the default branch and the checkout, and an edit that is not committed.
	Versions(path string) ([]Version, error)
	// IgnoresCase reports whether paths that differ in letter case name the same file.
	IgnoresCase() bool
}

// Version is a file's content in some place, under a name such as "main:go.mod".
type Version struct {
	Name string
	Data []byte
}
