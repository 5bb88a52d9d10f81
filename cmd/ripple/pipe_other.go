//go:build !linux

package main

import (
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// peekStream reads the start of a pipe, as only Linux can look into one, and keeps it for the command.
func peekStream(cmd *cobra.Command, _ fs.FileMode, patience time.Duration) (start []byte, ended bool) {
	in := &lookahead{source: os.Stdin}
	cmd.SetIn(in)
	return in.peek(cmd.Context(), patience)
}
