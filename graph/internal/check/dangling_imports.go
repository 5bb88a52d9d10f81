package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// danglingImports is the part of dangling-reference for what breaks with no symbol gone: the uses of an import or
// an export that was removed, and the imports of a file that was deleted or moved.
func (p *pass) danglingImports() (found []evidence, err error) {
	var exported []changed.Symbol
	for _, f := range p.Edited {
		if !f.Analysed() || f.Status == change.Added {
			continue
		}
		for _, alias := range removedAliases(f) {
			found = append(found, p.usesOfRemovedImport(f, alias)...)
			exported = append(exported, p.reexportedBy(alias)...)
		}
	}
	uses, err := p.danglingUses(exported)
	if err != nil {
		return nil, err
	}
	imports, err := p.importsOfMovedFiles()
	return slices.Concat(found, uses, imports), err
}

// removedAliases returns the imports and exports that a file has lost.
func removedAliases(f *changed.File) (aliases []eval.Def) {
	before, after := f.Old().Unit(), f.New().Unit()
	for d := range (eval.Def{Unit: before}).AllChildren() {
		if d.Kind() != facts.Alias || f.Old().Across(before.Line(d.Decl().Pos)) != 0 {
			continue
		}
		kept := after != nil && slices.ContainsFunc(after.Top(d.Name()), func(now eval.Def) bool {
			if d.Name() == "*" { // each export * from "./cart" is told by its module
				return valueOf(now).Name() == valueOf(d).Name()
			}
			return now.Kind() == facts.Alias && now.Is(facts.Exported) == d.Is(facts.Exported)
		})
		if !kept {
			aliases = append(aliases, d)
		}
	}
	return aliases
}

// usesOfRemovedImport reports the unchanged lines of a file that still use an import which it has lost.
func (p *pass) usesOfRemovedImport(f *changed.File, alias eval.Def) (found []evidence) {
	if f.New().Unit() == nil {
		return nil
	}
	for _, at := range named(f.New().Unit(), alias.Name()) {
		if at.Head().Expr().Op != facts.OpName || at.Expr().Role == facts.Write || f.New().Across(placeAt(at).Line) == 0 {
			continue
		}
		a := p.absenceInHead(at)
		if !a.missing || p.isGuarded(at) {
			continue
		}
		if was, kept := p.Across(at, change.New); kept && slices.ContainsFunc(p.base.Resolve(was.Head()).Through, alias.Same) {
			d := p.withLanguageDoubts(because(a.inferred, doubtGuessed), at, alias)
			found = append(found, newEvidence(placeAt(at), changed.Symbol{Before: alias}, d, "the import of %s was removed, but this line still uses it", alias.Name())...)
		}
	}
	return found
}

// reexportedBy returns what other files could get through an alias, unless the change removes that very symbol.
func (p *pass) reexportedBy(alias eval.Def) (symbols []changed.Symbol) {
	if !alias.Is(facts.Exported) {
		return nil
	}
	b := p.base.Resolve(valueOf(alias))
	switch {
	case b.Status != eval.Found:
	case alias.Name() == "*" && b.Value != nil && b.Value.File != nil && b.Value.File.Outline() != nil:
		for d := range (eval.Def{Unit: b.Value.File.Outline()}).AllChildren() {
			if d.Is(facts.Exported) && d.Is(facts.Listed) {
				symbols = append(symbols, changed.Symbol{Before: d, After: p.Pair(d, change.Old).After})
			}
		}
	case !slices.ContainsFunc(b.Targets, p.isRemoved):
		symbols = append(symbols, changed.Symbol{Before: alias})
	}
	return symbols
}

func (p *pass) isRemoved(t eval.Target) bool {
	return slices.ContainsFunc(p.Symbols, func(s changed.Symbol) bool { return s.Before.Same(t.Def) && (s.Relocated() || s.LostVisibility()) })
}

// importsOfMovedFiles reports the imports of files that are gone, and those in files that moved away from what they import.
func (p *pass) importsOfMovedFiles() (found []evidence, err error) {
	gone := map[string]*changed.File{} // by a word that an import of it must hold
	var words []source.Word
	for _, f := range p.Edited {
		leftItsPath := f.Status == change.Deleted || f.Status == change.Renamed
		if !leftItsPath || f.Old().Unit() == nil || p.NewlyIgnores(f.PathOn(change.Old)) {
			continue
		}
		if u := f.New().Unit(); u != nil {
			found = append(found, p.failedImports(u, func(string) *changed.File { return f })...)
		}
		if word := source.NewWord(p.lostModuleName(f.Old().Unit().Source)); word.Name != "" && gone[word.Name] == nil {
			gone[word.Name], words = f, append(words, word)
		}
	}
	if len(words) == 0 {
		return found, nil
	}
	files := p.Head.Files()
	units := make([]*eval.Unit, len(files))
	err = p.Head.Each(p.ctx, len(files), func(_ *eval.Eval, i int) {
		if held := files[i].MayHold(words); len(held) > 0 {
			units[i] = files[i].Holding(held)
		}
	})
	for _, u := range units {
		if u != nil {
			found = append(found, p.failedImports(u, func(spec string) *changed.File { return fileNamedBy(spec, gone) })...)
		}
	}
	return found, err
}

// lostModuleName returns what an import would call a file that is gone, or "" if no import can miss it.
func (p *pass) lostModuleName(f *eval.File) string {
	hooks := f.Language.Checks
	if hooks.SiblingsVisible && f.IsTest() { // the tests beside it use it with no import
		return ""
	}
	if hooks.FolderIsModule && len(p.Head.In(f.Dir(), f.Language)) > 0 {
		return ""
	}
	return f.ModuleName()
}

// fileNamedBy returns the file that the last known part of an import's name stands for: cart, in shop.cart.Cart.
func fileNamedBy(spec string, gone map[string]*changed.File) *changed.File {
	for _, part := range slices.Backward(strings.FieldsFunc(spec, func(r rune) bool { return strings.ContainsRune(`/.:\`, r) })) {
		if gone[part] != nil {
			return gone[part]
		}
	}
	return nil
}

// failedImports reports each import of a file that fails, that did not before, and that a changed file is to blame for.
func (p *pass) failedImports(u *eval.Unit, blame func(spec string) *changed.File) (found []evidence) {
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		if at.Expr().Role != facts.Import || blame(at.Name()) == nil {
			continue
		}
		a := p.absenceInHead(at)
		if !a.missing || p.isGuarded(at) {
			continue
		}
		cause := blame(at.Name())
		inMovedFile := u == cause.New().Unit()
		if was, kept := p.Across(at, change.New); kept {
			b := p.base.Resolve(was)
			importsSymbol := len(b.Targets) > 0 && b.Value == nil // danglingUses reports it, if that symbol is gone
			if b.Status != eval.Found || (importsSymbol && !inMovedFile) {
				continue
			}
			a.inferred = a.inferred || b.Likely
		} else if inMovedFile || at.Expr().Op != facts.OpModule || !p.wouldHaveFound(at) {
			continue
		}
		file := changed.Symbol{Before: eval.Def{Unit: cause.Old().Unit()}, After: eval.Def{Unit: cause.New().Unit()}}
		d := p.withLanguageDoubts(because(a.inferred, doubtGuessed), at, file.Before)
		found = append(found, newEvidence(placeAt(at), file, d, "%s, so this import of %s finds nothing", whatHappened(file), at.Name())...)
	}
	return found
}

// wouldHaveFound reports whether a new import would have found something in the base. If not, no deleted file is to blame:
//
//	import type { Route } from "./+types/_layout"  // a build makes it, and some other _layout.tsx is deleted
func (p *pass) wouldHaveFound(module eval.Site) bool {
	return module.Language().Import(p.base, module, module.Name()).Status == eval.Found
}
