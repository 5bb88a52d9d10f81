package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ripple/internal/data/text"
	"ripple/internal/measure/eval"
	"ripple/internal/measure/eval/report"
	"ripple/internal/measure/truth"
	"ripple/llm"
)

func init() { register(newEval) }

type evalFlags struct {
	plan                  eval.Plan
	all, report, noVerify bool
	repos                 []string
	config, compiler      string
	regressions, clones   string
	asJSON                *bool
}

func newEval() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Benchmark ripple on real repositories, or a model on known bugs",
		Long: "Benchmark ripple on real repositories, or a model on known bugs.\n\n" +
			"It writes CSV and a Markdown report with charts. An interrupted run resumes where it stopped.",
		Example: "  ripple eval --all\n  ripple eval --repo . --benchmark tokens,build --out ../measured\n" +
			"  ripple eval --benchmark review --model ollama/qwen3-coder",
	}
	f, flags := &evalFlags{asJSON: addJSONFlag(cmd)}, cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "run every benchmark on every repository, and review too if a model is named")
	flags.StringSliceVar(&f.repos, "repo", nil, "measure only `REPO`: a name in the config, a folder or a URL")
	flags.StringSliceVar(&f.plan.Benchmarks, "benchmark", nil, "run only `NAME`: "+strings.Join(eval.Names(), ", "))
	flags.BoolVar(&f.report, "report", false, "only rewrite the report from the saved results")
	flags.StringVar(&f.config, "config", "", "read the repositories from the TOML `FILE`, not the built-in list")
	flags.StringVar(&f.plan.Dir, "out", "", "keep the results and the report in `DIR` (default: in the cache)")
	flags.BoolVar(&f.plan.Fresh, "fresh", false, "ignore the saved results and measure again")
	flags.StringVar(&f.compiler, "compiler", "", "score against the compiler of `LANGUAGE`, unless the config names one: "+strings.Join(truth.Languages(), ", "))
	flags.StringSliceVar(&f.plan.Cases, "cases", nil, "review the cases in the file or folder `PATH`, not the built-in ones")
	flags.StringVar(&f.regressions, "regressions", "", "measure the context, or a model's review, on the regressions in `FILE`, or on the included ones with "+eval.BuiltinRegressions)
	flags.StringVar(&f.clones, "clones", "", "use your clones of the regressions' repositories at `PATH`, such as /src/{owner}/{name} (default: clone them)")
	flags.StringVar(&f.plan.Judge, "judge", "", "have `PROVIDER/NAME` match findings with issues (default: by location)")
	flags.BoolVar(&f.noVerify, "no-verify", false, "skip the reviews that verify each finding")
	addModelFlags(cmd)
	flags.Lookup("context").Usage = "measure only the context `MODE`: diff, graph, rag or graph+rag"
	cmd.AddCommand(newEvalSave(), newEvalTruth(), newEvalScore())
	cmd.Args, cmd.RunE = cobra.ArbitraryArgs, f.run
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("eval takes no argument %q; name a repository with --repo, and the report's folder with --out", args[0])
	}
	if err := f.choose(cmd); err != nil {
		return err
	}
	outcome, err := eval.Run(cmd.Context(), f.plan)
	if err != nil {
		return err
	}
	if *f.asJSON {
		err = printJSON(cmd, newEvalJSON(outcome))
	} else {
		err = printOutcome(cmd, outcome)
	}
	var failed []report.Row
	for _, table := range outcome.Tables {
		failed = append(failed, slices.DeleteFunc(slices.Clone(table.Rows), func(r report.Row) bool { return r.Failed == "" })...)
	}
	if err == nil && len(failed) > 0 && len(f.plan.Benchmarks) > 0 {
		return fmt.Errorf("failed steps, which are not scored: %d; the first was in %s: %s", len(failed), failed[0].Source, failed[0].Failed)
	}
	return err
}

// choose completes the plan from the flags, the settings and the config.
func (f *evalFlags) choose(cmd *cobra.Command) (err error) {
	plan := &f.plan
	if plan.Settings, err = loadSettings(cmd, nil); err != nil {
		return err
	}
	suite, err := eval.LoadSuite(fromDirectory(cmd, f.config))
	if err != nil {
		return err
	}
	if plan.Repositories, err = suite.Choose(directory(cmd), f.repos); err != nil {
		return err
	}
	if err := truth.Check(f.compiler); f.compiler != "" && err != nil {
		return err
	}
	for i, r := range plan.Repositories {
		plan.Repositories[i].Compiler = cmp.Or(r.Compiler, f.compiler)
	}
	if len(plan.Benchmarks) == 0 {
		if plan.Benchmarks = f.impliedBenchmarks(len(suite.Cases) > 0); len(plan.Benchmarks) == 0 && !f.report {
			return errors.New("say what to measure; pass --all, --repo, --benchmark or --report")
		}
	}
	if err := f.chooseRegressions(cmd); err != nil {
		return err
	}
	for i, place := range plan.Cases {
		plan.Cases[i] = fromDirectory(cmd, place)
	}
	if len(plan.Cases) == 0 {
		plan.Cases = suite.Cases
	}
	plan.Dir, plan.Modes, plan.Verify = fromDirectory(cmd, plan.Dir), llm.Modes(), []bool{false, true}
	if cmd.Flags().Changed("context") {
		plan.Modes = []llm.Mode{llm.Mode(plan.Settings.Context)}
	}
	if f.noVerify {
		plan.Verify = []bool{false}
	}
	plan.Progress = func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), strings.TrimSpace(text.Line(line))) }
	return nil
}

func (f *evalFlags) chooseRegressions(cmd *cobra.Command) (err error) {
	file := eval.BuiltinRegressions
	switch {
	case f.regressions != "" && len(f.plan.Cases) > 0:
		return errors.New("--regressions and --cases each say what to review; give one of them")
	case f.regressions == "" && !slices.Contains(f.plan.Benchmarks, eval.Regressions):
		return nil
	case f.regressions != "" && f.regressions != file:
		file = fromDirectory(cmd, f.regressions)
	}
	f.plan.ReviewRegressions = f.regressions != ""
	f.plan.Regressions, err = eval.LoadRegressions(file, fromDirectory(cmd, f.clones))
	return err
}

// impliedBenchmarks returns what the other flags ask for, when none is named. A review costs money, so --repo alone starts none.
func (f *evalFlags) impliedBenchmarks(configHasCases bool) (names []string) {
	wholeConfig := f.config != "" && len(f.repos) == 0 && !f.report
	if f.all || wholeConfig || len(f.repos) > 0 {
		names = slices.DeleteFunc(eval.Names(), func(name string) bool { return name == eval.Review || name == eval.Regressions })
	}
	if wholeSuite := f.all && f.config == "" && len(f.repos) == 0; wholeSuite || f.regressions != "" {
		names = append(names, eval.Regressions)
	}
	if f.all && f.plan.Settings.Model.Name != "" || wholeConfig && configHasCases || len(f.plan.Cases) > 0 {
		names = append(names, eval.Review)
	}
	return names
}

// fromDirectory returns a typed path as it counts from the folder that -C names. It leaves "" as it is.
func fromDirectory(cmd *cobra.Command, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(directory(cmd), path)
}

func printOutcome(cmd *cobra.Command, outcome eval.Outcome) error {
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, table := range outcome.Tables {
		fmt.Fprintln(out, table.Title)
		if lines := table.Lines(); len(lines) > 0 {
			for _, cells := range table.Cells(lines) {
				fmt.Fprintln(out, "  "+strings.Join(cells, "\t"))
			}
		}
		for _, why := range table.Reasons(func(r report.Row) string { return r.Skipped }) {
			fmt.Fprintln(out, "  not measured:", why)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, "The report is", text.Line(outcome.Report))
	return out.Flush()
}

type evalJSON struct {
	Version    int             `json:"version"`
	Report     string          `json:"report"`
	Benchmarks []benchmarkJSON `json:"benchmarks"`
}

type benchmarkJSON struct {
	Name    string           `json:"name"`
	Figures []report.Figures `json:"figures"`
	Rows    []report.Row     `json:"rows"`
}

func newEvalJSON(outcome eval.Outcome) evalJSON {
	out := evalJSON{1, outcome.Report, []benchmarkJSON{}}
	for _, table := range outcome.Tables {
		out.Benchmarks = append(out.Benchmarks, benchmarkJSON{table.Name, table.Figures(), table.Rows})
	}
	return out
}
