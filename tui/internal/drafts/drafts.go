// Package drafts keeps what the user types into text boxes.
//
// Invariant: typed text is kept until it has been saved or sent, and comes back when its box opens again.
package drafts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"ripple/internal/data/text"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/input"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/screen"
)

// Draft is the text of one box.
type Draft struct {
	// Verb names what Enter does, and Initial is what the box holds before anything is typed.
	Title, Verb, Initial string
	// Choice and Suggestion are as in [input.Box].
	Choice     input.Choice
	Suggestion string
	// Submit gets the text after Enter, and must call [Draft.SetSaved] once the text is safe.
	Submit func(d *Draft, text string)

	text  string
	saved atomic.Bool
}

// SetSaved records whether the text was saved or sent. The job that did so calls it, since the user may quit
// before the job's result reaches the screen.
func (d *Draft) SetSaved(saved bool) { d.saved.Store(saved) }

// pending reports whether the draft holds typed text that was neither saved nor sent.
func (d *Draft) pending() bool {
	return !d.saved.Load() && d.text != d.Initial && strings.TrimSpace(d.text) != ""
}

// Model is every draft.
type Model struct {
	screen    *screen.Model
	bySubject map[string]*Draft
	// last is the draft whose box was opened last.
	last *Draft
}

// New returns a model with no drafts.
func New(s *screen.Model) *Model { return &Model{screen: s, bySubject: map[string]*Draft{}} }

// Write opens the box for a subject, such as some lines or a finding, with any text left in it before.
func (m *Model) Write(subject string, d *Draft) {
	d.text = d.Initial
	if before := m.bySubject[subject]; before != nil && before.pending() {
		d.text = before.text
		if slices.Contains(d.Choice.Options, before.Choice.Chosen) {
			d.Choice.Chosen = before.Choice.Chosen
		}
	}
	m.bySubject[subject] = d
	m.openBox(d)
}

func (m *Model) openBox(d *Draft) *input.Box {
	m.last = d
	box := input.NewBox(d.Title, d.text, d.Verb)
	box.Choice, box.Suggestion = &d.Choice, d.Suggestion
	m.screen.OpenDialog(box)
	return box
}

// Reopen shows a draft again with the reason why it was not saved, unless another dialog is open.
func (m *Model) Reopen(d *Draft, err error) {
	if m.screen.Dialog() == nil {
		m.openBox(d).Problem = err.Error()
		m.screen.Notify(chrome.Notice{})
	}
}

// Input handles an event of the open box.
func (m *Model) Input(in intent.Input) {
	switch in.Event {
	case intent.Edited:
		m.last.text = in.Text
	case intent.Entered:
		m.last.Submit(m.last, in.Text)
	case intent.Cancelled:
		if m.last.pending() {
			m.screen.Say("Not saved yet. Your text is back when you open this box again.")
		}
	}
}

// Unsaved lists the text that would be lost with the screen: that of a box that is open or was closed, or of a failed save.
func (m *Model) Unsaved() string {
	var out strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(m.bySubject)) {
		if d := m.bySubject[subject]; d.pending() {
			fmt.Fprintf(&out, "Not saved or sent (%s):\n%s\n\n", text.Line(d.Title), text.Block(d.text))
		}
	}
	return out.String()
}
