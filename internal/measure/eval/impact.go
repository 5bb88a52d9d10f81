package eval

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/measure/eval/report"
	"ripple/internal/measure/sample"
	"ripple/internal/measure/truth"
)

// The variants of the impact benchmark.
const (
	wholeGraph   = "whole graph"
	callSites    = "call sites"
	callingFiles = "calling files"
	coChange     = "changed together"
)

var impactAccuracy = benchmark{
	report.Table{
		Name: "impact", Title: "Impact accuracy",
		Method: "Three variants hold ripple's exact and likely calls to a compiler's: every call of the pinned commit (`whole graph`), and, " +
			"with a row for each changed file, the direct `call sites` of its changed functions and their `calling files`. " +
			"In `changed together` a row is a commit: from each of its files in turn, the callers of what changed there, as they were " +
			"before it, predict which other source files it altered.",
		Measures: []report.Measure{
			{Name: "expected", Format: report.Whole, Of: report.Sum("expected")},
			{Name: "precision", Format: report.Decimal, Of: precision},
			{Name: "recall", Format: report.Decimal, Of: recall},
			{Name: "F1", Format: report.Decimal, Of: f1, Key: true},
		},
	},
	func(ctx context.Context, p *project) ([]step, error) {
		judged, err := p.eachJudged(ctx, callSites, judgeCallers)
		if err != nil {
			return nil, err
		}
		together, err := p.eachCommit(ctx, coChange, predictCoChange)
		return slices.Concat([]step{p.pinnedStep(wholeGraph, judgeGraph)}, judged, together), err
	},
}

var precision, recall = report.Ratio("right", "predicted"), report.Ratio("found", "expected")

func f1(sums values) float64 {
	if sums["predicted"]+sums["expected"] == 0 {
		return math.NaN()
	} else if sums["right"] == 0 {
		return 0
	}
	return 2 * precision(sums) * recall(sums) / (precision(sums) + recall(sums))
}

// compare returns the row of one prediction.
func compare(predicted, expected map[string]bool) row {
	const mostNoted = 5
	v := values{"predicted": float64(len(predicted)), "expected": float64(len(expected)), "right": 0}
	var notes []string
	for _, item := range slices.Sorted(maps.Keys(expected)) {
		if predicted[item] {
			v["right"]++
		} else {
			notes = append(notes, "missed "+item)
		}
	}
	for _, item := range slices.Sorted(maps.Keys(predicted)) {
		if !expected[item] {
			notes = append(notes, "wrong "+item)
		}
	}
	v["found"] = v["right"]
	return row{Values: v, Note: strings.Join(sample.Spread(notes, mostNoted), "; ")}
}

func judgeGraph(ctx context.Context, s subject) ([]row, error) {
	sites, err := s.sites(ctx)
	if err != nil {
		return nil, err
	}
	var edges []truth.Edge
	err = s.analysis.Head.Edges(ctx, nil, func(e symbol.Edge) error {
		if e.Relation == symbol.Calls {
			edges = append(edges, truth.Edge{
				Kind: string(e.Relation), Place: truth.Place{File: e.File, Line: e.Line}, Name: e.Name,
				DefFile: e.To.File, DefLine: e.To.Line, Confidence: string(e.Confidence),
			})
		}
		return nil
	})
	t := truth.Score(sites, edges, string(symbol.Exact), string(symbol.Likely))
	return []row{{Values: values{
		"predicted": float64(t.Right + len(t.Wrong)), "right": float64(t.Right),
		"expected": float64(t.Sites), "found": float64(t.Sites - len(t.Missed)),
	}}}, err
}

func judgeCallers(ctx context.Context, s subject) (rows []row, err error) {
	answers, err := s.answers(ctx)
	if err != nil {
		return nil, err
	}
	impacts, err := s.analysis.Report(ctx, 1)
	if err != nil {
		return nil, err
	}
	for _, file := range s.Files {
		if file.Status == change.Deleted || !answers.Covers(file.Path) {
			continue
		}
		diff, err := file.Diff()
		if err != nil {
			return nil, err
		}
		var expected []truth.Place
		for _, hunk := range diff.Hunks {
			for _, function := range changedFunctions(answers, file.Path, hunk) {
				expected = append(expected, answers.Callers(function.Place)...)
			}
		}
		predicted := staticCallers(impacts, file.Path, answers)
		if len(predicted)+len(expected) == 0 {
			continue
		}
		bySite := compare(setOf(predicted, truth.Place.String), setOf(expected, truth.Place.String))
		fileOf := func(at truth.Place) string { return at.File }
		byFile := compare(setOf(predicted, fileOf), setOf(expected, fileOf))
		bySite.Subject = fmt.Sprintf("%s %s", s.HeadCommit[:shortID], file.Path)
		byFile.Subject, byFile.Variant = bySite.Subject, callingFiles
		rows = append(rows, bySite, byFile)
	}
	return rows, nil
}

// staticCallers returns those calls of a file's changed functions that a compiler can judge. It names the
// interface's method for a dynamic call, and has no word on a function that is passed as a value.
func staticCallers(impacts *impact.Report, file string, answers *truth.Answers) (places []truth.Place) {
	for _, r := range impacts.Symbols {
		if r.File != file || r.Side != change.New || r.Kind == symbol.Type {
			continue
		}
		for _, c := range r.Callers {
			at := truth.Place{File: c.File, Line: c.Line}
			if c.Side != change.Old && c.Relation == symbol.Calls && c.Via == "" && c.Confidence != symbol.Possible && answers.Knows(at, c.Name) {
				places = append(places, at)
			}
		}
	}
	return places
}

func setOf[T any](items []T, key func(T) string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[key(item)] = true
	}
	return set
}

// predictCoChange asks the base alone, since the head holds the commit's other edits, which are the answer.
func predictCoChange(ctx context.Context, s subject) ([]row, error) {
	altered := slices.DeleteFunc(slices.Clone(s.Files), func(f *change.File) bool {
		_, isSource := s.analysis.Base.Outline(f.PathOn(change.Old))
		return f.Status == change.Added || !isSource
	})
	if len(altered) < 2 {
		return nil, skipped("it alters fewer than two source files")
	}
	sums := values{}
	for _, seed := range altered {
		symbols, _ := s.analysis.Changed(seed, nil)
		symbols = slices.DeleteFunc(symbols, func(c impact.Changed) bool { return c.Change == impact.Added || c.Test })
		if len(symbols) == 0 {
			continue
		}
		predicted, expected := map[string]bool{}, setOf(altered, func(f *change.File) string { return f.PathOn(change.Old) })
		for _, c := range symbols {
			reach, err := s.analysis.Base.Callers(ctx, c.Before, 1)
			if err != nil {
				return nil, err
			}
			sure := slices.DeleteFunc(reach.Callers, func(c symbol.Caller) bool { return c.Confidence == symbol.Possible })
			maps.Copy(predicted, setOf(sure, func(c symbol.Caller) string { return c.File }))
		}
		delete(predicted, seed.PathOn(change.Old))
		delete(expected, seed.PathOn(change.Old))
		for name, n := range compare(predicted, expected).Values {
			sums[name] += n
		}
	}
	if len(sums) == 0 {
		return nil, skipped("it alters no definition outside the tests")
	}
	return []row{{Values: sums}}, nil
}
