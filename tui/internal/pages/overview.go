package pages

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/internal/change"
	"ripple/internal/impact"
	"ripple/internal/review"
	"ripple/internal/symbol"
	"ripple/themes"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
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
	// Request and Report are nil until they are known.
	Request    *Request
	Report     *impact.Report
	Summary    review.Summary
	Summarised bool
	ReviewKey  string

	// Visit goes to any code, and Reveal to a line in the diff.
	Visit  func(place impact.Place, name, note string)
	Reveal func(impact.Place)
}

// Page puts what needs attention first.
func (o *Overview) Page(width int) []pager.Row {
	s := &sheet{width: min(width, 120)}
	o.title(s)
	if o.Report == nil {
		s.heading("Risk")
		s.text(ui.Muted, "The graph is still checking the change…")
	} else {
		o.risk(s)
		o.checks(s)
		o.radius(s)
		o.symbols(s)
	}
	if o.Summarised {
		s.heading("The model's summary", ui.Risk(o.Summary.Score).Textf("risk %d/10", o.Summary.Score))
		s.add(markdown.Parse(o.Summary.Text).Render(s.width)...)
	} else {
		s.heading("Summary")
		s.text(ui.Muted, o.ReviewKey+" has a model review and summarise the whole change.")
	}
	o.story(s)
	return s.rows
}

func (o *Overview) title(s *sheet) {
	switch {
	case o.Request != nil:
		s.add(ui.Line{ui.Strong.Text(o.Request.Title), ui.Muted.Text("  " + o.Request.Author)}.Wrap(s.width)...)
	case len(o.Commits) == 1:
		s.text(ui.Strong, o.Commits[0].Subject)
	}
	figures := ui.Line{ui.Plain.Text(o.Change.Title), ui.Muted.Text(" · " + ui.Count(o.Totals.Files, "file"))}
	s.add(figures.Then(ui.Stat(o.Totals.Added, o.Totals.Deleted)...).Wrap(s.width)...)
	s.text(ui.Muted, strings.Join(o.Change.Notes, "\n"))
	s.text(ui.Warning, strings.Join(o.Warnings, "\n"))
}

func (o *Overview) risk(s *sheet) {
	risk := o.Report.Risk
	tone := ui.Risk(risk.Score)
	s.heading("Risk", tone.Repeat("■", risk.Score), ui.Border.Repeat("■", 10-risk.Score), tone.Textf(" %d/10", risk.Score))
	for _, reason := range risk.Reasons {
		s.add(ui.Indent(ui.Paragraphs(ui.Plain, reason, s.width-2), ui.Faint.Text("• "), ui.Space(2))...)
	}
	unread := 0
	for _, f := range o.Report.Files {
		if !f.Analysed {
			unread++
		}
	}
	if unread > 0 {
		s.text(ui.Muted, fmt.Sprintf("Callers are unknown for %s that the graph cannot read.", ui.Count(unread, "file")))
	}
	if o.Report.Partial {
		s.text(ui.Warning, "The search was cut short, so there may be more callers and breaks.")
	}
}

func (o *Overview) checks(s *sheet) {
	const most = 100
	if len(o.Report.Checks) == 0 {
		s.heading("Checks", ui.Good.Text("✓ no break found"))
		return
	}
	s.heading("Checks", ui.Muted.Textf("%s, %s", ui.Count(o.Totals.Breaks, "break"), ui.Count(len(o.Report.Checks)-o.Totals.Breaks, "warning")))
	checks := slices.SortedStableFunc(slices.Values(o.Report.Checks), func(a, b impact.Check) int { return cmp.Compare(a.Level, b.Level) })
	for _, c := range checks[:min(len(checks), most)] {
		line := ui.Line{ui.Level(c.Level)}.Fit(10).Then(ui.Accent.Text(ui.Place(c.File, c.Line)), ui.Plain.Text("  "+c.Message))
		s.link(line, func() { o.Visit(c.Place, ui.LastName(c.Symbol), c.Message) })
	}
	s.more(len(checks) - most)
}

func (s *sheet) more(n int) {
	if n > 0 {
		s.add(ui.Line{ui.Faint.Textf("and %d more; `ripple impact` lists them all", n)})
	}
}

// area is one package's share of the blast radius: its changed symbols, and the uses that lead to any.
type area struct {
	folder                          string
	changed, direct, further, tests int
	first                           impact.Place
}

func (a *area) total() int { return a.changed + a.direct + a.further + a.tests }

func areasOf(report *impact.Report) []*area {
	byFolder, seen := map[string]*area{}, map[impact.Place]bool{}
	at := func(place impact.Place) *area {
		folder := path.Dir(place.File) + "/"
		if byFolder[folder] == nil {
			byFolder[folder] = &area{folder: folder, first: place}
		}
		return byFolder[folder]
	}
	var uses []impact.Caller
	for _, radius := range report.Symbols {
		at(impact.Place{File: radius.File, Line: radius.Line, Side: radius.Side}).changed++
		uses = append(uses, radius.Callers...)
	}
	slices.SortStableFunc(uses, func(a, b impact.Caller) int { return a.Depth - b.Depth })
	for _, use := range uses {
		place := impact.Place{File: use.File, Line: use.Line, Side: use.Side}
		switch {
		case seen[place] || use.Confidence == symbol.Possible:
			continue
		case use.From.Test:
			at(place).tests++
		case use.Depth == 1:
			at(place).direct++
		default:
			at(place).further++
		}
		seen[place] = true
	}
	return slices.SortedFunc(maps.Values(byFolder), func(a, b *area) int {
		return cmp.Or(b.total()-b.tests-a.total()+a.tests, b.tests-a.tests, cmp.Compare(a.folder, b.folder))
	})
}

// radius draws a bar for each package: what changed in it, and how much of it leads to the change.
func (o *Overview) radius(s *sheet) {
	const most, figures = 16, 28
	areas := areasOf(o.Report)
	if len(areas) == 0 {
		return
	}
	tones := [...]ui.Style{ui.Warning, ui.Accent, ui.Moved, {Fg: themes.Faint}}
	marks := [...]string{"█", "▓", "▒", "░"}
	s.heading("Blast radius by package", ui.Muted.Text(ui.Count(len(areas), "package")))
	largest, names := 1, 8
	for _, a := range areas[:min(len(areas), most)] {
		largest, names = max(largest, a.total()), max(names, min(len(a.folder), s.width/3))
	}
	room := max(s.width-names-figures-2, 4)
	head := ui.Line{ui.Space(names + 1)}
	for i, word := range [...]string{"change", "direct", "deeper", "tests"} {
		head = append(head, tones[i].Textf("%7s", word))
	}
	s.add(head)
	for _, a := range areas[:min(len(areas), most)] {
		line, bar := ui.Line{ui.Plain.Text(a.folder)}.ClipStart(names).Fit(names+1), ui.Line{ui.Space(1)}
		for i, n := range [...]int{a.changed, a.direct, a.further, a.tests} {
			if n == 0 {
				line = append(line, ui.Faint.Textf("%7s", "·"))
				continue
			}
			line = append(line, tones[i].Textf("%7d", n))
			bar = append(bar, tones[i].Repeat(marks[i], max(n*min(room-3, 2*largest)/largest, 1)))
		}
		s.link(line.Then(bar...), func() { o.Visit(a.first, "", "in "+a.folder) })
	}
	s.more(len(areas) - most)
}

func (o *Overview) symbols(s *sheet) {
	const most = 10
	symbols := slices.SortedStableFunc(slices.Values(o.Report.Symbols), func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score })
	if len(symbols) > 0 {
		s.heading("Riskiest symbols", ui.Muted.Textf("%d changed", len(symbols)))
	}
	for _, r := range symbols[:min(len(symbols), most)] {
		line := ui.Line{ui.Risk(r.Risk.Score).Textf("▲%-2d ", r.Risk.Score), ui.Plain.Text(r.Name), ui.Muted.Textf(" %s", r.Change)}
		if len(r.Risk.Reasons) > 0 {
			line = append(line, ui.Faint.Text(" · "+r.Risk.Reasons[0]))
		}
		place := ui.Line{ui.Faint.Text("  " + ui.Place(r.File, r.Line))}.ClipStart(s.width / 3)
		s.link(ui.Spread(line, place, s.width), func() { o.Reveal(impact.Place{File: r.File, Line: r.Line, Side: r.Side}) })
	}
	s.more(len(symbols) - most)
}

// story adds what the authors say of the change, and the commands that test it.
func (o *Overview) story(s *sheet) {
	if o.Request != nil {
		s.heading("Description")
		s.add(o.Request.Description.Render(s.width)...)
		for _, thread := range o.Request.Threads {
			s.add(thread.Draw(s.width, false, nil)...)
		}
	}
	if len(o.Commits) > 0 {
		s.heading("Commits", ui.Muted.Textf("%d", len(o.Commits)))
		s.commits(o.Commits)
	}
	if o.Report != nil && len(o.Report.TestCommands) > 0 {
		s.heading("Tests that reach the change")
		for _, command := range o.Report.TestCommands {
			s.add(ui.Line{ui.Plain.Text(command)}.Fold(s.width)...)
		}
	}
}
