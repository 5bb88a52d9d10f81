package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Callback says how a framework or the language reaches a function that no code of the product calls, or returns "".
// Rows may search the repository for evidence, so ask only about a function that is known to have no caller.
func (x *Index) Callback(e *eval.Eval, d eval.Def) (how string) {
	if d.ID == 0 || d.Kind() != facts.Function || d.Is(facts.Overload) || d.IsTest() || isMinified(d.Unit) {
		return ""
	}
	if d = d.InWholeFile(); !d.Ok() {
		return ""
	}
	m := Match{Eval: e, index: x, Def: d, Site: d.Site(0), Word: d.Name()}
	for _, f := range x.frameworks {
		for i := 0; f.speaks(d.Language()) && i < len(f.Callbacks); i++ {
			if !f.Callbacks[i].Define.Fits(m.Word) {
				continue
			}
			r := newRow(f, &f.Callbacks[i])
			var fits bool
			if m.File, fits = r.fitFile(m.World, d.Unit); fits && r.fitsPlace(m) {
				if how = r.Name(m); how != "" {
					return how
				}
			}
		}
	}
	return ""
}

// isMinified knows a bundle by its long lines. Nobody reviews its thousands of functions.
func isMinified(u *eval.Unit) bool {
	const longLine = 500
	return int(u.Decls[0].End) > longLine*len(u.Lines)
}

// IsEntered reports whether a link runs a function, or a framework calls it.
func (m Match) IsEntered(d eval.Def) bool {
	return slices.ContainsFunc(m.index.Own(m.Eval, d), (*Link).IsEntry) || m.index.Callback(m.Eval, d) != ""
}

// NamedBy returns the strings outside tests that name a definition.
func (m Match) NamedBy(d eval.Def) []*Use {
	return slices.DeleteFunc(slices.Clone(m.index.UsesNaming(d)), func(use *Use) bool { return use.Site.In().IsTest() })
}

// Fits reports whether a name fits one of the words as a pattern, such as "clean_*". Case matters.
func (w Words) Fits(name string) bool {
	for pattern := range strings.FieldsSeq(string(w)) {
		if fitsPattern(pattern, name) {
			return true
		}
	}
	return false
}

// Expression returns the expression that a lambda or an object literal is written as. Its ID is 0 if there is none.
func (m Match) Expression(d eval.Def) eval.Site { return d.Site(m.outline(d.Unit).lambdas[d.ID]) }

// maxEvidence bounds the files that are parsed for the sake of one [Match.FewFiles].
const maxEvidence = 80

// FewFiles returns the files of the place's language that may hold all of some words, tests aside, and none if they are many.
func (m Match) FewFiles(words ...string) (files []*eval.File) {
	wanted := prepare(words)
	for _, f := range m.All(m.Def.Language()) {
		if f.IsTest() || len(f.MayHold(wanted)) < len(wanted) {
			continue
		}
		if files = append(files, f); len(files) > maxEvidence {
			return nil
		}
	}
	return files
}

// LibraryBases returns the bare names of the supertypes from outside the repository that a class or its own supertypes name.
func (m Match) LibraryBases(class eval.Def) (names []string) {
	for _, ancestor := range m.Lineage(class) {
		if ancestor.Kind != eval.KindInstance || ancestor.Def.IsStub() {
			continue
		}
		for _, id := range ancestor.Def.Unit.ExprList(ancestor.Def.Decl().Supers) {
			super := ancestor.Def.Site(id)
			name := super.Head().Name()
			name = name[strings.LastIndexAny(name, `.\:`)+1:]
			isOurs := func(v *eval.Value) bool { return v.Kind == eval.KindInstance && !v.Def.IsStub() }
			if v := m.Type(super); name != "" && !isOurs(v) && !slices.ContainsFunc(v.Options(), isOurs) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// IsDefaultExport reports whether the definition is what its module exports by default.
func IsDefaultExport(m Match) bool {
	exports := eval.Keep(m.Def.Unit.Top("default"), func(d eval.Def) bool { return d.Is(facts.Exported) })
	return m.Def.Parent().ID == 0 && (m.Word == "default" || m.Bind(exports, 0).Has(m.Def))
}
