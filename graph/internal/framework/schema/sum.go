package schema

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
	"ripple/graph/internal/source"
)

// sum is what all the schemas of a snapshot hold in the end.
type sum struct {
	byFile map[string][]link.Found
	// names and ended go by [link.Loosely].
	names map[string]bool
	ended map[string]place
}

// place is a table or a column, with the step that last made or dropped it.
type place struct {
	name string
	unit *eval.Unit
	pos  uint32
}

// history is one folder of migrations, or one file that holds a whole schema.
type history struct {
	// folder is "" for a file.
	folder string
	units  []*eval.Unit
	// tables holds the columns of each table, and under "" the table itself. All keys go by [link.Loosely].
	tables map[string]map[string]place
	ended  map[string]place
}

type sumKey struct{}

func sumOf(w *eval.World) *sum {
	return eval.Once(w, sumKey{}, func() *sum { return addUp(w) })
}

func ended(w *eval.World, name string) (file string, line int, ok bool) {
	at, ok := sumOf(w).ended[link.Loosely(name)]
	if !ok {
		return "", 0, false
	}
	return at.unit.Source.Path, at.unit.Line(at.pos), true
}

func addUp(w *eval.World) *sum {
	all, e := histories(w), w.NewEval()
	for _, h := range all {
		h.tables, h.ended = map[string]map[string]place{}, map[string]place{}
		for _, u := range inOrder(e, h.units) {
			for _, step := range stepsIn(e, u) {
				h.apply(step, u)
			}
		}
	}
	for _, migrations := range all {
		for _, dump := range all {
			if migrations.folder != "" && dump.folder == "" && dump.belongsWith(migrations) {
				migrations.reconcile(dump)
			}
		}
	}
	s := &sum{map[string][]link.Found{}, map[string]bool{}, map[string]place{}}
	for _, h := range all {
		for _, columns := range h.tables {
			for _, at := range columns {
				file := at.unit.Source.Path
				s.byFile[file], s.names[link.Loosely(at.name)] = append(s.byFile[file], link.Found{Text: at.name, Pos: at.pos}), true
			}
		}
		maps.Copy(s.ended, h.ended)
	}
	for _, found := range s.byFile {
		slices.SortFunc(found, func(a, b link.Found) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Text, b.Text)) })
	}
	return s
}

func histories(w *eval.World) (all []*history) {
	byFolder := map[string]*history{}
	add := func(f *eval.File, folder string) {
		if f == nil || f.IsTest() || f.Whole() == nil {
			return
		}
		if folder == "" || byFolder[folder] == nil {
			byFolder[folder] = &history{folder: folder}
			all = append(all, byFolder[folder])
		}
		byFolder[folder].units = append(byFolder[folder].units, f.Whole())
	}
	words := []source.Word{source.NewWord("CREATE"), source.NewWord("TABLE")}
	for _, entry := range w.Entries() {
		code := w.File(entry.Path)
		if strings.HasSuffix(entry.Path, ".sql") && !strings.Contains(entry.Path, "node_modules/") {
			code = w.Plain(entry.Path)
		}
		if code == nil || strings.HasSuffix(entry.Path, ".Designer.cs") {
			continue
		}
		if at := prefilter.Of(migrationFile).FindStringSubmatch("/" + entry.Path); at != nil {
			add(code, path.Join(at[1], kindOf(entry.Path)))
		} else if code.IsPlain() || len(code.MayHold(words)) == len(words) {
			add(code, "")
		}
	}
	return all
}

// kindOf returns the kind of database that a file is for, if its folder says so, as migrations/mysql does.
func kindOf(file string) string {
	if kind := path.Base(path.Dir(file)); link.Words("mysql mariadb postgres postgresql pg sqlite sqlite3 mssql h2 hsqldb oracle").Has(kind) {
		return kind
	}
	return ""
}

func (h *history) apply(step sql.Step, u *eval.Unit) {
	table, column := link.Loosely(step.Table), link.Loosely(step.Column)
	here := func(table, column string) place { return place{strings.TrimSuffix(table+"."+column, "."), u, step.Pos} }
	if step.Op == sql.Add {
		if h.tables[table] == nil {
			h.tables[table] = map[string]place{}
		}
		if at := here(step.Table, step.Column); h.tables[table][column].unit == nil {
			h.tables[table][column] = at
			delete(h.ended, link.Loosely(at.name))
		}
		return
	}
	lost := []string{step.Column}
	if step.Column == "" {
		for _, at := range h.tables[table] {
			if _, name, isColumn := strings.Cut(at.name, "."); isColumn {
				lost = append(lost, name)
			}
		}
	}
	for _, name := range lost {
		at := here(step.Table, name)
		h.ended[link.Loosely(at.name)] = at
		delete(h.tables[table], link.Loosely(name))
		switch {
		case step.Op != sql.Rename || step.To == "":
		case step.Column == "":
			h.apply(sql.Step{Table: step.To, Column: name, Pos: step.Pos}, u)
		default:
			h.apply(sql.Step{Table: step.Table, Column: step.To, Pos: step.Pos}, u)
		}
	}
}

// belongsWith reports whether a dump lies beside some migrations, or above them: db/schema.rb and db/migrate.
func (h *history) belongsWith(migrations *history) bool {
	folder := strings.TrimSuffix(path.Dir("/"+h.units[0].Source.Path), "/schema")
	return h.units[0].Source.IsPlain() == strings.HasSuffix(h.units[0].Source.Path, ".sql") &&
		strings.HasPrefix(migrations.folder, strings.TrimSuffix(folder, "/")+"/")
}

// reconcile joins migrations with a dump of the same database. What they drop is gone, though the dump be stale.
// Of the rest, a dump that is kept up to date has the last word.
func (h *history) reconcile(dump *history) {
	isCurrent := link.Words("schema.rb schema.sql structure.sql").Has(path.Base(dump.units[0].Source.Path))
	for table, columns := range dump.tables {
		_, isDropped := h.ended[table]
		for column, at := range columns {
			if _, isEnded := h.ended[link.Loosely(at.name)]; isEnded || isDropped {
				delete(columns, column)
			}
		}
		if isCurrent && len(columns) > 0 {
			delete(h.tables, table)
		}
	}
}

var number = regexp.MustCompile(`\d+`)

// inOrder sorts migrations by the numbers in their paths, so that V2 runs before V10, and then by Alembic's down_revision.
func inOrder(e *eval.Eval, units []*eval.Unit) []*eval.Unit {
	const width = 20
	order, byRevision := map[*eval.Unit]string{}, map[string]*eval.Unit{}
	variable := func(u *eval.Unit, name string) []string {
		if defs := u.Top(name); len(defs) > 0 {
			return link.Match{Eval: e}.Texts(defs[0].Site(defs[0].Decl().Value))
		}
		return nil
	}
	for _, u := range units {
		padded := number.ReplaceAllStringFunc(u.Source.Path, func(n string) string { return strings.Repeat("0", max(width-len(n), 0)) + n })
		order[u] = strings.Replace(padded, "__", " ", 1) // V1__a runs before V1.1__b
		for _, revision := range variable(u, "revision") {
			byRevision[revision] = u
		}
	}
	slices.SortStableFunc(units, func(a, b *eval.Unit) int { return strings.Compare(order[a], order[b]) })
	var sorted []*eval.Unit
	var visit func(u *eval.Unit)
	visit = func(u *eval.Unit) {
		if _, waits := order[u]; waits {
			delete(order, u)
			for _, parent := range variable(u, "down_revision") {
				visit(byRevision[parent])
			}
			sorted = append(sorted, u)
		}
	}
	for _, u := range units {
		visit(u)
	}
	return sorted
}
