package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/diff"
)

// How long a silent standard input is waited for. Editors, agents and CI runners often leave one open that they never write to.
const (
	// attendedPatience holds on a terminal, where the user typed the pipe: `gh pr diff | ripple review` takes a while.
	attendedPatience = 30 * time.Second
	scriptPatience   = 2 * time.Second
	// briefPatience holds for a question about a symbol, and for a socket, which Node gives to every program that it starts.
	briefPatience = 200 * time.Millisecond
)

// peekSize is how much of standard input is searched for the start of a patch. A pipe holds no more.
const peekSize = 64 << 10

// readPipe makes `git diff | ripple` work: if no target is named, a patch on standard input is the target.
// Other input stays where it is, since it may be an answer to a question, or the list of a loop around ripple.
func (t *targetFlags) readPipe(cmd *cobra.Command, args []string) (err error) {
	kind, piped := stdinKind()
	if t.stdinTaken || t.named(cmd, args) || !piped {
		return nil
	}
	t.stdinTaken = true
	attended := term.IsTerminal(int(os.Stdout.Fd()))
	if attended && !cmd.HasParent() { // the explorer has no other use for its input, so it waits, and refuses what is no patch
		patch, err := readPatch(cmd, "-")
		if len(patch) > 0 {
			t.Patch = patch
		}
		return err
	}
	patience, brief := scriptPatience, t.headOnly || kind == fs.ModeSocket && cmd.HasParent()
	if brief {
		patience = briefPatience
	} else if attended {
		patience = attendedPatience
	}
	switch start, ended := peekStdin(cmd, kind, patience); {
	case diff.IsPatch(start):
		t.Patch, err = readPatch(cmd, "-")
		return err
	case len(start) > 0 && isGate(cmd):
		fmt.Fprintln(cmd.ErrOrStderr(), "Standard input holds no unified diff, so it is ignored; use --patch - to make that an error.")
	case len(start) == 0 && !ended && (!brief || isGate(cmd)):
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing arrived on standard input, so it is ignored; use --patch - to wait for it.")
	}
	return cmd.Context().Err()
}

// stdinKind returns the type of standard input, and whether a patch could come through it.
func stdinKind() (kind fs.FileMode, piped bool) {
	info, err := os.Stdin.Stat()
	if err != nil || isatty.IsCygwinTerminal(os.Stdin.Fd()) { // in Git Bash's window, the keyboard may be a pipe
		return 0, false
	}
	kind = info.Mode().Type()
	return kind, kind.IsRegular() || kind == fs.ModeNamedPipe || kind == fs.ModeSocket
}

// peekStdin returns the start of standard input, which the command can still read, and whether there is no more to wait for.
func peekStdin(cmd *cobra.Command, kind fs.FileMode, patience time.Duration) (start []byte, ended bool) {
	if !kind.IsRegular() {
		return peekStream(cmd, kind, patience)
	}
	offset, _ := os.Stdin.Seek(0, io.SeekCurrent) // a file that cannot be read holds no patch
	start, _ = io.ReadAll(io.NewSectionReader(os.Stdin, offset, peekSize))
	return start, true
}
