// Package testrepo makes real git repositories for tests.
//
//	repo := testrepo.New(t)
//	repo.Commit("Start", testrepo.Files{"a.go": "package a\n"})
//	repo.Git("checkout", "-b", "topic")
//	repo.Write(testrepo.Files{"a.go": "package b\n"})
//
// Invariant: git runs with none of the user's settings, and with a fixed author and clock, so that the
// same steps give the same commit ids everywhere.
package testrepo

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Files maps paths, with slashes, to their content.
type Files map[string]string

// Repo is a repository in a folder that the test removes.
type Repo struct {
	// Dir is the top of the working tree.
	Dir string

	t     testing.TB
	git   string
	clock *atomic.Int64
}

// New makes an empty repository on the branch main. Any arguments go to `git init`.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("needs git")
	}
	r := (&Repo{t: t, git: git, clock: new(atomic.Int64)}).At(tempDir(t))
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, initArgs...)...)
	return r
}

func tempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// At returns a handle on another folder, such as a linked working tree, that shares this one's clock.
func (r *Repo) At(dir string) *Repo { return &Repo{Dir: dir, t: r.t, git: r.git, clock: r.clock} }

// Clone clones the repository through a file URL. Any arguments go to `git clone`.
func (r *Repo) Clone(args ...string) *Repo {
	r.t.Helper()
	clone := r.At(tempDir(r.t))
	r.Git(slices.Concat([]string{"clone", "--quiet", "--template="}, args, []string{"file://" + filepath.ToSlash(r.Dir), clone.Dir})...)
	return clone
}

// Env returns the variables that give git a fixed author and clock and none of the user's settings.
func Env() []string {
	return []string{
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com", "GIT_AUTHOR_DATE=1700000000 +0000",
		"GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com", "GIT_COMMITTER_DATE=1700000000 +0000",
	}
}

// Isolate hides the user's git settings, and the variables that a hook sets, from the test's own process.
// Call it from TestMain.
func Isolate() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name) // the name is valid
		}
	}
	for name, value := range map[string]string{"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull, "XDG_CONFIG_HOME": os.DevNull} {
		_ = os.Setenv(name, value)
	}
}

// Command prepares a run of git in the repository. Each is a minute later than the last.
func (r *Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.git, append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	date := fmt.Sprintf("%d +0000", 1700000000+60*r.clock.Add(1))
	cmd.Dir = r.Dir
	cmd.Env = append(Env(), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date, "GIT_CONFIG_GLOBAL="+os.DevNull,
		"PATH="+filepath.Dir(r.git)+string(os.PathListSeparator)+os.Getenv("PATH"), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	return cmd
}

// Try runs git and returns what it prints. The error holds its standard error.
func (r *Repo) Try(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := r.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}

// Git runs git, fails the test if git does, and returns its output without the final newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return strings.TrimSuffix(out, "\n")
}

// Path returns the place on disk of a path in the working tree.
func (r *Repo) Path(path string) string { return filepath.Join(r.Dir, filepath.FromSlash(path)) }

// Write puts files into the working tree.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(r.Path(path)), 0o777); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(r.Path(path), []byte(content), 0o666); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Remove deletes files or folders from the working tree.
func (r *Repo) Remove(paths ...string) {
	r.t.Helper()
	for _, path := range paths {
		if err := os.RemoveAll(r.Path(path)); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits the whole working tree and returns the commit's id.
func (r *Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}
