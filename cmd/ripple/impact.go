package main

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/brief"
	"ripple/internal/app/coverage"
	"ripple/internal/data/impact"
)

func init() { register(newImpact) }

// impactFlags holds the choices of `ripple impact`.
type impactFlags struct {
	depth    int
	failOn   string
	order    string
	coverage []string
	all      bool
	brief    bool
	prePush  string
	json     *bool
}

func newImpact() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impact [TARGET] [-- PATH...]",
		Short: "Show what a change alters, reaches and breaks; needs no model",
	}
	target, f := addTargetFlags(cmd), impactFlags{json: addJSONFlag(cmd)}
	cmd.Flags().IntVar(&f.depth, "depth", app.DefaultDepth, "follow callers `N` levels up")
	cmd.Flags().StringVar(&f.failOn, "fail-on", "", "exit with status 1 if a check reports this `LEVEL` or worse: break or warning")
	cmd.Flags().StringVar(&f.order, "order", "", "list files and symbols in this `ORDER`: risk, reading or path (default risk, and path in JSON)")
	cmd.Flags().StringArrayVar(&f.coverage, "coverage", nil, "mark the changed lines that no test ran, using a Go coverprofile or lcov `FILE`")
	cmd.Flags().BoolVar(&f.brief, "brief", false, "print only a one-screen summary")
	cmd.Flags().BoolVar(&f.all, "all", false, "list every caller and test, without shortening long lists")
	cmd.Flags().StringVar(&f.prePush, "pre-push", "", "as a git hook, check the commits that are being pushed to `REMOTE`")
	addWithFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.validate(cmd); err != nil {
			return err
		}
		if cmd.Flags().Changed("pre-push") {
			return f.runPush(cmd, args, target)
		}
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		return f.run(cmd, session)
	}
	return cmd
}

func (f impactFlags) validate(cmd *cobra.Command) error {
	switch level := impact.Level(f.failOn); {
	case f.depth < 1:
		return fmt.Errorf("--depth is %d; it must be 1 or more", f.depth)
	case !slices.Contains([]string{"", "risk", "reading", "path"}, f.order):
		return fmt.Errorf("--order is %q; it must be risk, reading or path", f.order)
	case cmd.Flags().Changed("fail-on") && level != impact.Break && level != impact.Warning:
		return fmt.Errorf("--fail-on is %q; it must be break or warning", f.failOn)
	}
	return nil
}

func (f impactFlags) run(cmd *cobra.Command, session *app.Session) error {
	profile, err := coverage.Read(session.Repo, directory(cmd), f.coverage...)
	if err != nil {
		return err
	}
	defer showProgress(cmd, "Finding callers").stop()
	analysis, err := analysisWithOthers(cmd, session)
	if err != nil {
		return err
	}
	report, err := analysis.Report(cmd.Context(), f.depth)
	if err != nil {
		return err
	}
	if len(f.coverage) > 0 {
		profile.Mark(report, session.Change.Head)
	}
	f.sort(report)
	printNotes(cmd, report.Notes)
	out := bufio.NewWriter(cmd.OutOrStdout())
	if *f.json {
		err = report.WriteJSON(exactOutput(cmd))
	} else {
		impactPrinter{out: out, report: report, all: f.all, brief: f.brief}.print(brief.Of(session.Change, report))
		err = out.Flush()
	}
	if err != nil {
		return err
	}
	if report.Partial {
		fmt.Fprintln(cmd.ErrOrStderr(), "The answer is partial: a file could not be read, or the search reached its limit. Try a lower --depth.")
	}
	return f.gate(cmd, report)
}

// sort puts the files and the symbols of a report in the order that was asked for.
func (f impactFlags) sort(report *impact.Report) {
	switch {
	case f.order == "reading":
		rank := map[string]int{}
		for i, path := range report.ReadingOrder {
			rank[path] = i
		}
		slices.SortStableFunc(report.Files, func(a, b impact.File) int { return rank[a.Path] - rank[b.Path] })
		slices.SortStableFunc(report.Symbols, func(a, b impact.Radius) int { return rank[a.File] - rank[b.File] })
	case f.order == "risk", f.order == "" && !*f.json:
		slices.SortStableFunc(report.Files, func(a, b impact.File) int { return b.Risk - a.Risk })
		slices.SortStableFunc(report.Symbols, func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score })
	}
}

// gate trips on the checks that --fail-on names, and says what it could not see.
func (f impactFlags) gate(cmd *cobra.Command, report *impact.Report) error {
	if f.failOn == "" {
		return nil
	}
	warnOfBlindSpots(cmd.ErrOrStderr(), report)
	tripped := slices.DeleteFunc(slices.Clone(report.Checks), func(c impact.Check) bool {
		return c.Level != impact.Break && c.Level != impact.Level(f.failOn)
	})
	if len(tripped) == 0 {
		return nil
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "--fail-on %s: %s.\n", f.failOn, brief.Tally(tripped))
	return errGate
}
