package check

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

// This file finds, for missing-case, the families that a change adds a member to.

// family is a set of alternatives, such as the members of an enum. Those that the change adds come last.
type family struct {
	// name is what users call it, or "".
	name    string
	members []member
	// old counts the members that the base had.
	old  int
	kind familyKind
	// home is the declaration that holds the members, or else the first new one.
	home eval.Def
}

type familyKind uint8

const (
	// enumeration is declared as one: an enum, or constants of a type of their own.
	enumeration familyKind = iota
	// constants only stand together.
	constants
	// subtypes share a supertype and a file, as those of a sealed class do.
	subtypes
	// texts are strings: type Mode = "fast" | "slow".
	texts
)

// member is a declaration or, in a family of texts, only a name.
type member struct {
	name string
	def  eval.Def
}

// sentinel matches the members that count or bound the others, or stand for none of them. Listings leave those out.
var sentinel = regexp.MustCompile(`(?i:^_|(?:^|_)(?:unknown|unspecified|undefined|invalid|none|count|max|last|end)_?$|^(?:num|max)_)|` +
	`[a-z](?:Unknown|Unspecified|Invalid|None|Count|Max|Last|End)$|^(?:num|max)[A-Z]`)

// grownFamilies returns the families of a file to which the change adds.
func (p *pass) grownFamilies(f *changed.File) (all []family) {
	before, after := f.Old().Unit(), f.New().Unit()
	if before == nil || after == nil || after.Source.IsTest() || after.Errors > before.Errors {
		return nil
	}
	isNew := func(d eval.Def) bool {
		return !slices.ContainsFunc(before.Named(d.Name()), func(id facts.DeclID) bool {
			return query.Name(eval.Def{Unit: before, ID: id}) == query.Name(d)
		})
	}
	taken, tried := map[eval.Def]bool{}, 0
	for id := range facts.DeclID(len(after.Decls)) {
		d := eval.Def{Unit: after, ID: id}
		if id == 0 || taken[d] || f.New().Across(after.Line(d.Decl().Pos)) != 0 || !mayBeAlternative(d) || !isNew(d) || d.IsTest() {
			continue
		}
		if tried++; tried > maxFamilies || losesSibling(f, d) {
			continue
		}
		for _, fam := range p.familiesOf(d, f.New()) {
			var old, added []member
			for _, m := range fam.members {
				if !isNew(m.def) {
					old = append(old, m)
				} else if taken[m.def] = true; !sentinel.MatchString(m.name) {
					added = append(added, m)
				}
			}
			fam.members, fam.old = slices.Concat(old, added), len(old)
			if len(old) > 1 && len(added) > 0 {
				all = append(all, fam)
				all = append(all, p.byValue(fam)...)
			}
		}
	}
	return all
}

// losesSibling reports whether a change deletes something like d beside it. What lists the rest then never had all the others.
func losesSibling(f *changed.File, d eval.Def) bool {
	return slices.ContainsFunc(f.Pairs(), func(s changed.Symbol) bool {
		was := s.Before
		return was.Ok() && !s.KeepsName() && mayBeAlternative(was) && was.Parent().Name() == d.Parent().Name() && declaredType(was) == declaredType(d)
	})
}

// mayBeAlternative reports whether a declaration is like a member of an enum: a constant, a variant or a subtype.
func mayBeAlternative(d eval.Def) bool {
	switch {
	case d.Name() == "", isLocal(d), d.Is(facts.Assigned | facts.Implicit):
		return false
	case d.Kind() == facts.Type:
		return d.Decl().Supers != 0
	case d.Kind() == facts.Field && d.Parent().Name() == "": // const Mode = { Fast: 1 }, but not the options of a call
		holder, value := d.Parent().Parent(), d.Site(d.Decl().Value).Expr()
		isWhole := d.Parent().Decl().Supers == 0 // { ...Status, ALL } has more
		return isWhole && holder.ID != 0 && holder.Kind() != facts.Type && !value.IsCall() && value.Op != facts.OpDecl
	case d.Kind() == facts.Field: // FAST = 1 in a Python class is not marked static
		return d.Is(facts.Static) || d.Decl().Type == 0 || d.Name() == strings.ToUpper(d.Name())
	}
	return d.Kind() == facts.Constant || formOf(d) != ""
}

// formOf returns what the language's hook says of a declaration's form, or "".
func formOf(d eval.Def) string {
	if form := d.Language().Checks.Form; form != nil {
		return form(d)
	}
	return ""
}

// familiesOf returns the sets that a declaration may be a member of. Plain constants may form one in several ways.
func (p *pass) familiesOf(d eval.Def, text *changed.Text) (all []family) {
	add := func(name string, kind familyKind, defs []eval.Def) {
		fam := family{name: name, kind: kind, home: d}
		for _, m := range defs {
			fam.members = append(fam.members, member{m.Name(), m})
		}
		if !slices.ContainsFunc(all, func(other family) bool { return slices.Equal(other.members, fam.members) }) {
			all = append(all, fam)
		}
	}
	if d.Kind() == facts.Type {
		super := firstSuper(d)
		if b := p.head.Resolve(super); len(b.Targets) == 1 && !b.Targets[0].IsStub() {
			add(super.Name(), subtypes, eval.Keep(query.Listed(d.Unit), func(t eval.Def) bool {
				return t.Kind() == facts.Type && t.Decl().Supers != 0 && firstSuper(t).Name() == super.Name()
			}))
		}
		return all
	}
	alike := eval.Keep(slices.Collect(d.Parent().AllChildren()), func(m eval.Def) bool {
		return m.Kind() != facts.Type && mayBeAlternative(m) && declaredType(m) == declaredType(d)
	})
	owner, _, isMember := strings.Cut(query.Name(d), ".")
	if !isMember {
		owner = ""
	}
	if t := p.head.Type(d.Site(d.Decl().Type)); isRepositoryType(t) {
		add(t.Def.Name(), enumeration, alike)
		return all
	}
	isEnum := func(id facts.ExprID) bool { return isEnumBase.MatchString(d.Site(id).Head().Name()) }
	if isMember && slices.ContainsFunc(d.Unit.ExprList(d.Parent().Decl().Supers), isEnum) {
		add(owner, enumeration, alike)
		return all
	}
	isMade := slices.ContainsFunc(query.References(d.Unit, d.Decl().Pos+1, d.Decl().End), func(at eval.Site) bool { return at.Expr().Role != facts.Read })
	isArray := d.Site(d.Decl().Type).Expr().Op == facts.OpBuiltin && d.Site(d.Decl().Type).Expr().List != 0
	if isMade || isArray { // LOG = getLogger(), int[] SIZES
		return nil
	}
	if isMember {
		add(owner, constants, alike)
	}
	add(owner, constants, paragraphOf(d, alike, text))
	if prefix, _, has := strings.Cut(inWords(d.Name()), " "); has { // OP_GET and OP_PUT, KindFile and KindLink
		add(owner, constants, eval.Keep(alike, func(m eval.Def) bool { return strings.HasPrefix(inWords(m.Name()), prefix+" ") }))
	}
	return all
}

// isEnumBase matches the classes from which one derives an enum, where the language has no syntax for it.
var isEnumBase = regexp.MustCompile(`Enum$|Choices$`)

func firstSuper(t eval.Def) eval.Site { return t.Site(t.Unit.ExprList(t.Decl().Supers)[0]).Head() }

// declaredType returns the last name of a declaration's annotation, or "".
func declaredType(d eval.Def) string {
	at := d.Site(d.Decl().Type).Head()
	if at.Expr().Op == facts.OpDecl {
		return eval.Def{Unit: d.Unit, ID: facts.DeclID(at.Expr().N())}.Name()
	}
	return at.Name()
}

// paragraphOf returns those of some declarations that no blank line parts from d.
func paragraphOf(d eval.Def, defs []eval.Def, text *changed.Text) []eval.Def {
	isText := func(line int) bool {
		return 1 <= line && line <= len(text.Lines) && strings.TrimSpace(text.Lines[line-1]) != ""
	}
	first := d.Unit.Line(d.Decl().Pos)
	last := first
	for isText(first - 1) {
		first--
	}
	for isText(last + 1) {
		last++
	}
	return eval.Keep(defs, func(m eval.Def) bool { return first <= m.Unit.Line(m.Decl().Pos) && m.Unit.Line(m.Decl().Pos) <= last })
}

// grownSealed returns the subtypes of a sealed type, wherever they lie, if a symbol is a new one.
func (p *pass) grownSealed(s changed.Symbol) ([]family, error) {
	d := s.After
	if s.Before.Ok() || d.Kind() != facts.Type || d.Decl().Supers == 0 || d.Language().Checks.Sealed == "" || d.IsTest() {
		return nil, nil
	}
	b := p.head.Resolve(firstSuper(d))
	if len(b.Targets) != 1 || !hasModifier(b.Targets[0].Def, d.Language().Checks.Sealed) {
		return nil, nil
	}
	subs, err := p.Head.Subs(p.ctx, b.Targets[0].Def)
	fam := family{name: b.Targets[0].Name(), kind: subtypes, home: d}
	for _, sub := range subs {
		if t := sub.Def; t.Is(facts.Listed) && t.Decl().Supers != 0 && firstSuper(t).Name() == fam.name && p.Pair(t, change.New).Before.Ok() {
			fam.members = append(fam.members, member{t.Name(), t})
		}
	}
	fam.old, fam.members = len(fam.members), append(fam.members, member{d.Name(), d})
	return []family{fam}, err
}
