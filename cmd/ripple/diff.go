package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/data/text"
)

func init() { register(newDiff) }

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [TARGET] [-- PATH...]",
		Short: "Print the change as a patch for git apply",
	}
	target := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(session.Change.Title))
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		if err := diff.WritePatch(cmd.Context(), cleanOnTerminal(out), session.Change); err != nil {
			return err
		}
		return out.Flush()
	}
	return cmd
}
