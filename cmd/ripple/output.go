package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// exactOutput returns standard output for formats that programs read: exact in a pipe or a file, cleaned on a terminal.
func exactOutput(cmd *cobra.Command) io.Writer { return cleanOnTerminal(cmd.OutOrStdout()) }

// cleanOnTerminal wraps a writer that ends in standard output. Each write must hold whole characters.
func cleanOnTerminal(w io.Writer) io.Writer {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return cleanWriter{w}
	}
	return w
}

// cleanWriter keeps text from steering a terminal.
type cleanWriter struct{ io.Writer }

func (w cleanWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.Writer, text.Block(string(p)))
	return len(p), err
}

// noteDropped says on standard error which findings go without their suggestions, and why.
func noteDropped(cmd *cobra.Command, findings ...finding.Finding) {
	for _, note := range export.DroppedNotes(findings) {
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(note))
	}
}
