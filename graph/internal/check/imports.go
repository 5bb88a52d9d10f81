package check

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// findDanglingImports reports what breaks with no symbol gone: the uses of an import or an export that was
// removed, and the imports of a file that was deleted or moved.
func findDanglingImports(p *pass) error {
	reported := map[impact.Place]bool{}
	for _, c := range p.found {
		reported[c.Place] = true
	}
	first := len(p.found)
	var exported []changed.Symbol
	for _, f := range p.Edited {
		if !f.Analysed() || f.Status == change.Added {
			continue
		}
		for _, alias := range removedAliases(f) {
			p.checkOwnUses(f, alias)
			exported = append(exported, p.passedOnBy(alias)...)
		}
	}
	err := p.checkUses(exported)
	if err == nil {
		err = p.checkImporters()
	}
	p.found = append(p.found[:first], slices.DeleteFunc(p.found[first:], func(c impact.Check) bool { return reported[c.Place] })...)
	return err
}

// removedAliases returns the imports and exports that a file has lost.
func removedAliases(f *changed.File) (aliases []eval.Def) {
	before, after := f.Old().Unit(), f.New().Unit()
	for d := range (eval.Def{Unit: before}).AllChildren() {
		if d.Kind() != facts.Alias || f.Old().Across(before.Line(d.Decl().Pos)) != 0 {
			continue
		}
		kept := after != nil && slices.ContainsFunc(after.Top(d.Name()), func(now eval.Def) bool {
			if d.Name() == "*" {
				return now.Site(now.Decl().Value).Name() == d.Site(d.Decl().Value).Name()
			}
			return now.Kind() == facts.Alias && now.Is(facts.Exported) == d.Is(facts.Exported)
		})
		if !kept {
			aliases = append(aliases, d)
		}
	}
	return aliases
}

// checkOwnUses reports the lines of a file that still use an import which it has lost.
func (p *pass) checkOwnUses(f *changed.File, alias eval.Def) {
	if f.New().Unit() == nil {
		return
	}
	for _, at := range named(f.New().Unit(), alias.Name()) {
		if at.Head().Expr().Op != facts.OpName || at.Expr().Role == facts.Write || f.New().Across(placeAt(at).Line) == 0 {
			continue
		}
		if missing, sure := p.lost(at); missing && !p.excused(at) {
			if was, kept := p.Across(at, change.New); kept && slices.ContainsFunc(p.base.Resolve(was.Head()).Through, alias.Same) {
				p.report(sure && !p.doubted(at, alias), placeAt(at), changed.Symbol{Before: alias}, "the import of %s was removed, but this line still uses it", alias.Name())
			}
		}
	}
}

// passedOnBy returns what other files could get through an alias and that the change does not remove itself.
func (p *pass) passedOnBy(alias eval.Def) (symbols []changed.Symbol) {
	if !alias.Is(facts.Exported) {
		return nil
	}
	b := p.base.Resolve(alias.Site(alias.Decl().Value))
	switch {
	case b.Status != eval.Found:
	case alias.Name() == "*" && b.Value != nil && b.Value.File != nil && b.Value.File.Outline() != nil:
		for d := range (eval.Def{Unit: b.Value.File.Outline()}).AllChildren() {
			if d.Is(facts.Exported) && d.Is(facts.Listed) {
				symbols = append(symbols, changed.Symbol{Before: d, After: p.Pair(d, change.Old).After})
			}
		}
	case !slices.ContainsFunc(b.Targets, p.isGone):
		symbols = append(symbols, changed.Symbol{Before: alias})
	}
	return symbols
}

func (p *pass) isGone(t eval.Target) bool {
	return slices.ContainsFunc(p.Symbols, func(s changed.Symbol) bool { return s.Before.Same(t.Def) && (s.Relocated() || restricted(s)) })
}

// checkImporters reports the imports of files that are gone, and those of files that moved away from what they import.
func (p *pass) checkImporters() error {
	gone := map[string]*changed.File{} // by a word that an import of it must hold
	var words []source.Word
	for _, f := range p.Edited {
		if f.Status != change.Deleted && f.Status != change.Renamed || f.Old().Unit() == nil || p.nowIgnored(f.PathOn(change.Old)) {
			continue
		}
		if u := f.New().Unit(); u != nil {
			p.checkImports(u, func(string) *changed.File { return f })
		}
		if word := source.NewWord(p.moduleName(f.Old().Unit().Source)); word.Name != "" && gone[word.Name] == nil {
			gone[word.Name], words = f, append(words, word)
		}
	}
	if len(words) == 0 {
		return nil
	}
	files := p.Head.Files()
	units := make([]*eval.Unit, len(files))
	err := p.Head.Each(p.ctx, len(files), func(_ *eval.Eval, i int) {
		if held := files[i].MayHold(words); len(held) > 0 {
			units[i] = files[i].Holding(held)
		}
	})
	for _, u := range units {
		if u != nil {
			p.checkImports(u, func(spec string) *changed.File { return mentioned(spec, gone) })
		}
	}
	return err
}

// moduleName returns what an import of a file that is gone would call it, or "" if its module lives on.
func (p *pass) moduleName(f *eval.File) string {
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	switch {
	case f.IsTest() && !f.Language.Rules.Dynamic, f.Language.Rules.Embedding && len(p.Head.In(f.Dir(), f.Language)) > 0:
		return ""
	case f.Language.Rules.Embedding, stem == "index", stem == "__init__", stem == "mod":
		return path.Base(f.Dir())
	}
	return stem
}

// mentioned returns the file that the last known part of an import's name stands for.
func mentioned(spec string, gone map[string]*changed.File) *changed.File {
	for _, part := range slices.Backward(strings.FieldsFunc(spec, func(r rune) bool { return strings.ContainsRune(`/.:\`, r) })) {
		if gone[part] != nil {
			return gone[part]
		}
	}
	return nil
}

// checkImports reports each import of a file that fails, that did not before, and that a changed file is to blame for.
func (p *pass) checkImports(u *eval.Unit, blame func(spec string) *changed.File) {
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		if at.Expr().Role != facts.Import || blame(at.Name()) == nil {
			continue
		}
		missing, sure := p.lost(at)
		if !missing || p.excused(at) {
			continue
		}
		cause := blame(at.Name())
		if was, kept := p.Across(at, change.New); kept {
			b := p.base.Resolve(was)
			if b.Status != eval.Found || len(b.Targets) > 0 && b.Value == nil && u != cause.New().Unit() {
				continue
			}
			sure = sure && !b.Likely
		} else if u == cause.New().Unit() || at.Expr().Op != facts.OpModule {
			continue
		}
		file := changed.Symbol{Before: eval.Def{Unit: cause.Old().Unit()}, After: eval.Def{Unit: cause.New().Unit()}}
		p.report(sure && !p.doubted(at, file.Before), placeAt(at), file, "%s, so this import of %s finds nothing", fate(file), at.Name())
	}
}
