package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ripple/internal/data/text"
	"ripple/internal/measure/eval"
	"ripple/internal/measure/eval/cases"
	"ripple/internal/measure/truth"
)

func newEvalSave() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "save FILE [TARGET] [-- PATH...]",
		Short: "Save a reviewed change as a test case for models",
	}
	target := addTargetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
			return errors.New("the case needs a file; write `ripple eval save cases/NAME.toml`")
		}
		session, err := target.open(cmd, args[1:])
		if err != nil {
			return err
		}
		settings, err := loadSettings(cmd, session)
		if err != nil {
			return err
		}
		saved, err := session.Findings()
		if err != nil {
			return err
		}
		policy := session.Reviewer(settings).Policy()
		made, err := cases.FromReview(session.Repo.Root(), session.Change, session.Narrow(saved.Findings()), policy)
		if err != nil {
			return err
		}
		for _, file := range session.Change.Files {
			if why := policy.Why(file.Path); why != "" {
				fmt.Fprintln(cmd.ErrOrStderr(), text.Line(file.Path+" is left out: "+why))
			}
		}
		file, err := made.Save(fromDirectory(cmd, args[0]))
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Saved %s. Issues: %d. Rejected points: %d. Check its summary and score.\n",
				text.Line(file), len(made.Issues), len(made.Rejected))
		}
		return err
	}
	return cmd
}

func newEvalTruth() *cobra.Command {
	return &cobra.Command{
		Use:   "truth go|ts|python|java",
		Short: "Print what a compiler says about every call in this checkout",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("truth takes one language; write `ripple -C DIR eval truth go`")
			}
			sites, err := eval.AskCompiler(cmd.Context(), args[0], directory(cmd), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			return truth.WriteSites(cmd.OutOrStdout(), sites)
		},
	}
}

type tallyJSON struct {
	Version        int     `json:"version"`
	Precision      float64 `json:"precision"`
	Recall         float64 `json:"recall"`
	ExactPrecision float64 `json:"exact_precision"`
	ExactRecall    float64 `json:"exact_recall"`
	Sites          int     `json:"sites"`
	Unjudged       int     `json:"unjudged"`
}

func newEvalScore() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score ANSWERS [EDGES]",
		Short: "Score the output of `ripple graph --format jsonl` against a compiler's answers",
		Long: "Score the output of `ripple graph --format jsonl` against that of `ripple eval truth`.\n\n" +
			"Both may be compressed by gzip. With no EDGES, or -, the edges are read from standard input.",
	}
	misses, asJSON := cmd.Flags().Uint("misses", 0, "list `N` missed and N wrong calls, on standard error"), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sites, edges, err := readScored(cmd, args)
		if err != nil {
			return err
		}
		both, exact := truth.Score(sites, edges, "exact", "likely"), truth.Score(sites, edges, "exact")
		for _, miss := range both.Misses(int(min(*misses, uint(len(sites)+len(edges))))) {
			fmt.Fprintln(cmd.ErrOrStderr(), text.Line(miss))
		}
		if *asJSON {
			return printJSON(cmd, tallyJSON{1, both.Precision(), both.Recall(), exact.Precision(), exact.Recall(), both.Sites, both.Unjudged})
		}
		printTally(cmd.OutOrStdout(), "exact+likely", both)
		printTally(cmd.OutOrStdout(), "exact", exact)
		return nil
	}
	return cmd
}

func readScored(cmd *cobra.Command, args []string) (sites []truth.Site, edges []truth.Edge, err error) {
	if len(args) == 0 || len(args) > 2 {
		return nil, nil, errors.New("score takes the answers and the edges; write `ripple graph --format jsonl | ripple eval score ANSWERS`")
	}
	if sites, err = truth.ReadFile(fromDirectory(cmd, args[0]), truth.ReadSites); err != nil {
		return nil, nil, err
	}
	if len(args) == 1 || args[1] == "-" {
		edges, err = truth.ReadEdges(cmd.InOrStdin())
	} else {
		edges, err = truth.ReadFile(fromDirectory(cmd, args[1]), truth.ReadEdges)
	}
	return sites, edges, err
}

func printTally(out io.Writer, label string, t truth.Tally) {
	fmt.Fprintf(out, "%-12s  precision %.4f  recall %.4f  (%d sites; edges: %d right, %d wrong, %d at unknown sites, %d at unlisted sites)\n",
		label, t.Precision(), t.Recall(), t.Sites, t.Right, len(t.Wrong), t.AtUnknown, t.Unjudged)
}
