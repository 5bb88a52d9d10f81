package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ripple/graph"
	"ripple/internal/app"
	"ripple/internal/data/symbol"
)

// question is what a command that takes a SYMBOL has to work with.
type question struct {
	cmd     *cobra.Command
	session *app.Session
	graph   *graph.Graph
	// symbols holds one symbol, or the overloads of one.
	symbols []symbol.Symbol
	json    bool
	out     io.Writer
}

// newSymbolCommand returns a command that answers a question about a symbol of the working tree, or of a target's head.
func newSymbolCommand(name, short string, answer func(question) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " SYMBOL [TARGET]",
		Short: short,
		Long:  short + ".\n\nSYMBOL is Name, Type.Name or FILE:LINE. It is looked up in the working tree, or on the new side of TARGET.",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs a symbol; write Name, Type.Name or FILE:LINE", name)
		}
		session, err := target.openHead(cmd, args[1:])
		if err != nil {
			return err
		}
		defer showProgress(cmd, "Searching").stop()
		symbols, err := session.Lookup(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		if err := answer(question{cmd, session, session.Analysis().Head, symbols, *asJSON, out}); err != nil {
			return err
		}
		return out.Flush()
	}
	return cmd
}

// named reports whether the user chose a change.
func (t *targetFlags) named(cmd *cobra.Command, args []string) bool {
	hasRevision := len(args) > 0 && cmd.ArgsLenAtDash() != cmd.Flags().NArg()-len(args)
	return hasRevision || t.Patch != nil ||
		slices.ContainsFunc([]string{"commit", "staged", "cached", "unstaged", "patch", "base", "pr", "mr"}, cmd.Flags().Changed)
}

// openHead opens a change for the sake of its head alone. With no target that is the working tree,
// and no base is sought: a clone too shallow to have one still has callers.
func (t *targetFlags) openHead(cmd *cobra.Command, args []string) (*app.Session, error) {
	t.KeepEmpty, t.headOnly = true, true
	if err := t.readPipe(cmd, args); err != nil {
		return nil, err
	}
	if len(args) == 0 && !t.named(cmd, args) && !t.onlyNew(cmd) {
		if session, err := t.load(cmd, []string{"HEAD"}); err == nil {
			return session, nil
		}
	}
	return t.load(cmd, args)
}

// symbolJSON is a definition in the JSON of the commands.
type symbolJSON struct {
	Name string      `json:"name"`
	Kind symbol.Kind `json:"kind"`
	File string      `json:"file"`
	Line int         `json:"line"`
}

func toSymbolJSON(s symbol.Symbol) symbolJSON { return symbolJSON{s.Name, s.Kind, s.File, s.Line} }

// heading prints the symbols that an answer is about.
func (q question) heading() {
	for _, s := range q.symbols {
		printRow(q.out, 0, s.Name, s.File, s.Line, string(s.Kind))
	}
}

func (q question) warnIfPartial(partial bool) {
	if partial {
		fmt.Fprintln(q.cmd.ErrOrStderr(), "The answer is partial: a file could not be read, or the search reached its limit. Try a lower --depth.")
	}
}
