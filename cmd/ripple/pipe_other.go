//go:build !linux

package main

import (
	"bufio"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// peekStream reads the start of a pipe, as only Linux can look into one, and keeps it for the command.
func peekStream(cmd *cobra.Command, _ fs.FileMode, patience time.Duration) (start []byte, ended bool) {
	in, peeked := bufio.NewReaderSize(os.Stdin, peekSize), make(chan []byte, 1)
	go func() {
		start, _ := in.Peek(peekSize) // a later read meets any error again
		peeked <- start
	}()
	select {
	case start = <-peeked:
		cmd.SetIn(in)
		return start, true
	case <-cmd.Context().Done():
	case <-time.After(patience):
	}
	return nil, false
}
