package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() { register(newSummary) }

func newSummary() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "summary [TARGET]",
		Short:   "Save or print the summary and verdict that open your review",
		Example: "  ripple summary --verdict request-changes -m 'Nearly there.'",
	}
	target, asJSON, flags := addTargetFlags(cmd), addJSONFlag(cmd), cmd.Flags()
	message := flags.StringP("message", "m", "", "the `TEXT` of your summary; - reads it from standard input")
	chosen := flags.String("verdict", "", "your `VERDICT`: "+list(finding.Verdicts()))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := oneOf("--verdict", cmp.Or(*chosen, string(finding.Comment)), finding.Verdicts()); err != nil {
			return err
		}
		saved, err := openFindings(cmd, target, args)
		if err != nil {
			return err
		}
		now, _ := saved.Conclusion()
		if flags.Changed("message") {
			if now.Summary, err = textOrInput(cmd, *message); err != nil {
				return err
			}
		}
		if flags.Changed("message") || *chosen != "" {
			if err := saved.Conclude(cmp.Or(finding.Verdict(*chosen), now.Verdict), now.Summary); err != nil {
				return err
			}
		}
		now, lapsed := saved.Conclusion()
		if lapsed {
			fmt.Fprintln(cmd.ErrOrStderr(), "You approved an earlier commit. `--verdict approve` approves this one.")
		}
		verdict := cmp.Or(now.Verdict, finding.Comment)
		if *asJSON {
			return printJSON(cmd, map[string]any{"version": 1, "verdict": verdict, "summary": now.Summary})
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Verdict:", text.Line(string(verdict)))
		printIndented(cmd.OutOrStdout(), now.Summary)
		return nil
	}
	return cmd
}
