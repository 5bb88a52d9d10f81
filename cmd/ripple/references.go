package main

import (
	"github.com/spf13/cobra"

	"ripple/internal/data/symbol"
)

func init() { register(newReferences) }

func newReferences() *cobra.Command {
	return newSymbolCommand("references", "List every use of a symbol", func(q question) error {
		return q.answerReach("references", func(s symbol.Symbol) (symbol.Reach, error) { return q.graph.References(q.cmd.Context(), s) })
	})
}
