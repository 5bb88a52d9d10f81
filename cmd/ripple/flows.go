package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// fewCalls is how many of one function's calls are printed, besides those that lead to a change.
const fewCalls = 8

func init() { register(newFlows) }

func newFlows() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "flows [TARGET] [-- PATH...]",
		Short: "List entry points with their call chains, and mark those that the change touches",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	depth := cmd.Flags().Int("depth", 3, "list calls `N` levels down; chains that reach the change are always listed in full")
	touched := cmd.Flags().Bool("touched", false, "list only the entry points that the change touches")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *depth < 0 {
			return fmt.Errorf("--depth is %d; it must be 0 or more", *depth)
		}
		session, err := target.open(cmd, args)
		if err != nil && !target.named(cmd, args) { // with no base to be had, there are still flows
			fmt.Fprintln(cmd.ErrOrStderr(), text.Line("Only uncommitted changes are marked, because no base was found: "+err.Error()))
			session, err = target.openHead(cmd, args)
		}
		if err != nil {
			return err
		}
		defer showProgress(cmd, "Following calls").stop()
		flows, err := session.Analysis().Flows(cmd.Context(), *depth)
		if err != nil {
			return err
		}
		total, untouched := len(flows), slices.DeleteFunc(slices.Clone(flows), func(f impact.Flow) bool { return f.Touched })
		flows = slices.DeleteFunc(flows, func(f impact.Flow) bool { return !f.Touched })
		summary := fmt.Sprintf("%s, %d touched by the change: %s", text.Count(total, "entry point"), len(flows), session.Change.Title)
		if !*touched {
			flows = append(flows, untouched...)
		}
		if *asJSON {
			return printJSON(cmd, impact.JSONOf(flows))
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		fmt.Fprintln(out, text.Line(summary))
		for _, f := range flows {
			printFlow(out, f)
		}
		return out.Flush()
	}
	return cmd
}

func printFlow(out io.Writer, f impact.Flow) {
	mark := func(on bool, word string) string { return map[bool]string{true: word}[on] }
	fmt.Fprintln(out)
	printRow(out, 0, f.Label, f.File, f.Line, string(f.EntryKind), "runs "+text.Count(f.Reaches, "definition"), mark(f.Touched, "touched"))
	children, leads := map[int][]int{}, map[int]bool{}
	for i, c := range f.Calls {
		children[c.Parent] = append(children[c.Parent], i)
		for at := i; c.Changed && at >= 0; at = f.Calls[at].Parent {
			leads[at] = true
		}
	}
	var visit func(parent, indent int)
	visit = func(parent, indent int) {
		hidden := 0
		for n, i := range children[parent] {
			if n >= fewCalls && !leads[i] {
				hidden++
				continue
			}
			c := f.Calls[i]
			printRow(out, indent, c.Name, c.File, c.Line, mark(c.Changed, "changed"))
			visit(i, indent+1)
		}
		if hidden > 0 {
			fmt.Fprintf(out, "%sand %d more\n", strings.Repeat("  ", indent), hidden)
		}
	}
	visit(-1, 1)
}
