package link

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/prefilter"
	"ripple/graph/internal/source"
)

type placeKind uint8

const (
	call placeKind = iota
	read
	decorator
	field
	define
	literal
	top
	text
	placeKinds
)

type row struct {
	*Rule
	framework *Framework
	// origin is the qualified name that the place must have, or "".
	origin string
	// word is its last name, as the rule spells it.
	word string
	// order is the row's position in the list of all, since the earlier row wins.
	order int
	// file and holds are the rule's File and Holds, ready for use.
	file  *prefilter.Pattern
	holds []source.Word
}

func newRow(f *Framework, r *Rule) row {
	entry := row{Rule: r, framework: f, holds: prepare(strings.Fields(string(r.Holds)))}
	if r.File != nil {
		entry.file = prefilter.Of(r.File)
	}
	return entry
}

// table holds the rows for one language, so that most places cost one lookup.
type table struct {
	all []*row
	// named holds rows by their word in lower case, and ending those whose word starts with a star.
	named  [placeKinds]map[string][]*row
	ending [placeKinds][]*row
}

func newTable(frameworks []*Framework, language *eval.Language, rules func(*Framework) []Rule) *table {
	t := &table{}
	for _, f := range frameworks {
		for i, all := 0, rules(f); i < len(all); i++ {
			if r := &all[i]; r.Text == (language == nil) && (r.Text || f.speaks(language)) {
				t.add(f, r)
			}
		}
	}
	return t
}

func (t *table) add(f *Framework, r *Rule) {
	shared, star := newRow(f, r), map[bool]Words{true: "*"}
	places := [...]Words{call: r.Call, read: r.Read, decorator: r.Decorator, field: r.Field, define: r.Define, literal: star[r.String], top: star[r.Top], text: star[r.Text]}
	for kind, words := range places {
		for word := range strings.FieldsSeq(string(words)) {
			entry := new(shared)
			entry.word, entry.order = word, len(t.all)
			if dot := strings.LastIndexByte(word, '.'); dot >= 0 {
				entry.origin, entry.word = word, word[dot+1:]
			}
			if t.all = append(t.all, entry); strings.HasPrefix(entry.word, "*") {
				t.ending[kind] = append(t.ending[kind], entry)
				continue
			}
			if t.named[kind] == nil {
				t.named[kind] = map[string][]*row{}
			}
			key := strings.ToLower(entry.word)
			t.named[kind][key] = append(t.named[kind][key], entry)
		}
	}
}

// walk offers each place of a unit to the rows that fit it, until take accepts one in each namespace.
type walk struct {
	*table
	// file is the match for the file as a whole.
	file  Match
	take  func(r *row, m Match, pos uint32) bool
	taken []*Namespace
	// verdicts holds what each rule makes of the file as a whole.
	verdicts map[*Rule]verdict
	// endings holds those of the table's that fit the file.
	endings [placeKinds][]*row
	found   []*row
}

// verdict is the result of [row.fitFile].
type verdict struct {
	fits   bool
	groups []string
}

func (t *table) apply(file Match, take func(r *row, m Match, pos uint32) bool) {
	if len(t.all) == 0 {
		return
	}
	w := walk{table: t, file: file, take: take, verdicts: map[*Rule]verdict{}}
	for kind, rows := range t.ending {
		w.endings[kind] = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !w.verdict(r).fits })
	}
	w.try(w.endings[text], file, 0)
	w.try(w.endings[top], file, mainBlock(file.Def.Unit))
	w.expressions(w.definitions())
}

func (w *walk) verdict(r *row) verdict {
	v, known := w.verdicts[r.Rule]
	if !known {
		v.groups, v.fits = r.fitFile(w.file.World, w.file.Def.Unit)
		w.verdicts[r.Rule] = v
	}
	return v
}

func (w *walk) has(kind placeKind) bool { return len(w.named[kind])+len(w.endings[kind]) > 0 }

// rows returns those for a place with a name, in order. They last until the next call.
func (w *walk) rows(kind placeKind, name string) []*row {
	var buffer [64]byte
	lowered := append(buffer[:0], name...)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	named := w.named[kind][string(lowered)]
	w.found = append(w.found[:0], named...)
	for _, r := range w.endings[kind] {
		if strings.HasSuffix(name, r.word[1:]) {
			w.found = append(w.found, r)
		}
	}
	if len(named) > 0 && len(w.found) > len(named) {
		slices.SortFunc(w.found, func(a, b *row) int { return a.order - b.order })
	}
	return w.found
}

func (w *walk) try(rows []*row, m Match, pos uint32) {
	for _, r := range rows {
		v := w.verdict(r)
		if !v.fits || slices.Contains(w.taken, r.As) {
			continue
		}
		// A file as a whole may have names of many frameworks.
		if m.File = v.groups; r.fitsPlace(m) && w.take(r, m, pos) && !r.Top && !r.Text {
			w.taken = append(w.taken, r.As)
		}
	}
}

// definitions offers the definitions and their decorators, and returns the decorators of functions.
func (w *walk) definitions() map[facts.ExprID]bool {
	u, decorators := w.file.Def.Unit, map[facts.ExprID]bool{}
	for id := range facts.DeclID(len(u.Decls)) {
		d := eval.Def{Unit: u, ID: id}
		if !d.Is(facts.Listed|facts.Exported) && d.Decl().Decorators == 0 {
			continue
		}
		m, marked := w.file, false
		m.Def, m.Word = d, d.Name()
		for _, id := range u.ExprList(d.Decl().Decorators) {
			w.taken, decorators[id] = nil, isDefinition(d)
			w.try(lookingAt(d, w.rows(decorator, d.Site(id).Head().Name())), m.At(d.Site(id)), d.Decl().Pos)
			marked = marked || len(w.taken) > 0
		}
		// A decorator says more than a name: @Get("/a") on a controller's public method makes one route, not two.
		if w.taken = nil; !marked && isNamedByConvention(d) {
			w.try(lookingAt(d, w.rows(define, d.Name())), m, d.Decl().Pos)
		}
	}
	return decorators
}

// lookingAt keeps the rows that look at the kind of definition that d is.
func lookingAt(d eval.Def, rows []*row) []*row {
	return slices.DeleteFunc(rows, func(r *row) bool {
		if r.On == 0 {
			return !isDefinition(d)
		}
		return r.On != d.Kind()
	})
}

func (w *walk) expressions(decorators map[facts.ExprID]bool) {
	u := w.file.Def.Unit
	var parts map[facts.ExprID]bool
	if w.has(literal) {
		parts = templateParts(u)
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		kind, isPlace := placeOf(at)
		if !isPlace || !w.has(kind) {
			continue
		}
		name := at.Name()
		if kind == literal {
			name = ""
		}
		rows := w.rows(kind, name)
		if len(rows) == 0 || decorators[id] || kind == literal && (parts[id] || u.Written(id) != id) {
			continue
		}
		m := w.file
		m.Site, m.Def.ID, m.Word, w.taken = at, u.Listed(at.Expr().In), name, nil
		w.try(rows, m, at.Expr().Pos)
	}
}

func placeOf(at eval.Site) (placeKind, bool) {
	switch x := at.Expr(); {
	case x.IsCall():
		return call, x.Role != 0
	case x.Op == facts.OpName, x.Op == facts.OpMember:
		return read, x.Role == facts.Read
	case x.Op == facts.OpPair:
		return field, true
	default:
		return literal, x.IsText() || x.Op == facts.OpTemplate
	}
}

// templateParts returns the expressions that are only a part of a string.
func templateParts(u *eval.Unit) map[facts.ExprID]bool {
	parts := map[facts.ExprID]bool{}
	for i := range u.Exprs {
		if x := &u.Exprs[i]; x.Op == facts.OpTemplate {
			for _, part := range u.ExprList(x.List) {
				parts[part], parts[u.Written(part)] = true, true
			}
		}
	}
	return parts
}

// mainBlock returns where the code that runs a file as a program starts, or else the file's start.
func mainBlock(u *eval.Unit) uint32 {
	for _, r := range u.Regions {
		if r.Kind&facts.MainBlock != 0 {
			return r.Start
		}
	}
	return 0
}

func isDefinition(d eval.Def) bool {
	switch d.Kind() {
	case facts.Function, facts.Constant, facts.Variable:
		return d.Is(facts.Listed) && !d.Is(facts.Overload)
	}
	return false
}

// isNamedByConvention reports whether a framework could find a definition by its name and run it.
func isNamedByConvention(d eval.Def) bool {
	return !d.Is(facts.Abstract|facts.Constructor) && !d.Parent().Around(facts.Function).Ok()
}

// fitFile checks the conditions on a file as a whole, and returns what [Rule.File] matched.
func (r *row) fitFile(w *eval.World, u *eval.Unit) (groups []string, fits bool) {
	if r.file != nil {
		if groups = r.file.FindStringSubmatch("/" + u.Source.Path); groups == nil {
			return nil, false
		}
	}
	return groups, r.framework.shownIn(w, u) && (r.Holds == "" || u.Source.MayHoldAny(r.holds))
}

// fitsPlace checks the other conditions, cheapest first.
func (r *row) fitsPlace(m Match) bool {
	if r.Extends != "" && !m.extends(r.Extends) {
		return false
	}
	if r.origin != "" && !r.fitsOrigin(m.Origin(m.Site.Head())) {
		return false
	}
	return r.If == nil || r.If(m)
}

func (r *row) fitsOrigin(origin string) bool {
	if prefix, isPattern := strings.CutSuffix(r.origin, "*"); isPattern { // django.conf.settings.*
		member, found := strings.CutPrefix(origin, prefix)
		return found && !strings.Contains(member, ".")
	}
	return origin == r.origin
}

// find reads the names at a place that the row fits.
func (r *row) find(m Match, pos uint32) []Found {
	var all []Found
	if r.Finds != nil {
		all = slices.Clone(r.Finds(m))
	} else if f, fits := r.findOne(m); fits {
		all = []Found{f}
	}
	all = slices.DeleteFunc(all, func(f Found) bool { return f.Text == "" })
	for i := range all {
		f := &all[i]
		if f.Site.Unit == nil {
			f.Site = m.Site
		}
		f.Pos = cmp.Or(f.Pos, m.PosOf(f.Site), pos)
		f.Optional, f.Unsure = f.Optional || r.Optional, f.Unsure || r.Unsure != nil && r.Unsure(m)
	}
	return all
}

func (r *row) findOne(m Match) (f Found, fits bool) {
	if r.Runs != nil {
		if f.Runs = r.Runs(m); len(f.Runs) == 0 && r.origin == "" && r.As != Definition {
			return f, false
		}
	}
	f.Text = r.Name(m)
	return f, true
}
