// Package schema describes tables and columns: the migrations and dumps that declare them, and the raw SQL that uses them.
//
// Invariant: a file declares only what is left of its tables and columns once all migrations have run, in order.
// So a new migration that drops a column takes the link away from the old one that added it.
package schema

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

// The namespaces, with names such as orders and orders.total. Case and underscores do not count, since mappers convert them.
var (
	Table  = namespace("table")
	Column = namespace("column")
)

func namespace(name string) *link.Namespace {
	return &link.Namespace{
		Name: name, Passive: true, Normalise: link.Loosely, Spellings: link.AnyCase, Replaces: replaces, Ended: ended,
		Doubt: "the name was matched by convention",
	}
}

// replaces is false for the schema of another program, or of another kind of database.
func replaces(gone, other, user string) bool {
	if kindOf(user) != "" && kindOf(user) == kindOf(other) {
		return true
	}
	isOtherKind := kindOf(gone) != "" && kindOf(other) != "" && kindOf(gone) != kindOf(other)
	return !isOtherKind && link.IsAsNear(gone, other, user)
}

var (
	sqlFile       = regexp.MustCompile(`\.sql$`)
	migrationFile = regexp.MustCompile(`(?i)^(.*/(?:[\w-]*migrations?|migrate|alembic|changelog))/|/db/schema\.rb$`)
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: append(definitions(Table), definitions(Column)...),
	Mounts:   append(definitions(Table), definitions(Column)...),
	Uses: Both(
		link.Rule{Text: true, File: sqlFile, Finds: inFile},
		link.Rule{String: true, Finds: inString},
	),
}

func definitions(in *link.Namespace) []link.Rule {
	left := func(m link.Match) []link.Found { return only(in, sumOf(m.World).byFile[m.Path()]) }
	return []link.Rule{
		{Text: true, File: sqlFile, If: hasSteps, As: in, Finds: left},
		{Top: true, File: migrationFile, As: in, Finds: left},
		{Top: true, Holds: "TABLE", If: createsTables, As: in, Finds: left},
	}
}

// Both returns each row twice: for the tables among what it finds, and for the columns. No row fits in a migration,
// which is written for the schema of its day.
func Both(rules ...link.Rule) (all []link.Rule) {
	for _, r := range rules {
		for _, in := range []*link.Namespace{Table, Column} {
			finds, each := r.Finds, r
			each.As, each.Finds = in, func(m link.Match) []link.Found {
				if found := only(in, finds(m)); len(found) > 0 && !IsMigration(m) {
					return found
				}
				return nil
			}
			all = append(all, each)
		}
	}
	return all
}

func only(in *link.Namespace, all []link.Found) (found []link.Found) {
	for _, f := range all {
		if strings.Contains(f.Text, ".") == (in == Column) && !strings.Contains(f.Text, eval.Hole) {
			found = append(found, f)
		}
	}
	return found
}

type migrationKey struct{ file *eval.File }

// IsMigration reports whether the place lies in a migration.
func IsMigration(m link.Match) bool {
	return eval.Memo(m.World, migrationKey{m.Def.Unit.Source}, func() bool { return prefilter.Of(migrationFile).MatchString("/" + m.Path()) })
}

// Columns returns the uses for a column of one of some tables. None can break while another of the tables has it.
func Columns(m link.Match, tables []string, column link.Found) (found []link.Found) {
	isServed := false
	for _, table := range tables {
		use := column
		use.Text = table + "." + column.Text
		found = append(found, use)
		isServed = isServed || len(tables) > 1 && sumOf(m.World).names[link.Loosely(use.Text)]
	}
	for i := range found {
		found[i].Optional = found[i].Optional || isServed
	}
	return found
}

// TableOf returns order_lines for OrderLine, as Rails and Laravel do.
func TableOf(class string) string {
	name := link.Snake(class)
	for _, ending := range [][2]string{
		{"person", "people"}, {"child", "children"}, {"news", "news"}, {"series", "series"}, {"ay", "ays"}, {"ey", "eys"}, {"oy", "oys"}, {"y", "ies"},
		{"s", "ses"}, {"x", "xes"}, {"ch", "ches"}, {"sh", "shes"},
	} {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return name + "s"
}
