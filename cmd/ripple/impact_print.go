package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/internal/app/brief"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

const (
	// hubCallers is the number of callers under one symbol above which they are grouped by folder and counted.
	hubCallers = 20
	// fewNames is how many items of a long list are named.
	fewNames = 5
	// longCommand is the length above which a test command would bury the report.
	longCommand = 2000
)

// impactPrinter writes a report for people.
type impactPrinter struct {
	out    io.Writer
	report *impact.Report
	all    bool
	brief  bool
}

func (p impactPrinter) line(depth int, format string, args ...any) {
	fmt.Fprintln(p.out, strings.Repeat("  ", depth)+text.Line(fmt.Sprintf(format, args...)))
}

func (p impactPrinter) section(title string) { fmt.Fprintf(p.out, "\n%s\n", title) }

// briefing prints one screen. Ahead of the details, it lists every check and every contract.
func (p impactPrinter) briefing(b brief.Briefing) {
	p.line(0, "%s", b.Figures)
	p.line(0, "%s", b.Risk)
	for _, s := range b.Sections {
		if p.brief || !p.all && s.Title != brief.Checks && s.Title != brief.Contracts {
			s = s.Short()
		}
		p.section(s.Title)
		for _, item := range s.Items {
			p.line(1, "%s", item)
		}
		if s.More > 0 {
			p.line(1, "and %d more; `ripple impact --all` lists them", s.More)
		}
	}
}

func (p impactPrinter) print(b brief.Briefing) {
	r := p.report
	p.line(0, "%s", b.Title)
	if len(r.Files) == 0 {
		p.line(0, "Nothing has changed.")
		return
	}
	if p.briefing(b); p.brief {
		return
	}
	p.section("Files")
	for _, f := range r.Files {
		p.file(f)
	}
	if len(r.Symbols) > 0 {
		p.section("Symbols")
	}
	for _, s := range r.Symbols {
		p.symbol(s)
	}
	if len(r.TestCommands) > 0 {
		p.section("Run the tests that reach the change")
	}
	for _, command := range r.TestCommands {
		if len(command) > longCommand && !p.all {
			command = "# " + strings.Join(strings.Fields(command)[:3], " ") + " … is " + text.Count(len(command), "character") + " long; --all prints it."
		}
		p.line(1, "%s", command)
	}
	if len(r.TestCommands) > 0 && slices.ContainsFunc(r.Symbols, func(s impact.Radius) bool { return s.MoreTests }) {
		p.line(1, "# Not every chain of calls could be followed, so other tests may reach it too.")
	}
}

func (p impactPrinter) file(f impact.File) {
	name, notes := f.Path, []string{string(f.Status)}
	if f.OldPath != "" {
		name = f.OldPath + " -> " + f.Path
	}
	if d, err := f.Diff(); err == nil && d.Binary {
		notes = append(notes, "binary")
	} else if err == nil {
		notes = append(notes, fmt.Sprintf("+%d -%d", d.Added, d.Deleted))
		if d.NotUTF8 {
			notes = append(notes, "not UTF-8")
		}
	}
	switch {
	case !f.Analysed:
		notes = append(notes, "not analysed")
	case f.Unscored:
		notes = append(notes, fmt.Sprintf("partly analysed, risk %d or more", f.Risk))
	default:
		notes = append(notes, fmt.Sprintf("risk %d", f.Risk))
	}
	p.line(1, "%s  (%s)", name, strings.Join(notes, ", "))
	var runs []string
	for i := 0; i < len(f.Uncovered); i++ {
		first := f.Uncovered[i]
		for i+1 < len(f.Uncovered) && f.Uncovered[i+1] == f.Uncovered[i]+1 {
			i++
		}
		runs = append(runs, strings.TrimSuffix(fmt.Sprintf("%d-%d", first, f.Uncovered[i]), fmt.Sprint("-", first)))
	}
	if len(runs) > 0 {
		p.line(2, "changed lines that no test ran: %s", strings.Join(runs, ", "))
	}
}

func (p impactPrinter) symbol(s impact.Radius) {
	printRow(p.out, 1, s.Name, s.File, s.Line, string(s.Kind), changeWords(s.Changed))
	if s.Change == impact.Cosmetic && !p.all || s.TestCase && len(s.Callers) == 0 {
		return
	}
	p.line(2, "%s", riskWords(s.Risk))
	if s.Before.Signature != s.Signature && s.Before.Signature != "" {
		p.line(2, "was: %s", s.Before.Signature)
		p.line(2, "now: %s", s.Signature)
	}
	p.list("inherits or implements", s.Hierarchy.Supers)
	p.list("implemented or extended by", s.Hierarchy.Subs)
	if len(s.Callers) == 0 && len(s.Unread) == 0 && !s.Partial && !s.IsCallback() {
		p.line(2, "no callers in this repository")
	}
	children := map[int][]int{}
	for i, c := range s.Callers {
		children[c.Parent] = append(children[c.Parent], i)
	}
	p.callers(s.Callers, children, -1, 2)
	printUnread(p.out, 2, s.Unread, p.all)
	var tests, entries []string
	for _, test := range s.Tests {
		tests = append(tests, test.Name)
	}
	for _, entry := range s.Entries {
		entries = append(entries, fmt.Sprintf("%s (%s:%d)", entry.Label, entry.File, entry.Line))
	}
	p.names("tests", tests)
	p.names("entry points", entries)
}

func (p impactPrinter) list(label string, relatives []symbol.Relative) {
	var names []string
	for _, k := range relatives {
		names = append(names, fmt.Sprintf("%s (%s:%d)", k.Name, k.File, k.Line))
	}
	p.names(label, names)
}

func (p impactPrinter) names(label string, names []string) {
	switch {
	case len(names) == 0:
	case p.all:
		p.line(2, "%s: %s", label, strings.Join(names, ", "))
	default:
		p.line(2, "%s: %s", label, firstFew(names))
	}
}

// callers prints the callers under one parent: product code first, then tests, then guesses. Too many are counted.
func (p impactPrinter) callers(all []impact.Caller, children map[int][]int, parent, depth int) {
	var product, tests, guesses []int
	for _, i := range children[parent] {
		switch c := all[i]; {
		case c.Confidence == symbol.Possible:
			guesses = append(guesses, i)
		case c.From.Test:
			tests = append(tests, i)
		default:
			product = append(product, i)
		}
	}
	for _, group := range []struct {
		noun    string
		members []int
		limit   int
	}{{"caller", product, hubCallers}, {"test caller", tests, fewNames}, {"possible caller", guesses, fewNames}} {
		if len(group.members) > group.limit && !p.all {
			p.line(depth, "%s: %s", text.Count(len(group.members), group.noun), byFolder(all, group.members))
			continue
		}
		for _, i := range group.members {
			c := all[i]
			printRow(p.out, depth, c.From.Name, c.Path(), c.Line, append(edgeNotes(c.Edge), updateWords(c))...)
			p.callers(all, children, i, depth+1)
		}
	}
}

// byFolder counts callers by their folder, or by their file if they share one folder.
func byFolder(all []impact.Caller, members []int) string {
	folders, files := map[string]int{}, map[string]int{}
	for _, i := range members {
		folders[path.Dir(all[i].Path())+"/"]++
		files[all[i].Path()]++
	}
	if len(folders) == 1 {
		folders = files
	}
	names := slices.SortedFunc(maps.Keys(folders), func(a, b string) int { return cmp.Or(folders[b]-folders[a], strings.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, folders[name])
	}
	return firstFew(names)
}

func updateWords(c impact.Caller) string {
	switch {
	case c.Side == change.Old:
		return "removed"
	case c.Updated:
		return "updated"
	}
	return ""
}

func changeWords(c impact.Changed) string {
	switch c.Change {
	case impact.Renamed:
		return "renamed from " + c.Before.Name
	case impact.Moved:
		return fmt.Sprintf("moved from %s:%d", c.Before.File, c.Before.Line)
	case impact.Signature, impact.Body:
		return string(c.Change) + " changed"
	case impact.Cosmetic:
		return "comments or layout only"
	}
	return string(c.Change)
}

func riskWords(r impact.Risk) string {
	if len(r.Reasons) == 0 {
		return fmt.Sprintf("risk %d/10", r.Score)
	}
	return fmt.Sprintf("%s: risk %d/10", strings.Join(r.Reasons, "; "), r.Score)
}

// firstFew names the start of a list, and counts the rest.
func firstFew(names []string) string { return text.Line(text.Some(names, fewNames)) }
