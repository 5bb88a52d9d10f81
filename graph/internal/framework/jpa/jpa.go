// Package jpa describes the fields and columns that JPA and Spring Data name.
package jpa

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Uses: append(schema.Both(
		link.Rule{Decorator: "Table", On: facts.Type, Finds: table},
		link.Rule{Define: "*", On: facts.Field, Holds: "Entity", Finds: column},
	),
		link.Rule{Decorator: "Query", Call: "createQuery", As: link.Definition, Finds: inQuery},
		link.Rule{Define: "*", On: facts.Type, Extends: "*Repository", Holds: repositories, As: link.Definition, Finds: inRepository},
		link.Rule{Decorator: "OneToMany OneToOne ManyToMany", On: facts.Field, As: link.Definition, Finds: mappedBy},
	),
	// A repository of Owner names the fields of Person, which Owner extends, only inside longer words.
	Spellings: func(d eval.Def) []string {
		if d.Kind() != facts.Field {
			return nil
		}
		return strings.Fields(string(repositories))
	},
}

const repositories link.Words = "Repository JpaRepository CrudRepository ListCrudRepository PagingAndSortingRepository MongoRepository ReactiveCrudRepository"

func tableOf(m link.Match) string {
	return link.Or(link.OnClass("Table", link.Keyword("name")), link.ClassName)(m)
}

func table(m link.Match) []link.Found { return []link.Found{{Text: tableOf(m), Site: m.Site.Head()}} }

func column(m link.Match) []link.Found {
	_, isEntity := m.Decorator(m.Class(), "Entity")
	if _, isTransient := m.Decorator(m.Def, "Transient"); !isEntity || isTransient || m.Def.Is(facts.Static) {
		return nil
	}
	f := link.Found{Text: tableOf(m) + "." + m.Word, Unsure: true} // Hibernate may make the schema itself
	if mark, ok := m.Decorator(m.Def, "Column JoinColumn"); ok && link.Keyword("name")(mark) != "" {
		f.Text, f.Site = tableOf(m)+"."+link.Keyword("name")(mark), mark.Site.Head()
	}
	return []link.Found{f}
}

// inQuery reads the o.lastName of JPQL, whose tables are entities.
func inQuery(m link.Match) (found []link.Found) {
	if _, isNative := m.Keyword("nativeQuery"); isNative || len(m.Args()) == 0 {
		return nil
	}
	text := m.Args()[0]
	if value, ok := m.Keyword("value"); ok {
		text = value
	}
	tokens := slices.DeleteFunc(schema.Tokens(text), func(t sql.Token) bool { return strings.EqualFold(t.Text, "fetch") })
	for _, use := range sql.Uses(tokens) {
		f := link.Found{Text: use.Text, Pos: m.Locate(use.Pos, use.Text)}
		if len(use.Tables) == 0 && schema.IsConstant(use.Text) {
			f.Runs = eval.Keep([]eval.Def{m.ClassNamed(use.Text)}, eval.Def.Ok)
			f.Unsure = true // @Entity(name = …) may keep the name
			found = append(found, f)
		}
		if len(use.Tables) == 1 && m.ClassNamed(use.Tables[0]).Ok() {
			f.Text, f.Runs = use.Tables[0]+"."+use.Text, m.Property(m.ClassNamed(use.Tables[0]), use.Text)
			found = append(found, f)
		}
	}
	return found
}

var (
	finder    = regexp.MustCompile(`^(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By([A-Z]\w*)$`)
	connector = regexp.MustCompile(`(?:And|Or|OrderBy|Asc|Desc)([A-Z])`)
	operator  = regexp.MustCompile(`(?:Is)?(?:Not)?(?:Null|Like|In|Between|LessThan(?:Equal)?|GreaterThan(?:Equal)?|Before|After|Start(?:ing|s)With|` +
		`End(?:ing|s)With|Contain(?:ing|s)|True|False|Equals|Empty)?(?:(?:All)?IgnoreCase)?(?:Asc|Desc)?$`)
)

func inRepository(m link.Match) (found []link.Found) {
	for _, method := range m.AllMembers(m.Def) {
		m.Def, m.Word = method, method.Name()
		found = append(found, derived(m)...)
	}
	return found
}

// derived reads the fields in the name of a method such as findByLastNameStartingWith.
func derived(m link.Match) (found []link.Found) {
	name := finder.FindStringSubmatch(m.Word)
	if _, hasQuery := m.Decorator(m.Def, "Query"); name == nil || hasQuery || !m.Def.Is(facts.Abstract) {
		return nil
	}
	var entity eval.Def
	for _, id := range m.Def.Unit.ExprList(m.Class().Decl().Supers) {
		if super := m.Def.Site(id); super.Expr().Op == facts.OpApply && len(super.List()) > 0 && !entity.Ok() {
			entity = m.ClassOf(m.Type(super.List()[0]))
		}
	}
	for part := range strings.FieldsSeq(connector.ReplaceAllString(name[1], " $1")) {
		if property := operator.ReplaceAllString(part, ""); entity.Ok() && property != "" {
			text := entity.Name() + "." + link.Uncapitalise(property)
			found = append(found, link.Found{Text: text, Pos: m.Def.Decl().Pos, Runs: longestField(m, entity, part)})
		}
	}
	return found
}

// longestField returns the field that the most words at the start of a text name: OwnerLastName may be owner.lastName.
func longestField(m link.Match, entity eval.Def, text string) []eval.Def {
	for end := len(text); end > 0; end-- {
		if end < len(text) && !schema.IsConstant(text[end:]) && text[end] != '_' {
			continue
		}
		if fields := m.Property(entity, link.Uncapitalise(text[:end])); len(fields) > 0 {
			return fields
		}
	}
	return nil
}

func mappedBy(m link.Match) []link.Found {
	v := m.DeclValue(m.Def)
	if len(v.Args) > 0 {
		v = v.Args[0]
	}
	if name, class := link.Keyword("mappedBy")(m), m.ClassOf(v); name != "" && class.Ok() {
		return []link.Found{{Text: class.Name() + "." + name, Site: m.Site.Head(), Runs: m.Property(class, name)}}
	}
	return nil
}
