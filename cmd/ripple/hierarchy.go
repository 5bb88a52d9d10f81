package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/data/symbol"
)

func init() { register(newHierarchy) }

// relativeJSON is a supertype or a subtype, or a method of one.
type relativeJSON struct {
	symbolJSON
	Relation symbol.Relation `json:"relation"`
	Depth    int             `json:"depth"`
}

func appendRelatives(rows []relativeJSON, relatives []symbol.Relative) []relativeJSON {
	for _, k := range relatives {
		rows = append(rows, relativeJSON{toSymbolJSON(k.Symbol), k.Relation, k.Depth})
	}
	return rows
}

func newHierarchy() *cobra.Command {
	return newSymbolCommand("hierarchy", "List a type's supertypes and subtypes, or a method's overrides", func(q question) error {
		supers, subs := []relativeJSON{}, []relativeJSON{}
		for _, s := range q.symbols {
			h, err := q.graph.Hierarchy(q.cmd.Context(), s)
			if err != nil {
				return err
			}
			supers, subs = appendRelatives(supers, h.Supers), appendRelatives(subs, h.Subs)
		}
		if q.json {
			return printJSON(q.cmd, map[string]any{"version": 1, "partial": false, "symbol": toSymbolJSON(q.symbols[0]), "supers": supers, "subs": subs})
		}
		q.heading()
		q.printRelatives("above", supers)
		q.printRelatives("below", subs)
		return nil
	})
}

func (q question) printRelatives(where string, rows []relativeJSON) {
	if len(rows) == 0 {
		fmt.Fprintf(q.out, "  nothing %s it in this repository\n", where)
		return
	}
	fmt.Fprintf(q.out, "  %s it:\n", where)
	for _, row := range rows {
		printRow(q.out, 1+row.Depth, row.Name, row.File, row.Line, string(row.Relation))
	}
}
