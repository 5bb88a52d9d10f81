// Package android describes Android's string resources, and the tables that Room makes of classes.
package android

import (
	"regexp"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
)

// String holds the names of the string resources.
var String = &link.Namespace{Name: "string resource", Passive: true, Doubt: "a library may have one of that name"}

// Resources holds the rows for strings. The default locale declares them.
var Resources = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Declares: []link.Rule{
		{Text: true, File: regexp.MustCompile(`/res/values/[^/]+\.xml$`), As: String, Finds: matching(`<(?:string|plurals) [^>]*?name="(\w+)"`)},
	},
	Uses: []link.Rule{
		{Text: true, File: regexp.MustCompile(`/res/.*\.xml$|/AndroidManifest\.xml$`), As: String, Finds: matching(`[">]@(?:string|plurals)/(\w+)`)},
		{Read: "*", Holds: "R", If: isOwnString, As: String, Name: link.Word},
	},
}

// Room holds the rows for entities. The SQL of a @Query is read like any other.
var Room = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	When:      "androidx.room",
	Declares: []link.Rule{
		{Decorator: "Entity", On: facts.Type, As: schema.Table, Name: table},
		{Decorator: "Entity", On: facts.Type, As: schema.Column, Finds: columns},
	},
}

func matching(pattern string) func(link.Match) []link.Found {
	compiled := regexp.MustCompile(pattern)
	return func(m link.Match) (found []link.Found) {
		content := m.Content()
		for _, at := range compiled.FindAllSubmatchIndex(content, -1) {
			found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2])})
		}
		return found
	}
}

// isOwnString tells R.string.title from the platform's android.R.string.ok.
func isOwnString(m link.Match) bool {
	kind := m.Receiver()
	if kind.Expr().Op != facts.OpMember || !link.Words("string plurals").Has(kind.Name()) {
		return false
	}
	return kind.X().Name() == "R" && kind.X().Expr().Op == facts.OpName
}

var table = link.Or(link.Keyword("tableName"), link.DefName)

func columns(m link.Match) (found []link.Found) {
	for _, field := range m.AllMembers(m.Def) {
		if field.Kind() != facts.Field {
			continue
		}
		name := field.Name()
		if info, ok := m.Decorator(field, "ColumnInfo"); ok {
			name = link.Or(link.Arg(0, "name"), link.Text(name))(info)
		}
		found = append(found, link.Found{Text: table(m) + "." + name})
	}
	return found
}
