// Package eval measures ripple on repositories that are pinned to commits, and a model on cases with known reviews.
//
// Invariant: what is expected never comes from ripple's graph, but from a compiler, from history or from the suite.
// A step that fails is saved as failed, adds to no figure, and is run again the next time.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/internal/app/config"
	"ripple/internal/measure/eval/report"
	"ripple/llm"
)

type (
	row    = report.Row
	values = report.Values
)

// benchmark is one way to measure a repository.
type benchmark struct {
	report.Table
	plan func(context.Context, *project) ([]step, error)
}

// benchmarks lists those that need no model.
func benchmarks() []benchmark {
	return []benchmark{tokenEfficiency, impactAccuracy, evidenceRecall, regressionEvidence, searchQuality, flowCompleteness, wiring, reached, buildPerformance}
}

// Names lists the benchmarks. Only the last, [Review], needs a model.
func Names() (names []string) {
	for _, table := range blankTables() {
		names = append(names, table.Name)
	}
	return names
}

func checkNames(names []string) error {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return fmt.Errorf("no benchmark is named %q; give %s", name, advice(name, Names()))
		}
	}
	return nil
}

func blankTables() (tables []report.Table) {
	for _, b := range benchmarks() {
		b.Source = "repository"
		tables = append(tables, b.Table)
	}
	return append(tables, reviewQuality)
}

// step is the least work whose result is saved. Its rows take its subject and variant, unless they have their own.
type step struct {
	subject, variant string
	// inputs holds whatever its result depends on, besides its source's.
	inputs any
	run    func(context.Context) ([]row, error)
}

// skipped is the error of a step that has nothing to measure.
type skipped string

func (s skipped) Error() string { return string(s) }

// Plan says what to run.
type Plan struct {
	// Benchmarks holds some of [Names].
	Benchmarks   []string
	Repositories []Repository
	// Regressions holds what [LoadRegressions] returns. With ReviewRegressions, the review benchmark runs on them and not on cases.
	Regressions       []Repository
	ReviewRegressions bool
	// Cases, Modes and Verify say what the review benchmark runs; the benchmarks of evidence use Modes too.
	// Judge, if not "", is the model that matches its findings.
	Cases    []string
	Modes    []llm.Mode
	Verify   []bool
	Judge    string
	Settings *config.Config
	// Dir holds the saved results and the report. It is a folder of the cache if it is "".
	Dir string
	// Fresh runs the steps whose results are saved, too.
	Fresh bool
	// Progress is given a line for each step.
	Progress func(string)
}

// Outcome is what a run came to.
type Outcome struct {
	// Tables holds the rows of the plan alone. The report at the path Report has those of earlier runs too.
	Tables []report.Table
	Report string
}

// runner is a plan under way.
type runner struct {
	Plan
	saved *results
	// ran lists the parts of the results that the plan covers.
	ran []*part
}

// Run does those of a plan's steps that are not saved, and writes the report. With no benchmarks it only does the latter.
func Run(ctx context.Context, plan Plan) (outcome Outcome, err error) {
	if err := checkNames(plan.Benchmarks); err != nil {
		return outcome, err
	}
	if len(plan.Modes) == 0 {
		plan.Modes = llm.Modes()
	}
	r := &runner{Plan: plan}
	var reviews []step
	if slices.Contains(plan.Benchmarks, Review) {
		if reviews, err = r.planReviews(ctx); err != nil {
			return outcome, err
		}
	}
	if r.saved, err = openResults(plan.Dir); err != nil {
		return outcome, err
	}
	defer r.saved.close()
	for _, repository := range slices.Concat(plan.Repositories, plan.Regressions) {
		if err := r.measure(ctx, repository); err != nil {
			return outcome, err
		}
	}
	if reviews != nil {
		if err := r.runSteps(ctx, Review, r.reviewSource(), "", r.reviewInputs(), reviews); err != nil {
			return outcome, err
		}
	}
	if len(plan.Benchmarks) == 0 {
		r.ran = r.saved.Parts
	}
	outcome.Tables = slices.DeleteFunc(tablesOf(r.ran), func(t report.Table) bool { return len(t.Rows) == 0 })
	outcome.Report, err = r.saved.writeReport()
	return outcome, err
}

// measure runs the plan's benchmarks on one repository. Only an interruption or a failure to save is an error.
func (r *runner) measure(ctx context.Context, repository Repository) error {
	chosen := slices.DeleteFunc(benchmarks(), func(b benchmark) bool {
		return !slices.Contains(r.Benchmarks, b.Name) || !repository.takesPartIn(b.Name)
	})
	if len(chosen) == 0 {
		return nil
	}
	p, unopened := openProject(ctx, repository, r.Settings, func(doing string) { r.Progress(repository.Name + ": " + doing) })
	inputs := []any{repository.Group, r.Settings.Budget, r.Settings.Embedding.Name, r.Settings.NeverSend}
	if unopened == nil {
		defer p.repo.Close() //nolint:errcheck // only read
		p.modes = r.Modes
		inputs = append(inputs, p.Repository, stamp(p.Answers))
	}
	for _, b := range chosen {
		var steps []step
		err := unopened
		if err == nil {
			steps, err = b.plan(ctx, p)
		}
		if err != nil {
			steps = []step{{run: func(context.Context) ([]row, error) { return nil, err }}}
		}
		if err := r.runSteps(ctx, b.Name, repository.Name, repository.Group, inputs, steps); err != nil {
			return err
		}
	}
	return nil
}

// runSteps replaces the results of one benchmark on one source, and saves them after each step.
func (r *runner) runSteps(ctx context.Context, benchmark, source, group string, inputs any, steps []step) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	keys := make([]string, len(steps))
	for i, s := range steps {
		keys[i] = digest(thisBuild(), inputs, s.subject, s.variant, s.inputs)
	}
	part := r.saved.begin(benchmark, source, keys, r.Fresh)
	r.ran = append(r.ran, part)
	if done := len(steps) - len(part.pending()); done > 0 {
		r.Progress(fmt.Sprintf("%s, %s: %d of %d steps are saved already", source, benchmark, done, len(steps)))
	}
	for _, i := range part.pending() {
		s := steps[i]
		r.Progress(fmt.Sprintf("%s, %s [%d/%d] %s %s", source, benchmark, i+1, len(steps), s.subject, s.variant))
		rows, err := s.run(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if why, ok := errors.AsType[skipped](err); ok {
			rows = []row{{Skipped: string(why)}}
		} else if err != nil {
			rows = []row{{Failed: err.Error()}}
		} else if len(rows) == 0 {
			rows = []row{{Skipped: "it holds nothing that this measures"}}
		}
		for j, got := range rows {
			got.Source, got.Group, got.Subject, got.Variant = source, group, cmp.Or(got.Subject, s.subject), cmp.Or(got.Variant, s.variant)
			if got.Values == nil {
				got.Values = values{}
			}
			rows[j] = got
		}
		part.Steps[i].Rows = rows
		if err := r.saved.save(); err != nil {
			return err
		}
	}
	return nil
}
