package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/export"
	"ripple/internal/app/forge"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() { register(newThreads) }

func newThreads() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "threads [--pr N | --mr N | URL]",
		Short: "Print a request's description and its threads",
		Long: "Print a request's description and its threads, with their ids and your unsent replies.\n" +
			"With no target it takes the open request of this branch.",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := target.load(cmd, args)
		if err != nil {
			return err
		}
		if session, err = session.WholeRequest(cmd.Context()); err != nil {
			return err
		}
		r, err := session.Request(cmd.Context())
		if _, partial := errors.AsType[forge.StateError](err); partial {
			printNotes(cmd, []string{err.Error()})
		} else if err != nil {
			return err
		}
		drafts, err := r.Replies.List()
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, map[string]any{
				"version": 1, "title": r.Title, "description": r.Description, "author": r.Author, "url": r.Address,
				"threads": append([]forge.Thread{}, r.Threads...), "drafts": append([]finding.Reply{}, drafts...),
			})
		}
		printThreads(cmd.OutOrStdout(), r, drafts)
		return nil
	}
	return cmd
}

func printThreads(w io.Writer, r *app.Request, drafts []finding.Reply) {
	fmt.Fprintln(w, text.Line(r.Title+", by "+r.Author))
	printIndented(w, r.Description)
	for _, t := range r.Threads {
		where := cmp.Or(export.Where(finding.Finding{File: t.File, Line: t.Line, EndLine: t.EndLine}), "On the whole request")
		if t.Side == change.Old {
			where += " (old side)"
		}
		if t.Outdated {
			where += " (outdated)"
		}
		if t.Resolved {
			where += " (resolved)"
		}
		fmt.Fprintf(w, "\n%s  %s\n", t.ID, text.Line(where))
		for _, c := range t.Comments {
			printIndented(w, c.Author+": "+c.Body)
		}
		for _, draft := range drafts {
			if draft.Thread == t.ID {
				printDraft(w, draft)
			}
		}
	}
	for _, draft := range drafts {
		if !slices.ContainsFunc(r.Threads, func(t forge.Thread) bool { return t.ID == draft.Thread }) {
			fmt.Fprintf(w, "\n%s  (gone)\n", text.Line(draft.Thread))
			printDraft(w, draft)
		}
	}
}

func printDraft(w io.Writer, draft finding.Reply) {
	if draft.Resolve {
		printIndented(w, "(your next post resolves it)")
	} else {
		printIndented(w, "you (not sent yet): "+draft.Text)
	}
}
