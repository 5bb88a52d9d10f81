// Package eloquent describes the tables and columns that Laravel's models and query builder name.
package eloquent

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"PHP"},
	Uses: schema.Both(
		link.Rule{Call: "table from join leftJoin rightJoin assertDatabaseHas assertDatabaseMissing", Finds: inTableCall},
		link.Rule{Call: queries, Finds: inQuery},
		link.Rule{Define: "fillable guarded hidden casts dates", On: facts.Field, Finds: inList},
		link.Rule{Read: "*", Finds: attribute},
	),
}

const queries link.Words = "where orWhere whereNot whereIn whereNotIn orWhereIn whereNull whereNotNull orWhereNull orWhereNotNull whereBetween whereDate " +
	"whereYear whereMonth whereLike whereRaw orWhereRaw firstWhere orderBy orderByDesc orderByRaw latest oldest groupBy select addSelect selectRaw " +
	"pluck value sum min max avg increment decrement create forceCreate update insert firstOrCreate updateOrCreate firstOrNew fill forceFill"

func inTableCall(m link.Match) (found []link.Found) {
	table, _, _ := strings.Cut(link.Arg(0, "")(m), " ")
	if strings.Contains(table, ".") || len(m.Args()) == 0 {
		return nil
	}
	for _, arg := range m.Args()[1:] {
		found = append(found, schema.Named(m, arg, []string{table})...)
	}
	return append(found, link.Found{Text: table})
}

func inQuery(m link.Match) (found []link.Found) {
	tables, isSure := tablesOf(m)
	args := m.Args()
	if !link.Words("select addSelect groupBy firstOrCreate updateOrCreate").Has(m.Word) {
		args = args[:min(len(args), 1)]
	}
	for _, arg := range args {
		// where([['total', '>', 1]]) mixes columns with values.
		if items := m.Items(arg); len(items) == 0 || len(m.Items(items[0])) == 0 || items[0].Expr().Op == facts.OpPair {
			found = append(found, schema.Named(m, arg, tables)...)
		}
	}
	// A mutator may take what create() and its like are given.
	return schema.Guessed(found, !isSure || link.Words("create update fill forceFill pluck sum").Has(m.Word))
}

// tablesOf returns the tables that a chain of calls is about.
func tablesOf(m link.Match) (tables []string, isSure bool) {
	for _, made := range m.Chain() {
		if link.Words("table from join leftJoin rightJoin").Has(made.Word) {
			table, _, _ := strings.Cut(link.Arg(0, "")(made), " ")
			tables = append(tables, table)
		}
		if made.Word == "table" || made.Word == "from" {
			return tables, true
		}
	}
	root := schema.Root(m)
	// $user->threads()->where(…)
	for _, made := range m.Chain() {
		if name := strings.TrimSuffix(made.Word, "Relation"); strings.HasSuffix(name, "s") && len(made.Args()) == 0 {
			return append(tables, link.Snake(name)), false
		}
	}
	if class := modelOf(m, root); class.Ok() {
		return append(tables, tableOf(m, class)), schema.IsConstant(root.Name())
	}
	// In a scope, the query is the model's own.
	if class := m.Class(); class.Ok() && isModel(class) {
		return append(tables, tableOf(m, class)), false
	}
	return append(tables, schema.TableOf(strings.TrimPrefix(root.Name(), "$"))), false
}

func modelOf(m link.Match, at eval.Site) eval.Def {
	if class := m.ClassOf(m.Value(at)); class.Ok() && isModel(class) {
		return class
	}
	return eval.Def{}
}

func isModel(class eval.Def) bool {
	for _, id := range class.Unit.ExprList(class.Decl().Supers) {
		if name := class.Site(id).Name(); strings.HasSuffix(name, "Model") || link.Words("Authenticatable Pivot Eloquent").Has(name) {
			return true
		}
	}
	return strings.Contains(class.Unit.Source.Path, "Models/")
}

func tableOf(m link.Match, class eval.Def) string {
	for _, field := range m.Members(class, "table", "$table") {
		if name, ok := m.Text(field.Site(field.Decl().Value)); ok {
			return name
		}
	}
	return schema.TableOf(class.Name())
}

func inList(m link.Match) []link.Found {
	class := m.Class()
	if !class.Ok() || !isModel(class) {
		return nil
	}
	list := m.Written(m.Def.Site(m.Def.Decl().Value))
	if list.Unit != m.Def.Unit {
		return nil
	}
	return schema.Guessed(schema.Named(m, list, []string{tableOf(m, class)}), true)
}

// attribute reads $order->total, by the variable's type or else by its name.
func attribute(m link.Match) []link.Found {
	on := m.Receiver()
	if on.ID == 0 || schema.IsConstant(m.Word) {
		return nil
	}
	if class := modelOf(m, on); class.Ok() {
		return schema.Attribute(m, class.Name(), tableOf(m, class))
	}
	if on.Name() == "" || m.ClassOf(m.Value(on)).Ok() {
		return nil
	}
	model := link.Pascal(strings.TrimPrefix(on.Name(), "$"))
	return schema.Attribute(m, model, schema.TableOf(model))
}
