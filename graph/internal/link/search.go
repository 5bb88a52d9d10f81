package link

import (
	"context"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// Units returns each way in which a file is read: once for each language in it, and as text if a row asks for that.
func (x *Index) Units(path string) (units []*eval.Unit) {
	all := x.world.Files()
	from, _ := slices.BinarySearchFunc(all, path, func(f *eval.File, path string) int { return strings.Compare(f.Path, path) })
	var files []*eval.File
	for ; from < len(all) && all[from].Path == path; from++ {
		files = append(files, all[from])
	}
	if x.isReadAsText(path) && x.world.Plain(path) != nil {
		files = append(files, x.world.Plain(path))
	}
	for _, f := range files {
		if u := f.Whole(); u != nil {
			units = append(units, u)
		}
	}
	return units
}

// Texts returns the files in which some row reads uses from mere text.
func (x *Index) Texts() (units []*eval.Unit) {
	for _, f := range x.textsOf(x.table(tableKey{role: using}).all) {
		if u := f.Whole(); u != nil {
			units = append(units, u)
		}
	}
	return units
}

func (x *Index) isReadAsText(path string) bool {
	return slices.ContainsFunc([]role{declaring, using, mounting}, func(of role) bool { return readsText(x.table(tableKey{role: of}).all, path) })
}

func readsText(rows []*row, path string) bool {
	rooted := "/" + path
	return slices.ContainsFunc(rows, func(r *row) bool { return r.file.MatchString(rooted) }) && !strings.Contains(path, "node_modules/")
}

type (
	filesKey struct {
		role role
		part
	}
	sieveKey struct {
		tableKey
		// naming leaves out the frameworks that ask for more.
		naming Naming
	}
)

func (x *Index) sieve(key sieveKey) sieve {
	return eval.Memo(x.world, key, func() sieve {
		return x.table(key.tableKey).sieve(key.role, func(r *row) bool { return r.framework.Naming <= key.naming })
	})
}

// isWorthParsing takes a closer look at one of [Index.files].
func (x *Index) isWorthParsing(f *eval.File, of role, rows part, naming Naming) bool {
	return f.IsPlain() || x.sieve(sieveKey{keyFor(of, f, rows), naming}).passesText(x.world, f)
}

// files lists those in which one of some rows could fit. It parses none.
func (x *Index) files(of role, rows part) []*eval.File {
	return eval.Once(x.world, filesKey{of, rows}, func() []*eval.File {
		sieves := map[*eval.Language]sieve{}
		for _, language := range spoken(x.world) {
			sieves[language] = x.sieve(sieveKey{tableKey{of, language, rows}, ByString})
		}
		files := x.keep(x.world.Files(), func(f *eval.File) bool {
			return (of == using || !f.IsTest()) && sieves[f.Language].passes(f)
		})
		texts := slices.DeleteFunc(slices.Clone(x.table(tableKey{role: of, part: rows}).all), func(r *row) bool {
			return len(r.framework.Languages) > 0 && !slices.ContainsFunc(spoken(x.world), r.framework.speaks)
		})
		return append(files, x.textsOf(texts)...)
	})
}

// textsOf returns the files that some rows read as text.
func (x *Index) textsOf(rows []*row) (files []*eval.File) {
	entries := x.world.Entries()
	for i := 0; len(rows) > 0 && i < len(entries); i++ {
		if entries[i].Mode.IsFile() && readsText(rows, entries[i].Path) {
			files = append(files, x.world.Plain(entries[i].Path))
		}
	}
	return files
}

// each runs on all cores. What an Index works out is shared by all who ask, so no one of them may cancel it.
func (x *Index) each(n int, do func(e *eval.Eval, i int)) {
	if err := x.searcher.Each(context.Background(), n, do); err != nil {
		x.world.Fail(err)
	}
}

func (x *Index) keep(files []*eval.File, keep func(*eval.File) bool) []*eval.File {
	kept := make([]*eval.File, len(files))
	x.each(len(files), func(_ *eval.Eval, i int) {
		if keep(files[i]) {
			kept[i] = files[i]
		}
	})
	return slices.Clone(slices.DeleteFunc(kept, func(f *eval.File) bool { return f == nil }))
}

func (x *Index) eachUnit(files []*eval.File, do func(e *eval.Eval, i int, u *eval.Unit)) {
	x.each(len(files), func(e *eval.Eval, i int) {
		if u := files[i].Whole(); u != nil {
			do(e, i, u)
		}
	})
}

func (x *Index) usesIn(rows part, files []*eval.File, keep func(*Use) bool) []*Use {
	found := make([][]*Use, len(files))
	x.eachUnit(files, func(e *eval.Eval, i int, u *eval.Unit) {
		for _, use := range x.usedBy(rows, e, u) {
			if keep(use) {
				found[i] = append(found[i], use)
			}
		}
	})
	return slices.Concat(found...)
}

type (
	usesKey   struct{ link eval.Key }
	namingKey struct{ def eval.Key }
)

// UsesOf returns the uses that ask for a link.
func (x *Index) UsesOf(l *Link) []*Use {
	if !x.usedIn[l.Declares.Namespace] {
		return nil
	}
	return eval.Memo(x.world, usesKey{l.Key()}, func() []*Use {
		rows := part{in: l.Declares.Namespace}
		files := x.keep(x.Spelling(l.Declares), func(f *eval.File) bool { return x.isWorthParsing(f, using, rows, ByString) })
		uses := x.usesIn(rows, files, func(use *Use) bool { return l.Serves(use.Name) })
		if l.Declares.Namespace.Fit == nil {
			return uses
		}
		// /users/me asks for its own route, and not for /users/{id}.
		return slices.DeleteFunc(uses, func(use *Use) bool {
			if l.leavesNoRoom(use.Name) { // which spares the parse of every file that may declare a route
				return false
			}
			best := x.Resolve(use.Name)
			return len(best) > 0 && best[0].Fit(use.Name) > l.Fit(use.Name)
		})
	})
}

// UsesNaming returns the uses in [Definition] that name d.
func (x *Index) UsesNaming(d eval.Def) []*Use {
	if d.ID == 0 || !d.Is(facts.Listed) || d.Kind() == facts.Test {
		return nil
	}
	rows := part{in: Definition, noFields: d.Kind() != facts.Field}
	if len(x.files(using, rows)) == 0 {
		return nil
	}
	return eval.Memo(x.world, namingKey{d.Key()}, func() []*Use {
		names := []source.Word{source.NewWord(d.Name())}
		for _, f := range x.frameworks {
			if f.Spellings != nil && f.speaks(d.Language()) {
				names = append(names, prepare(f.Spellings(d))...)
			}
		}
		var class []source.Word
		if owner := x.world.NewEval().Owner(d); owner.Ok() && owner.Name() != "" {
			class = prepare([]string{owner.Name()})
		}
		always := x.readWhole(rows)
		mayName := func(f *eval.File) bool {
			asks := func(naming Naming) bool { return x.isWorthParsing(f, using, rows, naming) }
			switch {
			case always[f], f.MayHoldAny(class) && asks(ByClass) && f.HoldsAny(class):
				return true
			case !f.MayHoldAny(names):
				return false
			case asks(ByName):
				return f.HoldsAny(names)
			}
			return asks(ByString) && endsString(f.Text(), d.Name())
		}
		files := slices.DeleteFunc(slices.Clone(x.files(using, rows)), func(f *eval.File) bool { return !mayName(f) })
		return x.usesIn(rows, files, func(use *Use) bool { return slices.ContainsFunc(use.Names, d.Same) })
	})
}

type readWholeKey part

// readWhole returns the files that name definitions without spelling them, as `resources :posts` does.
func (x *Index) readWhole(rows part) map[*eval.File]bool {
	return eval.Memo(x.world, readWholeKey(rows), func() map[*eval.File]bool {
		files := map[*eval.File]bool{}
		for _, f := range x.files(using, rows) {
			for _, r := range x.table(keyFor(using, f, rows)).ending[top] {
				if r.file != nil && r.file.MatchString("/"+f.Path) {
					files[f] = true
				}
			}
		}
		return files
	})
}

func prepare(names []string) (words []source.Word) {
	for _, name := range names {
		words = append(words, source.NewWord(name))
	}
	return words
}

// maxUnspelt bounds the files that are read for a name with no word in it, such as the route "/",
// and those that are read for the constants that may hold a name.
const maxUnspelt = 400

type spellingKey struct{ Name }

// Spelling lists the files that could use a name: those that hold its words, or the name of a constant that does.
func (x *Index) Spelling(name Name) []*eval.File {
	return eval.Memo(x.world, spellingKey{name}, func() []*eval.File {
		users := x.files(using, part{in: name.Namespace})
		var spellings, constants [][]source.Word
		for _, words := range name.Spellings() {
			if len(users) == 0 || len(words) == 0 && len(users) > maxUnspelt {
				continue
			}
			spellings = append(spellings, prepare(words))
			for _, constant := range x.constantsHolding(words, name.Namespace.After) {
				constants = append(constants, prepare([]string{constant}))
			}
		}
		return x.keep(users, func(f *eval.File) bool {
			return slices.ContainsFunc(spellings, func(words []source.Word) bool { return spells(f, words, name.Namespace.After, nil) }) ||
				slices.ContainsFunc(constants, func(words []source.Word) bool { return spells(f, words, "", nil) })
		})
	})
}

type constantsKey struct{ words, after string }

// constantsHolding returns the names of the constants whose text has all of some words.
func (x *Index) constantsHolding(words []string, after string) []string {
	return eval.Memo(x.world, constantsKey{strings.Join(words, " "), after}, func() []string {
		prepared := prepare(words)
		files := x.keep(x.world.Files(), func(f *eval.File) bool {
			return len(words) > 0 && spells(f, prepared, after, assignsText)
		})
		if len(files) > maxUnspelt {
			return nil
		}
		found := make([][]string, len(files))
		x.each(len(files), func(e *eval.Eval, i int) {
			for _, d := range Constants(files[i].Outline()) {
				text, _ := e.Text(d.Site(d.Decl().Value))
				if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
					found[i] = append(found[i], d.Name())
				}
			}
		})
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(found...))))
	})
}

// Constants returns the variables of a unit that other files can see and that are written as strings.
func Constants(u *eval.Unit) (all []eval.Def) {
	for id := 0; u != nil && id < len(u.Decls); id++ {
		d := eval.Def{Unit: u, ID: facts.DeclID(id)}
		if kind := d.Kind(); kind != facts.Constant && kind != facts.Variable && kind != facts.Field {
			continue
		}
		value := d.Site(d.Decl().Value)
		if value.Expr().Op == facts.OpUnion && len(value.List()) == 1 { // a variable with a type keeps a copy
			value = value.List()[0]
		}
		if written := d.Site(u.Written(value.ID)).Expr(); written.IsText() || written.Op == facts.OpTemplate {
			all = append(all, d)
		}
	}
	return all
}
