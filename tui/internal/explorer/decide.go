package explorer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// finding returns the finding under the cursor or, on a line of code, the first under that line. It may be nil.
func (m *Model) finding() *finding.Finding {
	if c := m.trail.view.Spot().Card; c != nil {
		return c.Finding
	}
	cards := m.trail.view.Cards()
	for _, wanted := range []func(*card.Card) bool{isOpen, func(c *card.Card) bool { return c.Finding != nil }} {
		if i := slices.IndexFunc(cards, wanted); i >= 0 {
			return cards[i].Finding
		}
	}
	return nil
}

func (m *Model) cardHints(c *card.Card) ui.Line {
	if c.Finding == nil {
		return nil
	}
	var pairs []string
	for _, name := range []string{"finding.accept", "finding.reject", "finding.edit", "finding.apply", "ask"} {
		if a := m.keys.Named(name); a.Lacks(m) == "" {
			pairs = append(pairs, m.keys.Key(name), a.Hint)
		}
	}
	if len(c.Evidence()) > 0 {
		pairs = append(pairs, m.keys.Key("open"), "evidence")
	}
	return ui.Hints(pairs...)
}

func (m *Model) decide(state finding.State) {
	id := m.finding().ID
	m.save(func(r *review.Review) error { return r.Decide(state, id) }, func() {
		next := fmt.Sprintf("%s goes to the next open finding", m.keys.Key("finding.next"))
		if m.remarks.count[finding.Open] == 0 {
			next = fmt.Sprintf("none is open; %s copies the accepted ones", m.keys.Key("copy.accepted"))
		}
		m.notice = chrome.Notice{Text: fmt.Sprintf("%s · %s undoes · %s", state, m.keys.Key("undo"), next), Style: ui.Muted, Brief: true}
	})
}

func (m *Model) undo() {
	var step review.Step
	var nothing bool
	m.save(func(r *review.Review) (err error) {
		if step, err = r.Undo(); errors.Is(err, review.ErrNothingToUndo) {
			nothing, err = true, nil
		}
		return err
	}, func() {
		if nothing {
			m.say("There is nothing to undo.")
			return
		}
		m.say("Took back the last " + step.What + ".")
		if c := m.cardByID(step.ID); c != nil && c.Finding.State != finding.Outdated && m.trail.view == m.diff {
			m.toCard(c)
		}
		if m.rereadViewed(); m.change.session.Change.Live {
			m.reload()
		}
	})
}

// comment saves through the review of the change as it is when the box opens, which knows the code that the
// user is looking at. The comment then follows that code like any other, whatever has been reloaded meanwhile.
func (m *Model) comment() {
	view := m.trail.view
	side, first, last := view.Range()
	if m.focus == chrome.Files {
		side, first, last = view.Spot().Side, 0, 0
	}
	remark := finding.Finding{File: view.Spot().File.PathOn(side), Line: first, EndLine: last, Side: side, State: finding.Accepted}
	title := "Comment on " + ui.Place(remark.File, first)
	if last > first {
		title += fmt.Sprint("–", last)
	}
	marks := m.remarks.review
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) {
		marks.Hold(remark.File, side)
		return struct{}{}, nil
	}, func(struct{}, error) {})
	m.write(subjectOf(view.Spot().File, side, first, last), &draft{title: title, verb: "save", submit: func(d *draft, text string) {
		if view.Select(false); text == "" {
			return
		}
		var saved finding.Finding
		typed := remark
		typed.Body = text
		m.saveDraft(d, func() (err error) {
			saved, err = marks.Comment(typed)
			return err
		}, func() { m.commented(saved.ID) })
	}})
}

// subjectOf names lines by their code and by which copy of it they are, since their numbers change with the file.
func subjectOf(file *document.File, side change.Side, first, last int) string {
	if first == 0 {
		return "file " + file.Path
	}
	lines, twinsAbove := *file.Doc.Lines.On(side), 0
	for _, line := range lines[:first-1] {
		if line == lines[first-1] {
			twinsAbove++
		}
	}
	return fmt.Sprintf("lines %q %s %d %q", file.Path, side, twinsAbove, lines[first-1:last])
}

// commented says where a new comment is, if it is not under its line.
func (m *Model) commented(id string) {
	switch c := m.cardByID(id); {
	case c == nil:
		m.say("Saved with the change that was on screen when you began to type.")
	case c.Finding.State == finding.Outdated:
		m.say(fmt.Sprintf("Saved, but its code has gone meanwhile. %s lists it.", m.keys.Key("finding.list")))
	}
}

// editFinding lets the user rewrite a finding. The first line is its title.
func (m *Model) editFinding() {
	f, marks := *m.finding(), m.remarks.review
	initial := strings.TrimSpace(f.Title + "\n\n" + f.Body)
	m.write("finding "+f.ID, &draft{title: "Edit: the first line is the title", verb: "save", initial: initial, submit: func(d *draft, typed string) {
		text := review.TextOf(f)
		text.Title, text.Body, _ = strings.Cut(typed, "\n")
		m.saveDraft(d, func() error {
			if typed == "" && f.Source == finding.User {
				return marks.Delete(f.ID)
			}
			return marks.Edit(f.ID, text)
		}, nil)
	}})
}

func (m *Model) applySuggestion() {
	f, root := *m.finding(), m.change.session.Repo.Root()
	m.save(func(r *review.Review) error { return r.Apply(root, f.ID) }, func() {
		m.say(fmt.Sprintf("Applied to %s. %s takes it back.", f.File, m.keys.Key("undo")))
		m.reload()
	})
}

func (m *Model) openEvidence(c *card.Card) {
	var items []picker.Item
	for _, e := range c.Evidence() {
		show := intent.Show{Place: impact.Place{File: e.File, Line: e.Line, Side: e.Side}, Note: e.Note}
		items = append(items, picker.Item{Text: ui.Place(e.File, e.Line), Detail: ui.Line{ui.Muted.Text(e.Note)}, Choose: func() { m.visit(show) }})
	}
	switch {
	case len(items) > 1:
		m.dialog = picker.New("Evidence", items, 0)
	case len(items) == 1:
		items[0].Choose()
	}
}

// toggleViewed marks the cursor's hunk, or on a file's header and in the list of files, whole files.
func (m *Model) toggleViewed() {
	spot := m.diff.Spot()
	files, hunk := []*document.File{spot.File}, spot.Hunk
	if m.focus == chrome.Files {
		files, hunk = m.files.Selected(), -1
	} else if m.toDiff(); spot.OnFile {
		hunk = -1
	}
	viewed := slices.ContainsFunc(files, func(f *document.File) bool { return !f.AllViewed() })
	var hunks []*change.Hunk
	if hunk >= 0 {
		viewed, hunks = !spot.File.HunkViewed(hunk), []*change.Hunk{spot.File.Doc.Hunks[hunk].Source}
	}
	for _, f := range files {
		for i := range f.Viewed {
			if hunk < 0 || i == hunk {
				f.Viewed[i] = viewed
			}
		}
		m.diff.Reclose(f.Path)
	}
	m.save(func(r *review.Review) (err error) {
		for i := 0; i < len(files) && err == nil; i++ {
			err = r.SetViewed(files[i].File, viewed, hunks...)
		}
		return err
	}, nil)
	if viewed {
		m.passViewed()
	}
}

func (m *Model) passViewed() {
	if m.focus == chrome.Files {
		m.move(1)
	} else if !m.diff.StepHunk(1) && m.totals().Viewed == len(m.change.files) {
		m.say(fmt.Sprintf("Everything is viewed. %s copies the accepted findings, and %s quits.", m.keys.Key("copy.accepted"), m.keys.Key("quit")))
	}
}
