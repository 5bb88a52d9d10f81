package prompt

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/llm/internal/evidence"
	"ripple/llm/internal/source"
	"ripple/llm/tokens"
)

// offerAlike says where else the edit that is shown is made.
func (g *gatherer) offerAlike() {
	var paths []string
	for _, u := range g.batch.Alike {
		paths = append(paths, u.File.Path)
	}
	if len(paths) > 0 {
		g.note(fmt.Sprintf("The same kind of edit is made in %s, not shown, in %s.", text.Count(len(paths), "more hunk"), some(slices.Compact(paths))))
	}
}

// offerRestOfChange says what else the change touches, so that the model reports nothing as missing that is done elsewhere.
func (g *gatherer) offerRestOfChange() {
	const mostFiles = 10
	all, _ := g.whole(g.ctx) // the checks report its failure
	var lines []string
	more := 0
	for _, file := range g.Change.Files {
		if len(lines) == mostFiles {
			more++
		} else if line := g.restOf(file, all.symbols[file.Path]); line != "" {
			lines = append(lines, line)
		}
	}
	if more > 0 {
		lines = append(lines, "- and up to "+text.Count(more, "more file"))
	}
	if len(lines) > 0 {
		g.aside("## The change also touches, outside these hunks\n" + strings.Join(lines, "\n"))
	}
}

// restOf describes what a changed file has beside the batch's hunks, or returns "".
func (g *gatherer) restOf(file *change.File, symbols []impact.Changed) string {
	if g.Files.Withheld(file.Path) {
		return ""
	}
	var names []string
	for _, s := range symbols {
		if !slices.ContainsFunc(g.radii, func(r impact.Radius) bool { return r.Symbol == s.Symbol }) {
			names = append(names, fmt.Sprintf("%s (%s)", s.Name, s.Change))
		}
	}
	switch {
	case len(names) > 0:
		return "- " + file.Path + ": " + some(names)
	case slices.ContainsFunc(g.batch.Units, func(u Unit) bool { return u.File == file }):
		return ""
	}
	return fmt.Sprintf("- %s (%s)", file.Path, file.Status)
}

// some lists the first few names, and counts the rest.
func some(names []string) string { return text.Some(names, 4) }

// offerCommits adds the newest messages: all their subjects, and their bodies as far as a small share of the budget goes.
func (g *gatherer) offerCommits() {
	const most, share = 8, 16
	if g.Change.Commits == nil {
		return
	}
	commits, _ := g.Change.Commits() // a history that cannot be read is no reason to stop a review
	commits = commits[max(len(commits)-most, 0):]
	var lines []string
	for _, commit := range commits {
		lines = append(lines, "- "+commit.Subject)
		body := source.Split(g.Files.Prose(strings.TrimSpace(commit.Body)))
		lines = append(lines, body[:tokens.Fit(body, g.Budget/share/len(commits))]...)
	}
	if len(lines) > 0 && !g.note("## Commit messages\n"+strings.Join(lines, "\n")) {
		g.miss("the commit messages", excerpt{}, span{})
	}
}

// offerChecks adds what the graph found wrong with these lines, and the places that it found broken.
func (g *gatherer) offerChecks() {
	const most = 6
	all, err := g.whole(g.ctx)
	g.check(err)
	var lines []string
	var checks []impact.Check
	for _, c := range all.checks {
		here := g.batch.Covers(c.Cause.Side, c.Cause.File, c.Cause.Line) || g.batch.Covers(c.Side, c.File, c.Line)
		if here && !g.Files.Withheld(c.File, c.Cause.File) {
			checks = append(checks, c)
		}
	}
	for _, c := range checks[:min(len(checks), most)] {
		lines = append(lines, fmt.Sprintf("- %s in %s: %s", c.Level, c.File, c.Message))
	}
	if len(checks) > most {
		lines = append(lines, fmt.Sprintf("- and %d more", len(checks)-most))
	}
	if len(lines) > 0 && !g.note("## The graph's checks, which the user has seen\n"+strings.Join(lines, "\n")) {
		g.miss("the graph's checks", excerpt{}, span{})
	}
	for _, c := range checks[:min(len(checks), most)] {
		if !g.batch.Covers(c.Side, c.File, c.Line) {
			g.add(excerpt{evidence.CallSite, c.Side, c.File, "named by the check " + c.Rule}, span{c.Line, c.Line})
		}
	}
}
