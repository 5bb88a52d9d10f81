package sql

import (
	"slices"
	"strings"
)

// Use is a table, or a column that belongs to one of some tables.
type Use struct {
	Token
	// Tables is empty for a table.
	Tables []string
}

const keywords = " select from where and or not null is in as on join left right inner outer full cross natural lateral using group order by having " +
	"limit offset union all distinct insert into values update set delete with recursive case when then else end asc desc like ilike between " +
	"exists true false returning conflict do nothing for only over partition except intersect if begin table fetch "

// maxTables bounds the tables that a bare column is tried against.
const maxTables = 16

// IsQuery tells SQL from prose such as "Select a file from the list".
func IsQuery(tokens []Token) bool {
	c := cursor(tokens)
	c.skip(" ( ")
	first := c.at(0)
	if isSentence := first.Text != first.lower && first.Text != strings.ToUpper(first.Text); isSentence {
		return false
	}
	needs := map[string]string{"select": " from ", "with": " select ", "insert": " into ", "replace": " into ", "update": " set ", "delete": " from "}[first.lower]
	return needs != "" && slices.ContainsFunc(c, func(t Token) bool { return t.is(needs) })
}

// Uses returns the tables and columns that some SQL names. A fragment such as "total > ?" is about the tables that are given.
func Uses(tokens []Token, given ...string) (all []Use) {
	for _, c := range statements(tokens) {
		isDefinition := c.at(0).is(" create alter drop comment grant ")
		if !isDefinition {
			all = append(all, read(c, given).uses()...)
		}
	}
	return all
}

// Aliases returns, by each name in lower case that a query gives a table, that table.
func Aliases(tokens []Token) map[string]string { return read(tokens, nil).aliases }

// statement is what the names in one statement stand for.
type statement struct {
	tokens  cursor
	tables  []string
	aliases map[string]string
	// made holds the names that the statement gives to its results and subqueries.
	made map[string]bool
	// passed holds the indexes of the tokens that are no columns, with true for tables.
	passed map[int]bool
}

func read(c cursor, given []string) statement {
	s := statement{c, slices.Clone(given), map[string]string{}, map[string]bool{}, map[int]bool{}}
	for i, t := range c {
		switch {
		case t.lower == "as" && c.at(i+1).is(" ( materialized "): // WITH recent AS (
			s.made[strings.ToLower(c.at(i-1).Text)] = true
		case t.lower == "as", t.lower == ")" && isPlainName(c.at(i+1)):
			s.made[strings.ToLower(c.at(i+1).Text)] = true
		}
	}
	for i, t := range c {
		// EXTRACT(year FROM paid_at) and IS DISTINCT FROM name no table, nor does ON DUPLICATE KEY UPDATE.
		isOperand := c.at(i-1).is(" distinct key ") || c.at(i-3).lower == "extract"
		if t.is(" from join into update using ") && !isOperand {
			s.readTables(i+1, t.lower == "from")
		}
	}
	return s
}

func isPlainName(t Token) bool { return t.isName && !t.is(keywords) }

// readTables reads "orders o", or after FROM a list of such.
func (s *statement) readTables(i int, isList bool) {
	c := s.tokens
	for isPlainName(c.at(i)) {
		for c.at(i+1).lower == "." && c.at(i+2).isName {
			s.passed[i], i = false, i+2
		}
		table := c[i].Text
		if s.passed[i] = !s.made[strings.ToLower(table)]; !s.passed[i] {
			table = ""
		} else if !slices.Contains(s.tables, table) && len(s.tables) < maxTables {
			s.tables = append(s.tables, table)
		}
		if i++; c.at(i).lower == "as" {
			i++
		}
		if isPlainName(c.at(i)) {
			alias := strings.ToLower(c[i].Text)
			if other, taken := s.aliases[alias]; taken && other != table { // two subqueries each have an "o"
				table = ""
			}
			s.aliases[alias], s.passed[i], i = table, false, i+1
		}
		if !isList || c.at(i).lower != "," {
			return
		}
		i++
	}
}

func (s statement) uses() (all []Use) {
	c := s.tokens
	for i, t := range c {
		isTable, isPassed := s.passed[i]
		switch {
		case isTable:
			all = append(all, Use{Token: t})
		case isPassed, !t.isName, c.at(i + 1).is(" ( . "):
		case c.at(i-1).lower == ".":
			if tables := s.tablesCalled(c.at(i - 2)); len(tables) > 0 {
				all = append(all, Use{t, tables})
			}
		case len(s.tables) > 0 && !t.is(keywords) && !s.made[strings.ToLower(t.Text)]:
			all = append(all, Use{t, s.tables})
		}
	}
	return all
}

func (s statement) tablesCalled(t Token) []string {
	name := strings.ToLower(t.Text)
	table, isAlias := s.aliases[name]
	switch {
	case isAlias && table != "":
		return []string{table}
	case isAlias, !t.isName, s.made[name]:
		return nil
	case name == "excluded":
		return s.tables
	}
	return []string{t.Text}
}
