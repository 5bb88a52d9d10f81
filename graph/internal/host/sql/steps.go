package sql

// Op is what a step does to a schema.
type Op uint8

// The steps of a migration.
const (
	Add Op = iota
	Drop
	Rename
)

// Step is one change to a table, or with a Column to a column of it.
type Step struct {
	Op            Op
	Table, Column string
	// To is the new name.
	To  string
	Pos uint32
}

const constraints = " constraint primary foreign unique check index exclude fulltext spatial like partition period default "

// Steps returns what some SQL does to a schema, in order.
func Steps(tokens []Token) (all []Step) {
	for _, statement := range statements(tokens) {
		// A statement may lie in a block: IF NOT EXISTS (…) THEN ALTER TABLE …
		for i, t := range statement {
			if !t.is(" create alter drop rename ") {
				continue
			}
			c := statement[i+1:]
			c.skip(" or replace unlogged virtual materialized ")
			isView := c.take(" view ")
			if !isView && !c.take(" table ") {
				continue
			}
			// The columns of a view are not read.
			c.skip(" if not exists only ")
			all = append(all, stepsOf(t.lower, c[:nextDefinition(c)], isView)...)
		}
	}
	return all
}

// nextDefinition returns where the next statement starts, in a script that has no semicolons.
func nextDefinition(c cursor) int {
	for i, t := range c {
		if t.is(" create alter drop rename ") && c.at(i+1).is(" table view ") {
			return i
		}
	}
	return len(c)
}

func stepsOf(verb string, c cursor, isView bool) (all []Step) {
	table := c.name()
	switch {
	case table.Text == "":
	case verb == "create":
		all = append(all, Step{Table: table.Text, Pos: table.Pos})
		if !isView && c.take(" ( ") {
			all = append(all, columns(table.Text, c)...)
		}
	case verb == "drop":
		for ; table.Text != ""; table = c.name() {
			if all = append(all, Step{Op: Drop, Table: table.Text, Pos: table.Pos}); !c.take(" , ") {
				break
			}
		}
	case verb == "rename" && c.take(" to "):
		all = append(all, Step{Op: Rename, Table: table.Text, To: c.name().Text, Pos: table.Pos})
	case verb == "alter":
		for _, action := range c.split() {
			all = append(all, alteration(table.Text, action)...)
		}
	}
	return all
}

func columns(table string, list cursor) (all []Step) {
	for _, c := range list.split() {
		if first := c.at(0); first.isName && !isConstraint(c) {
			all = append(all, Step{Table: table, Column: first.Text, Pos: first.Pos})
		}
	}
	return all
}

// isConstraint tells KEY by_name (name) from a column that is called key.
func isConstraint(c cursor) bool {
	listsColumns := c.at(1).lower == "(" || c.at(2).lower == "(" && c.at(3).isName
	return c.at(0).is(constraints) || c.at(0).lower == "key" && listsColumns
}

func alteration(table string, c cursor) []Step {
	verb := c.at(0)
	if !c.take(" add drop rename change ") {
		return nil
	}
	if verb.lower == "rename" && c.take(" to as ") {
		return []Step{{Op: Rename, Table: table, To: c.name().Text, Pos: verb.Pos}}
	}
	if !c.take(" column ") && (isConstraint(c) || c.at(0).lower == "key" && verb.lower != "add") {
		return nil
	}
	c.skip(" if not exists ")
	if verb.lower == "add" && c.take(" ( ") {
		return columns(table, c)
	}
	column := c.name()
	step := Step{Table: table, Column: column.Text, Pos: column.Pos}
	switch {
	case column.Text == "":
		return nil
	case verb.lower == "drop":
		step.Op = Drop
	case verb.lower != "add":
		c.take(" to ")
		step.Op, step.To = Rename, c.name().Text
	}
	return []Step{step}
}
