// Package diff loads a change from a git repository: two snapshots, and the files and hunks between them.
//
//	repo, err := diff.Open(".")
//	change, err := repo.Load(ctx, diff.Target{Revision: "main"})
//
// It is the only code that knows git. An ordinary repository needs no git program; where go-git cannot
// read a layout, the installed git does, behind the same methods.
//
// Invariant: loading never changes the index, a branch or the working tree, and runs no command that a
// tracked file names.
package diff

import (
	"cmp"
	"path/filepath"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/index"
	"ripple/diff/internal/store"
)

// Repo is an open repository. It is safe for concurrent use, and each call sees the branches as they then are.
type Repo struct {
	layout  *gitdir.Layout
	objects *store.Store
}

// ErrNoRepository is the error of [Open] for a folder that lies in no repository.
var ErrNoRepository = gitdir.ErrNoRepository

// Open finds the repository that holds dir. Like git, it honours GIT_DIR, GIT_WORK_TREE and GIT_INDEX_FILE.
func Open(dir string) (*Repo, error) {
	layout, err := gitdir.Find(dir)
	if err != nil {
		return nil, err
	}
	if outer := layout.Outer(); outer != nil && tracks(outer, layout.GitDir) {
		layout = outer // it is only files that look like a repository, and their settings could name commands
	}
	return &Repo{layout: layout, objects: store.Open(layout)}, nil
}

// tracks reports whether a repository's index holds the HEAD of another git directory.
func tracks(layout *gitdir.Layout, gitDir string) bool {
	objects := store.Open(layout)
	defer objects.Close() //nolint:errcheck // only read
	x, err := index.Read(objects)
	if err != nil {
		return false
	}
	path, _ := layout.Relative(filepath.Join(gitDir, "HEAD"))
	_, tracked := x.Find(path)
	return tracked
}

// Close releases the repository's open files. No change loaded from it may be read afterwards.
func (r *Repo) Close() error { return r.objects.Close() }

// Root returns the top of the working tree, or the git directory of a bare repository.
func (r *Repo) Root() string { return cmp.Or(r.layout.Root, r.layout.GitDir) }

// CommonDir returns the git directory that all of the repository's working trees share.
func (r *Repo) CommonDir() string { return r.layout.CommonDir }

// GitDir returns the git directory that holds this working tree's HEAD and index.
func (r *Repo) GitDir() string { return r.layout.GitDir }

// Relative turns a path typed in the folder that was opened into one from the root, with slashes.
// It reports false for a path outside the repository.
func (r *Repo) Relative(path string) (rel string, inside bool) { return r.layout.Relative(path) }
