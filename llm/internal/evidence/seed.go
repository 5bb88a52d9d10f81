package evidence

import (
	"math"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

// seed takes the names on a subject's changed lines for the first leads.
func (w *walk) seed(s Subject) {
	var lines []change.Line
	for _, line := range s.Hunk.Lines {
		if line.Op != change.Keep {
			lines = append(lines, line)
		}
	}
	// A line that was edited alone says more about what matters than one of a hundred new ones.
	weight := s.Weight * math.Pow(4/float64(max(len(lines), 4)), 0.2)
	if w.head.IsTest(s.File.Path) {
		weight *= changedTest
	}
	kept := keptWords(lines)
	weigh := func(word string) float64 {
		if kept[word] {
			return weight * keptWord
		}
		return weight
	}
	edges := map[change.Side]map[int][]symbol.Edge{change.Old: w.edgesOn(s, change.Old), change.New: w.edgesOn(s, change.New)}
	next := max(s.Hunk.NewStart, 1)
	for _, line := range s.Hunk.Lines {
		side, number := change.New, line.New
		if line.Op == change.Delete {
			side, number = change.Old, line.Old
		} else {
			next = line.New + 1
		}
		if line.Op == change.Add {
			w.changed[place{s.File.Path, number}] = true
		}
		if line.Op == change.Keep || strings.TrimSpace(line.Text) == "" {
			continue
		}
		from := origin{side: side, place: place{s.File.PathOn(side), number}}
		from.in = w.enclose(from, max(next-1, 1), weight)
		w.noteCallees(side, edges[side][number])
		if !source.IsComment(line.Text) {
			w.vocabulary.add(line.Text, weigh)
			w.addLeads(from, edges[side][number], weigh)
		}
	}
	w.addTwins(s, weight)
}

// keptWords returns the words that stand on both deleted and added lines. The others are what the edit is about.
func keptWords(lines []change.Line) map[string]bool {
	deleted, kept := map[string]bool{}, map[string]bool{}
	for _, op := range []change.Op{change.Delete, change.Add} {
		for _, line := range lines {
			if line.Op != op {
				continue
			}
			for _, word := range wordPattern.FindAllString(line.Text, -1) {
				if op == change.Delete {
					deleted[word] = true
				} else {
					kept[word] = deleted[word]
				}
			}
		}
	}
	return kept
}

// edgesOn returns what each line of a hunk names, on one side.
func (w *walk) edgesOn(s Subject, side change.Side) map[int][]symbol.Edge {
	start, count := s.Hunk.NewStart, s.Hunk.NewLines
	if side == change.Old {
		start, count = s.Hunk.OldStart, s.Hunk.OldLines
	}
	byLine := map[int][]symbol.Edge{}
	if count == 0 {
		return byLine
	}
	edges, err := w.Analysis().Side(side).EdgesIn(w.ctx, s.File.PathOn(side), start, start+count-1)
	w.check(err)
	for _, e := range edges {
		byLine[e.Line] = append(byLine[e.Line], e)
	}
	return byLine
}

// enclose notes the definition around a changed line, and returns it as the head has it, or the zero symbol.
// near is where the line is in the head, or was.
func (w *walk) enclose(from origin, near int, weight float64) symbol.Symbol {
	s, ok := w.Analysis().Side(from.side).Enclosing(from.File, from.Number)
	if !ok || s.Kind == symbol.File {
		return symbol.Symbol{}
	}
	d := w.current(s, from.side)
	if !slices.Contains(w.found.Enclosing, d) {
		w.found.Enclosing = append(w.found.Enclosing, d)
	}
	if d.Side == change.Old {
		return symbol.Symbol{}
	}
	around := w.lead(leadKey{kind: nearby, Symbol: d.Symbol})
	around.add(weight)
	around.anchors = append(around.anchors, near)
	for _, changed := range append(w.outerFunctions(d.Symbol), d.Symbol) {
		w.lead(leadKey{kind: users, Symbol: changed}).atLeast(weight)
		w.lead(leadKey{kind: relatives, Symbol: changed}).atLeast(weight)
	}
	return d.Symbol
}

func (w *walk) noteCallees(side change.Side, edges []symbol.Edge) {
	for _, e := range edges {
		if e.Relation != symbol.Calls || e.Confidence == symbol.Possible || w.isLocal(side, e) || w.Files.Withheld(e.To.File) {
			continue
		}
		if d := w.constructor(w.current(e.To, side)); !slices.Contains(w.found.Callees, d) {
			w.found.Callees = append(w.found.Callees, d)
		}
	}
}

// addTwins reaches the unchanged copies of the lines that a hunk replaces, where the same edit may be due.
func (w *walk) addTwins(s Subject, weight float64) {
	twins, err := w.Analysis().Twins(w.ctx, s.File, s.Hunk)
	w.check(err)
	for _, twin := range twins {
		w.reach(Line{place: place{twin.File, twin.Line}, In: twin.In, Role: Sibling, Why: "has an unchanged twin of a replaced line"}, weight*twinLine)
	}
}
