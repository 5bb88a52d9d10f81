// Package gorm describes the fields that GORM's conditions name, by their columns.
package gorm

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Go"},
	When:      "gorm",
	Uses: append(schema.Both(link.Rule{Call: ends, Finds: columns}),
		link.Rule{Call: ends, If: hasReceiver, Holds: "gorm Where Preload", As: link.Definition, Finds: fields, OnlyFields: true}),
	Spellings: func(d eval.Def) []string {
		if d.Kind() != facts.Field {
			return nil
		}
		return []string{link.Snake(d.Name())}
	},
}

const (
	ends    link.Words = "First Last Take Find Scan Count Pluck Delete Update Updates UpdateColumn FirstOrCreate"
	clauses link.Words = "Where Or Not Order Select Group Having Preload Pluck Update UpdateColumn"
)

func hasReceiver(m link.Match) bool { return m.Receiver().ID != 0 }

// modelOf returns the struct that a chain names in Model, or else fills in its last call.
func modelOf(m link.Match) eval.Def {
	for _, made := range m.Chain() {
		if made.Word == "Model" || made.Word == "Table" {
			m = made
		}
	}
	if len(m.Args()) == 0 {
		return eval.Def{}
	}
	v := m.Static(m.Value(m.Args()[0]))
	for range 3 { // &[]*Order
		if class := m.ClassOf(v); class.Ok() || len(v.Args) == 0 {
			return class
		}
		v = m.Static(v.Args[0])
	}
	return eval.Def{}
}

// columns reads all the clauses of a chain at its last call, since only that may tell the model.
func columns(m link.Match) (found []link.Found) {
	table := link.OnChain("Table", link.Arg(0, ""))(m)
	if class := modelOf(m); table == "" && class.Ok() {
		table = schema.TableOf(class.Name())
	}
	for _, made := range append(m.Chain(), m) {
		if args := made.Args(); table != "" && clauses.Has(made.Word) && len(args) > 0 && args[0].Unit == m.Site.Unit {
			found = append(found, schema.Named(m, args[0], []string{table})...)
		}
	}
	return found
}

func fields(m link.Match) (found []link.Found) {
	class := modelOf(m)
	if !class.Ok() {
		return nil
	}
	for _, f := range columns(m) {
		if column, isOwn := strings.CutPrefix(f.Text, schema.TableOf(class.Name())+"."); isOwn {
			f.Runs, f.Unsure = eval.Keep(m.AllMembers(class), func(d eval.Def) bool { return maps(m, d, column) }), true
			found = append(found, f)
		}
	}
	return found
}

// maps reports whether a field stands for a column, by its name or by the tag gorm:"column:total".
func maps(m link.Match, field eval.Def, column string) bool {
	if tag, ok := m.Decorator(field, "gorm"); ok && strings.Contains(link.Itself(tag)+";", "column:"+column+";") {
		return true
	}
	return field.Kind() == facts.Field && link.Loosely(field.Name()) == link.Loosely(column)
}
