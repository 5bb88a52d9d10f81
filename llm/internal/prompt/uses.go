package prompt

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// The most lines that are shown of a lesser piece.
const (
	shortLines = 12
	longLines  = 40
)

var constructorNames = []string{"constructor", "__init__", "__construct", "initialize"}

// use is a definition that a line in question names.
type use struct {
	definition
	called, sure bool
	// deleted is true when only deleted lines name it.
	deleted bool
}

// surveyLines notes the definitions around some lines of a file, and those that the lines name.
func (g *gatherer) surveyLines(side change.Side, file string, lines []int) {
	const mostGuesses = 2 // namesakes for one call whose receiver is unknown; more are noise
	if len(lines) == 0 {
		return
	}
	onSide := g.analysis.Side(side)
	for _, n := range lines {
		if s, ok := onSide.Enclosing(file, n); ok && s.Kind != symbol.File {
			if d := g.current(s, side); !slices.Contains(g.enclosing, d) {
				g.enclosing = append(g.enclosing, d)
			}
		}
	}
	edges, err := onSide.EdgesIn(g.ctx, file, lines[0], lines[len(lines)-1])
	g.check(err)
	outline, _ := onSide.Outline(file)
	targets := map[span]int{}
	for _, e := range edges {
		targets[span{e.Line, e.Column}]++
	}
	for _, e := range edges {
		sure := e.Confidence != symbol.Possible
		wanted := sure || e.Relation == symbol.Calls && targets[span{e.Line, e.Column}] <= mostGuesses
		switch called := e.Relation == symbol.Calls; {
		case g.Files.Withheld(e.To.File): // or its name and its callees would show
		case !wanted || e.To.Kind == symbol.File || e.Relation == symbol.Imports || !slices.Contains(lines, e.Line):
		case e.To.File != file || e.To.Kind != symbol.Variable || slices.Contains(outline, e.To):
			g.addUse(use{g.current(e.To, side), called, sure, side == change.Old})
		case side == change.New:
			g.locals = append(g.locals, definition{e.To, side})
		}
	}
}

func (g *gatherer) addUse(u use) {
	if u.called && u.Kind == symbol.Type {
		g.addUse(use{u.definition, false, u.sure, u.deleted})
		u.definition = g.constructor(u.definition)
	}
	i := slices.IndexFunc(g.uses, func(other use) bool { return other.definition == u.definition })
	if i < 0 {
		g.uses = append(g.uses, u)
		return
	}
	g.uses[i].called, g.uses[i].sure = g.uses[i].called || u.called, g.uses[i].sure || u.sure
}

// constructor returns the code that runs when a type is called: its own constructor, else one that it inherits, else the type.
func (g *gatherer) constructor(d definition) definition {
	const farthest = 5 // ancestors
	for class, i := d, 0; i <= farthest; i++ {
		onSide := g.analysis.Side(class.side)
		outline, _ := onSide.Outline(class.File)
		own := class.Name[strings.LastIndexByte(class.Name, '.')+1:]
		for _, s := range slices.Backward(outline) { // an implementation follows its overloads
			if member, ok := strings.CutPrefix(s.Name, class.Name+"."); ok && (member == own || slices.Contains(constructorNames, member)) {
				return definition{s, class.side}
			}
		}
		edges, err := onSide.EdgesIn(g.ctx, class.File, class.Line, class.Line)
		g.check(err)
		parent := slices.IndexFunc(edges, func(e symbol.Edge) bool { return e.Relation == symbol.Inherits })
		if parent < 0 {
			break
		}
		class.Symbol = edges[parent].To
	}
	return d
}

// current returns a definition of the base as it is in the head, if it is still there.
func (g *gatherer) current(s symbol.Symbol, side change.Side) definition {
	if side == change.New {
		return definition{s, side}
	}
	file := g.Files.Changed(change.Old, s.File)
	if file == nil {
		return definition{s, change.New}
	}
	outline, _ := g.analysis.Head.Outline(file.Path)
	for _, same := range []func(symbol.Symbol) bool{
		func(now symbol.Symbol) bool { return now.Name == s.Name && now.Signature == s.Signature },
		func(now symbol.Symbol) bool { return now.Name == s.Name },
	} {
		if i := slices.IndexFunc(outline, same); i >= 0 {
			return definition{outline[i], change.New}
		}
	}
	return definition{s, side}
}

// used returns the definitions of the uses that pass a test: those of added lines first, and the shortest first.
func (g *gatherer) used(wanted func(use) bool) []definition {
	uses := slices.DeleteFunc(slices.Clone(g.uses), func(u use) bool { return !wanted(u) })
	slices.SortStableFunc(uses, func(a, b use) int {
		return cmp.Or(compareBool(a.deleted, b.deleted), (a.End-a.Start)-(b.End-b.Start))
	})
	definitions := make([]definition, len(uses))
	for i, u := range uses {
		definitions[i] = u.definition
	}
	return definitions
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (g *gatherer) callees(sure bool) []definition {
	return g.used(func(u use) bool { return u.called && u.sure == sure })
}

// offerHeads adds the first line of each enclosing definition, so that the hunk never stands nameless.
func (g *gatherer) offerHeads() {
	for _, d := range g.enclosing {
		g.addAround(d, span{d.Line, d.Line})
		for _, outer := range g.outerFunctions(d) {
			g.addAround(outer, span{outer.Line, outer.Line})
		}
	}
}

// offerEnclosing adds each enclosing definition whole. Of one that would crowd out the rest, it adds the lines near the hunk.
func (g *gatherer) offerEnclosing() {
	const longest = 120 // lines
	hunk := span{g.unit.Hunk.NewStart, g.unit.Hunk.NewStart + g.unit.Hunk.NewLines - 1}
	for _, d := range g.enclosing {
		if d.End-d.Start < longest && g.addAround(d, span{d.Start, d.End}) {
			continue
		}
		g.miss("the rest of "+d.Name, excerpt{side: d.side, file: d.File}, span{d.Start, d.End})
		if d.side != change.New || d.File != g.unit.File.Path {
			continue
		}
		for _, reach := range []int{longLines, shortLines} {
			if g.addAround(d, span{max(d.Start, hunk.start-reach), min(d.End, hunk.end+reach/2)}) {
				break
			}
		}
	}
}

// addAround adds lines of an enclosing definition, to the hunk's own section if they lie in its file.
func (g *gatherer) addAround(d definition, lines span) bool {
	spans := []span{lines}
	if h := g.unit.Hunk; d.side == change.New && d.File == g.unit.File.Path && h.NewLines > 0 {
		spans = append([]span{{h.NewStart, h.NewStart}}, lines)
	}
	return g.add(excerpt{Enclosing, d.side, d.File, d.Name + ", around the lines in question"}, spans...)
}

// offerCallees adds the bodies of what the lines call. The bug that a diff hides is most often in one of them.
func (g *gatherer) offerCallees() {
	for _, d := range g.callees(true) {
		g.offer(Callee, d, "called here")
	}
}

// offerLikelyCallees adds what may run behind a call: implementations, namesakes, and the start of a body that did not fit.
func (g *gatherer) offerLikelyCallees() {
	const mostImplementations = 3
	for _, d := range g.callees(false) {
		g.offerShort(Callee, d, "possibly called here", longLines)
	}
	for _, d := range g.callees(true) {
		if !g.shows(d.side, d.File, span{d.Start, d.End}) {
			g.offerShort(Callee, d, "called here", shortLines)
		}
		if d.Kind != symbol.Method || d.End-d.Start > 2 { // one with a body of its own is seldom overridden
			continue
		}
		hierarchy, err := g.analysis.Side(d.side).Hierarchy(g.ctx, d.Symbol)
		g.check(err)
		subs := slices.DeleteFunc(slices.Clone(hierarchy.Subs), func(k symbol.Relative) bool { return k.Test })
		for _, relative := range subs[:min(len(subs), mostImplementations)] {
			g.offerShort(Callee, definition{relative.Symbol, d.side}, "may run for "+d.Name, longLines)
		}
	}
}

// offerDeeperCallees follows the thin wrappers among the callees one step further.
func (g *gatherer) offerDeeperCallees() {
	most := 6
	for _, d := range g.callees(true) {
		if d.End-d.Start >= shortLines || d.Test || g.room < longLines {
			continue
		}
		edges, err := g.analysis.Side(d.side).Callees(g.ctx, d.Symbol)
		g.check(err)
		for _, e := range edges {
			if to := e.To; most > 0 && e.Confidence != symbol.Possible && to.End-to.Start < longLines && !g.shows(d.side, to.File, span{to.Start, to.End}) {
				g.add(excerpt{Callee, d.side, to.File, to.Name + ", called by " + d.Name}, span{to.Start, to.End})
				most--
			}
		}
	}
}

// offerValues adds the locals, constants, variables, fields and functions that the lines use without calling them.
func (g *gatherer) offerValues() {
	const most = 10
	for _, d := range g.locals {
		g.addAround(d, span{d.Line, min(d.End, d.Line+shortLines)})
	}
	values := g.used(func(u use) bool { return !u.called && u.Kind != symbol.Type })
	for _, d := range values[:min(len(values), most)] {
		if owner, ok := g.owner(d); ok && d.Kind == symbol.Field { // the fields of one type share a section
			g.add(excerpt{Type, d.side, d.File, owner.Name + ", whose fields are used here"}, span{owner.Line, owner.Line}, span{d.Start, min(d.End, d.Start+shortLines)})
		} else {
			g.offerShort(Value, d, "used here", shortLines)
		}
	}
}

// owner returns the type that declares a member.
func (g *gatherer) owner(member definition) (definition, bool) {
	outline, _ := g.analysis.Side(member.side).Outline(member.File)
	for _, s := range slices.Backward(outline) {
		if s.Kind == symbol.Type && strings.HasPrefix(member.Name, s.Name+".") {
			return definition{s, member.side}, true
		}
	}
	return definition{}, false
}

// offerTypes adds the types that the lines name, and then those in the heads of the enclosing definitions.
func (g *gatherer) offerTypes() {
	const most = 6
	types := g.used(func(u use) bool { return !u.called && u.Kind == symbol.Type })
	for _, d := range g.enclosing {
		edges, err := g.analysis.Side(d.side).EdgesIn(g.ctx, d.File, d.Line, d.Line)
		g.check(err)
		for _, e := range edges {
			if t := (definition{e.To, d.side}); t.Kind == symbol.Type && e.Confidence != symbol.Possible && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	for _, d := range types[:min(len(types), most)] {
		if d.End-d.Start < longLines {
			g.offer(Type, d, "a type used here")
		} else {
			g.offerShort(Type, d, "a type used here", shortLines)
		}
	}
}
