package main

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/diff"
	"ripple/internal/text"
)

func init() { register(newDiff) }

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [TARGET] [-- PATH...]",
		Short: "Print the change as a patch that git apply takes",
	}
	target := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(session.Change.Title))
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		var w io.Writer = out
		if term.IsTerminal(int(os.Stdout.Fd())) {
			w = cleanWriter{out}
		}
		if err := diff.WritePatch(cmd.Context(), w, session.Change); err != nil {
			return err
		}
		return out.Flush()
	}
	return cmd
}

// cleanWriter keeps the code in a patch from steering a terminal.
type cleanWriter struct{ io.Writer }

func (w cleanWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.Writer, text.Block(string(p)))
	return len(p), err
}
