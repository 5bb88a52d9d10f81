// Package activerecord describes the columns that Rails' models, queries and validations name.
package activerecord

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Ruby"},
	Uses: schema.Both(
		link.Rule{Call: queries, Finds: inQuery},
		link.Rule{Call: validations, Finds: inValidation},
		link.Rule{Call: "*", Read: "*", Finds: attribute},
	),
}

const (
	queries link.Words = "where not rewhere find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by exists? order reorder group having " +
		"pluck pick select joins sum minimum maximum average update_all delete_by destroy_by"
	validations link.Words = "validates validates_presence_of validates_uniqueness_of validates_length_of validates_format_of " +
		"validates_inclusion_of validates_numericality_of serialize enum"
)

func inQuery(m link.Match) (found []link.Found) {
	var tables []string
	class, isSure := modelOf(m, schema.Root(m))
	if class != "" {
		tables = []string{schema.TableOf(class)}
	}
	// In user.orders.where(…), what lies between may lead to another table.
	for at := schema.Bare(m.Receiver()); at.Head().Expr().Op == facts.OpMember && !schema.IsConstant(at.Name()); at = schema.Bare(at.Head().X()) {
		if name := at.Name(); strings.HasSuffix(name, "s") && !queries.Has(name) && name != "includes" && name != "references" {
			tables, isSure = []string{name}, false
			break
		}
	}
	for _, arg := range m.Args() {
		written := m.Def.Site(arg.Unit.Written(arg.ID)).Expr()
		isText := written.IsText() || written.Op == facts.OpTemplate
		if m.Word == "joins" && !isText {
			continue
		}
		found = append(found, schema.Named(m, arg, tables)...)
		if isText && link.Words("where not having exists? update_all find_by").Has(m.Word) { // the rest are values
			break
		}
	}
	return schema.Guessed(found, !isSure)
}

// modelOf returns the name of the model that an expression stands for, and whether that is more than a guess from a name.
func modelOf(m link.Match, at eval.Site) (class string, isSure bool) {
	name := at.Name()
	isSelf := at.ID == 0 || at.Expr().Op == facts.OpSelf || at.Expr().Op == facts.OpUnion
	isOwn := isSelf || at.Expr().IsCall() && queries.Has(name)
	switch {
	case isOwn && strings.Contains(m.Path(), "models/"):
		return link.ClassName(m), true
	case isOwn:
		return "", false
	case schema.IsConstant(name):
		return name, true
	}
	return link.Pascal(strings.TrimLeft(name, "@")), false
}

// inValidation is unsure, since validates :password may be about an attribute that has no column.
func inValidation(m link.Match) (found []link.Found) {
	for _, arg := range m.Args() {
		if class := m.Class(); arg.Expr().IsText() && class.Ok() && len(m.Members(class, arg.Name())) == 0 {
			found = append(found, link.Found{Text: schema.TableOf(class.Name()) + "." + arg.Name(), Site: arg, Unsure: true})
		}
	}
	return found
}

// attribute reads @order.total, and in the model a bare total.
func attribute(m link.Match) []link.Found {
	if len(m.Args()) > 0 || schema.IsConstant(m.Word) || strings.HasPrefix(m.Word, "@") {
		return nil
	}
	on := schema.Bare(m.Receiver())
	class, _ := modelOf(m, on)
	if class == "" || schema.IsConstant(on.Name()) {
		return nil
	}
	return schema.Attribute(m, class, schema.TableOf(class))
}
