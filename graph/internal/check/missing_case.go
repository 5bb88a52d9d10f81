package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/shape"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

var missingCase = check{
	name:     "missing-case",
	help:     "a switch, a table or an if-else chain covers every member of an enum except a new one",
	ofIntent: true,
	run:      findMissingCases,
}

// maxFamilies bounds the families that are looked into, and maxListers the files that are parsed for each.
const maxFamilies, maxListers = 40, 30

func findMissingCases(p *pass) (found []evidence, err error) {
	var families []family
	for _, f := range p.Edited {
		families = append(families, p.grownFamilies(f)...)
	}
	for _, s := range p.Symbols {
		sealed, err := p.grownSealed(s)
		if err != nil {
			return nil, err
		}
		families = slices.Concat(families, sealed, p.grownTexts(s))
	}
	for _, fam := range families[:min(len(families), maxFamilies)] {
		files, err := p.holdingAll(p.Head.Visible(fam.home), fam.requiredWords())
		if err != nil {
			return nil, err
		}
		files = slices.DeleteFunc(files, (*eval.File).IsTest)
		for _, f := range files[:min(len(files), maxListers)] {
			for _, e := range p.incompleteListings(fam, f) {
				if !slices.ContainsFunc(found, func(other evidence) bool { return other.at == e.at }) {
					found = append(found, e)
				}
			}
		}
	}
	return found, nil
}

var lastWord = regexp.MustCompile(`\w+$`)

func wordsOf(members []member) (words []source.Word) {
	for _, m := range members {
		if word := lastWord.FindString(m.name); word != "" {
			words = append(words, source.NewWord(word))
		}
	}
	return words
}

func (fam family) requiredWords() []source.Word {
	return wordsOf(slices.DeleteFunc(slices.Clone(fam.members[:fam.old]), func(m member) bool { return sentinel.MatchString(m.name) }))
}

// isCoveredBy reports whether some members, given by their numbers, are all that the base had.
func (fam family) isCoveredBy(things map[int]bool) bool {
	count := 0
	for i, m := range fam.members[:fam.old] {
		if things[i] {
			count++
		} else if !sentinel.MatchString(m.name) {
			return false
		}
	}
	return count > 1
}

// incompleteListings reports the listings of one file that have a family's old members and lack a new one.
func (p *pass) incompleteListings(fam family, f *eval.File) (found []evidence) {
	u := f.Holding(wordsOf(fam.members))
	if u == nil || isMinified(u) {
		return nil
	}
	marks, named := p.marksOf(fam, u), map[int]bool{}
	for _, mark := range marks {
		named[mark.Thing] = true
	}
	if !fam.isCoveredBy(named) {
		return nil
	}
	floor := func(pos uint32) uint32 { return definitionAt(u, pos, facts.Function).Decl().Start }
	listings := p.shapes(u).Listings(marks, floor, func(l shape.Listing) bool { return fam.isCoveredBy(l.Things) && fam.mustBeComplete(l, u) })
	for _, l := range listings {
		if p.isAdded(u, l.First) {
			continue
		}
		var lacking []string
		for i := fam.old; i < len(fam.members); i++ {
			added := slices.DeleteFunc(slices.Clone(marks), func(mark shape.Mark) bool { return mark.Thing != i })
			if !p.isSeenTo(u, l, listings, fam.members[i].name, added) {
				lacking = append(lacking, fam.label(i))
			}
		}
		if len(lacking) > 0 {
			found = append(found, evidence{
				at:      impact.Place{File: f.Path, Line: u.Line(l.Head), Side: change.New},
				causeAt: placeOf(fam.home, change.New), subject: cmp.Or(fam.name, fam.home.Name()),
				message: fmt.Sprintf("this %s lacks the new %s, though it has all the others of %s", l.Form, strings.Join(lacking, ", "), cmp.Or(fam.name, "its kind")),
			})
		}
	}
	return found
}

// isSeenTo reports whether a listing has a new member, or does without it on purpose. marks are that member's in the file.
func (p *pass) isSeenTo(u *eval.Unit, l shape.Listing, all []shape.Listing, name string, marks []shape.Mark) bool {
	has := func(l shape.Listing) bool {
		return slices.ContainsFunc(marks, func(mark shape.Mark) bool { return l.Start <= mark.Pos && mark.Pos < l.End })
	}
	fn := definitionAt(u, l.Start, facts.Function)
	switch {
	case has(l), len(marks) == 0 && p.shapes(u).Hides(l.Start, l.End, name): // under #if
		return true
	case l.Form == shape.List && slices.ContainsFunc(all, has): // each role is granted a list of its own
		return true
	case fn.ID == 0:
		return false
	case slices.ContainsFunc(all, func(other shape.Listing) bool {
		return has(other) && definitionAt(u, other.Start, facts.Function) == fn
	}):
		return false
	}
	// The function may deal with the new member before it comes to the switch.
	f := p.File(u.Source.Path, change.New)
	return f != nil && f.New().Altered(u.Line(fn.Decl().Start), u.Line(fn.Decl().End-1))
}

func (fam family) label(i int) string {
	if fam.kind == texts {
		return fmt.Sprintf("%q", fam.members[i].name)
	}
	return fam.members[i].name
}

// mustBeComplete reports whether a listing has all old members by design, and not by chance.
// Chance is likelier with few members, a loose family and a loose form: ready ? ON : OFF lists nothing.
func (fam family) mustBeComplete(l shape.Listing, u *eval.Unit) bool {
	chooses, isLong := l.Form == shape.Switch || l.Form == shape.Chain, len(l.Things) > 2
	switch fam.kind {
	case enumeration:
		return l.Form != shape.List || isLong
	case constants:
		isLongTable := l.Form == shape.Table && isLong
		return chooses || isLongTable
	case subtypes:
		return chooses
	}
	// Strings are bound to nothing, so the listing must have no others. A switch has its default.
	hasOnlyDefault := chooses && l.Others == 1
	isExact := l.Others == 0 || hasOnlyDefault
	knowsFamily := fam.name != "" && len(named(u, fam.name)) > 0
	isNoChance := isLong || knowsFamily
	return isExact && l.Form != shape.List && isNoChance
}

// marksOf returns the places at which a file names the members of a family.
func (p *pass) marksOf(fam family, u *eval.Unit) (marks []shape.Mark) {
	numbers := map[string]int{}
	for i, m := range fam.members {
		numbers[m.name] = i
	}
	if fam.kind == texts {
		for _, token := range p.shapes(u).Tokens(0, u.Decls[0].End) {
			if i, isMember := numbers[token.Text]; isMember {
				marks = append(marks, shape.Mark{Pos: token.Pos, Thing: i})
			}
		}
		return marks
	}
	isBound := false
	for _, at := range query.References(u, 0, u.Decls[0].End) {
		i, isMember := numbers[at.Name()]
		if !isMember || at.Expr().Role == facts.Import || at.Expr().Role == facts.Write || at.In().IsTest() {
			continue
		}
		def := fam.members[i].def
		if u.Source == def.Unit.Source && at.Expr().Pos == def.Decl().Pos { // a member of Java's enum calls its constructor
			continue
		}
		// Java's case FAST: is unbound if the type of the switch is not known.
		if b := p.head.Resolve(at.Head()); b.Has(def) || b.Status == eval.Uncertain {
			marks, isBound = append(marks, shape.Mark{Pos: at.Expr().Pos, Thing: i}), isBound || b.Has(def)
		}
	}
	namesSuffice := fam.old > 2 && fam.kind == enumeration
	if !isBound && !namesSuffice {
		return nil
	}
	return marks
}
