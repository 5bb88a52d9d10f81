// Package kysely describes the tables and columns that Kysely and Knex name.
package kysely

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "kysely knex",
	Uses:      schema.Both(link.Rule{Call: starts + " " + joins + " " + lists + " " + conditions, Finds: inCall}),
}

const (
	starts     link.Words = "selectFrom insertInto updateTable deleteFrom knex from into"
	joins      link.Words = "innerJoin leftJoin rightJoin fullJoin"
	lists      link.Words = "select returning groupBy whereRef onRef"
	conditions link.Words = "where andWhere orWhere whereIn whereNull whereNotNull having orderBy set values insert update"
)

func inCall(m link.Match) (found []link.Found) {
	var tables []string
	aliases := map[string]string{}
	for _, made := range append(m.Chain(), m) {
		if table, alias, _ := strings.Cut(link.Arg(0, "")(made), " as "); (starts + " " + joins).Has(made.Word) && table != "" {
			tables, aliases[alias] = append(tables, table), table
		}
	}
	args := m.Args()
	if len(args) == 0 || len(tables) == 0 {
		return nil
	}
	switch {
	case (starts + " " + joins).Has(m.Word):
		found, args = []link.Found{{Text: tables[len(tables)-1]}}, args[1:]
	case conditions.Has(m.Word):
		args = args[:1]
	}
	for _, arg := range args {
		found = append(found, columns(m, arg, tables)...)
	}
	for i, f := range found {
		if alias, column, ok := strings.Cut(f.Text, "."); ok && aliases[alias] != "" {
			found[i].Text = aliases[alias] + "." + column
		}
	}
	return found
}

// columns reads an argument, which may be a list that the class keeps: select(this.baseFields).
func columns(m link.Match, arg eval.Site, tables []string) []link.Found {
	if written := m.Written(arg); written.Unit == arg.Unit && written.Expr().Op == facts.OpItems {
		arg = written
	}
	return schema.Named(m, arg, tables)
}
