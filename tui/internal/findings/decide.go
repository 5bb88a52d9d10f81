package findings

import (
	"errors"
	"fmt"
	"slices"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Decide accepts or rejects the current finding, at every place that its cause breaks.
func (m *Model) Decide(state finding.State) {
	ids := m.Current().IDs()
	m.save(func(r *review.Review) error { return r.Decide(state, ids...) }, func() {
		next := fmt.Sprintf("%s goes to the next open finding", m.screen.Key("finding.next"))
		if m.screen.Page() != nil {
			next = m.screen.Key("escape") + " goes back"
		} else if m.count[finding.Open] == 0 {
			next = fmt.Sprintf("none is open; %s finishes the review", m.screen.Key("finish"))
		}
		m.screen.Notify(chrome.Notice{Text: fmt.Sprintf("%s · %s undoes · %s", state, m.screen.Key("undo"), next), Style: ui.Muted, Brief: true})
	})
}

// Undo takes back the last saved step.
func (m *Model) Undo() {
	var step review.Step
	var nothing bool
	m.save(func(r *review.Review) (err error) {
		if step, err = r.Undo(); errors.Is(err, review.ErrNothingToUndo) {
			nothing, err = true, nil
		}
		return err
	}, func() {
		if nothing {
			m.screen.Say("There is nothing to undo.")
			return
		}
		m.screen.Say("Undid the last " + step.What + ".")
		if c := m.CardByID(step.ID); c != nil && c.Finding.State != finding.Outdated && !m.trail.Visiting() && m.screen.Page() == nil {
			m.ToCard(c)
		}
		if m.change.RereadViewed(); m.change.Session().Change.Live {
			m.change.Reload()
		}
	})
}

// ApplySuggestion writes the current finding's suggestion to its file.
func (m *Model) ApplySuggestion() {
	f, root := *m.Current(), m.change.Session().Repo.Root()
	m.save(func(r *review.Review) error { return r.Apply(root, f.ID) }, func() {
		m.screen.Say(fmt.Sprintf("Applied to %s. %s undoes it.", f.File, m.screen.Key("undo")))
		m.change.Reload()
	})
}

// ToggleViewed marks the cursor's hunk, or on a file's header and in the list of files, whole files.
func (m *Model) ToggleViewed() {
	spot := m.diff.Spot()
	files, hunk := []*document.File{spot.File}, spot.Hunk
	if m.trail.Focus() == chrome.Files {
		files, hunk = m.filePane.Selected(), -1
	} else if m.trail.ToDiff(); spot.OnFile {
		hunk = -1
	}
	viewed := slices.ContainsFunc(files, func(f *document.File) bool { return !f.AllViewed() })
	var hunks []*change.Hunk
	if hunk >= 0 {
		viewed, hunks = !spot.File.HunkViewed(hunk), []*change.Hunk{spot.File.Doc.Hunks[hunk].Source}
	}
	m.change.MarkViewed(files, hunk, viewed)
	m.save(func(r *review.Review) (err error) {
		for i := 0; i < len(files) && err == nil; i++ {
			err = r.SetViewed(files[i].File, viewed, hunks...)
		}
		return err
	}, nil)
	if viewed {
		m.advance()
	}
}

// advance goes on to what is not viewed yet or, after the last hunk, to the finish screen.
func (m *Model) advance() {
	switch {
	case m.change.AllViewed():
		m.screen.Send(intent.Run{Action: "finish"})
	case m.trail.Focus() == chrome.Files:
		m.screen.Send(intent.Run{Action: "line.next"})
	case !m.diff.ToUnviewed():
		m.screen.Say(fmt.Sprintf("You have viewed every file that matches. %s clears the filter.", m.screen.Key("escape")))
	}
}

// ToUnviewed goes to the next hunk that is not viewed, even if the filter hides it.
func (m *Model) ToUnviewed() {
	if m.trail.ToDiff(); m.change.AllViewed() {
		m.screen.Say(fmt.Sprintf("Everything is viewed. %s finishes the review.", m.screen.Key("finish")))
	} else if !m.diff.ToUnviewed() {
		m.change.FilterFiles("")
		m.diff.ToUnviewed()
	}
}
