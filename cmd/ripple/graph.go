package main

import (
	"github.com/spf13/cobra"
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
		return writeWholeGraph(cmd, session.Analysis().Head)
	}
	return cmd
}
