package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// Request is what a pull or merge request says of itself, and the threads on it as a whole.
type Request struct {
	Title, Author string
	Description   markdown.Text
	Threads       []*card.Card
}

// Overview is the whole change at a glance.
type Overview struct {
	Change   *change.Change
	Totals   chrome.Totals
	Warnings []string
	Commits  []change.Commit
	// InCommits holds the breaks that the commits have and the working tree does not.
	InCommits []impact.Check
	// Request and Report are nil until they are known.
	Request    *Request
	Report     *impact.Report
	Summary    review.Summary
	Summarised bool
	ReviewKey  string
}

// Page opens with what the author says of the change, and then puts what needs attention first.
func (o *Overview) Page(width int) []pager.Row {
	s := &sheet{width: min(width, 120)}
	o.title(s)
	o.description(s)
	o.breaksInCommits(s)
	if o.Summarised {
		s.heading("The model's summary", ui.Risk(o.Summary.Score).Textf("risk %d/10", o.Summary.Score))
		s.add(markdown.Parse(o.Summary.Text).Render(s.width)...)
	}
	if o.Report == nil {
		s.heading("Risk")
		s.text(ui.Muted, "Still checking the change…")
	} else {
		o.risk(s)
		o.checks(s)
		s.briefing(o.Report)
		o.radius(s)
		o.symbols(s)
		o.entries(s)
	}
	if !o.Summarised {
		s.heading("Summary")
		s.text(ui.Muted, o.ReviewKey+" asks a model to review and summarise the whole change.")
	}
	o.appendix(s)
	return s.rows
}

func (o *Overview) title(s *sheet) {
	switch {
	case o.Request != nil:
		s.add(ui.Line{ui.Strong.Text(o.Request.Title), ui.Muted.Text("  " + o.Request.Author)}.Wrap(s.width)...)
	case len(o.Commits) == 1:
		s.text(ui.Strong, o.Commits[0].Subject)
	}
	figures := ui.Line{ui.Plain.Text(o.Change.Title), ui.Muted.Text(" · " + text.Count(o.Totals.Files, "file"))}
	s.add(figures.Then(ui.Stat(o.Totals.Added, o.Totals.Deleted)...).Wrap(s.width)...)
	s.text(ui.Muted, strings.Join(o.Change.Notes, "\n"))
	s.text(ui.Warning, strings.Join(o.Warnings, "\n"))
}

func (o *Overview) risk(s *sheet) {
	risk := o.Report.Risk
	tone := ui.Risk(risk.Score)
	s.heading("Risk", tone.Repeat("■", risk.Score), ui.Faint.Repeat("□", 10-risk.Score), tone.Textf(" %d/10", risk.Score))
	for _, reason := range risk.Reasons[:min(len(risk.Reasons), 1)] {
		s.add(ui.Indent(ui.Paragraphs(ui.Plain, reason, s.width-2), ui.Faint.Text("• "), ui.Space(2))...)
	}
	if n := o.Totals.Uncovered; n > 0 {
		s.text(ui.Warning, fmt.Sprintf("No test ran %s; the diff marks them with %s.", text.Count(n, "added line"), ui.NotRun))
	}
	s.text(ui.Warning, strings.Join(o.Report.Notes, "\n"))
}

func (o *Overview) checks(s *sheet) {
	const most = 100
	if len(o.Report.Checks) == 0 {
		s.heading("Checks", ui.Good.Text("✓ no break found"))
		return
	}
	s.heading("Checks", ui.Muted.Textf("%s, %s", text.Count(o.Totals.Breaks, "break"), text.Count(len(o.Report.Checks)-o.Totals.Breaks, "warning")))
	checks := slices.SortedStableFunc(slices.Values(o.Report.Checks), func(a, b impact.Check) int { return cmp.Compare(a.Level, b.Level) })
	for _, c := range checks[:min(len(checks), most)] {
		s.check(c.InChange())
	}
	s.more(len(checks) - most)
}

func (s *sheet) check(c impact.Check) {
	const indent = 10
	rows := ui.Line{ui.Accent.Text(ui.Place(c.File, c.Line)), ui.Plain.Text("  " + c.Message)}.Wrap(s.width - indent)
	s.link(ui.Line{ui.Level(c.Level)}.Fit(indent).Then(rows[0]...), intent.Show{Place: c.Place, Name: ui.LastName(c.Symbol), Note: c.Message})
	s.add(ui.Indent(rows[1:], ui.Space(indent), ui.Space(indent))...)
}

func (s *sheet) more(n int) {
	if n > 0 {
		s.add(ui.Line{ui.Faint.Textf("and %d more; `ripple impact` lists them all", n)})
	}
}

func (o *Overview) symbols(s *sheet) {
	const most = 10
	symbols := slices.SortedStableFunc(slices.Values(o.Report.Symbols), func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score })
	if len(symbols) > 0 {
		s.heading("Riskiest symbols", ui.Muted.Textf("%d changed", len(symbols)))
	}
	for _, r := range symbols[:min(len(symbols), most)] {
		line := ui.Line{ui.Risk(r.Risk.Score).Textf("▲%-2d ", r.Risk.Score), ui.Plain.Text(r.Name), ui.Muted.Textf(" %s", r.Change)}
		if len(r.Risk.Reasons) > 0 && r.Risk.Reasons[0] != string(r.Change) {
			line = append(line, ui.Faint.Text(" · "+r.Risk.Reasons[0]))
		}
		s.linkTo(line, r.Symbol, intent.JumpToLine{Place: impact.Place{File: r.File, Line: r.Line, Side: r.Side}})
	}
	s.more(len(symbols) - most)
}

// entries lists the ways into the program that lead to a changed symbol.
func (o *Overview) entries(s *sheet) {
	const most = 10
	var entries []impact.Entry
	seen := map[impact.Entry]bool{}
	for _, r := range o.Report.Symbols {
		for _, e := range r.Entries {
			if r.Side != change.Old && !seen[e] {
				seen[e], entries = true, append(entries, e)
			}
		}
	}
	if len(entries) > 0 {
		s.heading("Entry points that reach it", ui.Muted.Textf("%d", len(entries)))
	}
	for _, e := range entries[:min(len(entries), most)] {
		line := ui.Line{ui.Muted.Textf("%-7s ", e.EntryKind), ui.Plain.Text(e.Label)}
		s.linkTo(line, e.Symbol, intent.Show{
			Place: impact.Place{File: e.File, Line: e.Line, Side: change.New}, Name: ui.LastName(e.Name), Note: "entry point " + e.Label,
		})
	}
	s.more(len(entries) - most)
}

// linkTo adds a row that ends in a symbol's place.
func (s *sheet) linkTo(line ui.Line, to symbol.Symbol, open intent.Intent) {
	place := ui.Line{ui.Faint.Text(ui.Place(to.File, to.Line))}.ClipStart(s.width / 3)
	s.link(ui.Spread(line, append(ui.Line{ui.Space(2)}, place...), s.width), open)
}

// description is the request's text, or else the commits' messages. Of many commits it gives only the first subjects,
// so that the checks stay near the top.
func (o *Overview) description(s *sheet) {
	switch {
	case o.Request != nil:
		s.add(nil)
		s.add(o.Request.Description.Render(s.width)...)
	case len(o.Commits) == 1:
		if body := strings.TrimSpace(o.Commits[0].Body); body != "" {
			s.add(nil)
			s.text(ui.Plain, body)
		}
	case len(o.Commits) > fewCommits:
		s.heading("What the commits say")
		for _, c := range o.Commits[:fewCommits] {
			s.add(byline(c)[:1].Then(ui.Strong.Text(c.Subject)).Clip(s.width))
		}
		s.text(ui.Faint, fmt.Sprintf("and %d more, in full below", len(o.Commits)-fewCommits))
	case len(o.Commits) > 0:
		s.heading("Commits", ui.Muted.Textf("%d", len(o.Commits)))
		s.commits(o.Commits)
	}
}

const fewCommits = 5

func (o *Overview) breaksInCommits(s *sheet) {
	const most = 20
	if len(o.InCommits) == 0 {
		return
	}
	s.heading("Commit before you push", ui.Bad.Text("only uncommitted work fixes "+text.Count(len(o.InCommits), "break")))
	for _, c := range o.InCommits[:min(len(o.InCommits), most)] {
		s.check(c)
	}
	if more := len(o.InCommits) - most; more > 0 {
		s.text(ui.Faint, fmt.Sprintf("and %d more", more))
	}
}

// appendix adds the request's threads, the commits that the description left out, and the commands that test the change.
func (o *Overview) appendix(s *sheet) {
	if o.Request != nil && len(o.Request.Threads) > 0 {
		s.heading("Discussion")
		for _, thread := range o.Request.Threads {
			s.add(thread.Draw(s.width, true, nil)...)
		}
	}
	if len(o.Commits) > fewCommits || o.Request != nil && len(o.Commits) > 0 {
		s.heading("Commits", ui.Muted.Textf("%d", len(o.Commits)))
		s.commits(o.Commits)
	}
	if o.Report != nil && len(o.Report.TestCommands) > 0 {
		s.heading("Tests that reach the change", ui.Muted.Text("open a command to copy it"))
		for _, command := range o.Report.TestCommands {
			s.link(ui.Line{ui.Faint.Text("$ "), ui.Plain.Text(command)}, intent.Copy{What: "the command", Text: command})
		}
	}
}
