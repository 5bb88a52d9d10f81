package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() {
	register(decision("accept", "Accept findings, so that they are exported and posted", finding.Accepted))
	register(decision("reject", "Reject findings, so that no later review brings them back", finding.Rejected))
	register(decision("reopen", "Reopen findings that you accepted or rejected", finding.Open))
}

func decision(name, short string, state finding.State) func() *cobra.Command {
	return func() *cobra.Command {
		var sameCause bool
		cmd := &cobra.Command{
			Use:   name + " ID...",
			Short: short,
			RunE: func(cmd *cobra.Command, ids []string) error {
				decided, err := app.Decide(cmd.Context(), directory(cmd), state, sameCause, ids...)
				if err == nil && len(ids) == 0 {
					return fmt.Errorf("name the findings to %s by their ids; `ripple findings` lists them", name)
				}
				for _, d := range decided {
					fmt.Fprintln(cmd.OutOrStdout(), text.Line(fmt.Sprintf("%s  %s  %s", d.ID, state, d.Title)))
				}
				return err
			},
		}
		cmd.Flags().BoolVar(&sameCause, "same-cause", false, "also apply to the other findings that the same changed line causes")
		return cmd
	}
}
