package mcp

import (
	"context"
	"fmt"
	"strings"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

func (v view) findings(ctx context.Context, _ paging) ([]string, error) {
	saved, err := v.CheckedFindings(ctx)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, f := range v.Narrow(saved.Findings()) {
		if v.policy.Conceals(f) || f.State == finding.Outdated {
			continue
		}
		lines = append(lines, headline(f))
		if f.State == finding.Open || f.State == finding.Accepted {
			lines = append(lines, indented(v.policy.Redact(f.Body))...)
		}
	}
	if len(lines) == 0 {
		return []string{"No findings."}, nil
	}
	return lines, nil
}

func headline(f finding.Finding) string {
	where := export.Where(f)
	if f.Side == change.Old {
		where += " (old side)"
	}
	return fmt.Sprintf("%s %s %s %s, from the %s: %s", f.ID, f.State, f.Severity, where, f.Source, f.Title)
}

type commentArguments struct {
	File       string           `json:"file"`
	Line       int              `json:"line,omitempty" jsonschema:"leave it out for the whole file"`
	EndLine    int              `json:"end_line,omitempty"`
	Side       change.Side      `json:"side,omitempty" jsonschema:"old for the code before the change"`
	Severity   finding.Severity `json:"severity,omitempty" jsonschema:"critical, major, minor or nit"`
	Title      string           `json:"title,omitempty" jsonschema:"one line; by default the first of body"`
	Body       string           `json:"body,omitempty" jsonschema:"Markdown"`
	Suggestion string           `json:"suggestion,omitempty" jsonschema:"code to replace the lines with"`
}

func (v view) comment(ctx context.Context, r commentArguments) (string, error) {
	if file := v.fromRoot(r.File); v.policy.Withholds(file) { // the answer, and any refusal, would tell of its lines
		return "", fmt.Errorf("%s is withheld: %s", file, v.policy.Why(file))
	}
	saved, err := v.Findings()
	if err != nil {
		return "", err
	}
	f, err := v.Comment(ctx, saved, finding.Finding{
		File: v.fromRoot(r.File), Line: r.Line, EndLine: r.EndLine, Side: r.Side, Source: finding.Model,
		Severity: r.Severity, Title: r.Title, Body: r.Body, Suggestion: r.Suggestion,
	})
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(headline(f) + "\n" + f.Dropped.Note()), nil
}
