package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/internal/app"
	"ripple/internal/app/export"
	"ripple/internal/app/review"
	"ripple/internal/data/text"
	"ripple/llm"
)

func init() { register(newReview) }

type reviewFlags struct {
	*jobFlags
	asJSON               *bool
	noVerify, fresh, yes bool
	question, about      string
}

func newReview() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [TARGET] [-- PATH...]",
		Short: "Have a model review the change, and save its findings",
	}
	flags := &reviewFlags{jobFlags: addJobFlags(cmd), asJSON: addJSONFlag(cmd)}
	cmd.Flags().BoolVar(&flags.noVerify, "no-verify", false, "do not ask the model to verify each finding")
	cmd.Flags().BoolVar(&flags.fresh, "fresh", false, "ask the model again, ignoring cached answers")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before a large review")
	cmd.Flags().StringVar(&flags.question, "ask", "", "instead of a review, ask a `QUESTION` about --hunk or --finding")
	cmd.Flags().StringVar(&flags.about, "finding", "", "the `ID` of the finding that --ask is about")
	cmd.RunE = flags.run
	return cmd
}

func (f *reviewFlags) run(cmd *cobra.Command, args []string) error {
	session, settings, job, err := f.open(cmd, args)
	if err != nil {
		return err
	}
	settings.Verify, job.Fresh = settings.Verify && !f.noVerify, f.fresh
	saved, err := session.Findings()
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("ask") || f.about != "" {
		return f.ask(cmd, session.Reviewer(settings), saved, job)
	}
	if agreed, err := f.agreeToSize(cmd, session.Reviewer(settings), job); !agreed {
		return err
	}
	result, err := session.Reviewer(settings).Review(cmd.Context(), saved, job)
	if err != nil {
		return err
	}
	if *f.asJSON {
		return printJSON(cmd, newReviewJSON(result))
	}
	risk := fmt.Sprintf("%d/10", result.Score)
	if unscored := result.Unscored(); len(unscored) > 0 {
		risk += " or more; unscored: " + firstFew(unscored)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s\nRisk: %s\n\n", text.Block(result.Summary), risk)
	printFindings(cmd.OutOrStdout(), result.Findings)
	printUsage(cmd, result.Usage)
	return nil
}

// agreeToSize asks before a large review, if someone is there to answer.
func (f *reviewFlags) agreeToSize(cmd *cobra.Command, reviewer app.Reviewer, job llm.Job) (bool, error) {
	attended := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
	if f.yes || !attended {
		return true, nil
	}
	if err := reviewer.Ready(); err != nil {
		return false, err
	}
	size, err := reviewer.Size(cmd.Context(), job)
	if err != nil || !size.Large() {
		return err == nil, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "This review takes %s. To review less, add `-- PATH`.\n", size)
	return confirm(cmd)
}

func (f *reviewFlags) ask(cmd *cobra.Command, reviewer app.Reviewer, saved *review.Review, job llm.Job) error {
	question := llm.Question{Text: f.question}
	if about, ok := saved.Finding(f.about); ok {
		question.Finding = &about
	} else if f.about != "" {
		return fmt.Errorf("no finding has the id %q; `ripple findings` lists them", f.about)
	} else if job.File == nil {
		return errors.New("--ask needs a subject; add --hunk FILE:LINE or --finding ID")
	}
	answer, usage, err := reviewer.Ask(cmd.Context(), job, question)
	if err != nil {
		return err
	}
	if *f.asJSON {
		return printJSON(cmd, map[string]any{"version": 1, "answer": answer, "usage": usageJSON(usage)})
	}
	fmt.Fprintln(cmd.OutOrStdout(), text.Block(answer))
	printUsage(cmd, usage)
	return nil
}

func printUsage(cmd *cobra.Command, usage llm.Usage) {
	about := ""
	if usage.Estimated {
		about = "about "
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Tokens: %s%d in, %d out. Requests: %d, and %d answered from the cache.\n",
		about, usage.Input, usage.Output, usage.Requests, usage.Cached)
}

type reviewJSON struct {
	export.FindingsJSON
	Summary  string        `json:"summary"`
	Score    int           `json:"score"`
	Usage    usageJSON     `json:"usage"`
	Skipped  []skippedJSON `json:"skipped"`
	Unscored []string      `json:"unscored"`
}

type usageJSON struct {
	Input     int  `json:"input_tokens"`
	Output    int  `json:"output_tokens"`
	Estimated bool `json:"estimated"`
	Requests  int  `json:"requests"`
	Cached    int  `json:"cached"`
}

type skippedJSON struct {
	File string `json:"file"`
	Why  string `json:"reason"`
}

func newReviewJSON(result llm.Result) reviewJSON {
	out := reviewJSON{export.JSON(result.Findings), result.Summary, result.Score, usageJSON(result.Usage), []skippedJSON{}, append([]string{}, result.Unscored()...)}
	for _, skipped := range result.Skipped {
		out.Skipped = append(out.Skipped, skippedJSON{skipped.File, skipped.Why})
	}
	return out
}
