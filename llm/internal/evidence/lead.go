package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// leadKind says which lines a lead stands for.
type leadKind int

const (
	nearby    leadKind = iota // the rest of a changed definition
	local                     // the lines of a definition that spell one of its locals
	body                      // the definition of what a line names
	users                     // the uses of a definition that holds a changed line, or one that led there
	peers                     // the other uses of what a line names
	relatives                 // what a changed method overrides, and what overrides it
	spelling                  // the lines that spell a string, or a name that the graph could not bind
)

type leadKey struct {
	kind leadKind
	symbol.Symbol
	word string
}

// lead is a way from lines that matter to others that may.
type lead struct {
	leadKey
	reasons
	followed bool
	// homes lists the files of the lines that gave the lead.
	homes []string
	// anchors holds the changed lines, for a [nearby] lead.
	anchors []int
	// reads and writes say how those lines use a field or a variable.
	reads, writes bool
}

// atLeast gives a reason that counts once, however many lines give it.
func (l *lead) atLeast(weight float64) { l.best, l.sum = max(l.best, weight), max(l.sum, weight) }

func (l *lead) weight() float64 { return l.total(0.1, 1.3) }

func (l *lead) from(path string, weight float64) *lead {
	if l.add(weight); !slices.Contains(l.homes, path) {
		l.homes = append(l.homes, path)
	}
	return l
}

func (w *walk) lead(key leadKey) *lead {
	if w.leads[key] == nil {
		w.leads[key] = &lead{leadKey: key}
	}
	return w.leads[key]
}

// nextLeads returns the n strongest leads that have not been followed.
func (w *walk) nextLeads(n int) (next []*lead) {
	for _, l := range w.leads {
		if !l.followed && l.best > 0 {
			next = append(next, l)
		}
	}
	slices.SortFunc(next, compareLeads)
	return next[:min(len(next), n)]
}

func compareLeads(a, b *lead) int {
	return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a.kind, b.kind), cmp.Compare(a.File, b.File), a.Offset-b.Offset,
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.word, b.word))
}

// origin is a line that gives leads.
type origin struct {
	side change.Side
	place
	// in is the definition around it, as the head has it.
	in symbol.Symbol
}

// addLeads takes each name on a line for a lead. edges is what the graph binds there.
func (w *walk) addLeads(from origin, edges []symbol.Edge, weigh func(word string) float64) {
	const mostGuesses = 3 // namesakes for one call whose receiver is unknown; more are noise
	home := cmp.Or(from.in.File, from.File)
	targets := map[string]int{}
	for _, e := range edges {
		targets[e.Name]++
	}
	for _, e := range edges {
		weight := weigh(e.Name)
		if e.Confidence == symbol.Possible {
			weight *= guessedLead / float64(targets[e.Name])
		}
		switch {
		case e.Relation == symbol.Imports || e.To.Kind == symbol.File || w.Files.Withheld(e.To.File):
		case e.Confidence == symbol.Possible && targets[e.Name] > mostGuesses:
		case w.isLocal(from.side, e):
			w.addLocalLead(from, e.Name, weight)
		default:
			w.addSymbolLeads(home, e, w.current(e.To, from.side), weight)
		}
	}
	lines, _ := w.Files.Lines(from.side, from.File) // redacted, so that no secret is looked for
	if from.Number > len(lines) {
		return
	}
	// A declaration is no reference, so no edge shows the local that `total := sum(xs)` makes.
	if m := assignment.FindStringSubmatch(lines[from.Number-1]); m != nil {
		for _, word := range wordPattern.FindAllString(m[1], -1) {
			if targets[word] == 0 {
				w.addLocalLead(from, word, weigh(word))
			}
		}
	}
	for _, word := range looseWords(lines[from.Number-1]) {
		isLocal := w.leads[leadKey{kind: local, Symbol: from.in, word: word}] != nil && !strings.Contains(lines[from.Number-1], "."+word)
		if targets[word] == 0 && !isLocal {
			w.lead(leadKey{kind: spelling, word: word}).from(home, weigh(wordPattern.FindString(word)))
		}
	}
}

// assignment matches the names to the left of a first "=".
var assignment = regexp.MustCompile(`((?:\$?\w+, *)*\$?\w+) *(?::[^=]*)?=[^=>]`)

func (w *walk) addLocalLead(from origin, name string, weight float64) {
	if from.in.File != "" && from.in.Kind != symbol.Type {
		w.lead(leadKey{kind: local, Symbol: from.in, word: strings.TrimPrefix(name, "$")}).add(weight)
	}
}

func (w *walk) addSymbolLeads(home string, e symbol.Edge, to Definition, weight float64) {
	if e.Relation == symbol.Calls {
		to = w.constructor(to)
	}
	if to.Side == change.Old {
		return
	}
	w.lead(leadKey{kind: body, Symbol: to.Symbol}).from(home, weight)
	if to.Kind == symbol.Type {
		return
	}
	if isFunction(to.Symbol) {
		weight *= otherCaller
	}
	l := w.lead(leadKey{kind: peers, Symbol: to.Symbol}).from(home, weight)
	l.reads, l.writes = l.reads || !e.Write, l.writes || e.Write
}

// addCallersLead goes on upwards from a line that calls changed code or shares its state. From a callee's line
// it does not: the other callers of what a callee calls are far from the change.
func (w *walk) addCallersLead(h *hit, weight float64) {
	if !isFunction(h.In) {
		return
	}
	switch h.Role {
	case CallSite:
		weight *= callerOfCaller
	case Value:
		weight *= callerOfUser
	default:
		return
	}
	w.lead(leadKey{kind: users, Symbol: h.In}).atLeast(weight)
}
