// Package gitdir finds a repository as git does, reads its settings, and runs the installed git on it.
//
// Invariant: git is run with hooks, file monitors, prompts and optional locks off, so that running it
// starts nothing that the repository's files name and rewrites no index.
package gitdir

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/diff/internal/jj"
)

// Layout says where the parts of a repository are. Its paths are absolute.
type Layout struct {
	// Root is the top of the working tree, or "" in a bare repository.
	Root string
	// GitDir belongs to this working tree alone; CommonDir is shared by all.
	GitDir, CommonDir string
	Objects, Index    string
	// Start is the folder from which the repository was found.
	Start  string
	Config Config
	// Jujutsu is nil unless Root is a workspace of jj.
	Jujutsu *jj.Workspace
	// found is the folder in which git would discover the repository by itself, or "" if it must be told.
	found string
}

// HasGitCheckout reports whether git's HEAD and index describe the working tree. They do not in a Jujutsu workspace that has no .git.
func (l *Layout) HasGitCheckout() bool { return l.Jujutsu == nil || l.found != "" }

// ErrNoRepository is the error for a folder that lies in no repository.
var ErrNoRepository = errors.New("not a git repository")

// Find returns the repository that holds dir, honouring GIT_DIR and the related variables.
func Find(dir string) (*Layout, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil || !isDir(start) {
		return nil, fmt.Errorf("no folder named %q; give -C a folder inside a git repository", dir)
	}
	return find(start, start)
}

// Outer returns the repository whose working tree holds this bare one or this Jujutsu workspace, or nil.
func (l *Layout) Outer() *Layout {
	inner := l.GitDir
	if !l.HasGitCheckout() {
		inner = l.Root
	} else if l.found != l.GitDir {
		return nil
	}
	if outer, err := find(l.Start, filepath.Dir(inner)); err == nil && outer.Root != "" {
		return outer
	}
	return nil
}

func find(start, from string) (*Layout, error) {
	l := &Layout{Start: start}
	if err := l.discover(from); err != nil {
		return nil, err
	}
	l.CommonDir = cmp.Or(fromEnv("GIT_COMMON_DIR", start), commonDir(l.GitDir))
	l.Objects = cmp.Or(fromEnv("GIT_OBJECT_DIRECTORY", start), filepath.Join(l.CommonDir, "objects"))
	l.Config = l.readConfig()
	l.placeWorkingTree()
	l.Index = cmp.Or(fromEnv("GIT_INDEX_FILE", cmp.Or(l.Root, start)), filepath.Join(l.GitDir, "index"))
	return l, nil
}

func (l *Layout) discover(from string) error {
	if dir := fromEnv("GIT_DIR", l.Start); dir != "" {
		if l.GitDir, l.Root = follow(dir), l.Start; l.GitDir == "" {
			return fmt.Errorf("not a git repository: GIT_DIR names %s; correct it or unset it", dir)
		}
		return nil
	}
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for dir := from; ; dir = filepath.Dir(dir) {
		l.Jujutsu = jj.Find(dir)
		if l.GitDir = follow(filepath.Join(dir, ".git")); l.GitDir != "" {
			l.Root, l.found = dir, dir
			return nil
		}
		if l.Jujutsu != nil {
			if l.GitDir, l.Root = follow(l.Jujutsu.GitDir), dir; l.GitDir == "" {
				return fmt.Errorf("the Jujutsu workspace %s has no git repository behind it; see what `jj status` says", dir)
			}
			return nil
		}
		if isGitDir(dir) {
			l.GitDir, l.found = dir, dir
			return nil
		}
		if info, err := os.Stat(filepath.Join(dir, ".git")); err == nil && !info.IsDir() {
			return fmt.Errorf("not a git repository: %s points at none; try `git worktree repair`", filepath.Join(dir, ".git"))
		}
		if parent := filepath.Dir(dir); parent == dir || slices.Contains(ceilings, parent) {
			return fmt.Errorf("%w: %s; run ripple inside one, or name one with -C", ErrNoRepository, l.Start)
		}
	}
}

func (l *Layout) placeWorkingTree() {
	linked := l.GitDir != l.CommonDir // core.bare and core.worktree speak of the main working tree
	switch named := fromEnv("GIT_WORK_TREE", l.Start); {
	case named != "":
		l.Root = named
	case linked, !l.HasGitCheckout():
	case l.Config.Bool("core.bare", false):
		l.Root = ""
	case l.Config.Get("core.worktree") != "":
		l.Root = absolute(l.GitDir, l.Config.Get("core.worktree"))
	}
	if resolved, err := filepath.EvalSymlinks(l.Root); err == nil && l.Root != "" {
		l.Root = resolved
	}
}

// Nested returns the repository whose working tree is exactly dir, such as a submodule, or nil.
func Nested(dir string) *Layout {
	gitDir := follow(filepath.Join(dir, ".git"))
	if gitDir == "" {
		return nil
	}
	l := &Layout{Root: dir, Start: dir, GitDir: gitDir, CommonDir: commonDir(gitDir), Index: filepath.Join(gitDir, "index")}
	l.Objects = filepath.Join(l.CommonDir, "objects")
	l.Config = l.readConfig()
	return l
}

// Relative turns a path typed in the start folder into one from the root, with slashes; the root is "".
func (l *Layout) Relative(path string) (rel string, inside bool) {
	root := cmp.Or(l.Root, l.Start)
	rel, err := filepath.Rel(root, absolute(l.Start, path))
	if err != nil || !filepath.IsLocal(rel) {
		// The path may reach the repository through a link, as /tmp does on macOS.
		resolved, _ := filepath.EvalSymlinks(absolute(l.Start, path))
		if rel, err = filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(rel) {
			return "", false
		}
	}
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), true
}

// follow returns the git directory that path is, or that the file at path points to, or "".
func follow(path string) string {
	if target, ok := strings.CutPrefix(firstLine(path), "gitdir: "); ok {
		path = absolute(filepath.Dir(path), target)
	}
	if !isGitDir(path) {
		return ""
	}
	return path
}

func isGitDir(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "HEAD"))
	return err == nil && isDir(filepath.Join(commonDir(dir), "objects"))
}

func commonDir(gitDir string) string {
	return absolute(gitDir, firstLine(filepath.Join(gitDir, "commondir")))
}

// State returns the first line of a file in the git directory, such as "rebase-merge/head-name", or "".
func (l *Layout) State(name string) string { return firstLine(filepath.Join(l.GitDir, name)) }

func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func fromEnv(name, base string) string {
	if value := os.Getenv(name); value != "" {
		return absolute(base, value)
	}
	return ""
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
