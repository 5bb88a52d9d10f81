package findings

import (
	"context"
	"fmt"
	"strings"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/ui"
)

// Comment opens a box for a comment on the selected lines. It saves through the review that is shown when the box
// opens, so the comment stays with the code that the user saw, even if the change is reloaded meanwhile.
func (m *Model) Comment() {
	view := m.trail.View()
	side, first, last := view.Range()
	if m.trail.Focus() == chrome.Files {
		side, first, last = view.Spot().Side, 0, 0
	}
	comment := finding.Finding{File: view.Spot().File.PathOn(side), Line: first, EndLine: last, Side: side, State: finding.Accepted}
	title := "Comment on " + ui.Place(comment.File, first)
	if last > first {
		title += fmt.Sprint("–", last)
	}
	store := m.change.Review()
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) {
		store.Hold(comment.File, side)
		return struct{}{}, nil
	}, func(struct{}, error) {})
	m.drafts.Write(subjectOf(view.Spot().File, side, first, last), &drafts.Draft{Title: title, Verb: "save", Submit: func(d *drafts.Draft, text string) {
		if view.Select(false); text == "" {
			return
		}
		var saved finding.Finding
		typed := comment
		typed.Body = text
		m.saveDraft(d, func() (err error) {
			saved, err = store.Comment(typed)
			return err
		}, func() { m.sayWhereSaved(saved.ID) })
	}})
}

// subjectOf identifies lines by their text, since their numbers change when the file is edited.
// If the same line appears twice, the count of copies above tells the two apart.
func subjectOf(file *document.File, side change.Side, first, last int) string {
	if first == 0 {
		return "file " + file.Path
	}
	lines, copiesAbove := *file.Doc.Lines.On(side), 0
	for _, line := range lines[:first-1] {
		if line == lines[first-1] {
			copiesAbove++
		}
	}
	return fmt.Sprintf("lines %q %s %d %q", file.Path, side, copiesAbove, lines[first-1:last])
}

// sayWhereSaved says where a new comment is, if it is not under its line.
func (m *Model) sayWhereSaved(id string) {
	switch c := m.CardByID(id); {
	case c == nil:
		m.screen.Say("Saved with the change that was on screen when you began to type.")
	case c.Finding.State == finding.Outdated:
		m.screen.Say(fmt.Sprintf("Saved, but its code has gone meanwhile. %s lists it.", m.screen.Key("finding.list")))
	}
}

// Edit lets the user rewrite a finding. The first line is its title.
func (m *Model) Edit() {
	f, store := *m.Current(), m.change.Review()
	initial := strings.TrimSpace(f.Title + "\n\n" + f.Body)
	m.drafts.Write("finding "+f.ID, &drafts.Draft{Title: "Edit: the first line is the title", Verb: "save", Initial: initial, Submit: func(d *drafts.Draft, typed string) {
		text := review.TextOf(f)
		text.Title, text.Body, _ = strings.Cut(typed, "\n")
		m.saveDraft(d, func() error {
			if typed == "" && f.Source == finding.User {
				return store.Delete(f.ID)
			}
			return store.Edit(f.ID, text)
		}, nil)
	}})
}
