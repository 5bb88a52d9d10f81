package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ripple/internal/data/symbol"
)

func init() { register(newHierarchy) }

// kinJSON is a supertype or a subtype, or a method of one.
type kinJSON struct {
	symbolJSON
	Relation symbol.Relation `json:"relation"`
	Depth    int             `json:"depth"`
}

func appendKin(rows []kinJSON, kin []symbol.Kin) []kinJSON {
	for _, k := range kin {
		rows = append(rows, kinJSON{toSymbolJSON(k.Symbol), k.Relation, k.Depth})
	}
	return rows
}

func newHierarchy() *cobra.Command {
	return newSymbolCommand("hierarchy", "List a type's supertypes and subtypes, or a method's overrides", func(q question) error {
		supers, subs := []kinJSON{}, []kinJSON{}
		for _, s := range q.symbols {
			h, err := q.graph.Hierarchy(q.cmd.Context(), s)
			if err != nil {
				return err
			}
			supers, subs = appendKin(supers, h.Supers), appendKin(subs, h.Subs)
		}
		if q.json {
			return printJSON(q.cmd, map[string]any{"version": 1, "partial": false, "symbol": toSymbolJSON(q.symbols[0]), "supers": supers, "subs": subs})
		}
		q.heading()
		q.printKin("above", supers)
		q.printKin("below", subs)
		return nil
	})
}

func (q question) printKin(where string, rows []kinJSON) {
	if len(rows) == 0 {
		fmt.Fprintf(q.out, "  nothing %s it in this repository\n", where)
		return
	}
	fmt.Fprintf(q.out, "  %s it:\n", where)
	for _, row := range rows {
		printRow(q.out, 1+row.Depth, row.Name, row.File, row.Line, string(row.Relation))
	}
}
