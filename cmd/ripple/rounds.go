package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/review"
	"ripple/internal/data/text"
)

func init() { register(newRounds) }

// roundJSON is the JSON form of a round.
type roundJSON struct {
	Number  int       `json:"number"`
	Time    time.Time `json:"time"`
	Head    string    `json:"head"`
	Current bool      `json:"current"`
}

func newRounds() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rounds [TARGET]",
		Short:   "List the versions of the change that you reviewed, for --since-round",
		Example: "  ripple rounds\n  ripple diff --since-round 1",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		saved, err := openFindings(cmd, target, args)
		if err != nil {
			return err
		}
		rounds := []roundJSON{}
		for _, r := range saved.Rounds() {
			rounds = append(rounds, roundJSON{r.Number, r.Time.Truncate(time.Second), r.Head, saved.IsCurrent(r)})
		}
		if *asJSON {
			return printJSON(cmd, map[string]any{"version": 1, "rounds": rounds})
		}
		if len(rounds) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "No rounds. One starts when you comment, accept or reject a finding, mark a hunk as viewed or post.")
		}
		for _, r := range rounds {
			line := fmt.Sprintf("%d  %s  %.7s", r.Number, r.Time.Local().Format("2006-01-02 15:04"), r.Head)
			if r.Current {
				line += "  as it is now"
			}
			fmt.Fprintln(cmd.OutOrStdout(), text.Line(line))
		}
		return nil
	}
	return cmd
}

func (t *targetFlags) onlyNew(cmd *cobra.Command) bool {
	return t.sinceReview || cmd.Flags().Changed("since-round")
}

// narrowToNew applies --since-review and --since-round to a whole change.
func (t *targetFlags) narrowToNew(cmd *cobra.Command, whole *app.Session) (*app.Session, error) {
	switch {
	case cmd.Flags().Changed("since-round") && t.round < 1:
		return nil, fmt.Errorf("--since-round %d names no round; `ripple rounds` lists them", t.round)
	case !t.onlyNew(cmd):
		return whole, nil
	}
	since, err := whole.SinceReview(cmd.Context(), t.round)
	if err == nil && len(since.Change.AllFiles()) == 0 {
		note := fmt.Sprintf("Nothing is new since round %d.", since.Round())
		if since.Round() > 1 {
			note += fmt.Sprintf(" `--since-round %d` compares with the one before.", since.Round()-1)
		}
		since.Change.Notes = append(since.Change.Notes, note)
	}
	return since, err
}

// noteMoved says that a change has moved since the user reviewed it.
func noteMoved(cmd *cobra.Command, session *app.Session, saved *review.Review) {
	if session.Round() > 0 {
		return
	}
	if files, _ := session.ChangedSinceReview(cmd.Context(), saved); files > 0 { // --since-review reports any error
		fmt.Fprintf(cmd.ErrOrStderr(), "%s changed since your review. `--since-review` shows only what is new.\n", text.Count(files, "file"))
	}
}
