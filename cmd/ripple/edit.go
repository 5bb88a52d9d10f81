package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/app/review"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() {
	register(newEdit)
	register(newDelete)
}

func newEdit() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "edit ID [TARGET]",
		Short:   "Change a finding's text, severity or suggestion",
		Example: "  ripple edit 3f9a1c0e77 --severity nit --suggestion 'return nil'",
	}
	target, flags := addTargetFlags(cmd), cmd.Flags()
	message := flags.StringP("message", "m", "", "the new `TEXT`, whose first line is the title; - reads it from standard input")
	severity := flags.String("severity", "", "the `SEVERITY`: "+list(finding.Severities()))
	code := flags.String("suggestion", "", "suggest `CODE` in place of the lines; '' removes the suggestion")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("message") && !flags.Changed("severity") && !flags.Changed("suggestion") {
			return errors.New("say what to change, with --message, --severity or --suggestion")
		}
		saved, f, err := namedFinding(cmd, target, args)
		if err != nil {
			return err
		}
		edited := review.TextOf(f)
		if flags.Changed("message") {
			typed, err := textOrInput(cmd, *message)
			if err != nil {
				return err
			}
			edited = edited.Reworded(typed)
		}
		if flags.Changed("severity") {
			edited.Severity = finding.Severity(*severity)
		}
		if flags.Changed("suggestion") {
			edited.Suggestion = *code
		}
		if err := saved.Edit(f.ID, edited); err != nil {
			return err
		}
		f, _ = saved.Finding(f.ID)
		printFindings(cmd.OutOrStdout(), []finding.Finding{f})
		return nil
	}
	return cmd
}

func newDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete ID [TARGET]", Short: "Delete one of your comments, and print its text"}
	target := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		saved, f, err := namedFinding(cmd, target, args)
		if err != nil {
			return err
		}
		if err := saved.Delete(f.ID); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s  deleted\n", text.Line(f.ID))
		printIndented(cmd.OutOrStdout(), review.Typed(f))
		return nil
	}
	return cmd
}

// namedFinding returns the finding that the first argument names, in the change that the others name.
func namedFinding(cmd *cobra.Command, target *targetFlags, args []string) (*review.Review, finding.Finding, error) {
	if len(args) == 0 {
		return nil, finding.Finding{}, fmt.Errorf("name the finding to %s by its id; `ripple findings` lists them", cmd.Name())
	}
	saved, err := openFindings(cmd, target, args[1:])
	if err != nil {
		return nil, finding.Finding{}, err
	}
	f, err := saved.Named(args[0])
	return saved, f, err
}

func openFindings(cmd *cobra.Command, target *targetFlags, args []string) (*review.Review, error) {
	session, err := target.open(cmd, args)
	if err != nil {
		return nil, err
	}
	return session.Findings()
}
