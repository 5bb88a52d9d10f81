package eval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/measure/eval/report"
	"ripple/llm"
)

// Regressions is the name of the benchmark that runs on a list of regressions, and not on the suite's repositories.
const Regressions = "regressions"

var regressionEvidence = benchmark{
	report.Table{
		Name: Regressions, Title: "Evidence on real regressions",
		Method: "A row is a commit that a later fix blames. Its evidence is the lines outside the diff that show the bug. A line is held " +
			"if it is in the request that reviews the faulty line: that line itself, not a copy of its text. A regression is complete " +
			"if all its lines are held. Tokens are those of all the commit's requests, instructions included.",
		Measures: []report.Measure{
			{Name: "lines", Format: report.Whole, Of: report.Sum("lines")},
			{Name: "lines held", Of: report.Ratio("held", "lines"), Key: true},
			{Name: "complete", Of: report.Ratio("complete", report.Count), Key: true},
			{Name: "tokens a commit (median)", Format: report.Whole, Median: "tokens"},
			{Name: "requests a commit", Format: report.Decimal, Of: report.Ratio("requests", report.Count)},
		},
	},
	planRegressions,
}

func planRegressions(ctx context.Context, p *project) (steps []step, err error) {
	for _, r := range p.regressions {
		if len(r.Evidence) == 0 {
			continue
		}
		id, err := p.resolve(ctx, r.Commit)
		if err != nil {
			return nil, err
		}
		for _, mode := range p.modes {
			s := p.changeStep(r.ID, string(mode), diff.Target{Commit: id}, func(ctx context.Context, s subject) ([]row, error) {
				prompts, err := s.reviewer().Prompts(ctx, llm.Job{Mode: mode, Embed: true})
				return []row{r.heldBy(prompts)}, err
			})
			s.inputs = r
			steps = append(steps, s)
		}
	}
	return steps, nil
}

func (r Regression) heldBy(prompts []llm.Prompt) row {
	v := values{"lines": float64(len(r.Evidence)), "held": 0, "requests": float64(len(prompts))}
	var faulty llm.Prompt
	nearest := math.MaxInt
	for _, p := range prompts {
		v["tokens"] += float64(p.Tokens)
		for _, unit := range slices.Concat(p.Units, p.Alike) {
			first, last := unit.Hunk.NewStart, unit.Hunk.NewStart+unit.Hunk.NewLines-1
			if distance := max(first-r.At.Line, r.At.Line-last, 0); unit.File.Path == r.At.File && distance < nearest {
				faulty, nearest = p, distance
			}
		}
	}
	var missed []string
	for _, l := range r.Evidence {
		if faulty.Holds(change.New, l.File, l.Line, l.Line) {
			v["held"]++
		} else {
			missed = append(missed, fmt.Sprintf("lacks %s:%d", l.File, l.Line))
		}
	}
	v["complete"] = float64(oneIf(len(missed) == 0))
	return row{Values: v, Note: strings.Join(missed, "; ")}
}
