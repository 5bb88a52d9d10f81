package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() { register(newFindings) }

func newFindings() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "findings [TARGET] [-- PATH...]",
		Short: "List the findings from checks, models and you, with your decisions",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	states := cmd.Flags().StringSlice("state", nil, "list only those in `STATE`: "+list(allStates()))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, state := range *states {
			if _, err := oneOf("--state", state, allStates()); err != nil {
				return err
			}
		}
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		saved, err := session.CheckedFindings(cmd.Context())
		if err != nil {
			return err
		}
		noteMoved(cmd, session, saved)
		findings := slices.DeleteFunc(finding.WorstFirst(session.Narrow(saved.Findings())), func(f finding.Finding) bool {
			return len(*states) > 0 && !slices.Contains(*states, string(f.State))
		})
		if *asJSON {
			return printJSON(cmd, export.JSON(findings))
		}
		if len(*states) == 0 {
			findings = withoutPassedChecks(cmd, findings)
		}
		if len(findings) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "No findings. `ripple review` asks a model, and `ripple comment` adds your own.")
		}
		printFindings(cmd.OutOrStdout(), finding.ByCause(findings))
		return nil
	}
	return cmd
}

// withoutPassedChecks keeps a list from growing with each break that was made and mended.
func withoutPassedChecks(cmd *cobra.Command, findings []finding.Finding) []finding.Finding {
	all := len(findings)
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Source == finding.Graph && f.State == finding.Outdated })
	if passed := all - len(findings); passed > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Checks that are now outdated: %d. `--state outdated` lists them.\n", passed)
	}
	return findings
}

func allStates() []finding.State {
	return []finding.State{finding.Open, finding.Accepted, finding.Rejected, finding.Dismissed, finding.Outdated}
}

// printFindings writes findings for a terminal. Those that need no more thought take two lines.
func printFindings(w io.Writer, findings []finding.Finding) {
	for i, f := range findings {
		if i > 0 {
			fmt.Fprintln(w)
		}
		facts := []string{string(f.Severity), string(f.Source)}
		if f.Side == change.Old {
			facts = append(facts, "old side")
		}
		if f.Unverified {
			facts = append(facts, "unverified")
		}
		fmt.Fprintln(w, text.Line(fmt.Sprintf("%s  %s  %s  (%s)", f.ID, f.State, export.Where(f), strings.Join(facts, ", "))))
		printIndented(w, f.Title)
		printOthers(w, f)
		printCodeSince(w, f.Since)
		if f.State == finding.Dismissed {
			printIndented(w, f.Reason)
		}
		if f.State != finding.Open && f.State != finding.Accepted {
			continue
		}
		printIndented(w, f.Body)
		for _, e := range f.Evidence {
			printIndented(w, fmt.Sprintf("see %s:%d %s", e.File, e.Line, e.Note))
		}
		for line := range strings.Lines(f.Suggestion) {
			printIndented(w, "+ "+line)
		}
		printIndented(w, f.Dropped.Note())
		for line := range strings.Lines(f.Dropped.Code) {
			printIndented(w, "| "+line)
		}
	}
}

// printCodeSince shows what has become of the code under an earlier comment.
func printCodeSince(w io.Writer, since finding.CodeSince) {
	if since.Status == "" {
		return
	}
	if !since.Differs() {
		printIndented(w, "Its code is unchanged.")
		return
	}
	printIndented(w, fmt.Sprintf("Its code was %s:", since.Status))
	for line := range strings.Lines(since.Before) {
		printIndented(w, "- "+line)
	}
	for line := range strings.Lines(since.Now) {
		printIndented(w, "+ "+line)
	}
}

// printOthers lists the further places that have a finding's cause.
func printOthers(w io.Writer, f finding.Finding) {
	if len(f.Others) > 0 {
		printIndented(w, fmt.Sprintf("%d more with this cause; --same-cause decides them together:", len(f.Others)))
	}
	for _, other := range f.Others {
		printIndented(w, "  "+other.ID+"  "+export.Where(other)+"  "+other.Gist())
	}
}

func printIndented(w io.Writer, block string) {
	for line := range strings.Lines(text.Block(block)) {
		fmt.Fprintln(w, strings.TrimRight("    "+line, " \n"))
	}
}

// oneOf checks a flag's value against its choices.
func oneOf[T ~string](flag, value string, choices []T) (T, error) {
	if !slices.Contains(choices, T(value)) {
		return "", fmt.Errorf("%s cannot be %q; use %s", flag, value, list(choices))
	}
	return T(value), nil
}

func list[T ~string](choices []T) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
