package schema

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
)

// This file reads the steps of one migration, in SQL or in the calls of Rails, Laravel, Django, Alembic, Knex, Kysely,
// Sequelize or Entity Framework.

var (
	downFile    = regexp.MustCompile(`(?i)(?:[/._-]down|[/._-]rollback|/U\d[^/]*)\.sql$`)
	downSection = regexp.MustCompile(`(?im)^--\s*(?:\+goose down|\+migrate down|migrate:down|!downs|//@undo|down\b)`)
)

func hasSteps(m link.Match) bool { return len(stepsIn(m.Eval, m.Def.Unit)) > 0 }

// createsTables reports whether code that is no migration sets up a schema.
func createsTables(m link.Match) bool {
	return strings.Contains(m.Def.Unit.Text, "CREATE TABLE") && !IsMigration(m) && hasSteps(m)
}

type stepsKey struct{ unit *eval.Unit }

func stepsIn(e *eval.Eval, u *eval.Unit) []sql.Step {
	return eval.Memo(e.World, stepsKey{u}, func() []sql.Step {
		m := link.Match{Eval: e, Def: eval.Def{Unit: u}, Site: eval.Site{Unit: u}}
		if !u.Source.IsPlain() {
			return stepsInCode(m)
		}
		if downFile.MatchString("/" + u.Source.Path) {
			return nil
		}
		return sql.Steps(sql.Tokens(downSection.Split(string(m.Content()), 2)[0], 0))
	})
}

func stepsInCode(m link.Match) []sql.Step {
	u, r := m.Def.Unit, &migration{}
	var places []eval.Site
	parts := map[facts.ExprID]bool{}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := m.Def.Site(id)
		switch x := at.Expr(); {
		case x.Op == facts.OpTemplate:
			for _, part := range at.List() {
				parts[u.Written(part.ID)] = true
			}
			fallthrough
		case x.IsText() && u.Written(id) == id, x.IsCall() && IsMigration(m):
			places = append(places, at)
		}
	}
	// Calls in a chain or a block come after the one that names their table.
	slices.SortStableFunc(places, func(a, b eval.Site) int { return cmp.Compare(a.Expr().Pos, b.Expr().Pos) })
	for _, at := range places {
		switch {
		case parts[at.ID], isUndo(at.In()):
		case at.Expr().IsCall():
			r.Match = m.At(at)
			r.call()
		default:
			for _, step := range sql.Steps(Tokens(at)) {
				step.Pos = m.Locate(step.Pos, cmp.Or(step.Column, step.Table))
				// A function that drops the tables, to reset a database, is no part of its history.
				if step.Op == sql.Add || IsMigration(m) {
					r.steps = append(r.steps, step)
				}
			}
		}
	}
	return r.steps
}

// isUndo reports whether code takes a migration back.
func isUndo(d eval.Def) bool {
	for ; d.ID != 0; d = d.Parent() {
		if name := strings.ToLower(d.Name()); strings.HasPrefix(name, "down") || name == "rollback" || isAssignedToDown(d) {
			return true
		}
	}
	return false
}

// isAssignedToDown knows exports.down = function () {…} and Rails' dir.down { … }.
func isAssignedToDown(d eval.Def) bool {
	return d.Kind() == facts.Function && d.Name() == "" && slices.ContainsFunc(d.Unit.Exprs, func(x facts.Expr) bool {
		if d.Unit.String(x.Name) != "down" || !x.IsCall() && x.Op != facts.OpPair {
			return false
		}
		return d.Unit.Line(x.Pos) == d.Unit.Line(d.Decl().Start)
	})
}

// migration gathers the steps of one file.
type migration struct {
	link.Match
	steps []sql.Step
	// table is the one that the calls in a block or a chain are about.
	table string
}

func (r *migration) add(op sql.Op, table, column, to string) {
	if table != "" && !strings.Contains(table+column+to, eval.Hole) {
		r.steps = append(r.steps, sql.Step{Op: op, Table: link.LastPart(table), Column: column, To: to, Pos: r.Site.Expr().Pos})
	}
}

func (r *migration) addColumn(op sql.Op, table, column, to string) {
	if column != "" {
		r.add(op, table, column, to)
	}
}

// texts returns the strings that the call is given by position, those in lists too.
func (r *migration) texts() (all []string) {
	for _, arg := range r.Args() {
		if op := arg.Expr().Op; op != facts.OpNamed && op != facts.OpPair {
			all = append(all, r.Texts(arg)...)
		}
	}
	return all
}

func (r *migration) arg(position int, keywords link.Words) string {
	return link.Arg(position, keywords)(r.Match)
}

const columnTypes link.Words = "string text char varchar integer bigint smallint tinyint float double decimal numeric boolean binary blob date datetime " +
	"time timestamp timestamptz datetimetz json jsonb uuid ulid enum column increments bigincrements biginteger smallinteger tinyinteger " +
	"mediuminteger unsignedinteger unsignedbiginteger unsignedsmallinteger unsignedtinyinteger mediumtext longtext tinytext foreignid " +
	"foreignuuid foreignulid ipaddress inet citext hstore year specifictype"

func (r *migration) call() {
	if strings.Contains(r.Def.Unit.Text, "django") {
		r.django()
		return
	}
	word, texts := link.Loosely(r.Word), r.texts()
	// Schema::create('orders', …) is createTable('orders').
	if link.Words("Schema connection").Has(r.Receiver().Name()) && link.Words("create table drop dropifexists rename").Has(word) {
		word = strings.TrimSuffix(strings.TrimSuffix(word, "ifexists"), "table") + "table"
	}
	switch word {
	case "createtable", "createtableifnotexists":
		r.table = r.arg(0, "name")
		r.add(sql.Add, r.table, "", "")
		r.listedColumns()
	case "table", "changetable", "altertable", "batchaltertable":
		r.table = r.arg(0, "")
	case "droptable", "droptableifexists":
		r.add(sql.Drop, r.arg(0, "name table_name"), "", "")
	case "renametable":
		r.add(sql.Rename, r.arg(0, "name"), "", r.arg(1, "newName"))
	case "renameto":
		r.add(sql.Rename, r.table, "", r.arg(0, ""))
	case "timestamps", "timestampstz":
		r.addColumn(sql.Add, r.table, "created_at", "")
		r.addColumn(sql.Add, r.table, "updated_at", "")
	case "references", "belongsto":
		if r.Def.Language().Name == "Ruby" && len(texts) > 0 {
			r.addColumn(sql.Add, r.table, texts[0]+"_id", "")
		}
	default:
		r.columnCall(word, texts)
	}
}

func (r *migration) columnCall(word string, texts []string) {
	table := r.table
	switch {
	case r.option("table") != "": // Entity Framework names its arguments
		table, texts = r.option("table"), []string{r.option("name"), r.option("newName")}
	case r.namesTable() && len(texts) > 0 && word != "column":
		table, texts = texts[0], texts[1:]
	}
	first, second := append(texts, "")[0], append(texts, "", "")[1]
	switch word {
	case "addcolumn":
		if args := r.Args(); first == "" && len(args) > 0 && args[len(args)-1].Expr().IsCall() { // op.add_column("orders", sa.Column("total"))
			first = link.Arg(0, "name")(r.At(args[len(args)-1]))
		}
		r.addColumn(sql.Add, table, first, "")
	case "addreference", "addbelongsto":
		r.addColumn(sql.Add, table, first+"_id", "")
	case "removereference", "removebelongsto":
		r.addColumn(sql.Drop, table, first+"_id", "")
	case "removecolumn": // what follows is its type
		r.addColumn(sql.Drop, table, first, "")
	case "dropcolumn", "dropcolumns", "removecolumns", "remove", "dropconstrainedforeignid":
		for _, column := range texts {
			r.addColumn(sql.Drop, table, column, "")
		}
	case "renamecolumn", "rename":
		r.addColumn(sql.Rename, table, first, second)
	case "altercolumn":
		if to := r.option("new_column_name"); to != "" {
			r.addColumn(sql.Rename, table, first, to)
		}
	default:
		if columnTypes.Has(word) && r.Word != "Column" && r.Word != "Enum" && !r.namesTable() {
			r.addColumn(sql.Add, table, first, "")
		}
	}
}

// namesTable tells add_column :orders, :total from a call on a table's builder, such as table.dropColumn("total").
func (r *migration) namesTable() bool {
	on := Bare(r.Receiver())
	return on.ID == 0 || on.Expr().Op == facts.OpSelf || link.Words("op queryInterface queryRunner Schema").Has(on.Name())
}

// listedColumns reads the columns that a call which creates a table is given: sa.Column("total"), or { total: … }.
func (r *migration) listedColumns() {
	outer := r.Match
	for i, arg := range outer.Args() {
		if r.Match = outer.At(arg); arg.Expr().IsCall() && r.Word == "Column" {
			r.addColumn(sql.Add, r.table, r.arg(0, "name"), "")
		}
		if i != 1 || outer.Word != "createTable" {
			continue
		}
		for _, pair := range outer.Items(arg) {
			r.Match = outer.At(pair)
			r.addColumn(sql.Add, r.table, pair.Name(), "")
		}
	}
}

// django reads an operation. The table of a model is named after its app, which is the folder above the migrations.
func (r *migration) django() {
	tableOf := func(model string) string {
		return path.Base(path.Dir(path.Dir(r.Path()))) + "_" + strings.ToLower(model)
	}
	switch r.Word {
	case "CreateModel":
		table := tableOf(r.arg(0, "name"))
		r.add(sql.Add, table, "", "")
		fields, _ := r.Keyword("fields")
		if fields.Unit == nil {
			return
		}
		for _, field := range r.Items(fields) {
			if name := r.Items(field); len(name) > 0 && name[0].Expr().IsText() {
				r.Site = name[0]
				r.addColumn(sql.Add, table, name[0].Name(), "")
			}
		}
	case "DeleteModel":
		r.add(sql.Drop, tableOf(r.arg(0, "name")), "", "")
	case "RenameModel":
		r.add(sql.Rename, tableOf(r.arg(0, "old_name")), "", tableOf(r.arg(1, "new_name")))
	case "AddField":
		r.addColumn(sql.Add, tableOf(r.arg(0, "model_name")), r.arg(1, "name"), "")
	case "RemoveField":
		r.addColumn(sql.Drop, tableOf(r.arg(0, "model_name")), r.arg(1, "name"), "")
	case "RenameField":
		r.addColumn(sql.Rename, tableOf(r.arg(0, "model_name")), r.arg(1, "old_name"), r.arg(2, "new_name"))
	}
}

func (r *migration) option(name link.Words) string { return link.Keyword(name)(r.Match) }
