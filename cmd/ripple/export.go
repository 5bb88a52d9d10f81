package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/brief"
	"ripple/internal/app/export"
	"ripple/internal/app/review"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func init() { register(newExport) }

func exportFormats() []string {
	return []string{"markdown", "json", "sarif", "rdjson", "github", "gitlab", "codequality", "annotations", "patch", "briefing"}
}

type exportFlags struct {
	format, forge string
	ids           []string
	open          bool
}

func newExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [TARGET] [-- PATH...]",
		Short: "Print the accepted findings, as Markdown or for another tool",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	e, flags := new(exportFlags), cmd.Flags()
	flags.StringVar(&e.format, "format", "markdown", "the `FORMAT`: "+list(exportFormats()))
	flags.StringVar(&e.forge, "forge", "", "write suggestions and links for this `FORGE`: github or gitlab (default: the remote's)")
	flags.StringSliceVar(&e.ids, "id", nil, "print only the finding with this `ID`, accepted or not")
	addOpenFlag(cmd, &e.open)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *asJSON {
			e.format = "json"
		}
		if _, err := oneOf("--format", e.format, exportFormats()); err != nil {
			return err
		}
		if _, err := oneOf("--forge", cmp.Or(e.forge, "github"), []export.Dialect{export.GitHub, export.GitLab, export.Gitea}); err != nil {
			return err
		}
		session, err := target.open(cmd, args)
		if err != nil {
			return err
		}
		if e.format == "briefing" {
			return writeBriefing(cmd, session)
		}
		saved, err := session.FindingsToShare(cmd.Context(), e.open)
		if err != nil {
			return err
		}
		if session.Round() > 0 { // those who read the review know the lines of the whole change
			session = session.Whole()
			if saved, err = saved.Follow(session.Change); err != nil {
				return err
			}
		}
		findings, err := e.choose(cmd, session, saved)
		if err != nil {
			return err
		}
		noteDropped(cmd, findings...)
		return e.write(cmd, session, saved, findings)
	}
	return cmd
}

func addOpenFlag(cmd *cobra.Command, open *bool) {
	cmd.Flags().BoolVar(open, "include-open", false, "include the findings that are neither accepted nor rejected, as in CI")
}

func (e *exportFlags) choose(cmd *cobra.Command, session *app.Session, saved *review.Review) ([]finding.Finding, error) {
	var chosen []finding.Finding
	for _, id := range e.ids {
		f, ok := saved.Finding(id)
		if !ok {
			return nil, fmt.Errorf("this change has no finding %q; `ripple findings` lists them", id)
		}
		chosen = append(chosen, f)
	}
	if len(chosen) > 0 {
		return chosen, nil
	}
	chosen = session.Narrow(saved.Shared(e.open))
	if lines := app.LeftOut(saved); len(lines) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), strings.Join(lines, "\n"))
	} else if len(chosen) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No finding is accepted. `ripple findings` lists them, and `ripple accept ID` accepts one.")
	}
	return chosen, nil
}

func (e *exportFlags) write(cmd *cobra.Command, session *app.Session, saved *review.Review, findings []finding.Finding) error {
	if e.format == "github" || e.format == "gitlab" {
		e.forge = e.format
	}
	style := session.StyleFor(export.Dialect(e.forge))
	submission, markdown := app.SubmissionOf(saved), func() string { return session.Document(style, saved, findings) }
	if len(e.ids) > 0 { // these are no whole review
		submission, markdown = export.Submission{}, func() string { return style.Markdown(findings...) }
	}
	switch e.format {
	case "markdown":
		_, err := io.WriteString(exactOutput(cmd), markdown())
		return err
	case "patch":
		return writeSuggestions(cmd, session, findings)
	}
	diffs, err := export.DiffsOf(session.Change, findings)
	if err != nil {
		return err
	}
	if e.format == "annotations" {
		_, err := io.WriteString(cmd.OutOrStdout(), export.Annotations(findings, diffs))
		return err
	}
	value, err := e.value(cmd.Context(), session, style, submission, findings, diffs)
	if err != nil {
		return err
	}
	return printJSON(cmd, value)
}

func (e *exportFlags) value(ctx context.Context, session *app.Session, style export.Style, submission export.Submission, findings []finding.Finding, diffs export.Diffs) (any, error) {
	switch e.format {
	case "sarif":
		return export.SARIF(findings, diffs, session.Change.Head)
	case "codequality":
		return export.CodeQuality(findings, diffs), nil
	case "rdjson":
		return style.RDJSON(findings, diffs), nil
	case "github":
		review, err := style.GitHubReview(findings, diffs, session.Change.HeadCommit, submission)
		if len(review.Left) > 0 {
			return nil, errors.New("the findings outside the diff do not fit in one review; use `ripple post`, which sends several")
		}
		return review, err
	case "gitlab":
		return style.GitLabNotes(findings, diffs, session.GitLabVersion(ctx), submission)
	}
	return export.JSON(findings), nil
}

func writeSuggestions(cmd *cobra.Command, session *app.Session, findings []finding.Finding) error {
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.State == finding.Outdated })
	patch, skipped := export.Patch(findings, session.Change.Head)
	for _, why := range skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(why.Error()))
	}
	_, err := io.WriteString(exactOutput(cmd), patch)
	return err
}

func writeBriefing(cmd *cobra.Command, session *app.Session) error {
	report, err := session.Impact(cmd.Context(), app.DefaultDepth)
	if err != nil {
		return err
	}
	printNotes(cmd, report.Notes)
	_, err = io.WriteString(exactOutput(cmd), export.Briefing(brief.Of(session.Change, report).Short()))
	return err
}
