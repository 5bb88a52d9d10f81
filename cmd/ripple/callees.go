package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/data/symbol"
)

func init() { register(newCallees) }

// calleeJSON is a definition that is called, with the place of the call.
type calleeJSON struct {
	symbolJSON
	CallFile   string            `json:"call_file"`
	CallLine   int               `json:"call_line"`
	Confidence symbol.Confidence `json:"confidence"`
}

func newCallees() *cobra.Command {
	return newSymbolCommand("callees", "List what a symbol calls in the repository", func(q question) error {
		rows := []calleeJSON{}
		for _, s := range q.symbols {
			calls, err := q.graph.Callees(q.cmd.Context(), s)
			if err != nil {
				return err
			}
			for _, call := range calls {
				rows = append(rows, calleeJSON{toSymbolJSON(call.To), call.File, call.Line, call.Confidence})
			}
		}
		if q.json {
			return q.printList("callees", false, rows)
		}
		q.heading()
		for _, row := range rows {
			printRow(q.out, 1, row.Name, row.File, row.Line, fmt.Sprintf("%s, called on line %d", row.Confidence, row.CallLine))
		}
		if len(rows) == 0 {
			fmt.Fprintln(q.out, "  no calls into this repository")
		}
		return nil
	})
}
