package pages

import (
	"cmp"
	"strings"

	"ripple/internal/app/review"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/tui/internal/card"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// Finish is the screen that ends a review.
type Finish struct {
	Viewed, Hunks int
	// Open lists the undecided findings, the worst first.
	Open []finding.Finding
	// LeftOut counts the accepted findings whose code is gone.
	LeftOut int
	// Unsent counts the answers to threads that wait for a post.
	Unsent     int
	Conclusion review.Conclusion
	// Lapsed is true if an earlier commit was approved.
	Lapsed bool
	// Preview is empty if there is nothing to share.
	Preview markdown.Text
	// Key returns the label of an action's key.
	Key func(action string) string
}

// readable is the width of a finish screen on a wide terminal.
const readable = 110

// Page lists what is open, the summary and the verdict, the ways to share them, and what would be shared.
func (f Finish) Page(width int) []pager.Row {
	s := sheet{width: min(width, readable)}
	f.open(&s)

	s.heading("Your review")
	summary := ui.Faint.Text("none yet")
	if first, _, more := strings.Cut(f.Conclusion.Summary, "\n"); more {
		summary = ui.Plain.Text(first + " …")
	} else if first != "" {
		summary = ui.Plain.Text(first)
	}
	f.action(&s, "summary", "Summary", ui.Line{summary})
	f.action(&s, "verdict", "Verdict", f.verdicts())
	f.action(&s, "copy.accepted", "Copy", ui.Line{ui.Muted.Text("as Markdown, to paste anywhere")})
	f.action(&s, "save", "Save", ui.Line{ui.Muted.Text("as a Markdown file")})
	f.action(&s, "post", "Post", ui.Line{ui.Muted.Text("to the pull or merge request; it asks first")})

	s.heading("Preview")
	if len(f.Preview) == 0 {
		s.text(ui.Muted, "Your summary, your verdict and the accepted findings will show here.")
	}
	s.add(ui.Indent(f.Preview.Render(s.width-2), ui.Border.Text("│ "), ui.Border.Text("│ "))...)
	return s.rows
}

func (f Finish) open(s *sheet) {
	const most = 5
	if f.Viewed == f.Hunks && len(f.Open) == 0 {
		s.add(ui.Line{ui.Good.Bolder().Text("✓ "), ui.Plain.Text("Everything is viewed, and no finding is open.")})
	} else {
		s.heading("Still open")
	}
	if left := f.Hunks - f.Viewed; left > 0 {
		s.link(ui.Line{ui.Warning.Textf("%d of %s not viewed", left, text.Count(f.Hunks, "hunk"))}, intent.Run{Action: "hunk.unviewed"})
	}
	for i := range f.Open[:min(len(f.Open), most)] {
		open := &f.Open[i]
		place := ui.Line{ui.Space(2)}.Then(ui.Line{ui.Faint.Text(card.Where(open))}.ClipStart(s.width / 3)...)
		s.link(ui.Spread(card.Label(open)[:1].Fit(10).Then(ui.Plain.Text(open.Title)), place, s.width), intent.ShowCard{ID: open.ID})
	}
	if more := len(f.Open) - most; more > 0 {
		s.link(ui.Line{ui.Muted.Textf("and %d more", more)}, intent.Run{Action: "finding.list"})
	}
	if f.LeftOut > 0 {
		s.link(ui.Line{ui.Warning.Text("Left out, because the code is gone: " + text.Count(f.LeftOut, "accepted finding"))}, intent.Run{Action: "finding.list"})
	}
	if f.Unsent > 0 {
		s.link(ui.Line{ui.Warning.Textf("Not sent until you post: %s to threads", text.Count(f.Unsent, "answer"))}, intent.Run{Action: "finding.list"})
	}
	if f.Lapsed {
		s.text(ui.Warning, "You approved an earlier commit. Give your verdict on this one.")
	}
}

func (f Finish) verdicts() (line ui.Line) {
	styles := map[finding.Verdict]ui.Style{finding.Approve: ui.Good, finding.RequestChanges: ui.Warning}
	for _, verdict := range finding.Verdicts() {
		mark, style := "○ ", ui.Faint
		if verdict == cmp.Or(f.Conclusion.Verdict, finding.Comment) {
			mark, style = "● ", styles[verdict].Bolder()
		}
		line = append(line, style.Text(mark+strings.ReplaceAll(string(verdict), "-", " ")), ui.Space(3))
	}
	return line
}

// action adds a row that runs an action and leaves the page open.
func (f Finish) action(s *sheet, name, label string, detail ui.Line) {
	line := ui.Spread(ui.Line{ui.Strong.Text(label)}.Fit(10).Then(detail...), ui.Line{ui.Accent.Text("  " + f.Key(name))}, s.width)
	s.rows = append(s.rows, pager.Row{Line: line, Open: intent.Run{Action: name}, Stay: true})
}
