package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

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
		Use:   "threads (--pr N | --mr N | URL)",
		Short: "Print a request's description and its threads",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := target.load(cmd, args)
		if err != nil {
			return err
		}
		r, err := session.Request(cmd.Context())
		if err != nil || r == nil {
			return cmp.Or(err, errors.New("only a request has threads; name one with --pr N, --mr N or its address"))
		}
		if *asJSON {
			return printJSON(cmd, map[string]any{
				"version": 1, "title": r.Title, "description": r.Description, "author": r.Author, "url": r.Address,
				"threads": append([]forge.Thread{}, r.Threads...),
			})
		}
		printThreads(cmd.OutOrStdout(), r)
		return nil
	}
	return cmd
}

func printThreads(w io.Writer, r *app.Request) {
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
		fmt.Fprintf(w, "\n%s\n", text.Line(where))
		for _, c := range t.Comments {
			printIndented(w, c.Author+": "+c.Body)
		}
	}
}
