package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/data/text"
)

func init() {
	register(newReply)
	register(newResolve)
}

// answerFlags are the flags of a command that answers a thread.
type answerFlags struct {
	target  targetFlags
	discard bool
}

func addAnswerFlags(cmd *cobra.Command, discards string) *answerFlags {
	a := new(answerFlags)
	cmd.Flags().StringVar(&a.target.pr, "pr", "", "the thread is on pull request `N` (default: the number in its id)")
	cmd.Flags().StringVar(&a.target.mr, "mr", "", "the thread is on merge request `N` (default: the number in its id)")
	cmd.Flags().BoolVar(&a.discard, "discard", false, discards)
	return a
}

func newReply() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reply THREAD TEXT [URL]",
		Short: "Draft a reply to a thread; ripple post sends it",
		Long: "Draft a reply to a thread; ripple post sends it.\n" +
			"THREAD is an id from `ripple threads`. TEXT is Markdown; - reads it from standard input.\n" +
			"Give the request's URL only if it is not on the project of your remote.",
		Example: "  ripple reply 412-3f9a1c0e 'Fixed in the last push.'",
	}
	flags := addAnswerFlags(cmd, "delete your unsent replies to the thread; give no TEXT")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.discard && len(args) > 0 {
			return flags.drop(cmd, args, false)
		}
		if len(args) < 2 {
			return errors.New("a reply needs a thread and a text, as in `ripple reply 412-3f9a1c0e 'Done'`; `ripple threads` lists the ids")
		}
		words, err := textOrInput(cmd, args[1])
		if err != nil {
			return err
		}
		answer, err := flags.find(cmd, args[0], args[2:])
		if err != nil {
			return err
		}
		return sayDrafted(cmd, answer, "Saved a reply to", answer.Replies.Write(answer.Thread.ID, words, ""))
	}
	return cmd
}

func newResolve() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resolve THREAD [URL]",
		Short:   "Mark a thread as resolved; ripple post sends that",
		Example: "  ripple resolve 412-3f9a1c0e",
	}
	flags := addAnswerFlags(cmd, "leave the thread open after all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("name the thread to resolve by its id; `ripple threads` lists them")
		}
		if flags.discard {
			return flags.drop(cmd, args, true)
		}
		answer, err := flags.find(cmd, args[0], args[1:])
		switch t := answer.Thread; {
		case err != nil:
			return err
		case t.Resolved:
			fmt.Fprintf(cmd.OutOrStdout(), "Thread %s is resolved already.\n", t.ID)
			return nil
		case t.CannotResolve != "":
			return fmt.Errorf("cannot resolve thread %s: %s", t.ID, t.CannotResolve)
		}
		return sayDrafted(cmd, answer, "Saved a mark to resolve", answer.Replies.SetResolve(answer.Thread.ID, true))
	}
	return cmd
}

// find looks a thread up. Rest is what follows the command's own arguments.
func (a *answerFlags) find(cmd *cobra.Command, id string, rest []string) (app.Answer, error) {
	var target diff.Target
	if len(rest) > 0 && isAddress(rest[0]) {
		target.Revision, rest = rest[0], rest[1:]
	}
	if len(rest) > 0 {
		return app.Answer{}, fmt.Errorf("%q is one argument too many; name one thread, and put a text in quotes", rest[0])
	}
	name, err := a.target.request(&target)
	if err != nil {
		return app.Answer{}, err
	}
	repo, err := diff.Open(directory(cmd))
	if err != nil {
		return app.Answer{}, err
	}
	return app.FindThread(cmd.Context(), repo, name, id, a.discard)
}

// drop removes a thread's replies, or else its mark, and prints what it removed.
func (a *answerFlags) drop(cmd *cobra.Command, args []string, marks bool) error {
	answer, err := a.find(cmd, args[0], args[1:])
	if err != nil {
		return err
	}
	drafts, err := answer.Replies.List()
	var ids []string
	for _, draft := range drafts {
		if draft.Thread == answer.Thread.ID && draft.Resolve == marks {
			ids = append(ids, draft.ID)
			printIndented(cmd.OutOrStdout(), draft.Text)
		}
	}
	if err = errors.Join(err, answer.Replies.Remove(ids...)); err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Dropped %s for thread %s.\n", text.Count(len(ids), "draft"), answer.Thread.ID)
	}
	return err
}

func sayDrafted(cmd *cobra.Command, answer app.Answer, what string, notSaved error) error {
	if notSaved != nil {
		return notSaved
	}
	if answer.Unchecked != nil {
		printNotes(cmd, []string{"Could not check that the thread exists: " + answer.Unchecked.Error()})
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s thread %s. `ripple post %s` sends it.\n", what, answer.Thread.ID, text.Line(answer.Target))
	return nil
}
