package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/data/text"
)

func init() { register(newRequests) }

func newRequests() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "requests",
		Short: "List open pull or merge requests, starting with those awaiting your review",
	}
	asJSON := addJSONFlag(cmd)
	limit := cmd.Flags().Int("limit", 50, "list at most `N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("requests takes no argument, so leave %q out; it lists those of your remote", args[0])
		}
		if *limit < 1 {
			return fmt.Errorf("--limit %d lists nothing; give 1 or more", *limit)
		}
		repo, err := diff.Open(directory(cmd))
		if err != nil {
			return err
		}
		list, err := app.ListRequests(cmd.Context(), repo, *limit)
		if err != nil {
			return err
		}
		printNotes(cmd, list.Notes)
		if *asJSON {
			return printJSON(cmd, map[string]any{"version": 1, "requests": list.Requests, "total": list.Total})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, r := range list.Requests {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", r.Number, r.Standing(), r.Checks.Label(), text.Line(r.Author), text.Line(r.Title))
		}
		if list.Total == 0 {
			fmt.Fprintln(table, "No request is open.")
		} else if more := list.Total - len(list.Requests); more > 0 {
			fmt.Fprintf(table, "And %d more; `--limit %d` lists all.\n", more, list.Total)
		}
		return table.Flush()
	}
	return cmd
}
