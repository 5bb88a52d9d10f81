package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/measure/eval/report"
	"ripple/internal/measure/sample"
	"ripple/internal/measure/truth"
	"ripple/llm"
)

const (
	// A hunk is measured if it changes at most longestHunk lines, and a change gives at most mostHunks.
	longestHunk = 50
	mostHunks   = 200
	firstSites  = 3
)

var evidenceRecall = benchmark{
	report.Table{
		Name: "evidence", Title: "Evidence recall",
		Method: "A row is a hunk that changes up to 50 lines. By the compiler's answers, its reviewer needs the whole body of each definition " +
			"that its added lines call, and the first three call sites of each function that it changes: untouched ones first, then by " +
			"file and line. What lies in the hunk itself is not counted. Every mode has the same budget.",
		Measures: []report.Measure{
			{Name: "callees", Format: report.Whole, Of: report.Sum("callees")},
			{Name: "callee bodies held", Of: report.Ratio("callees_held", "callees"), Key: true},
			{Name: "call sites", Format: report.Whole, Of: report.Sum("sites")},
			{Name: "call sites held", Of: report.Ratio("sites_held", "sites"), Key: true},
			{Name: "tokens a hunk", Format: report.Whole, Of: report.Ratio("tokens", report.Count)},
		},
	},
	func(ctx context.Context, p *project) ([]step, error) {
		steps, err := p.eachJudged(ctx, "", recallEvidence)
		for i := range steps {
			steps[i].inputs = p.modes
		}
		return steps, err
	},
}

// needs is what the reviewer of one hunk has to see.
type needs struct {
	file           *change.File
	hunk           *change.Hunk
	callees, sites []truth.Definition
}

func recallEvidence(ctx context.Context, s subject) (rows []row, err error) {
	answers, err := s.answers(ctx)
	if err != nil {
		return nil, err
	}
	reviewer := s.reviewer()
	all, err := listNeeds(s.Change, answers, reviewer.Policy().Withholds)
	if err != nil {
		return nil, err
	}
	for _, n := range sample.Spread(all, mostHunks) {
		for _, mode := range s.modes {
			prompts, err := reviewer.Prompts(ctx, llm.Job{File: n.file, Hunk: n.hunk, Mode: mode, Embed: true})
			if err != nil {
				return nil, err
			}
			r := n.heldBy(prompts)
			r.Subject, r.Variant = fmt.Sprintf("%s %s:%d", s.HeadCommit[:shortID], n.file.Path, n.hunk.NewStart), string(mode)
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// listNeeds returns the needs of each short hunk that has any.
func listNeeds(c *change.Change, answers *truth.Answers, withheld func(paths ...string) bool) (all []needs, err error) {
	touched := map[truth.Place]bool{}
	for _, file := range c.Files {
		if file.Status == change.Deleted || !answers.Covers(file.Path) || withheld(file.Path) {
			continue
		}
		diff, err := file.Diff()
		if err != nil {
			return nil, err
		}
		for i, hunk := range diff.Hunks {
			for _, line := range addedLines(hunk) {
				touched[truth.Place{File: file.Path, Line: line}] = true
			}
			if changed := 2*len(hunk.Lines) - hunk.OldLines - hunk.NewLines; changed <= longestHunk && diff.Folded == "" {
				all = append(all, needs{file: file, hunk: &diff.Hunks[i]})
			}
		}
	}
	for i := range all {
		all[i].find(answers, touched)
	}
	return slices.DeleteFunc(all, func(n needs) bool { return len(n.callees)+len(n.sites) == 0 }), nil
}

func addedLines(hunk change.Hunk) (lines []int) {
	for _, line := range hunk.Lines {
		if line.Op == change.Add {
			lines = append(lines, line.New)
		}
	}
	return lines
}

func (n *needs) find(answers *truth.Answers, touched map[truth.Place]bool) {
	inHunk := func(d truth.Definition) bool {
		return d.File == n.file.Path && n.hunk.NewStart <= d.Line && d.End < n.hunk.NewStart+n.hunk.NewLines
	}
	n.callees = slices.DeleteFunc(answers.Called(n.file.Path, addedLines(*n.hunk)), inHunk)
	for _, function := range changedFunctions(answers, n.file.Path, *n.hunk) {
		callers := answers.Callers(function.Place)
		callers = slices.Concat(
			slices.DeleteFunc(slices.Clone(callers), func(at truth.Place) bool { return touched[at] }),
			slices.DeleteFunc(callers, func(at truth.Place) bool { return !touched[at] }))
		for _, at := range callers[:min(len(callers), firstSites)] {
			if site := (truth.Definition{Place: at, End: at.Line}); !inHunk(site) && !slices.Contains(n.sites, site) {
				n.sites = append(n.sites, site)
			}
		}
	}
}

// heldBy counts what is in the hunk's prompts, of which there are several only if it was split.
func (n needs) heldBy(prompts []llm.Prompt) row {
	v := values{}
	var missed []string
	count := func(name, label string, wanted []truth.Definition) {
		v[name], v[name+"_held"] = float64(len(wanted)), 0
		for _, d := range wanted {
			if slices.ContainsFunc(prompts, func(p llm.Prompt) bool { return p.Holds(change.New, d.File, d.Line, d.End) }) {
				v[name+"_held"]++
			} else {
				missed = append(missed, fmt.Sprintf("%s %s-%d", label, d.Place, d.End))
			}
		}
	}
	count("callees", "no callee", n.callees)
	count("sites", "no call site", n.sites)
	for _, p := range prompts {
		v["tokens"] += float64(p.Tokens)
	}
	return row{Values: v, Note: strings.Join(missed, "; ")}
}
