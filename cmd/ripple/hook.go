package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app/hook"
	"ripple/internal/data/text"
)

func init() { register(newHook) }

func newHook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Install or remove a git hook that blocks pushes that break code",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		hookCommand("install", "Write the pre-push hook, unless there is one already", func(dir string) (string, error) {
			program, err := ownProgram()
			if err != nil {
				return "", err
			}
			return hook.Path(dir) + " now checks each push; `git push --no-verify` skips it.", hook.Install(dir, program)
		}),
		hookCommand("uninstall", "Remove the pre-push hook, if ripple wrote it", func(dir string) (string, error) {
			removed, err := hook.Uninstall(dir)
			if !removed {
				return "ripple has no hook in " + dir + ".", err
			}
			return "Removed " + hook.Path(dir) + ".", err
		}),
	)
	return cmd
}

// hookCommand makes a command that acts on the repository's folder of hooks, and prints the outcome.
func hookCommand(name, about string, act func(dir string) (outcome string, err error)) *cobra.Command {
	return &cobra.Command{Use: name, Short: about, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		repo, err := diff.Open(directory(cmd))
		if err != nil {
			return err
		}
		outcome, err := act(repo.HooksDir())
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), text.Line(outcome))
		}
		return err
	}}
}

// ownProgram returns the path of a ripple that will still be there at the next push.
func ownProgram() (string, error) {
	if path, err := exec.LookPath("ripple"); err == nil {
		return path, nil
	}
	path, err := os.Executable()
	if err != nil || strings.Contains(filepath.ToSlash(path), "/go-build") { // `go run` deletes what it builds there
		return "", errors.New("the hook would not find ripple, which is not on the PATH; run `go install ./cmd/ripple` first")
	}
	return path, nil
}
