// Package sqlalchemy describes the attributes and columns that SQLAlchemy and SQLModel name.
package sqlalchemy

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	When:      "sqlalchemy sqlmodel",
	Uses: append(schema.Both(
		link.Rule{Call: "ForeignKey Field", Finds: foreignKey},
		link.Rule{Define: "*", On: facts.Field, Finds: mapped},
	),
		link.Rule{Call: "filter_by", As: link.Definition, Finds: filterBy},
		link.Rule{Define: "*", On: facts.Field, Holds: "back_populates", As: link.Definition, Finds: backPopulates},
	),
}

func foreignKey(m link.Match) []link.Found {
	if m.Word == "Field" {
		return []link.Found{{Text: link.Keyword("foreign_key")(m)}}
	}
	return []link.Found{{Text: link.Arg(0, "column")(m)}}
}

// mapped reads the column that an attribute of a model stands for.
func mapped(m link.Match) []link.Found {
	class, made := m.Class(), m.At(m.Def.Site(m.Def.Decl().Value))
	if !class.Ok() || !link.Words("Column mapped_column Field").Has(made.Word) && m.Def.Decl().Type == 0 {
		return nil
	}
	table := strings.ToLower(class.Name())
	for _, field := range m.Members(class, "__tablename__") {
		table, _ = m.Text(field.Site(field.Decl().Value))
	}
	column := m.Word
	if made.Word != "Field" {
		column = link.Or(link.Arg(0, "name"), link.Text(column))(made)
	}
	return []link.Found{{Text: table + "." + column, Unsure: true}}
}

// filterBy reads User.query.filter_by(name=…) and select(User).filter_by(name=…).
func filterBy(m link.Match) (found []link.Found) {
	class := m.ClassOf(m.Value(schema.Root(m)))
	for _, made := range m.Chain() {
		if args := made.Args(); link.Words("query select join").Has(made.Word) && len(args) > 0 {
			class = m.ClassOf(m.Value(args[0]))
			break
		}
	}
	for _, arg := range m.Args() {
		if class.Ok() && arg.Expr().Op == facts.OpNamed {
			found = append(found, link.Found{Text: class.Name() + "." + arg.Name(), Site: arg, Runs: m.Members(class, arg.Name())})
		}
	}
	return found
}

// backPopulates reads items: list["Item"] = relationship(back_populates="owner").
func backPopulates(m link.Match) []link.Found {
	u, decl := m.Def.Unit, m.Def.Decl()
	for id := range facts.ExprID(len(u.Exprs)) {
		at := m.Def.Site(id)
		if x := at.Expr(); !x.IsCall() || x.Pos < decl.Start || x.Pos >= decl.End || !strings.EqualFold(at.Name(), "relationship") {
			continue
		}
		value, has := m.At(at).Keyword("back_populates")
		if class := target(m.At(at)); has && class.Ok() {
			return []link.Found{{Text: class.Name() + "." + value.Name(), Site: value, Runs: m.Members(class, value.Name())}}
		}
	}
	return nil
}

// target returns the class that a relationship is given, or that its attribute's type holds.
func target(m link.Match) eval.Def {
	if name := link.Arg(0, "argument")(m); name != "" && name != eval.Hole {
		return m.ClassNamed(name)
	}
	v := m.DeclValue(m.Def)
	for range 3 { // Mapped[list[Item]]
		if class := m.ClassOf(v); class.Ok() || len(v.Args) == 0 {
			return class
		}
		v = v.Args[0]
	}
	return eval.Def{}
}
