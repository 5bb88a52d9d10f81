package changed

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// maxComparisons bounds the search for the best pairs among the definitions that are left over.
const maxComparisons = 40_000

// pairing is the work of matching two lists of definitions: the pairs so far, and what is left on each side.
type pairing struct {
	pairs         []Symbol
	before, after []eval.Def
}

// matchKeys pairs, in order, the definitions that have the same key.
func matchKeys[K comparable](p *pairing, key func(eval.Def) K) {
	waiting := map[K][]eval.Def{}
	for _, d := range p.before {
		waiting[key(d)] = append(waiting[key(d)], d)
	}
	var found []Symbol
	for _, d := range p.after {
		if k := key(d); len(waiting[k]) > 0 {
			found, waiting[k] = append(found, Symbol{Before: waiting[k][0], After: d}), waiting[k][1:]
		}
	}
	p.take(found)
}

// matchBest pairs the definitions with the highest scores first. A score of 0 is no match.
func (p *pairing) matchBest(score func(before, after eval.Def) float64) {
	if len(p.before)*len(p.after) > maxComparisons {
		return
	}
	var found []Symbol
	scores := map[Symbol]float64{}
	for _, before := range p.before {
		for _, after := range p.after {
			if s := score(before, after); s > 0 {
				pair := Symbol{Before: before, After: after}
				found, scores[pair] = append(found, pair), s
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Symbol) int { return cmp.Compare(scores[b], scores[a]) })
	p.take(found)
}

// take accepts each pair of which both halves are still free.
func (p *pairing) take(pairs []Symbol) {
	taken := map[eval.Def]bool{}
	for _, pair := range pairs {
		if !taken[pair.Before] && !taken[pair.After] {
			taken[pair.Before], taken[pair.After], p.pairs = true, true, append(p.pairs, pair)
		}
	}
	free := func(d eval.Def) bool { return !taken[d] }
	p.before, p.after = eval.Keep(p.before, free), eval.Keep(p.after, free)
}

// fullName tells apart the namesakes of one file that lie in different definitions.
func fullName(d eval.Def) string {
	name := query.Name(d)
	for outer := d.Unit.Listed(d.Decl().Parent); outer != 0; outer = d.Unit.Listed(d.Unit.Decls[outer].Parent) {
		name = d.Unit.String(d.Unit.Decls[outer].Name) + "/" + name
	}
	return name
}

type identity struct {
	name      string
	kind      facts.Kind
	sig, body uint32
}

func listed(u *eval.Unit) []eval.Def {
	if u == nil {
		return nil
	}
	// All assignments to one variable are one symbol.
	return eval.Keep(query.Listed(u), func(d eval.Def) bool { return !d.Is(facts.Implicit) || query.Principal(d) == d })
}

// pairByName pairs what kept its name in the file. Among overloads, the most alike go together.
func (f *File) pairByName() (p pairing) {
	if !f.Analysed() {
		return p
	}
	p.before, p.after = listed(f.Old().Unit()), listed(f.New().Unit())
	matchKeys(&p, func(d eval.Def) identity { return identity{fullName(d), d.Kind(), d.Decl().SigHash, d.Decl().BodyHash} })
	matchKeys(&p, func(d eval.Def) identity { return identity{name: fullName(d), kind: d.Kind(), sig: d.Decl().SigHash} })
	matchKeys(&p, func(d eval.Def) identity { return identity{name: fullName(d), kind: d.Kind(), body: d.Decl().BodyHash} })
	matchKeys(&p, func(d eval.Def) identity { return identity{name: fullName(d), kind: d.Kind()} })
	matchKeys(&p, fullName)
	return p
}

func (f *File) pairAll() []Symbol {
	p := f.local()
	p.pairs = slices.Clone(p.pairs)
	for _, d := range slices.Concat(p.before, p.after) {
		for _, move := range f.set.movesOf(d.Name()) {
			if move.Before == d || move.After == d {
				p.take([]Symbol{move})
			}
		}
	}
	f.pairRenamed(&p)
	all := slices.Clone(p.pairs)
	for _, d := range p.before {
		all = append(all, Symbol{Before: d})
	}
	for _, d := range p.after {
		all = append(all, Symbol{After: d})
	}
	reordered := f.reordered(all)
	for i, s := range all {
		all[i].How = f.classify(s, reordered[s])
	}
	slices.SortStableFunc(all, func(a, b Symbol) int { return f.position(a) - f.position(b) })
	return all
}

// position returns the line of the head at which a symbol is, or would be.
func (f *File) position(s Symbol) int {
	if s.After.Ok() && s.After.Unit == f.New().Unit() {
		return s.After.Unit.Line(s.After.Decl().Pos)
	}
	for line := s.Before.Unit.Line(s.Before.Decl().Pos); line > 0; line-- {
		if there := f.Old().Across(line); there != 0 {
			return there
		}
	}
	return 0
}

// reordered returns the symbols that changed places with one that stayed where it was.
func (f *File) reordered(all []Symbol) map[Symbol]bool {
	var before, after []int
	var displaced []Symbol
	line := func(d eval.Def) int { return d.Unit.Line(d.Decl().Pos) }
	for _, s := range all {
		switch {
		case !s.Paired() || s.Before.Unit != f.Old().Unit() || s.After.Unit != f.New().Unit():
		case f.Old().Across(line(s.Before)) == line(s.After):
			before, after = append(before, line(s.Before)), append(after, line(s.After))
		default:
			displaced = append(displaced, s)
		}
	}
	slices.Sort(before)
	slices.Sort(after)
	moved := map[Symbol]bool{}
	for _, s := range displaced {
		i, _ := slices.BinarySearch(before, line(s.Before))
		j, _ := slices.BinarySearch(after, line(s.After))
		moved[s] = i != j
	}
	return moved
}

// movesOf pairs the definitions of one name that left a changed file with those that entered another.
func (s *Set) movesOf(name string) []Symbol {
	if known, ok := s.moves.Load(name); ok {
		return known.([]Symbol)
	}
	var p pairing
	if p.before = s.unpaired(name, change.Old); len(p.before) > 0 {
		p.after = s.unpaired(name, change.New)
	}
	p.matchBest(func(before, after eval.Def) float64 {
		if before.Unit.Source.Path == after.Unit.Source.Path || fullName(before) != fullName(after) || !before.Language().Sees(after.Language()) {
			return 0
		}
		score := s.similarity(before, after)
		// A function mostly moves within its folder, or to a file of the same name in another.
		if before.Unit.Source.Dir() == after.Unit.Source.Dir() || path.Base(before.Unit.Source.Path) == path.Base(after.Unit.Source.Path) {
			score += 0.2
		}
		if before.Decl().SigHash == after.Decl().SigHash {
			score += 0.1
		}
		return atLeast(score, 0.6)
	})
	s.moves.Store(name, p.pairs)
	return p.pairs
}

func atLeast(score, least float64) float64 {
	if score < least {
		return 0
	}
	return score
}

// pairRenamed pairs what is alike but for its name. Types go first, since their members follow them.
func (f *File) pairRenamed(p *pairing) {
	becomes := map[eval.Def]eval.Def{}
	sameParent := func(before, after eval.Def) bool {
		was := eval.Def{Unit: before.Unit, ID: before.Unit.Listed(before.Decl().Parent)}
		is := eval.Def{Unit: after.Unit, ID: after.Unit.Listed(after.Decl().Parent)}
		bothTopLevel := was.ID == 0 && is.ID == 0
		return before.Kind() == after.Kind() && (bothTopLevel || becomes[was] == is)
	}
	for count := -1; count < len(p.pairs) && len(p.before) > 0 && len(p.after) > 0; {
		count = len(p.pairs)
		for _, pair := range p.pairs {
			becomes[pair.Before] = pair.After
		}
		p.matchBest(func(before, after eval.Def) float64 {
			if !sameParent(before, after) {
				return 0
			}
			return f.renameScore(before, after)
		})
	}
}

// renameScore says how surely one definition is the other under a new name, or under a renamed owner.
func (f *File) renameScore(before, after eval.Def) float64 {
	const fewWords = 8
	a, b := before.Decl(), after.Decl()
	score := f.set.similarity(before, after)
	inPlace := f.position(Symbol{Before: before})+1 == f.firstAltered(after)
	sameName := before.Name() == after.Name()
	otherReceiver := a.Receiver != 0 && b.Receiver != 0 && before.Site(a.Receiver).Head().Name() != after.Site(b.Receiver).Head().Name()
	// A type's hashes leave out its members, so those of any two plain classes agree.
	sameCode := a.SigHash == b.SigHash && a.BodyHash == b.BodyHash && (score > 0.5 || before.Kind() != facts.Type)
	switch {
	case sameName && a.Receiver == 0, before.Is(facts.Constructor) && after.Is(facts.Constructor): // Cart.add, now Basket.add
		return 2 + score
	case !sameName && otherReceiver: // Cart.Len is not Queue.Size, however alike they are
		return 0
	case inPlace && sameCode:
		return 1 + score
	case len(f.Old().words(before)) < fewWords: // any two getters are alike
		return 0
	case inPlace:
		return atLeast(score, 0.7)
	}
	return atLeast(score, 0.85)
}

// firstAltered returns the first line of the run of added lines that holds a definition's name.
func (f *File) firstAltered(d eval.Def) int {
	line := d.Unit.Line(d.Decl().Pos)
	for line > 1 && f.New().Across(line-1) == 0 {
		line--
	}
	return line
}

// similarity is the share of their words that two definitions have in common, their names aside.
func (s *Set) similarity(before, after eval.Def) float64 {
	a, b := s.byOld[before.Unit.Source.Path].Old().words(before), s.byNew[after.Unit.Source.Path].New().words(after)
	total, common := len(a)+len(b), 0
	if total == 0 {
		return 1
	}
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, common = a[1:], b[1:], common+2
		}
	}
	return float64(common) / float64(total)
}

// words returns the sorted words of a definition, but for its name.
func (t *Text) words(d eval.Def) []string {
	if known, ok := t.wordLists.Load(d.ID); ok {
		return known.([]string)
	}
	var words []string
	_, last := t.span(d)
	for line := d.Unit.Line(d.Decl().Start); line <= last; line++ {
		for word := range text.Words(t.Lines[line-1]) {
			if word != d.Name() {
				words = append(words, word)
			}
		}
	}
	slices.Sort(words)
	t.wordLists.Store(d.ID, words)
	return words
}
