package schema

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
)

// This file serves the rows for query builders.

// Named returns the uses in one argument of a builder's call, which is about some tables:
//
//	:total, "orders.total", "total desc"   a column, or a fragment of SQL
//	[:a, :b]                               each of them
//	total: 1, orders: { total: 1 }         the keys
func Named(m link.Match, arg eval.Site, tables []string) (found []link.Found) {
	arg.ID = arg.Unit.Written(arg.ID)
	switch x := arg.Expr(); {
	case x.IsText(), x.Op == facts.OpTemplate:
		return InSQL(m, Tokens(arg), tables...)
	case x.Op == facts.OpItems:
		for _, item := range arg.List() {
			found = append(found, Named(m, item, tables)...)
		}
	case x.Op == facts.OpPair, x.Op == facts.OpNamed:
		key := strings.Trim(arg.Name(), ":")
		found = InSQL(m, sql.Tokens(key, m.PosOf(arg)), tables...)
		if value := (eval.Site{Unit: arg.Unit, ID: arg.Unit.Written(x.X)}); value.Expr().Op == facts.OpItems {
			for _, item := range value.List() {
				if item.Expr().Op == facts.OpPair {
					found = append(found, Named(m, item, []string{key})...)
				}
			}
		}
	}
	return found
}

// Root returns what a chain of calls starts from: the Order of Order.paid.where(…).first.
func Root(m link.Match) eval.Site {
	const maxSteps = 100
	at := m.Site
	for range maxSteps {
		head := at.Head()
		switch {
		case head.Expr().Op == facts.OpMember && !IsConstant(head.Name()):
			at = Bare(head.X())
		case head.Expr().Op == facts.OpName && !at.Expr().IsCall() && m.Held(at).Expr().IsCall() && m.Held(at).Unit == at.Unit:
			at = m.Held(at)
		default:
			return at
		}
	}
	return at
}

// Bare returns an expression as it is written, without the steps that its language wraps it in to infer its type.
func Bare(at eval.Site) eval.Site {
	for at.Expr().Op == facts.OpSpecial {
		at = at.X()
	}
	return at
}

// IsConstant reports whether a name is written like that of a class.
func IsConstant(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// Guessed marks uses as unsure.
func Guessed(found []link.Found, isGuess bool) []link.Found {
	for i := range found {
		found[i].Unsure = found[i].Unsure || isGuess
	}
	return found
}

// Attribute returns the use of a column that a model makes a member of, as in order.total.
// A member that the class declares is its own, and no column.
func Attribute(m link.Match, model, table string) []link.Found {
	name := strings.TrimRight(m.Word, "?=")
	if !sumOf(m.World).names[link.Loosely(table)] {
		return nil
	}
	class := m.ClassNamed(model)
	own := []string{m.Word, name, "get" + link.Pascal(name) + "Attribute"}
	if class.Ok() && len(m.Members(class, own...)) > 0 {
		return nil
	}
	return []link.Found{{Text: table + "." + name, Unsure: true}}
}
