package main

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

func init() { register(newCollisions) }

func newCollisions() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collisions [TARGET] [-- PATH...]",
		Short: "Show what would break if the change were merged with other branches",
		Long: "Merge the change with each other branch and worktree, uncommitted work included, and show what breaks.\n" +
			"The merges happen in memory: no file, branch or index is changed.",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	days := cmd.Flags().Int("days", app.DefaultStaleDays, "skip stale branches: those whose last commit is `N` days older than the latest on yours or its base")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		const mostDays = 36500
		if *days < 1 || *days > mostDays {
			return fmt.Errorf("--days is %d; it must be from 1 to %d", *days, mostDays)
		}
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		defer showProgress(cmd, "Merging with other branches").stop()
		found, err := session.Collisions(cmd.Context(), *days)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, found.JSON())
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		printCollisions(out, found)
		return out.Flush()
	}
	return cmd
}

func printCollisions(out io.Writer, found impact.Collisions) {
	fmt.Fprintln(out, found.Summary())
	for _, c := range found.Troubled() {
		heading := c.Branch
		if c.Worktree != "" {
			heading += " (with the uncommitted work in " + c.Worktree + ")"
		}
		fmt.Fprintf(out, "\n%s\n", text.Line(heading))
		for _, check := range c.Checks {
			whose := "here"
			if check.OnTrunk {
				whose = "there"
			}
			fmt.Fprintln(out, text.Line(fmt.Sprintf("  %s:%d (%s): %s", check.File, check.Line, whose, check.Finding())))
		}
		for _, note := range c.Notes(found.Trunk) {
			fmt.Fprintln(out, text.Line("  "+note))
		}
	}
}
