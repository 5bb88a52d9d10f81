package evidence

import (
	"slices"
	"strings"

	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

// follow reaches the lines of some leads. A name that more than mostFiles files hold is sought only near its lead.
func (w *walk) follow(leads []*lead, mostFiles int) {
	if len(leads) == 0 {
		return
	}
	sought := map[leadKind][]symbol.Symbol{}
	var words []string
	for _, l := range leads {
		if l.followed = true; l.kind == spelling {
			words = append(words, longestWord(l.word))
		}
		sought[l.kind] = append(sought[l.kind], l.Symbol)
	}
	uses := map[leadKind]map[symbol.Symbol][]symbol.Edge{}
	var err error
	uses[users], err = w.head.Uses(w.ctx, sought[users], 3*mostFiles) // callers are worth a longer search
	w.check(err)
	uses[peers], err = w.head.Uses(w.ctx, sought[peers], mostFiles)
	w.check(err)
	holders, err := w.head.FilesWith(w.ctx, slices.Compact(slices.Sorted(slices.Values(words))))
	w.check(err)
	for _, l := range leads {
		switch l.kind {
		case nearby:
			w.followNearby(l)
		case local:
			w.followLocal(l)
		case body:
			w.followBody(l)
		case users, peers:
			edges, searched := uses[l.kind][l.Symbol]
			if !searched {
				edges = w.usesNear(l)
			}
			w.followUses(l, edges, searched)
		case relatives:
			w.followRelatives(l)
		case spelling:
			w.followSpelling(l, holders[longestWord(l.word)], mostFiles)
		}
	}
}

func (w *walk) followNearby(l *lead) {
	const farthest = 150       // lines
	if l.Kind == symbol.Type { // its other members are reached by their names, if at all
		return
	}
	for n := max(l.Start, slices.Min(l.anchors)-farthest); n <= min(l.End, slices.Max(l.anchors)+farthest); n++ {
		distance := farthest
		for _, anchor := range l.anchors {
			distance = min(distance, max(anchor-n, n-anchor))
		}
		w.reach(Line{place: place{l.File, n}, In: l.Symbol, Role: Enclosing}, l.best*nearbyLine/(1+float64(distance)/nearbyReach))
	}
	w.reachComment(l.Symbol, l.best*ownComment)
}

func (w *walk) followLocal(l *lead) {
	lines := w.text(l.File).spelling(l.word, l.Start, l.End)
	for _, n := range lines {
		line := Line{place: place{l.File, n}, In: l.Symbol, Role: Sibling}
		if known := w.hits[place{l.File, l.Line}]; known != nil {
			line.Role = known.Role
		}
		w.reach(line, l.weight()*localUse*share(len(lines)))
	}
}

func (w *walk) followBody(l *lead) {
	const mostImplementations = 3
	switch {
	case l.Kind == symbol.Type:
		w.reach(Line{place: place{l.File, l.Line}, In: l.Symbol, Role: Type, Why: "is used"}, l.weight()*typeHead)
		return
	case !isFunction(l.Symbol):
		w.reachBody(l.Symbol, Value, "is used", l.weight()*declaration)
	case l.Start == l.End && !strings.Contains(w.text(l.File).line(l.Line), "{"): // it is abstract
		w.reachBody(l.Symbol, Callee, "is called", l.weight()*abstractCallee)
	default:
		w.reachBody(l.Symbol, Callee, "is called", l.weight()*calleeLine)
		w.passDown(l)
	}
	w.reachComment(l.Symbol, l.weight()*docComment)
	if l.Kind != symbol.Method || l.End-l.Start > 2 { // one with a body of its own is seldom overridden
		return
	}
	subs := w.hierarchy(l.Symbol).Subs
	for _, sub := range subs[:min(len(subs), mostImplementations)] {
		w.reachBody(sub.Symbol, Callee, "may run for "+l.Name, l.weight()*implementation*share(len(subs)))
	}
}

// reachBody reaches each line of a definition. Those that use a parameter weigh more, since an argument selects them.
func (w *walk) reachBody(s symbol.Symbol, role Role, why string, weight float64) {
	const short, longest = 8, 400 // lines
	t, size := w.text(s.File), s.End-s.Start+1
	_, parameters, _ := strings.Cut(s.Signature, "(")
	names := wordPattern.FindAllString(parameters, -1)
	weight *= dilute(size, short)
	for n := s.Line; n <= min(s.End, s.Line+longest); n++ {
		factor := plainLine
		if slices.ContainsFunc(names, func(name string) bool { return spells(t.line(n), name) }) || decides.MatchString(t.line(n)) {
			factor = 1
		}
		w.reach(Line{place: place{s.File, n}, In: s, Role: role, Why: why}, weight*factor)
	}
}

// reachComment reaches the first paragraph of the comment above a definition, which is its contract.
func (w *walk) reachComment(s symbol.Symbol, weight float64) {
	t := w.text(s.File)
	for n := source.CommentStart(t.lines, s.Start); n < s.Start; n++ {
		if t.hasContent(n) {
			w.reach(Line{place: place{s.File, n}, In: s, Role: Comment, Why: "is documented"}, weight)
			return
		}
	}
}

// hierarchy returns a symbol's relatives in the product.
func (w *walk) hierarchy(s symbol.Symbol) symbol.Hierarchy {
	h, err := w.head.Hierarchy(w.ctx, s)
	w.check(err)
	isUnwanted := func(r symbol.Relative) bool { return r.Test || w.Files.Withheld(r.File) }
	return symbol.Hierarchy{Supers: slices.DeleteFunc(h.Supers, isUnwanted), Subs: slices.DeleteFunc(h.Subs, isUnwanted)}
}

func (w *walk) followRelatives(l *lead) {
	const most = 4 // each way
	if l.Kind != symbol.Method {
		return
	}
	h := w.hierarchy(l.Symbol)
	for _, super := range h.Supers[:min(len(h.Supers), most)] {
		weight := l.weight() * overridden * share(len(h.Supers))
		w.reachBody(super.Symbol, Override, "is overridden by "+l.Name, weight)
		w.reachComment(super.Symbol, weight*superComment)
	}
	for _, sub := range h.Subs[:min(len(h.Subs), most)] {
		w.reachBody(sub.Symbol, Override, "overrides "+l.Name, l.weight()*overriding*share(len(h.Subs)))
	}
}

// usesNear returns the uses of a common name in the file that declares it and in those that gave the lead.
func (w *walk) usesNear(l *lead) (uses []symbol.Edge) {
	const mostLines = 60 // of one file
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append([]string{l.File}, l.homes...)))) {
		t := w.text(path)
		lines := t.spelling(shortName(l.Symbol), 1, len(t.lines))
		for _, n := range lines[:min(len(lines), mostLines)] {
			edges, err := w.head.EdgesIn(w.ctx, path, n, n)
			w.check(err)
			uses = append(uses, slices.DeleteFunc(edges, func(e symbol.Edge) bool { return e.To != l.Symbol })...)
		}
	}
	return uses
}

// followUses reaches the uses of a symbol. complete is false if only those nearby were sought.
func (w *walk) followUses(l *lead, edges []symbol.Edge, complete bool) {
	const most = 200
	edges = slices.DeleteFunc(slices.Clone(edges), func(e symbol.Edge) bool {
		return e.Relation == symbol.Imports || w.changed[place{e.File, e.Line}] || w.Files.Withheld(e.File)
	})
	// A field with two writers and fifty readers has two rare uses. So has one with two uses in this file.
	type group struct{ write, home, test, guess bool }
	groupOf := func(e symbol.Edge) group {
		isHome := slices.Contains(l.homes, e.File)
		if l.kind == users {
			isHome = e.File == l.File
		}
		return group{e.Write, isHome, e.From.Test, e.Confidence == symbol.Possible}
	}
	sizes := map[group]int{}
	for _, e := range edges {
		sizes[groupOf(e)]++
	}
	for _, e := range edges {
		g := groupOf(e)
		if sizes[g] > most {
			continue
		}
		line, weight := useLine(l, e), l.weight()*share(sizes[g])
		switch {
		case l.kind == users:
			weight *= callerLine
			w.passUp(l, e)
		case isFunction(l.Symbol): // its lead weighs less already
		case e.Write && l.reads, !e.Write && l.writes: // the other end of the data
			weight *= oppositeUse
		default:
			weight *= sameUse
		}
		if !g.home {
			weight *= otherFile
		}
		if g.guess {
			weight *= guessedUse
		}
		if !complete {
			weight *= commonName
		}
		w.reach(line, weight)
	}
}

func useLine(l *lead, e symbol.Edge) Line {
	line, verb := Line{place: place{e.File, e.Line}, In: e.From, Role: Value}, "uses"
	switch {
	case e.Write:
		verb = "writes"
	case e.Relation == symbol.Calls && l.kind == peers:
		line.Role, verb = Sibling, "also calls"
	case e.Relation == symbol.Calls:
		line.Role, verb = CallSite, "calls"
	}
	if e.From.Test {
		line.Role = Test
	}
	if e.Confidence == symbol.Possible {
		verb = "possibly " + verb
	}
	line.Why = verb + " " + l.Name
	return line
}

func (w *walk) followSpelling(l *lead, holders []string, mostFiles int) {
	const most = 30 // lines; more make it a common word
	factor := sameWord
	if len(holders) > mostFiles {
		holders, factor = l.homes, factor*commonName
	}
	why := "also spells " + l.word
	if isString(l.word) {
		why = "has the same string"
	}
	found := map[bool][]place{}
	for _, path := range holders {
		t := w.text(path)
		for _, n := range t.spelling(l.word, 1, len(t.lines)) {
			if !t.isTest && !t.isComment(n) && !w.changed[place{path, n}] {
				isHome := slices.Contains(l.homes, path)
				found[isHome] = append(found[isHome], place{path, n})
			}
		}
	}
	for _, isHome := range []bool{true, false} {
		if places := found[isHome]; len(places) <= most {
			for _, at := range places {
				in, _ := w.head.Enclosing(at.File, at.Number)
				w.reach(Line{place: at, In: in, Role: Value, Why: why}, l.weight()*factor*share(len(places)))
			}
		}
		factor *= otherFile
	}
}
