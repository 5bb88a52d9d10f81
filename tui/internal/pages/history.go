package pages

import (
	"strings"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// History is the past of some lines of the base.
type History struct {
	Source *document.File
	// Blame gives the commit of each line from First on. Commits lists all that changed them, newest first.
	First   int
	Blame   []change.Commit
	Commits []change.Commit
}

// Page shows the lines with their commits, and then those commits' messages.
func (h History) Page(width int) []pager.Row {
	s := sheet{width: width}
	s.heading("Blame")
	who := min(max(width/3, 8), 36)
	for i, commit := range h.Blame {
		label := ui.Line{ui.Faint.Text("│")}
		if i == 0 || commit.ID != h.Blame[i-1].ID {
			label = byline(commit)
		}
		line := h.First + i
		code := highlight.Line(h.Source.Doc.Text(change.Old, line), h.Source.LineTokens(change.Old, line), nil)
		s.add(label.Fit(who).Then(ui.Faint.Textf(" %4d ", line)).Then(code...))
	}
	s.heading("History of these lines")
	if len(h.Commits) == 0 {
		s.text(ui.Muted, "They are not committed yet.")
	}
	s.commits(h.Commits)
	return s.rows
}

func byline(c change.Commit) ui.Line {
	if c.ID == "" {
		return ui.Line{ui.Muted.Text("not committed")}
	}
	return ui.Line{ui.Warning.Textf("%.7s ", c.ID), ui.Faint.Text(c.When.Format(time.DateOnly)), ui.Muted.Text(" " + c.Author)}
}

func (s *sheet) commits(commits []change.Commit) {
	const most = 200
	for _, c := range commits[:min(len(commits), most)] {
		who := byline(c)
		subject := who[:1].Then(ui.Strong.Text(c.Subject))
		s.add(ui.Spread(subject, append(ui.Line{ui.Space(2)}, who[1:]...).Clip(max(s.width-subject.Width(), 12)), s.width))
		if body := strings.TrimSpace(c.Body); body != "" {
			s.add(ui.Indent(ui.Paragraphs(ui.Muted, body, s.width-8), ui.Space(8), ui.Space(8))...)
		}
	}
	if len(commits) > most {
		s.text(ui.Faint, "and "+text.Count(len(commits)-most, "more commit"))
	}
}
