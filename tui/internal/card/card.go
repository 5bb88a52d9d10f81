// Package card draws a finding or a discussion thread as it appears under its line.
//
// Invariant: making a card does all the parsing and highlighting, so that drawing one only wraps text.
package card

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/ui"
)

// maxWidth keeps a card's prose at a length that is easy to read.
const maxWidth = 104

// Card is a finding or a thread.
type Card struct {
	// ID stays the same when the card is rebuilt.
	ID string
	// At is the line under which the card is shown. Line 0 is the file as a whole.
	At impact.Place
	// Either Finding or Thread is nil.
	Finding *finding.Finding
	Thread  *Thread
	// PostedFinding is the id of a finding, if the card is a thread that holds nothing but that finding as it was posted.
	PostedFinding string

	title, heading ui.Line
	tone           ui.Style
	quiet          bool
	body           markdown.Text
	suggestion     []ui.Line
	// since compares the code that an earlier comment was made on with what stands there now.
	since []ui.Line
	posts []post

	drawnWidth int
	drawn      []ui.Line
}

// ForFinding makes a finding's card.
func ForFinding(f finding.Finding, at impact.Place) *Card {
	c := &Card{ID: f.ID, At: at, Finding: &f, tone: ui.Severity(f.Severity), body: markdown.Parse(f.Body)}
	c.quiet = f.State != finding.Open && f.State != finding.Accepted
	switch {
	case f.State == finding.Outdated && f.Since.Differs():
		c.tone, c.quiet = ui.Moved, false
	case c.quiet:
		c.tone = ui.Faint
	case f.State == finding.Accepted:
		c.tone = ui.Good
	case f.Source == finding.Graph && f.Severity != finding.Critical:
		c.quiet = true // a mere warning must not push the code aside
	}
	c.title = Label(&f).Then(ui.Faint.Text(" · "), ui.State(f.State))
	onOtherLine := f.Line > 0 && max(f.Line, f.EndLine) != at.Line && !f.Since.Differs()
	if f.Since.Status != "" {
		c.title = c.title.Then(ui.Faint.Text(" · "), ui.Muted.Text("code "+string(f.Since.Status)))
	}
	if f.Since.Differs() {
		c.since = smallDiff(f.File, f.Since.Before, f.Since.Now)
	}
	switch {
	case len(f.Others) > 0:
		c.title = c.title.Then(ui.Faint.Text(" · "), ui.Muted.Text(Where(&f)))
	case f.File != at.File || onOtherLine:
		c.title = c.title.Then(ui.Faint.Text(" · at "), ui.Muted.Text(ui.Place(withOneFolder(f.File), f.Line)))
	case f.EndLine > f.Line:
		c.title = c.title.Then(ui.Faint.Textf(" · lines %d–%d", f.Line, f.EndLine))
	}
	if f.RunOn {
		c.body = markdown.Parse(f.Words())
	} else if !strings.HasPrefix(f.Body, f.Title) {
		c.heading = withCode(f.Title, ui.Strong)
	}
	if f.Suggestion != "" {
		c.suggestion = smallDiff(f.File, f.Quote, f.Suggestion)
	}
	return c
}

// withCode shows a title's `quoted` parts as code. The rest is no Markdown: it may hold a name like __init__.
func withCode(title string, style ui.Style) ui.Line {
	parts := strings.Split(title, "`")
	if len(parts)%2 == 0 {
		parts = []string{title}
	}
	line := make(ui.Line, len(parts))
	for i, part := range parts {
		line[i] = [...]ui.Style{style, {Fg: themes.Type}}[i%2].Text(part)
	}
	return line
}

// Label says how severe a finding is and who made it.
func Label(f *finding.Finding) ui.Line {
	if f.Source == finding.User && f.Severity == finding.Minor {
		return ui.Line{ui.Accent.Bolder().Text("comment")}
	}
	if f.Source == finding.User {
		return ui.Line{ui.Severity(f.Severity).Bolder().Text(string(f.Severity)), ui.Faint.Text(" · "), ui.Muted.Text("comment")}
	}
	label := ui.Line{ui.Severity(f.Severity).Bolder().Text(string(f.Severity)), ui.Faint.Text(" · "), ui.Muted.Text(cmp.Or(f.Rule, string(f.Source)))}
	if f.Unverified {
		label = append(label, ui.Muted.Text(", unverified"))
	}
	return label
}

// AtOwnLines returns a card for each place of a finding that lies in one side of a file, under its own line.
// Each stands for the whole finding.
func (c *Card) AtOwnLines(file impact.Place) []*Card {
	var cards []*Card
	for _, f := range c.Finding.Members() {
		if f.File == file.File && f.Side == file.Side {
			moved := *c
			moved.At, moved.drawnWidth = impact.Place{File: f.File, Line: max(f.Line, f.EndLine), Side: f.Side}, 0
			cards = append(cards, &moved)
		}
	}
	return cards
}

// Evidence lists the places that the card points to, its finding's own first if that lies elsewhere.
func (c *Card) Evidence() []finding.Evidence {
	f := c.Finding
	if f == nil {
		return nil
	}
	if len(f.Others) > 0 {
		var broken []finding.Evidence
		for _, member := range f.Members() {
			broken = append(broken, finding.Evidence{File: member.File, Line: member.Line, Side: cmp.Or(member.Side, change.New), Note: member.Title})
		}
		return broken
	}
	elsewhere := slices.DeleteFunc(slices.Clone(f.Evidence), c.isAt)
	if f.File == c.At.File && max(f.Line, f.EndLine) == c.At.Line {
		return elsewhere
	}
	own := finding.Evidence{File: f.File, Line: f.Line, Side: cmp.Or(f.Side, change.New), Note: f.Title}
	return append([]finding.Evidence{own}, elsewhere...)
}

func (c *Card) isAt(e finding.Evidence) bool { return e.File == c.At.File && e.Line == c.At.Line }

// smallDiff shows replaced and its replacement as deleted and added lines, less their common indentation.
func smallDiff(file, replaced, replacement string) []ui.Line {
	var rows []ui.Line
	if replaced != "" {
		rows = signed(highlight.Snippet(file, replaced), ui.Bad.Text("- "), themes.DeletedLine)
	}
	if replacement != "" {
		rows = append(rows, signed(highlight.Snippet(file, replacement), ui.Good.Text("+ "), themes.AddedLine)...)
	}
	const sign = 2
	indent := ui.Far
	for _, row := range rows {
		if code := row.String()[sign:]; strings.TrimSpace(code) != "" {
			indent = min(indent, len(code)-len(strings.TrimLeft(code, " ")))
		}
	}
	for i, row := range rows {
		rows[i] = row.Cut(0, sign).Then(row.Cut(sign+indent, ui.Far)...)
	}
	return rows
}

func labelledDiff(label string, diff []ui.Line, width int) []ui.Line {
	if diff == nil {
		return nil
	}
	rows := []ui.Line{{ui.Faint.Text(label)}}
	for _, line := range diff {
		for _, row := range line.Fold(width) {
			rows = append(rows, row.Fit(width).On(line[0].Style.Bg))
		}
	}
	return rows
}

func signed(rows []ui.Line, sign ui.Span, bg themes.Role) []ui.Line {
	for i, row := range rows {
		rows[i] = append(ui.Line{sign}, row...).On(bg)
	}
	return rows
}

// Draw returns the card's rows. The selected card shows hints, the keys that act on it.
// A warning, a finding that was rejected or a thread that is resolved takes one row until it is selected.
func (c *Card) Draw(width int, selected bool, hints ui.Line) []ui.Line {
	width = max(min(width, maxWidth), 12)
	if c.quiet && !selected && c.Thread != nil {
		return []ui.Line{ui.Line{ui.Faint.Text("╰ "), ui.Muted.Text("✓ resolved"), ui.Space(2), ui.Muted.Text(c.Opening())}.Clip(width)}
	}
	if c.quiet && !selected {
		mark := ui.State(c.Finding.State)
		if c.Finding.State == finding.Open {
			mark = ui.Warning.Text("! " + c.Finding.Rule)
		}
		if len(c.Finding.Others) > 0 {
			mark = mark.Style.Textf("%s ×%d", ui.Line{mark}, len(c.Finding.Others)+1)
		}
		return []ui.Line{ui.Line{ui.Faint.Text("╰ "), mark, ui.Space(2)}.Then(withCode(c.Finding.Title, ui.Muted)...).Clip(width)}
	}
	if c.drawnWidth != width {
		c.drawnWidth, c.drawn = width, c.content(width-4)
	}
	if !selected {
		hints = nil
	}
	body := c.drawn
	if c.Finding != nil {
		body = append(slices.Clip(body), places(c.Finding, width-4, selected)...)
	}
	rows := ui.Box(c.tone, c.title, hints, body, width)
	for i, row := range rows {
		rows[i] = row.On(themes.Panel)
	}
	return rows
}

func (c *Card) content(width int) []ui.Line {
	var rows []ui.Line
	for i, p := range c.posts {
		if i > 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, p.rows(width)...)
	}
	if c.Finding == nil {
		return rows
	}
	if c.heading != nil {
		rows = c.heading.Wrap(width)
	}
	rows = append(rows, c.body.Render(width)...)
	rows = append(rows, labelledDiff("Suggestion", c.suggestion, width)...)
	rows = append(rows, labelledDiff("Since then", c.since, width)...)
	if dropped := c.Finding.Dropped; dropped.Reason != "" {
		rows = append(rows, ui.Paragraphs(ui.Muted, dropped.Note(), width)...)
		for line := range strings.Lines(dropped.Code) {
			rows = append(rows, ui.Line{ui.Faint.Text(strings.TrimSuffix(line, "\n"))}.Fold(width)...)
		}
	}
	for _, e := range c.Finding.Evidence {
		if c.isAt(e) {
			continue
		}
		line := ui.Line{ui.Accent.Text(ui.Place(e.File, e.Line)), ui.Muted.Text(" " + e.Note)}
		rows = append(rows, ui.Indent(line.Wrap(width-2), ui.Faint.Text("↳ "), ui.Space(2))...)
	}
	if c.Finding.Reason != "" {
		rows = append(rows, ui.Paragraphs(ui.Style{Fg: themes.Muted, Italic: true}, "Checked: "+c.Finding.Reason, width)...)
	}
	return rows
}

// withOneFolder shortens a path for a title, whose end would be cut.
func withOneFolder(file string) string {
	if parts := strings.Split(file, "/"); len(parts) > 2 {
		return "…/" + strings.Join(parts[len(parts)-2:], "/")
	}
	return file
}
