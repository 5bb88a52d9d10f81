package schema

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
)

func inFile(m link.Match) []link.Found {
	// The rows of a dump, or of a script that sets up its own tables, agree with those tables.
	if IsMigration(m) || hasSteps(m) && m.Def.Unit.Decls[0].End > maxScript {
		return nil
	}
	return InSQL(m, sql.Tokens(string(m.Content()), 0))
}

// maxScript is the size above which a file that creates tables is a dump.
const maxScript = 64 << 10

func inString(m link.Match) []link.Found {
	if !startsLikeQuery(m.Site) {
		return nil
	}
	if tokens := Tokens(m.Site); sql.IsQuery(tokens) {
		found := InSQL(m, tokens)
		return Guessed(found, isForeign(m, found))
	}
	return nil
}

// isForeign reports whether a query is likely for another database, with a table of the same name.
// An importer's "SELECT command_line, start_timestamp, cwd FROM history" names columns that the schema never had.
func isForeign(m link.Match, uses []link.Found) bool {
	const minUnknown = 3
	unknown := map[string]bool{}
	for _, use := range only(Column, uses) {
		name := link.Loosely(use.Text)
		if _, isEnded := sumOf(m.World).ended[name]; !use.Optional && !isEnded && !sumOf(m.World).names[name] {
			unknown[link.LastPart(name)] = true
		}
	}
	return len(unknown) >= minUnknown
}

// startsLikeQuery spares most strings from being split into tokens.
func startsLikeQuery(at eval.Site) bool {
	for depth := 0; at.Expr().Op == facts.OpTemplate && depth < maxParts; depth++ {
		at = at.List()[0]
		at.ID = at.Unit.Written(at.ID)
	}
	text := strings.TrimLeft(at.Name(), " \t\r\n(")
	for _, verb := range []string{"select", "insert", "update", "delete", "with", "replace", "--"} {
		if len(text) >= len(verb) && strings.EqualFold(text[:len(verb)], verb) {
			return true
		}
	}
	return false
}

// InSQL returns the uses in a query, or in a fragment about some tables.
func InSQL(m link.Match, tokens []sql.Token, tables ...string) (found []link.Found) {
	for _, use := range sql.Uses(tokens, tables...) {
		f := link.Found{Text: use.Text, Pos: m.Locate(use.Pos, use.Text)}
		if use.Tables == nil {
			found = append(found, f)
		}
		found = append(found, Columns(m, use.Tables, f)...)
	}
	return found
}

// maxParts bounds the strings that one query is joined from.
const maxParts = 500

// Tokens reads a string of code as SQL.
func Tokens(at eval.Site) (tokens []sql.Token) {
	budget := maxParts
	var add func(at eval.Site)
	add = func(at eval.Site) {
		at.ID = at.Unit.Written(at.ID)
		switch x := at.Expr(); {
		case x.IsText():
			tokens = append(tokens, sql.Tokens(at.Name(), x.Pos)...)
		case x.Op == facts.OpTemplate && budget > 0:
			budget--
			for _, part := range at.List() {
				add(part)
			}
		case at.Name() == "table_name" && at.Head().Expr().Op == facts.OpMember: // "#{Issue.table_name}.subject"
			tokens = append(tokens, sql.Name(TableOf(at.Head().X().Name()), x.Pos))
		default:
			tokens = append(tokens, sql.Hole())
		}
	}
	add(at)
	return tokens
}
