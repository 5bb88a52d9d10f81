package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm"
)

func init() { register(newContext) }

func newContext() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "context [TARGET] [-- PATH...]",
		Short: "Print exactly what a model would be sent",
		Long: "Print exactly what a model would be sent: the instructions, which open every request, and then each chapter's hunks and context.\n" +
			"It needs no model, and sends nothing anywhere.",
	}
	flags, asJSON := addJobFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, settings, job, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		prompts, err := session.Reviewer(settings).Prompts(cmd.Context(), job)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, contextJSON{1, settings.Context, settings.Budget, requestsJSON(prompts)})
		}
		printPrompts(cmd, prompts, settings.Budget)
		return nil
	}
	return cmd
}

func printPrompts(cmd *cobra.Command, prompts []llm.Prompt, budget int) {
	total, largest := 0, 0
	for i, p := range prompts {
		if i == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), text.Block(p.System))
		}
		fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", text.Block(p.User))
		total, largest = total+p.Tokens, max(largest, p.Tokens)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Requests: %d. Tokens: %d in all, with a budget of %d for each request.\n", len(prompts), total, budget)
	if largest > budget {
		fmt.Fprintf(cmd.ErrOrStderr(), "The instructions and the hunk alone take up to %d tokens; raise --budget to leave room for context.\n", largest)
	}
}

type contextJSON struct {
	Version  int           `json:"version"`
	Mode     string        `json:"mode"`
	Budget   int           `json:"budget"`
	Requests []requestJSON `json:"requests"`
}

type requestJSON struct {
	File    string      `json:"file"`
	Line    int         `json:"line"`
	Side    change.Side `json:"side"`
	Tokens  int         `json:"tokens"`
	System  string      `json:"system"`
	User    string      `json:"user"`
	Tools   []string    `json:"tools"`
	Pieces  []pieceJSON `json:"pieces"`
	Omitted []string    `json:"omitted"`
}

type pieceJSON struct {
	Role    string      `json:"role"`
	File    string      `json:"file"`
	Side    change.Side `json:"side"`
	Line    int         `json:"line"`
	EndLine int         `json:"end_line"`
}

func requestsJSON(prompts []llm.Prompt) []requestJSON {
	requests := make([]requestJSON, len(prompts))
	for i, p := range prompts {
		first := p.Units[0]
		side, line := first.Place()
		requests[i] = requestJSON{
			File: first.File.PathOn(side), Line: line, Side: side, Tokens: p.Tokens,
			System: p.System, User: p.User, Tools: append([]string{}, p.Tools...), Omitted: p.Omitted,
		}
		for _, piece := range p.Pieces {
			requests[i].Pieces = append(requests[i].Pieces, pieceJSON{string(piece.Role), piece.File, piece.Side, piece.Start, piece.End})
		}
	}
	return requests
}
