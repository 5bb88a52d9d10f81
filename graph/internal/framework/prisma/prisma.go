// Package prisma describes the models and fields of a Prisma schema, and the queries of its client.
package prisma

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/idl"
	"ripple/graph/internal/link"
)

// The namespaces, with names such as User and User.email.
var (
	Model = &link.Namespace{Name: "model", Passive: true, Replaces: link.IsAsNear, Spellings: func(name string) []string { return []string{link.Uncapitalise(name)} }}
	Field = &link.Namespace{
		Name: "field", Passive: true, Replaces: link.IsAsNear, Spellings: func(name string) []string { return []string{link.LastPart(name)} },
		Doubt: "the model was told by a variable's name",
	}
)

var schemaFile = regexp.MustCompile(`\.prisma$`)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	Declares: []link.Rule{
		{Text: true, File: schemaFile, As: Model, Finds: declared(false)},
		{Text: true, File: schemaFile, As: Field, Finds: declared(true)},
	},
	Uses: []link.Rule{
		{Call: queries, If: isQuery, As: Model, Name: modelOf},
		{Call: queries, If: isQuery, As: Field, Finds: inQuery},
		{Read: "*", If: hasSchema, As: Field, Finds: inResult},
	},
}

const (
	queries link.Words = "findMany findFirst findUnique findFirstOrThrow findUniqueOrThrow create createMany update updateMany upsert " +
		"delete deleteMany count aggregate groupBy"
	// Below these keys, the fields are still those of the same model.
	clauses link.Words = "where data select include omit orderBy cursor create update upsert connect connectOrCreate createMany updateMany deleteMany " +
		"AND OR NOT some every none is isNot _count _sum _avg _min _max having"
)

func declared(fields bool) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		items, ok := idl.Prisma(m.Content())
		if !ok {
			return []link.Found{{Text: link.Unreadable}}
		}
		for _, item := range items {
			if item.Kind == "model" && (item.Member != "") == fields {
				found = append(found, link.Found{Text: strings.TrimSuffix(item.Block+"."+item.Member, "."), Pos: item.Pos})
			}
		}
		return found
	}
}

type typesKey struct{}

// types returns the type of each field, and "" for each model.
func types(w *eval.World) map[string]string {
	return eval.Memo(w, typesKey{}, func() map[string]string {
		all := map[string]string{}
		for _, entry := range w.Entries() {
			if strings.HasSuffix(entry.Path, ".prisma") {
				items, _ := idl.Prisma(w.Manifest(entry.Path)) // what was read still counts
				for _, item := range items {
					all[strings.TrimSuffix(item.Block+"."+item.Member, ".")] = item.Type
				}
			}
		}
		return all
	})
}

func isModel(m link.Match, name string) bool {
	_, is := types(m.World)[name]
	return is
}

func hasSchema(m link.Match) bool { return len(types(m.World)) > 0 }

// isQuery knows prisma.user.findMany(), by a client that is named as clients are.
func isQuery(m link.Match) bool {
	on := m.Receiver()
	if !hasSchema(m) || on.Expr().Op != facts.OpMember {
		return false
	}
	client := strings.ToLower(on.X().Name())
	return strings.HasPrefix(m.Word, "find") || strings.Contains(client, "prisma") || link.Words("db tx trx client database").Has(client)
}

func modelOf(m link.Match) string { return link.Capitalise(m.Receiver().Name()) }

func inQuery(m link.Match) (found []link.Found) {
	const maxDepth = 16
	var walk func(at eval.Site, model string, depth int)
	walk = func(at eval.Site, model string, depth int) {
		for _, item := range m.Items(at) {
			switch name := model + "." + item.Name(); {
			case item.Unit != m.Site.Unit || depth > maxDepth:
			case item.Expr().Op != facts.OpPair, clauses.Has(item.Name()):
				walk(item, model, depth+1)
			default:
				found = append(found, link.Found{Text: name, Site: item})
				if related := types(m.World)[name]; isModel(m, related) {
					walk(item, related, depth+1)
				}
			}
		}
	}
	for _, arg := range m.Args() {
		walk(arg, modelOf(m), 0)
	}
	return found
}

// inResult reads user.email, where user holds what a query gave.
func inResult(m link.Match) []link.Found {
	made := m.Held(m.Receiver())
	if made.Expr().Op == facts.OpUnwrap {
		made = made.X()
	}
	if query := m.At(made); made.Expr().IsCall() && queries.Has(query.Word) && isQuery(query) {
		return []link.Found{{Text: modelOf(query) + "." + m.Word, Unsure: true}}
	}
	return nil
}
