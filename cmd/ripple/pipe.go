package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/diff"
)

// pipePatience is how long a script's silent standard input is waited for. Editors, agents and CI
// runners often leave a pipe open that they never write to.
const pipePatience = 2 * time.Second

// readPipe makes `git diff | ripple` work: if no target is named, a patch on standard input is the target.
func (t *targetFlags) readPipe(cmd *cobra.Command, args []string) error {
	if t.named(cmd, args) || !stdinIsPiped() {
		return nil
	}
	in, spoke := bufio.NewReader(os.Stdin), make(chan struct{})
	go func() {
		_, _ = in.Peek(1) // the read below meets any error again
		close(spoke)
	}()
	interactive := term.IsTerminal(int(os.Stdout.Fd()))
	var patience <-chan time.Time
	if !interactive {
		patience = time.After(pipePatience)
	}
	select {
	case <-cmd.Context().Done():
		return cmd.Context().Err()
	case <-patience:
		fmt.Fprintln(cmd.ErrOrStderr(), "Standard input is silent, so it is passed over; --patch - waits for it.")
		return nil
	case <-spoke:
	}
	cmd.SetIn(in)
	patch, err := readPatch(cmd, "-")
	if len(patch) > 0 && (interactive || diff.IsPatch(patch)) { // a hook's input is no patch
		t.Patch = patch
	}
	return err
}

func stdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0)
}
