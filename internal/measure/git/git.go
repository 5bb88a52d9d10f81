// Package git runs the installed git for the benchmarks, which clone, check out and commit: things that ripple never does.
//
// Invariant: it runs no hook, asks for no password, and works only on the repository that it is given.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Run runs git in dir, and returns what it prints, less the final line break.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Feed(ctx, dir, nil, args...)
}

// Feed is like [Run], with text for git's standard input.
func Feed(ctx context.Context, dir string, input []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.autocrlf=false"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = dir, bytes.NewReader(input), time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		said := string(exit.Stderr)
		cause, _, _ := strings.Cut(said[max(strings.Index(said, "fatal: "), 0):], "\n")
		return "", fmt.Errorf("git says: %s", strings.TrimPrefix(cause, "fatal: "))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("no git program is on the PATH; install git")
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Borrow makes a repository in the new folder to, with no files checked out, that reads the objects of the one at from.
func Borrow(ctx context.Context, from, to string) error {
	_, err := Run(ctx, "", "clone", "--quiet", "--shared", "--no-checkout", "--", from, to)
	return err
}

// Commit returns the full id of the commit that a revision names.
func Commit(ctx context.Context, dir, revision string) (string, error) {
	return Run(ctx, dir, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
}
