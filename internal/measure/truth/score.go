package truth

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"ripple/internal/measure/sample"
)

// Edge is a line of `ripple graph --format jsonl`.
type Edge struct {
	Kind string `json:"kind"`
	Place
	Name       string `json:"name"`
	DefFile    string `json:"def_file"`
	DefLine    int    `json:"def_line"`
	Confidence string `json:"confidence"`
}

// Target is the definition that the edge points at.
func (e Edge) Target() Place { return Place{e.DefFile, e.DefLine} }

// ReadEdges reads one edge a line, plain or compressed by gzip.
func ReadEdges(r io.Reader) ([]Edge, error) {
	return readLines(r, "ripple graph --format jsonl", func(e Edge) bool { return e.Kind != "" })
}

// Tally is how a graph's calls compare with a compiler's.
type Tally struct {
	// Sites counts the internal sites, and Missed lists those with no right edge.
	Sites  int
	Missed []Site
	// Right counts the edges whose target their site accepts. Wrong lists those at any other internal or external site.
	Right int
	Wrong []Mistake
	// AtUnknown counts the edges at unknown sites, and Unjudged those at no site in a file that has some.
	AtUnknown, Unjudged int
}

// Mistake is a wrong edge, with the compiler's answer.
type Mistake struct {
	Got  Place
	Site Site
}

// Precision is the share of the judged edges that are right, or 0 if there are none.
func (t Tally) Precision() float64 { return float64(t.Right) / float64(max(t.Right+len(t.Wrong), 1)) }

// Recall is the share of the internal sites that have a right edge, or 0 if there are none.
func (t Tally) Recall() float64 { return float64(t.Sites-len(t.Missed)) / float64(max(t.Sites, 1)) }

// Misses describes up to n missed sites and n wrong edges, spread over the repository.
func (t Tally) Misses(n int) (lines []string) {
	for _, site := range sample.Spread(t.Missed, n) {
		lines = append(lines, fmt.Sprintf("missed %s %s, which is %v", site.Place, site.Name, site.Defs))
	}
	for _, m := range sample.Spread(t.Wrong, n) {
		lines = append(lines, fmt.Sprintf("wrong  %s %s is not %s, but %s %v", m.Site.Place, m.Site.Name, m.Got, m.Site.Status, m.Site.Defs))
	}
	return lines
}

// Score judges the calls edges that have one of the confidences. Identical edges count once.
func Score(sites []Site, edges []Edge, confidences ...string) Tally {
	lines, files := map[Place][]*Site{}, map[string]bool{}
	for i := range sites {
		s := &sites[i]
		lines[s.Place], files[s.File] = append(lines[s.Place], s), true
	}
	var tally Tally
	found := map[*Site]bool{}
	for _, e := range distinctCalls(edges, confidences) {
		named := slices.DeleteFunc(slices.Clone(lines[e.Place]), func(s *Site) bool { return s.Name != e.Name })
		candidates, right := named, false
		if len(named) == 0 { // an edge may carry the declared name where the source wrote an alias
			candidates = lines[e.Place]
		}
		for _, s := range candidates {
			if slices.Contains(s.Defs, e.Target()) {
				found[s], right = true, true
			}
		}
		switch {
		case right:
			tally.Right++
		case slices.ContainsFunc(named, func(s *Site) bool { return s.Status == Unknown }):
			tally.AtUnknown++
		case len(named) > 0:
			tally.Wrong = append(tally.Wrong, Mistake{e.Target(), *named[0]})
		case files[e.File]:
			tally.Unjudged++
		}
	}
	for i, s := range sites {
		if s.Status == Internal {
			if tally.Sites++; !found[&sites[i]] {
				tally.Missed = append(tally.Missed, s)
			}
		}
	}
	return tally
}

func distinctCalls(edges []Edge, confidences []string) []Edge {
	var calls []Edge
	for _, e := range edges {
		if e.Kind == "calls" && slices.Contains(confidences, e.Confidence) {
			e.Name, e.Confidence = e.Name[strings.LastIndexByte(e.Name, '.')+1:], ""
			calls = append(calls, e)
		}
	}
	slices.SortFunc(calls, func(a, b Edge) int {
		return cmp.Or(a.Compare(b.Place), strings.Compare(a.Name, b.Name), a.Target().Compare(b.Target()))
	})
	return slices.Compact(calls)
}
