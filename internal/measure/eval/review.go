package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/measure/eval/cases"
	"ripple/internal/measure/eval/report"
	"ripple/llm"
)

// Review is the name of the benchmark that needs a model.
const Review = "review"

var reviewQuality = report.Table{
	Name: Review, Title: "Review quality", Source: "model",
	Method: "A row is a case. Coverage is the share of the known issues that are found, and `summary` that of the expected points that " +
		"the summary makes, which takes a judge. Precision is the share of the findings that are a known issue, each once. False alarms are the " +
		"findings on one clean change. Location is " +
		"the share of those that lie on an expected line. Calibration is the share of the scores in their fair range, and validity " +
		"that of the reviews with a summary, no repaired reply and no invented quote. With no judge, a finding within three lines " +
		"of an issue's place counts as that issue. Tokens and seconds are for one case, without the judge's.",
	Measures: []report.Measure{
		{Name: "coverage", Of: report.Ratio("found", "issues"), Key: true},
		{Name: "summary", Of: report.Ratio("points_made", "points")},
		{Name: "precision", Of: report.Ratio("found", "findings"), Key: true},
		{Name: "false alarms", Format: report.Decimal, Of: report.Ratio("false_alarms", "clean"), Key: true},
		{Name: "location", Of: report.Ratio("placed", "found"), Key: true},
		{Name: "calibration", Of: report.Ratio("calibrated", report.Count), Key: true},
		{Name: "validity", Of: report.Ratio("valid", report.Count), Key: true},
		{Name: "tokens in", Format: report.Whole, Of: report.Ratio("input_tokens", report.Count)},
		{Name: "tokens out", Format: report.Whole, Of: report.Ratio("output_tokens", report.Count)},
		{Name: "seconds", Format: report.Decimal, Of: report.Ratio("seconds", report.Count)},
	},
}

// reviewSource names the model in the report. Grades by different judges are kept apart.
func (r *runner) reviewSource() string {
	if r.Judge == "" {
		return r.Settings.Model.Name
	}
	return r.Settings.Model.Name + " judged by " + r.Judge
}

func (r *runner) reviewInputs() any {
	s := r.Settings
	return []any{s.Model.BaseURL, s.Embedding.Name, s.Budget, s.Tools, s.Rules, s.NeverSend}
}

// trial is a change to review, with what a good review of it says.
type trial struct {
	cases.Case
	// Commit is set if the change is a commit of a real repository, and not the case's files.
	Commit string
	// open loads the change, for as long as use runs.
	open func(ctx context.Context, use func(*change.Change) error) error
}

func (r *runner) trials(ctx context.Context) (trials []trial, err error) {
	if r.ReviewRegressions {
		return r.regressionTrials(ctx)
	}
	all, err := cases.Load(r.Cases...)
	for _, c := range all {
		trials = append(trials, trial{Case: c, open: func(ctx context.Context, use func(*change.Change) error) error { return openCase(ctx, c, use) }})
	}
	return trials, err
}

// planReviews returns a step for each case in each variant, once it knows that the models answer.
func (r *runner) planReviews(ctx context.Context) (steps []step, err error) {
	all, err := r.trials(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := r.asker(r.Settings.Model.Name).CheckModel(ctx); err != nil {
		return nil, err
	}
	if r.Judge != "" {
		if _, err := r.asker(r.Judge).CheckModel(ctx); err != nil {
			return nil, fmt.Errorf("the judge: %w", err)
		}
	}
	for _, c := range all {
		for _, mode := range r.Modes {
			for _, verify := range r.Verify {
				variant := string(mode)
				if verify {
					variant += ", verified"
				}
				steps = append(steps, step{c.Name, variant, c, func(ctx context.Context) ([]row, error) { return r.grade(ctx, c, mode, verify) }})
			}
		}
	}
	return steps, nil
}

// asker returns a model with no change to review. It has the reviewer's address and key only if they share a provider.
func (r *runner) asker(model string) *llm.Reviewer {
	own := r.Settings.Review
	own.Model.Rename(model)
	return llm.New(&change.Change{Base: change.Memory{}, Head: change.Memory{}}, nil, &own, config.CacheDir())
}

func (r *runner) grade(ctx context.Context, c trial, mode llm.Mode, verify bool) ([]row, error) {
	settings := *r.Settings
	settings.Verify = verify
	result, took, err := reviewCase(ctx, c, &settings, mode)
	if err != nil {
		return nil, err
	} else if result.MinorErr != nil {
		return nil, fmt.Errorf("a second pass or the summing up failed: %w", result.MinorErr)
	}
	var judge cases.Judge
	if r.Judge != "" {
		judge = func(expected, made []string) ([]int, error) { return r.asker(r.Judge).Match(ctx, expected, made) }
	}
	shown := slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.State != finding.Open })
	g, err := c.Grade(cases.Review{Summary: result.Summary, Score: result.Score, Findings: shown, Faults: result.Faults}, judge)
	if err != nil {
		return nil, fmt.Errorf("the judge failed: %w", err)
	}
	v := values{"seconds": took.Seconds()}
	for name, n := range map[string]int{
		"issues": g.Issues, "findings": g.Findings, "found": g.Found, "placed": g.Placed, "known_false": g.Repeated,
		"points": g.Points, "points_made": g.Made, "score": result.Score, "score_error": g.ScoreError,
		"clean": oneIf(g.Issues == 0), "false_alarms": oneIf(g.Issues == 0) * g.Findings,
		"calibrated": oneIf(g.ScoreError == 0), "valid": oneIf(g.Valid),
		"input_tokens": result.Usage.Input, "output_tokens": result.Usage.Output,
	} {
		v[name] = float64(n)
	}
	var said []string
	for _, f := range shown {
		said = append(said, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Title))
	}
	return []row{{Values: v, Note: strings.Join(said, "; ")}}, nil
}

// reviewCase uses no kept answer, so that its tokens and its time are those of a first review.
func reviewCase(ctx context.Context, c trial, settings *config.Config, mode llm.Mode) (result llm.Result, took time.Duration, err error) {
	err = c.open(ctx, func(loaded *change.Change) (err error) {
		analysis, start := graph.Analyse(loaded, graph.Cache{}), time.Now()
		result, err = llm.New(loaded, func() *graph.Analysis { return analysis }, &settings.Review, config.CacheDir()).Review(ctx, llm.Job{Mode: mode, Fresh: true})
		if took = time.Since(start); err == nil && result.Total == 0 {
			return errors.New("none of the case's change can be sent to a model")
		}
		return err
	})
	return result, took, err
}

// openCase commits a case's files in a scratch repository, and loads that change.
func openCase(ctx context.Context, c cases.Case, use func(*change.Change) error) error {
	return inScratch("", func(dir string) error {
		if err := c.Commit(ctx, dir); err != nil {
			return err
		}
		repo, err := diff.Open(dir)
		if err != nil {
			return err
		}
		defer repo.Close() //nolint:errcheck // only read
		loaded, err := repo.Load(ctx, diff.Target{Commit: cases.Branch})
		if err != nil {
			return err
		}
		if c.Repository != "" { // its never_send may be newer than the case
			origin, err := diff.Open(c.Repository)
			if err != nil {
				return err
			}
			defer origin.Close() //nolint:errcheck // only read
			atBase, err := origin.Load(ctx, diff.Target{Revision: c.Base + ".." + c.Base})
			if err != nil {
				return err
			}
			loaded.Origins = atBase.Origins
		}
		return use(loaded)
	})
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
