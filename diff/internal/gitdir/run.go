package gitdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// ErrNoGit is the error of a job that needs the git program, when there is none.
var ErrNoGit = errors.New("no git program is on the PATH; install git")

// Command prepares a run of the installed git on this repository.
func (l *Layout) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, ErrNoGit
	}
	quiet := []string{"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, program, append(quiet, args...)...)
	cmd.WaitDelay = time.Second // ssh may outlive a cancelled git, and hold its pipes
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if cmd.Dir = l.found; l.found == "" { // naming the directory also waives git's check of who owns it
		cmd.Dir, cmd.Env = l.Start, append(cmd.Env, "GIT_DIR="+l.GitDir)
	}
	return cmd, nil
}

// Git runs the installed git and returns what it prints.
func (l *Layout) Git(ctx context.Context, args ...string) (string, error) {
	return l.GitWithInput(ctx, "", args...)
}

// GitWithInput is like [Layout.Git], with text for git's standard input.
func (l *Layout) GitWithInput(ctx context.Context, input string, args ...string) (string, error) {
	cmd, err := l.Command(ctx, args...)
	if err != nil {
		return "", err
	}
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git says: %s", errorLine(string(exit.Stderr)))
	}
	return string(out), err
}

// errorLine picks the line of git's standard error that gives the cause.
func errorLine(stderr string) string {
	for line := range strings.Lines(stderr) {
		if cause, ok := strings.CutPrefix(line, "fatal: "); ok {
			return strings.TrimSpace(cause)
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	return first
}
