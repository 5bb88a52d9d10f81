package cases_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/measure/eval/cases"
)

func TestTheBuiltInCasesAreManyAndSound(t *testing.T) {
	all, err := cases.Load()
	if err != nil {
		t.Fatal(err)
	}
	clean, acrossFiles := 0, 0
	for _, c := range all {
		if c.Labels != "model-labelled" || len(c.Summary) == 0 {
			t.Errorf("%s: labels %q, summary %q", c.Name, c.Labels, c.Summary)
		}
		if len(c.Issues) == 0 {
			clean++
		}
		for _, f := range c.Files {
			for _, text := range []*string{f.Text, f.Before, f.After} {
				if text == nil {
					continue
				}
				if parses, known := graph.Parses(f.Path, []byte(*text)); known && !parses {
					t.Errorf("%s: %s does not parse", c.Name, f.Path)
				}
			}
			if f.Text != nil && len(c.Issues) > 0 && slices.ContainsFunc(c.Issues[0].Comments, func(at cases.Comment) bool { return at.File == f.Path }) {
				acrossFiles++
			}
		}
	}
	if len(all) < 20 || clean < 5 || acrossFiles < 10 {
		t.Errorf("%d cases, %d clean, %d across files", len(all), clean, acrossFiles)
	}
}

const twoIssues = `score = [5, 8]
summary = ["It adds", "It divides"]
[[issue]]
text = "first"
comments = [{file = "a.txt", quote = "two"}, {file = "a.txt", line = 1, side = "old"}]
[[issue]]
text = "second"
comments = [{file = "a.txt", line = 20}]
[[rejected]]
text = "false"
comments = [{file = "a.txt", line = 30}]
[[file]]
path = "a.txt"
before = "zero\n"
after = "one\ntwo\nLINES"
`

func load(t *testing.T, src string) (cases.Case, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "case.toml")
	if err := os.WriteFile(file, []byte(strings.Replace(src, "LINES", strings.Repeat(`x\n`, 38), 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	all, err := cases.Load(file)
	if err != nil {
		return cases.Case{}, err
	}
	return all[0], nil
}

func at(lines ...int) (findings []finding.Finding) {
	for _, line := range lines {
		findings = append(findings, finding.Finding{File: "a.txt", Side: change.New, Line: line, EndLine: line})
	}
	return findings
}

func TestGradesByLocation(t *testing.T) {
	c, err := load(t, "\ufeff"+strings.ReplaceAll(twoIssues, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		findings                []finding.Finding
		found, placed, repeated int
	}{
		"on the lines":     {at(2, 20), 2, 2, 0},
		"near them":        {at(5, 17), 2, 0, 0},
		"too far":          {at(6, 16), 0, 0, 0},
		"one said thrice":  {at(2, 2, 3), 1, 1, 0},
		"a rejected point": {at(30), 0, 0, 1},
		"the old side":     {[]finding.Finding{{File: "a.txt", Side: change.Old, Line: 1}}, 1, 1, 0},
		"another file":     {[]finding.Finding{{File: "b.txt", Side: change.New, Line: 2}}, 0, 0, 0},
		"a blanket range":  {[]finding.Finding{{File: "a.txt", Side: change.New, Line: 10, EndLine: 40}}, 0, 0, 0},
	} {
		g, err := c.Grade(cases.Review{Summary: "s", Score: 10, Findings: test.findings}, nil)
		want := cases.Grade{Issues: 2, Findings: len(test.findings), Found: test.found, Placed: test.placed, Repeated: test.repeated, ScoreError: 2, Valid: true}
		if err != nil || g != want {
			t.Errorf("%s: got %+v, %v; want %+v", name, g, err, want)
		}
	}
}

func TestAJudgeGoesByMeaningAndReadsTheSummary(t *testing.T) {
	c, _ := load(t, twoIssues)
	g, err := c.Grade(cases.Review{Summary: "s", Score: 5, Findings: at(2, 39), Faults: 1}, func(expected, _ []string) ([]int, error) {
		if expected[0] == "s" {
			return []int{0, -1}, nil
		}
		return []int{-1, 1}, nil
	})
	if want := (cases.Grade{Issues: 2, Findings: 2, Found: 1, Points: 2, Made: 1}); err != nil || g != want {
		t.Errorf("got %+v, %v; want %+v", g, err, want)
	}
}

func TestAnUnsoundCaseIsRefusedWithItsLine(t *testing.T) {
	for _, test := range [][3]string{
		{"score = [5, 8]", "score = [8, 5]", ":1: score is the least"},
		{"score = [5, 8]", "score = 5", ":1: this takes a list"},
		{"summary", "summaary", `:2: no key named "summaary"; did you mean "summary"?`},
		{`quote = "two"`, `quote = "three"`, ":5: a.txt holds this quote 0 times"},
		{"line = 20", "line = 41", ":7: a.txt has only the lines 1 to 40"},
		{`path = "a.txt"`, `path = "../a.txt"`, `:13: "../a.txt" is not a path`},
		{"score", "version = 2\nscore", ":1: this case is in format 2"},
	} {
		if _, err := load(t, strings.Replace(twoIssues, test[0], test[1], 1)); err == nil || !strings.Contains(err.Error(), "case.toml"+test[2]) {
			t.Errorf("%s: got %v, want %s", test[1], err, test[2])
		}
	}
}
