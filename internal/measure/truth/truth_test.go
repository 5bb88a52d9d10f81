package truth_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/measure/truth"
)

func place(line int) truth.Place { return truth.Place{File: "a", Line: line} }

func TestScore(t *testing.T) {
	site := func(line int, status truth.Status, defs ...truth.Place) truth.Site {
		return truth.Site{Place: place(line), Name: "f", Defs: defs, Status: status}
	}
	edge := func(line int, name string, def int, confidence string) truth.Edge {
		return truth.Edge{Kind: "calls", Place: place(line), Name: name, DefFile: "a", DefLine: def, Confidence: confidence}
	}
	tally := truth.Score([]truth.Site{
		site(1, truth.Internal, place(90)), site(2, truth.Internal, place(90)), site(3, truth.Internal, place(90)),
		site(4, truth.Internal, place(90)), site(5, truth.External), site(6, truth.Unknown),
	}, []truth.Edge{
		edge(1, "T.f", 90, "exact"), edge(1, "f", 90, "likely"), edge(2, "alias", 90, "exact"), edge(3, "f", 91, "exact"),
		edge(4, "f", 90, "possible"), edge(5, "f", 90, "exact"), edge(6, "f", 90, "exact"), edge(7, "f", 90, "exact"),
	}, "exact", "likely")
	if tally.Right != 2 || len(tally.Wrong) != 2 || tally.AtUnknown != 1 || tally.Unjudged != 1 || tally.Precision() != 0.5 || tally.Recall() != 0.5 {
		t.Errorf("got %+v", tally)
	}
}

func TestACallRunsTheWholeImplementation(t *testing.T) {
	for name, test := range map[string]struct {
		src  string
		defs []int
		want [2]int
	}{
		"braces and a label": {"func f(\n\tn int,\n) {\nloop:\n\tfor {\n\t}\n}\n\nfunc g() {}\n", []int{1}, [2]int{1, 7}},
		"indentation":        {"def f():\n    a()\n\n    b()\n\ndef g(): pass\n", []int{1}, [2]int{1, 4}},
		"overloads":          {"f(\n  a: string\n): void\nf(a: any) {}\n", []int{1, 4}, [2]int{4, 4}},
		"a constructor":      {"class f:\n    x = 1\n    def __init__(self):\n        pass\n    y = 2\n", []int{1, 3}, [2]int{3, 4}},
		"a bare class":       {"class f:\n    x = 1\n", []int{1}, [2]int{1, 1}},
	} {
		site := truth.Site{Place: place(50), Name: "f", Status: truth.Internal}
		for _, line := range test.defs {
			site.Defs = append(site.Defs, place(line))
		}
		answers := truth.NewAnswers([]truth.Site{site}, func(string) ([]byte, error) { return []byte(test.src), nil })
		if got := answers.Called("a", []int{50}); len(got) != 1 || [2]int{got[0].Line, got[0].End} != test.want {
			t.Errorf("%s: got %+v, want the lines %v", name, got, test.want)
		}
		if got := answers.Callers(site.Defs[0]); !slices.Equal(got, []truth.Place{place(50)}) {
			t.Errorf("%s: callers %v", name, got)
		}
	}
}

func TestEdgesAreNotTakenForAnswers(t *testing.T) {
	if _, err := truth.ReadSites(strings.NewReader(`{"kind":"calls","file":"a","line":1}`)); err == nil || !strings.Contains(err.Error(), "row 1") {
		t.Errorf("got %v", err)
	}
}
