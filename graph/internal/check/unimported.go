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

var missingImport = check{
	name:     "missing-import",
	help:     "a new line uses a name of this repository that its file does not import",
	ofIntent: true,
	run:      findUnimported,
}

// maxUnimported bounds the names that are searched for, and maxWitnesses the files that are parsed for each.
const maxUnimported, maxWitnesses = 40, 12

func findUnimported(p *pass) (found []evidence, err error) {
	searched, coined := 0, map[string]bool{}
	for _, s := range p.Symbols {
		if !s.Before.Ok() && !isMember(s.After) {
			coined[s.After.Name()] = true
		}
	}
	for _, f := range p.Edited {
		for _, at := range p.unboundNames(f, coined) {
			if searched++; searched > maxUnimported {
				return found, nil
			}
			home, err := p.homeOf(at)
			if err != nil {
				return nil, err
			}
			if home.Ok() && !p.isLabel(at) {
				e := failingUse(at, changed.Symbol{After: home}, nil, "this line uses %s, which is in %s, but its file does not import it", at.Name(), home.Unit.Source.Path)[0]
				e.causeAt, e.subject = e.at, at.Name()
				found = append(found, e)
			}
		}
	}
	return found, nil
}

// unboundNames returns the first use, on the added lines of a file, of each name that nothing in its scope declares.
func (p *pass) unboundNames(f *changed.File, coined map[string]bool) (unbound []eval.Site) {
	u := f.New().Unit()
	if u == nil || u.Errors > 0 || u.Open != 0 || u.Source.Hosted() || u.Source.Language.Checks.Autoloads || u.Source.Language.Serves != nil {
		return nil
	}
	importsAll := len(u.Named("*")) > 0
	newlyImportsAll := slices.ContainsFunc(u.Named("*"), func(id facts.DeclID) bool { return p.isAdded(u, u.Decls[id].Pos) })
	// What the file used before, the compiler found somehow, unless the change takes its import away.
	seen := map[string]bool{}
	if before := f.Old().Unit(); before != nil {
		for id := range facts.ExprID(len(before.Exprs)) {
			if at := (eval.Site{Unit: before, ID: id}); isFreeName(at) {
				seen[at.Name()] = true
			}
		}
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		if !isFreeName(at) || seen[at.Name()] || f.New().Across(u.Line(at.Expr().Pos)) != 0 {
			continue
		}
		seen[at.Name()] = true
		// A library may have the name, under import java.util.*. That is unlikely of one which the change has just coined.
		status, isNoBuiltin := p.statusOfFree(at), importsAll || distinctive(at.Name())
		isMissing := status == eval.Missing && !newlyImportsAll
		isCoined := status <= eval.Foreign && coined[at.Name()] && isNoBuiltin
		if !isMissing && !isCoined {
			continue
		}
		if !p.isGuarded(at) {
			unbound = append(unbound, at)
		}
	}
	return unbound
}

// isFreeName reports whether an expression is a name that its file does not declare. PHP spells one as a member of the file's namespace.
func isFreeName(at eval.Site) bool {
	x := at.Expr()
	if x.Pos == 0 || x.Role == facts.Write || x.Role == facts.Import {
		return false
	}
	inOwnNamespace := x.Op == facts.OpMember && at.X().Expr().Op == facts.OpModule && strings.Trim(at.X().Name(), `\`) == packageOf(at.Unit)
	isBare := x.Op == facts.OpName && x.List == 0
	return isBare || inOwnNamespace
}

// statusOfFree tells where a name is found. One that is imported, or that a known library has, counts as found.
func (p *pass) statusOfFree(at eval.Site) eval.Status {
	b := p.head.Resolve(at)
	isBare := b.Value != nil && b.Value.Name == at.Name()
	isQualified := b.Status == eval.Foreign && !isBare
	if len(b.Through) > 0 || isQualified {
		return eval.Found
	}
	return b.Status
}

// homeOf returns the definition or the module of the repository that an unbound name was meant for, if there is one.
func (p *pass) homeOf(at eval.Site) (home eval.Def, err error) {
	name, member := at.Name(), memberAfter(at)
	words := []source.Word{source.NewWord(name)}
	all := p.Head.All(at.Language())
	files, err := p.holdingAll(all, words)
	if err != nil {
		return home, err
	}
	isOffered := func(d eval.Def) bool {
		isTopLevel := d.Parent().ID == 0 || d.Parent().Kind() == facts.Namespace
		isDefinition := d.Is(facts.Listed) && d.Kind() != facts.Test && !isMember(d)
		isInReach := at.Unit.Source.IsTest() || !d.IsTest()
		return isTopLevel && isDefinition && isInReach && d.Unit.Source != at.Unit.Source && d.Is(facts.Exported)
	}
	var homes []eval.Def
	for _, f := range files[:min(len(files), maxNamesakeFiles)] {
		homes = append(homes, eval.Keep(eval.InSpace(f.Declared(name), at.Expr().Space), isOffered)...)
	}
	for _, f := range all { // quota.check(), with no import of quota
		if member != "" && strings.Contains(f.Path, name) && f.ModuleName() == name {
			homes = append(homes, eval.Keep(f.Declared(member), isOffered)...)
		}
	}
	if homes = eval.Nearest(homes, at.Unit.Source); len(homes) == 0 || p.isUsedUnimported(at, files, words) {
		return home, nil
	}
	return homes[0], nil
}

// isLabel reports whether a type's name only labels what follows, as in IntoIterator<Item: Clone>.
func (p *pass) isLabel(at eval.Site) bool {
	end := at.Expr().Pos + uint32(len(at.Name()))
	before, after := p.shapes(at.Unit).Tokens(at.Expr().Pos-1, at.Expr().Pos), p.shapes(at.Unit).Tokens(end, end+1)
	return len(before) > 0 && before[0].Text == "<" && len(after) > 0 && after[0].Text == ":"
}

// memberAfter returns the check of quota.check, given quota, or "".
func memberAfter(at eval.Site) string {
	for id := at.ID + 1; int(id) < len(at.Unit.Exprs) && id <= at.ID+2; id++ {
		if next := (eval.Site{Unit: at.Unit, ID: id}); next.Expr().Op == facts.OpMember && next.Expr().X == at.ID {
			return next.Name()
		}
	}
	return ""
}

// isUsedUnimported reports whether old code uses a name just as unbound. Then a library has a namesake, or a build tool imports it.
func (p *pass) isUsedUnimported(at eval.Site, files []*eval.File, words []source.Word) bool {
	files = slices.DeleteFunc(slices.Clone(files), func(f *eval.File) bool {
		edited := p.File(f.Path, change.New)
		return edited != nil && edited.Status == change.Added
	})
	slices.SortStableFunc(files, func(a, b *eval.File) int { return eval.Nearness(b, at.Unit.Source) - eval.Nearness(a, at.Unit.Source) })
	return slices.ContainsFunc(files[:min(len(files), maxWitnesses)], func(f *eval.File) bool {
		u := f.Holding(words)
		return u != nil && slices.ContainsFunc(named(u, at.Name()), func(other eval.Site) bool {
			return isFreeName(other) && !p.isAdded(u, other.Expr().Pos) && p.statusOfFree(other) <= eval.Foreign
		})
	})
}
