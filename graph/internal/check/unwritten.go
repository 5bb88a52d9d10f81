package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

var unwrittenField = check{
	name:     "unwritten-field",
	help:     "a field is still read, but nothing sets it any more",
	ofIntent: true,
	run:      findUnwritten,
}

// maxLostWrites bounds the fields that are looked into, and maxWriterFiles the files that may spell each.
const maxLostWrites, maxWriterFiles = 20, 60

func findUnwritten(p *pass) (found []evidence, err error) {
	writes := p.lostWrites()
	for _, write := range writes[:min(len(writes), maxLostWrites)] {
		was := p.base.Use(write).Targets[0].Def
		field := changed.Symbol{Before: was, After: p.fieldInHead(was)}
		if p.shapes(write.Unit).IsGivenBlank(write.Expr().Pos) || !p.startsEmpty(field) {
			continue
		}
		readers, err := p.onlyReaders(field)
		if err != nil {
			return nil, err
		}
		var all []evidence
		for _, at := range readers {
			e := failingUse(at, field, because(field.Def().Is(facts.Exported) && field.Def().Unit.Compiled(), doubtSetOutside),
				"%s reads %s, but this change removes the last line that sets it", query.Name(query.Around(at)), query.Name(was))[0]
			e.causeAt = placeAt(write)
			e.causeAt.Side = change.Old
			all = append(all, e)
		}
		found = append(found, fewest(all)...)
	}
	return found, nil
}

// lostWrites returns a deleted assignment to each field or global that no added line of its file assigns to.
func (p *pass) lostWrites() (lost []eval.Site) {
	seen := map[eval.Key]bool{}
	for _, f := range p.Edited {
		before, after := f.Old().Unit(), f.New().Unit()
		if before == nil || before.Source.IsTest() || !f.Analysed() || p.gainedSyntaxErrors(eval.Def{Unit: before}) {
			continue
		}
		written := map[string]bool{}
		for _, at := range p.alteredSpellings(after, change.New) {
			if at.Expr().Role == facts.Write && at.In().Around(facts.Function).Ok() && !at.In().Is(facts.Constructor) { // a constructor may set it to None
				written[at.Name()] = true
			}
		}
		for _, at := range p.alteredSpellings(before, change.Old) {
			if at.Expr().Role != facts.Write || written[at.Name()] || at.In().IsTest() {
				continue
			}
			use := p.base.Use(at)
			if len(use.Targets) == 0 || seen[use.Targets[0].Key()] || use.Targets[0].IsStub() {
				continue
			}
			if d := use.Targets[0]; d.Kind() == facts.Field || d.Kind() == facts.Variable {
				seen[d.Key()], lost = true, append(lost, at)
			}
		}
	}
	return lost
}

// fieldInHead returns a field of the base as the head has it. There is none if only the lost assignment declared it.
func (p *pass) fieldInHead(was eval.Def) eval.Def {
	if !was.Is(facts.Assigned) {
		return p.Pair(was, change.Old).After
	}
	if owner := p.Pair(was.Parent(), change.Old).After; owner.Ok() && len(owner.Children(was.Name())) > 0 {
		return owner.Children(was.Name())[0]
	}
	return eval.Def{}
}

// startsEmpty reports whether a field has no value until code that the graph can see assigns one.
func (p *pass) startsEmpty(field changed.Symbol) bool {
	d, owner := field.After, p.typeInHead(field)
	switch {
	case !d.Ok():
		return field.Before.Is(facts.Assigned) && owner.Ok() && !p.isFilledUnseen(owner, field.Before.Name())
	case d.Kind() != field.Before.Kind(), d.Decl().Decorators != 0: // @Inject, `json:"name"`
		return false
	case !d.Is(facts.Listed) && !d.Is(facts.Assigned):
		return false
	case owner.Ok() && p.isFilledUnseen(owner, d.Name()):
		return false
	case d.Is(facts.Assigned):
		return true
	}
	return p.shapes(d.Unit).StartsBlank(d.Decl().Pos, d.Decl().End)
}

// isFilledUnseen reports whether a library or a generated method may set a type's field, as for @Entity and attr_accessor.
func (p *pass) isFilledUnseen(owner eval.Def, name string) bool {
	if hasGeneratedSetter(owner, name) {
		return true
	}
	isRecord := slices.ContainsFunc(slices.Collect(owner.AllChildren()), isImplicitConstructor) && !owner.Unit.Compiled()
	isManaged := owner.Decl().Decorators != 0 && !isRecord
	isModel := !owner.Unit.Compiled() && hasUnreadBase(p.head, owner, libraryBase)
	return isManaged || isModel || owner.Is(facts.Open)
}

func hasGeneratedSetter(owner eval.Def, field string) bool {
	return slices.ContainsFunc(slices.Collect(owner.AllChildren()), func(m eval.Def) bool {
		setter := "set" + bareWord(field)
		if m.Is(facts.Setter) {
			setter = bareWord(field)
		}
		isGenerated := m.Is(facts.Implicit) || m.Decl().Body == m.Decl().End
		return isGenerated && bareName(m) == setter
	})
}

// onlyReaders returns the first reference of each file that reads a field, or none if anything may give it a value.
func (p *pass) onlyReaders(field changed.Symbol) (readers []eval.Site, err error) {
	name := field.Before.Name()
	words := []source.Word{source.NewWord(name)}
	files, err := p.holdingAll(p.Head.All(field.Before.Language()), words)
	if err != nil || len(files) > maxWriterFiles {
		return nil, err
	}
	for _, f := range files {
		u := f.Holding(words)
		if u == nil || isMinified(u) {
			continue
		}
		for _, at := range named(u, name) {
			if p.mayWrite(at, field) {
				return nil, nil
			}
			isFirstInFile := len(readers) == 0 || readers[len(readers)-1].Unit != u
			if isFirstInFile && p.reads(at, field) {
				readers = append(readers, at)
			}
		}
	}
	if len(readers) == 0 {
		return nil, nil
	}
	if isPassed, err := p.isPassedToConstructor(field); isPassed || err != nil {
		return nil, err
	}
	return readers, nil
}

// reads reports whether a reference of the head needs a field's value.
func (p *pass) reads(at eval.Site, field changed.Symbol) bool {
	if !needsValue(at.Expr().Role) || at.In().IsTest() {
		return false
	}
	if field.After.Ok() {
		return p.head.Resolve(at.Head()).Has(field.After)
	}
	was, kept := p.Across(at, change.New)
	return kept && p.base.Resolve(was.Head()).Has(field.Before) && p.head.Resolve(at.Head()).Status != eval.Found && !p.isGuarded(at)
}

func needsValue(role facts.Role) bool { return role == facts.Read || role == facts.Call }

// mayWrite reports whether an expression with a field's name may give that field a value.
func (p *pass) mayWrite(at eval.Site, field changed.Symbol) bool {
	x := at.Expr()
	switch {
	case x.Op == facts.OpPair && x.List != 0 && at.List()[0].Expr().Role == facts.Write: // its key is judged
		return false
	case x.Op == facts.OpPair: // { dir: d }
		return !p.shapes(at.Unit).IsGivenBlank(x.Pos)
	case x.Op == facts.OpNamed, x.IsText(): // Config(dir=d), setattr(c, "dir", d)
		return true
	case x.Role == 0:
		return false
	}
	b := p.head.Resolve(at.Head())
	// A subclass that assigns to self.cache declares a field of its own, which is yet the same one.
	isDeclared := field.After.Ok() && !field.After.Is(facts.Assigned)
	isNamesake := isDeclared && b.Status == eval.Found && !b.Has(field.After)
	if isNamesake || b.Status == eval.Foreign {
		return false
	}
	if x.Role == facts.Write {
		return !p.shapes(at.Unit).IsGivenBlank(x.Pos)
	}
	// c.limits.max = 1 fills a struct that is held by value.
	setsPart := slices.ContainsFunc(at.Unit.Exprs[at.ID:min(int(at.ID)+3, len(at.Unit.Exprs))], func(outer facts.Expr) bool {
		return outer.X == at.ID && outer.Role == facts.Write && at.Unit.Compiled()
	})
	return setsPart || p.shapes(at.Unit).IsLent(x.Pos)
}

// isPassedToConstructor reports whether a field is also a parameter of its type's constructor, and some call may fill that.
func (p *pass) isPassedToConstructor(field changed.Symbol) (bool, error) {
	owner := p.typeInHead(field)
	if !owner.Ok() || !field.After.Ok() {
		return false, nil
	}
	for m := range owner.AllChildren() {
		position := slices.IndexFunc(m.Params(), func(param eval.Def) bool { return param.Decl().Pos == field.After.Decl().Pos })
		if position < 0 {
			continue
		}
		uses, err := p.Head.Uses(p.ctx, []eval.Def{owner}, nil)
		// A class that no code makes is made by a container, which may pass anything.
		if err != nil || !m.Params()[position].Is(facts.Optional) || !slices.ContainsFunc(uses[0], func(hit query.Hit) bool { return hit.Site.Expr().IsCall() }) {
			return true, err
		}
		return slices.ContainsFunc(uses[0], func(hit query.Hit) bool {
			if !hit.Site.Expr().IsCall() {
				return false
			}
			args := slices.DeleteFunc(hit.Site.List(), func(arg eval.Site) bool { return arg.Expr().Op == facts.OpNamed })
			return len(args) > position || slices.ContainsFunc(args, func(arg eval.Site) bool { return arg.Expr().Op == facts.OpSpread })
		}), nil
	}
	return false, nil
}
