package main

import (
	"bufio"
	"encoding/json"

	"github.com/spf13/cobra"

	"ripple/internal/symbol"
)

func init() { register(newGraph) }

func newGraph() *cobra.Command {
	cmd := &cobra.Command{Use: "graph [TARGET]", Short: "Print the whole graph"}
	target := addTargetFlags(cmd)
	cmd.Flags().String("format", "jsonl", "jsonl")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := target.openHead(cmd, args)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 256<<10)
		lines := json.NewEncoder(out)
		err = session.Analysis().Head.Edges(cmd.Context(), nil, func(e symbol.Edge) error {
			return lines.Encode(edgeJSON{e.Relation, e.File, e.Line, e.Name, e.To.File, e.To.Line, e.Confidence})
		})
		if err != nil {
			return err
		}
		return out.Flush()
	}
	return cmd
}

type edgeJSON struct {
	Kind       symbol.Relation   `json:"kind"`
	File       string            `json:"file"`
	Line       int               `json:"line"`
	Name       string            `json:"name"`
	DefFile    string            `json:"def_file"`
	DefLine    int               `json:"def_line"`
	Confidence symbol.Confidence `json:"confidence"`
}
