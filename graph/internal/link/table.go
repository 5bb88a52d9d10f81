package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

type placeKind uint8

const (
	call placeKind = iota
	decorator
	field
	define
	top
)

// trigger is what a place is looked up by, so that most places cost one lookup.
type trigger struct {
	kind placeKind
	word string // in lower case
}

type row struct {
	*Rule
	framework *Framework
	// origin is the qualified name that the place must have, or "".
	origin string
	// word is its last name, as the rule spells it.
	word string
}

type table map[trigger][]row

func (t table) add(f *Framework, rules []Rule) {
	for i := range rules {
		r := &rules[i]
		places := [...]Words{call: r.Call, decorator: r.Decorator, field: r.Field, define: r.Define, top: ""}
		if r.Top {
			places[top] = "*"
		}
		for kind, words := range places {
			for word := range strings.FieldsSeq(string(words)) {
				entry := row{Rule: r, framework: f}
				if dot := strings.LastIndexByte(word, '.'); dot >= 0 {
					entry.origin, word = word, word[dot+1:]
				}
				entry.word = word
				key := trigger{placeKind(kind), strings.ToLower(word)}
				t[key] = append(t[key], entry)
			}
		}
	}
}

// apply offers each place of a unit to the rows that fit it, until take accepts one in each namespace.
func (t table) apply(e *eval.Eval, u *eval.Unit, take func(r row, m Match, pos uint32) bool) {
	var taken []*Namespace
	try := func(kind placeKind, word string, m Match, pos uint32) {
		for _, r := range t[trigger{kind, strings.ToLower(word)}] {
			if slices.Contains(taken, r.As) {
				continue
			}
			if fitted, ok := r.fit(m); ok && take(r, fitted, pos) {
				taken = append(taken, r.As)
			}
		}
	}
	try(top, "*", Match{Eval: e, Def: eval.Def{Unit: u}, Site: eval.Site{Unit: u}}, mainBlock(u))
	decorators := map[facts.ExprID]bool{}
	for id := range facts.DeclID(len(u.Decls)) {
		d := eval.Def{Unit: u, ID: id}
		if !isDefinition(d) {
			continue
		}
		m, marked := Match{Eval: e, Def: d, Site: d.Site(0), Word: d.Name()}, false
		for _, id := range u.ExprList(d.Decl().Decorators) {
			taken, decorators[id] = nil, true
			try(decorator, d.Site(id).Head().Name(), m.At(d.Site(id)), d.Decl().Pos)
			marked = marked || len(taken) > 0
		}
		// A decorator says more than a name: @Get("/a") on a controller's public method makes one route, not two.
		if taken = nil; !marked && isNamedByConvention(d) {
			try(define, d.Name(), m, d.Decl().Pos)
			try(define, "*", m, d.Decl().Pos)
		}
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at, kind := eval.Site{Unit: u, ID: id}, call
		if x := at.Expr(); x.Op == facts.OpPair {
			kind = field
		} else if !x.IsCall() || x.Role == 0 || decorators[id] {
			continue
		}
		taken = nil
		try(kind, at.Name(), Match{Eval: e, Site: at, Def: eval.Def{Unit: u, ID: u.Listed(at.Expr().In)}, Word: at.Name()}, at.Expr().Pos)
	}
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

// fit checks a row's conditions, cheapest first.
func (r row) fit(m Match) (Match, bool) {
	u := m.Def.Unit
	if !r.framework.speaks(u.Source.Language) || !r.framework.shownIn(m.World, u) {
		return m, false
	}
	if r.File != nil {
		if m.File = r.File.FindStringSubmatch("/" + u.Source.Path); m.File == nil {
			return m, false
		}
	}
	if r.Extends != "" && !m.extends(r.Extends) {
		return m, false
	}
	if r.origin != "" && m.Origin(m.Site.Head()) != r.origin {
		return m, false
	}
	return m, r.If == nil || r.If(m)
}

// spellings returns words, one of which a file must hold for a row in a namespace to fit. all is true if it needs none.
func (t table) spellings(in *Namespace) (words []source.Word, all bool) {
	for key, rows := range t {
		for _, r := range rows {
			if r.As != in {
				continue
			}
			all = all || key.word == "*"
			// Rows ignore case, and the filter of a file's words does not.
			for _, word := range []string{r.word, key.word, strings.ToUpper(key.word), strings.ToUpper(key.word[:1]) + key.word[1:]} {
				words = append(words, source.NewWord(word))
			}
		}
	}
	return words, all
}
