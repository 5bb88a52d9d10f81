package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app"
)

// listedCommits is how many of a change's commits are described, the newest.
const listedCommits = 20

func (v view) change(ctx context.Context, _ paging) ([]string, error) {
	c := v.Change
	lines := slices.Concat([]string{c.Title}, c.Notes)
	if request, _ := v.Request(ctx); request != nil { // the notes say why a request's own words are unknown
		lines = append(lines, indented(v.policy.Redact(request.Description))...)
	}
	commits, err := c.Commits()
	if err != nil {
		return nil, err
	}
	lines = append(lines, fmt.Sprintf("## Files: %d", len(c.Files)))
	for _, file := range c.Files {
		diff, err := file.Diff()
		if err != nil {
			return nil, err
		}
		line := fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, diff.Added, diff.Deleted)
		if file.OldPath != "" {
			line += ", was " + file.OldPath
		}
		if why := v.policy.Why(file.Path); why != "" {
			line += " (withheld: " + why + ")"
		} else if diff.Folded != "" {
			line += " (" + diff.Folded + ")"
		}
		lines = append(lines, line)
	}
	lines = append(lines, fmt.Sprintf("## Commits: %d", len(commits)))
	for _, commit := range commits[max(len(commits)-listedCommits, 0):] {
		lines = append(lines, fmt.Sprintf("%.7s %s", commit.ID, commit.Subject))
		lines = append(lines, indented(v.policy.Redact(commit.Body))...) // whole, as a page's end could halve a secret
	}
	return lines, nil
}

func indented(block string) (lines []string) {
	for line := range strings.Lines(block) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

func (v view) checks(ctx context.Context, _ paging) ([]string, error) {
	report, err := v.Impact(ctx, app.DefaultDepth)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, c := range report.Checks {
		message := c.Message
		if v.policy.Withholds(c.File, c.Cause.File) {
			message = "withheld"
		}
		lines = append(lines, fmt.Sprintf("%s %s %s:%d: %s (caused at %s:%d)", c.Level, c.Rule, c.File, c.Line, message, c.Cause.File, c.Cause.Line))
	}
	if len(lines) == 0 {
		lines = []string{"The graph finds nothing broken."}
	}
	if report.Partial {
		lines = slices.Insert(lines, 0, "Partial: the search ran out of budget, so there may be more.")
	}
	for _, file := range report.Files {
		if !file.Analysed {
			lines = append(lines, file.Path+" is not analysed.")
		} else if file.Unscored {
			lines = append(lines, file.Path+" is only partly analysed.")
		}
	}
	for _, u := range report.UnreadAtRisk() {
		if !v.policy.Withholds(u.File) {
			lines = append(lines, fmt.Sprintf("%s:%d is unread (%s), and may use what changed.", u.File, u.Line, u.Why))
		}
	}
	return lines, nil
}
