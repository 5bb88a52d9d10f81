package graph

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// Each file in testdata/cases/LANGUAGE is a small repository, whose comments say what the graph must find:
//
//	@def(id, …)         names the definition on this line
//	@calls(id, …)       this line calls these, exactly; @likely and @possible for the other confidences
//	@via(id, …)         a call on this line reaches these through an interface or a base method
//	@references(id, …)  this line refers to these; so too @imports, @inherits and @implements
//	@test               the definition on this line is a test case
//
// Calls must match both ways, so an edge to a decoy fails the case. So must @via and @test.
// Of the other relations, only the edges to what some marker of that relation names are compared.
func TestCases(t *testing.T) {
	for _, path := range casePaths(t) {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/cases/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			c := readCase(t, path)
			edges := allEdges(t, New(c.files, Cache{}))
			c.compare(t, slices.Concat(c.fromEdges(edges), c.fromQueries(t)))
			assertLazyAgrees(t, c.files, edges)
		})
	}
}

type place struct {
	file string
	line int
}

// claim is one thing that a marker says, or that the graph does.
type claim struct {
	at     place
	marker string
	to     place
}

type graphCase struct {
	files change.Memory
	ids   map[place]string
	want  []claim
}

var markerPattern = regexp.MustCompile(`@(def|calls|likely|possible|via|references|imports|inherits|implements)\(([\w, ]+)\)|@(test)\b`)

func readCase(t testing.TB, path string) *graphCase {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c := &graphCase{files: change.Memory{}, ids: map[place]string{}}
	defs := map[string]place{}
	var targets []string
	for _, f := range archive.Files {
		c.files[f.Name] = string(f.Data)
		for i, line := range strings.Split(string(f.Data), "\n") {
			at := place{f.Name, i + 1}
			for _, m := range markerPattern.FindAllStringSubmatch(line, -1) {
				for id := range strings.SplitSeq(m[2], ",") {
					if id = strings.TrimSpace(id); m[1] == "def" {
						defs[id], c.ids[at] = at, id
					} else {
						c.want, targets = append(c.want, claim{at: at, marker: m[1] + m[3]}), append(targets, id)
					}
				}
			}
		}
	}
	for i, id := range targets {
		to, ok := defs[id]
		if !ok && id != "" {
			t.Fatalf("no @def(%s)", id)
		}
		c.want[i].to = to
	}
	return c
}

func allEdges(t *testing.T, g *Graph) (edges []symbol.Edge) {
	t.Helper()
	err := g.Edges(t.Context(), nil, func(e symbol.Edge) error {
		edges = append(edges, e)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return edges
}

func (c *graphCase) fromEdges(edges []symbol.Edge) (got []claim) {
	for _, e := range edges {
		found := claim{place{e.File, e.Line}, string(e.Relation), place{e.To.File, e.To.Line}}
		if e.Relation == symbol.Calls && e.Confidence != symbol.Exact {
			found.marker = string(e.Confidence)
		}
		if e.Relation == symbol.Calls || slices.ContainsFunc(c.want, func(w claim) bool { return w.marker == found.marker && w.to == found.to }) {
			got = append(got, found)
		}
	}
	return got
}

func (c *graphCase) fromQueries(t *testing.T) (got []claim) {
	g := New(c.files, Cache{})
	for path := range c.files {
		symbols, _ := g.Outline(path)
		for _, s := range symbols {
			if s.TestCase {
				got = append(got, claim{at: place{s.File, s.Line}, marker: "test"})
			}
			reach, err := g.Callers(t.Context(), s, 1)
			if err != nil {
				t.Fatal(err)
			}
			for _, caller := range reach.Callers {
				if caller.Via != "" && caller.Relation == symbol.Calls {
					got = append(got, claim{place{caller.File, caller.Line}, "via", place{s.File, s.Line}})
				}
			}
		}
	}
	return got
}

func (c *graphCase) compare(t *testing.T, got []claim) {
	report := func(problem string, claims, others []claim) {
		for _, x := range claims {
			if !slices.Contains(others, x) {
				line := strings.TrimSpace(strings.Split(c.files[x.at.file], "\n")[x.at.line-1])
				t.Errorf("%s:%d: %s @%s(%s) to %s:%d\n\t%s", x.at.file, x.at.line, problem, x.marker, c.ids[x.to], x.to.file, x.to.line, line)
			}
		}
	}
	report("missing", c.want, got)
	report("surplus", got, c.want)
}

// assertLazyAgrees asks a fresh graph for the uses of each symbol, and expects just the whole graph's edges to it.
func assertLazyAgrees(t *testing.T, files change.Snapshot, edges []symbol.Edge) {
	t.Helper()
	uses := map[symbol.Symbol][]symbol.Edge{}
	for _, e := range edges {
		switch {
		case e.To.Signature == "":
		case e.Relation == symbol.Contains: // so that a symbol with no edges is searched for too
			uses[e.To] = append([]symbol.Edge{}, uses[e.To]...)
		default:
			uses[e.To] = append(uses[e.To], e)
		}
	}
	key := func(e symbol.Edge) string { return fmt.Sprint(e.File, ":", e.Line, ":", e.Column, " ", e.Confidence) }
	for s := range uses {
		reach, err := New(files, Cache{}).References(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range uses[s] {
			// A type can implement an interface without naming it.
			if e.Relation != symbol.Implements && !slices.ContainsFunc(reach.Callers, func(c symbol.Caller) bool { return key(c.Edge) == key(e) }) {
				t.Errorf("the search for %s (%s:%d) misses %s", s.Name, s.File, s.Line, key(e))
			}
		}
		for _, c := range reach.Callers {
			if c.Confidence == symbol.Possible { // the whole graph guesses only at calls, and only among few namesakes
				continue
			}
			// The search follows an edge on through an interface's method or an alias, as in `var Hidden = hidden`.
			indirect := c.Via != "" || !strings.HasSuffix(s.Name, c.Name)
			if !slices.ContainsFunc(edges, func(e symbol.Edge) bool {
				return key(c.Edge) == key(e) && oneEntity(e.To, s) || indirect && e.File == c.File && e.Line == c.Line && e.Column == c.Column
			}) {
				t.Errorf("the whole graph misses the use of %s (%s:%d) at %s", s.Name, s.File, s.Line, key(c.Edge))
			}
		}
	}
}

// oneEntity reports whether a use of one symbol can count for the other. An edge points at one declaration, but a
// search also answers for a prototype and its definition, the parts of a partial class, and a type and its constructor.
func oneEntity(a, b symbol.Symbol) bool {
	last := func(s symbol.Symbol) string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }
	return last(a) == last(b) || a.Kind == symbol.Type && b.Kind == symbol.Method || a.Kind == symbol.Method && b.Kind == symbol.Type
}
