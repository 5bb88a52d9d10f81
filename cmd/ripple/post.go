package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/forge"
	"ripple/internal/data/finding"
)

func init() { register(newPost) }

type postFlags struct {
	message           string
	yes, dryRun, open bool
	verdicts          map[finding.Verdict]*bool
}

func newPost() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "post [TARGET]",
		Short: "Post the accepted findings as one review on a pull or merge request",
		Long: "Post the accepted findings as one review on a pull or merge request.\n" +
			"It shows what it would send and asks first. With no TARGET it posts to the request of this branch.\n" +
			"The verdict and the message come from `ripple summary`, unless you give them as flags.",
	}
	target := addTargetFlags(cmd)
	p, flags := new(postFlags), cmd.Flags()
	flags.StringVarP(&p.message, "message", "m", "", "the `TEXT` that opens the review; - reads it from standard input")
	flags.BoolVarP(&p.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&p.dryRun, "dry-run", false, "only show what would be sent")
	addOpenFlag(cmd, &p.open)
	p.verdicts = map[finding.Verdict]*bool{
		finding.Approve:        flags.Bool("approve", false, "approve the request"),
		finding.RequestChanges: flags.Bool("request-changes", false, "request changes"),
		finding.Draft:          flags.Bool("draft", false, "leave the review as a draft that only you can see"),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cmd.SetContext(forge.OnWait(cmd.Context(), func(pause time.Duration) {
			fmt.Fprintf(cmd.ErrOrStderr(), "Waiting %s, as the server asks.\n", pause.Round(time.Second))
		}))
		submission, err := p.submission(cmd)
		if err != nil {
			return err
		}
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		return p.post(cmd, session, submission)
	}
	return cmd
}

func (p *postFlags) submission(cmd *cobra.Command) (s forge.Submission, err error) {
	for verdict, chosen := range p.verdicts {
		if *chosen && s.Verdict != "" {
			return s, errors.New("a review has one verdict; choose --approve, --request-changes or --draft")
		} else if *chosen {
			s.Verdict = verdict
		}
	}
	s.Comment, err = textOrInput(cmd, p.message)
	s.Typed = p.message != "-" // what is piped in may be a commit's message or a model's answer
	return s, err
}

func (p *postFlags) post(cmd *cobra.Command, session *app.Session, submission forge.Submission) error {
	saved, err := session.FindingsToShare(cmd.Context(), p.open)
	if err != nil {
		return err
	}
	concluded := app.SubmissionOf(saved)
	submission.Verdict = cmp.Or(submission.Verdict, concluded.Verdict)
	if !cmd.Flags().Changed("message") {
		submission.Comment = concluded.Comment
	}
	planPost := session.PlanPost
	if p.open {
		planPost = session.PlanPostAll
	}
	plan, err := planPost(cmd.Context(), saved, submission)
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), plan.Preview())
	switch {
	case plan.Empty() || p.dryRun:
		return nil
	case p.yes && plan.Moved && submission.Verdict == finding.Approve:
		return errors.New("not approved, because the request has been updated since you reviewed it; look at what is new, then post without --yes")
	case !p.yes:
		if agreed, err := confirm(cmd); !agreed {
			return err
		}
	}
	outcome, err := plan.Send(cmd.Context())
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), outcome)
	}
	return err
}
