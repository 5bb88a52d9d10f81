package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/shape"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// This file holds the questions about places in code that several checks ask.

// maxPlaces is how many places are reported for one cause, by the checks that only warn. Its callers show the rest.
const maxPlaces = 4

// isToolMade reports whether a changed file is generated, vendored or minified.
func isToolMade(f *changed.File) bool {
	return f.IsMadeByTool() || isMinified(f.New().Unit()) || isMinified(f.Old().Unit())
}

func isMinified(u *eval.Unit) bool {
	const maxMeanLine = 500
	return u != nil && int(u.Decls[0].End) > maxMeanLine*max(len(u.Lines), 4)
}

// shapes returns the syntax of a file, which it parses once. A minified one has none.
func (p *pass) shapes(u *eval.Unit) *shape.File {
	f, known := p.parsed[u.Source]
	if !known {
		if !isMinified(u) {
			f = u.Source.Shapes()
		}
		p.parsed[u.Source] = f
	}
	return f
}

// holdingAll returns the files that may hold every one of some words. It parses none.
func (p *pass) holdingAll(files []*eval.File, words []source.Word) ([]*eval.File, error) {
	held := make([]*eval.File, len(files))
	err := p.Head.Each(p.ctx, len(files), func(_ *eval.Eval, i int) {
		if len(words) > 0 && len(files[i].MayHold(words[:1])) == 1 && len(files[i].MayHold(words)) == len(words) {
			held[i] = files[i]
		}
	})
	return slices.DeleteFunc(held, func(f *eval.File) bool { return f == nil }), err
}

// definitionAt returns the innermost declaration of a kind that spans an offset, or else the file.
func definitionAt(u *eval.Unit, pos uint32, kind facts.Kind) eval.Def {
	found := eval.Def{Unit: u}
	for id := range facts.DeclID(len(u.Decls)) {
		if d := &u.Decls[id]; d.Kind == kind && d.Start <= pos && pos < d.End && d.Start >= found.Decl().Start {
			found.ID = id
		}
	}
	return found
}

// isAdded reports whether the change wrote the line of the head that has an offset.
func (p *pass) isAdded(u *eval.Unit, pos uint32) bool {
	f := p.File(u.Source.Path, change.New)
	return f != nil && f.New().Across(u.Line(pos)) == 0
}

// untouched returns a reference of the head as the base has it, unless the change altered it or its arguments.
func (p *pass) untouched(at eval.Site) (was eval.Site, ok bool) {
	if p.Updated(at, change.New) {
		return eval.Site{}, false
	}
	return p.Across(at, change.New)
}

// alteredSpellings returns the references and the strings on the lines of one side of a file that the other side lacks.
func (p *pass) alteredSpellings(u *eval.Unit, side change.Side) (sites []eval.Site) {
	if u == nil {
		return nil
	}
	text := p.File(u.Source.Path, side).On(side)
	for id := range facts.ExprID(len(u.Exprs)) {
		if x := &u.Exprs[id]; isSpelling(x) && text.Across(u.Line(x.Pos)) == 0 {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	return sites
}

func isSpelling(x *facts.Expr) bool { return x.Role != 0 || x.IsText() }

// fewest keeps the first [maxPlaces] of the evidence for one cause, that in the product before that in tests.
func fewest(found []evidence) []evidence {
	isTest := func(e evidence) bool { return query.IsTest(e.use.In()) }
	inProduct := slices.DeleteFunc(slices.Clone(found), isTest)
	if len(inProduct) > 0 {
		found = inProduct
	}
	return found[:min(len(found), maxPlaces)]
}
