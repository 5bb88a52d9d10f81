package findings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/review"
	"ripple/internal/app/review/suggestion"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/input"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/ui"
)

// Comment opens a box for a comment on the selected lines. It saves through the review that is shown when the box
// opens, so the comment stays with the code that the user saw, even if the change is reloaded meanwhile.
func (m *Model) Comment() { m.write(false) }

// Suggest is like [Model.Comment], with the selected lines in the box as a suggestion to edit.
// On a deleted line, where a hunk often starts, it takes the line that replaces it.
func (m *Model) Suggest() {
	view := m.trail.View()
	if spot := view.Spot(); spot.Side == change.Old && spot.Line > 0 && spot.Hunk >= 0 && !view.Selecting() {
		if line := replacement(spot.File.Doc.Hunks[spot.Hunk].Source.Lines, spot.Line); line > 0 {
			view.ToLine(spot.File.Path, change.New, line)
		}
	}
	m.write(true)
}

// replacement returns the first added line that follows a deleted one with no kept line between, or 0.
func replacement(lines []change.Line, deleted int) int {
	at := slices.IndexFunc(lines, func(l change.Line) bool { return l.Op == change.Delete && l.Old == deleted })
	for ; at >= 0 && at < len(lines) && lines[at].Op != change.Keep; at++ {
		if lines[at].Op == change.Add {
			return lines[at].New
		}
	}
	return 0
}

func (m *Model) write(suggest bool) {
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
	d := &drafts.Draft{Title: title, Verb: "save", Choice: severityChoice(finding.Minor)}
	if first > 0 && side != change.Old {
		d.Suggestion = suggestion.Fence(strings.Join((*view.Spot().File.Doc.Lines.On(side))[first-1:last], "\n") + "\n")
	}
	if suggest && d.Suggestion == "" {
		m.screen.Say(fmt.Sprintf("A suggestion replaces lines of the new code. Go to one, or select some with %s.", m.screen.Key("select")))
		return
	} else if suggest {
		d.Initial = "\n" + d.Suggestion // the first line is for words
	}
	store := m.change.Review()
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) {
		store.Hold(comment.File, side)
		return struct{}{}, nil
	}, func(struct{}, error) {})
	d.Submit = func(d *drafts.Draft, text string) {
		if view.Select(false); text == "" || text == d.Suggestion {
			m.screen.Say("Nothing was written, so nothing is saved.")
			return
		}
		var saved finding.Finding
		from := m.diff.Spot()
		typed := comment
		typed.Body, typed.Severity = text, finding.Severity(d.Choice.Chosen)
		m.SaveDraft(d, func() (err error) {
			saved, err = store.Comment(typed)
			return err
		}, func() {
			stayed := m.diff.Spot() == from && m.screen.Page() == nil && m.trail.Focus() == chrome.Code && !m.trail.Visiting()
			if c := m.CardByID(saved.ID); c != nil && stayed {
				m.diff.RevealCard(c)
			}
			m.sayWhereSaved(saved.ID)
		})
	}
	m.drafts.Write(subjectOf(view.Spot().File, side, first, last), d)
}

// severityChoice offers the severities, so that Tab goes from a mild one to a graver.
func severityChoice(chosen finding.Severity) input.Choice {
	choice := input.Choice{Name: "severity", Chosen: string(chosen)}
	for _, severity := range slices.Backward(finding.Severities()) {
		choice.Options = append(choice.Options, string(severity))
	}
	return choice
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

// sayWhereSaved says where a new comment is, if it is not under its line, and why its suggestion does not count.
func (m *Model) sayWhereSaved(id string) {
	switch c := m.CardByID(id); {
	case c == nil:
		m.screen.Say("Saved, on the change that was open when you started typing.")
	case c.Finding.State == finding.Outdated:
		m.screen.Say(fmt.Sprintf("Saved, but its code has changed since you started typing. %s lists it.", m.screen.Key("finding.list")))
	case c.Finding.Dropped.Reason != "":
		m.screen.Say(fmt.Sprintf("Saved. %s %s edits it.", c.Finding.Dropped.Note(), m.screen.Key("finding.edit")))
	}
}

// Edit lets the user rewrite a finding, with its severity and its suggestion. The first line is its title.
func (m *Model) Edit() {
	f, store := *m.Current(), m.change.Review()
	d := &drafts.Draft{Title: "Edit: the first line is the title", Verb: "save", Initial: review.Typed(f), Choice: severityChoice(f.Severity)}
	if f.Line > 0 && f.Side != change.Old && len(f.Others) == 0 {
		d.Suggestion = suggestion.Fence(f.Quote + "\n")
	}
	d.Submit = func(d *drafts.Draft, typed string) {
		text := review.Text{Severity: finding.Severity(d.Choice.Chosen), Body: typed}
		if typed == "" && f.Source == finding.User {
			m.SaveDraft(d, func() error { return store.Delete(f.ID) }, m.sayDeleted)
		} else {
			m.SaveDraft(d, func() error { return store.Edit(f.ID, text, f.IDs()[1:]...) }, func() { m.sayWhereSaved(f.ID) })
		}
	}
	m.drafts.Write("finding "+f.ID, d)
}

// Delete removes the current finding, if it is the user's own comment.
func (m *Model) Delete() {
	id := m.Current().ID
	m.save(func(r *review.Review) error { return r.Delete(id) }, m.sayDeleted)
}

func (m *Model) sayDeleted() {
	m.screen.Say(fmt.Sprintf("Deleted. %s brings it back.", m.screen.Key("undo")))
}
