package explorer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"ripple/internal/app/review"
	"ripple/internal/data/text"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/input"
)

// draft is the text of one box. It is kept until it has been saved or sent, and comes back when that box opens again.
type draft struct {
	title, verb string
	// initial is what the box held before anything was typed.
	initial, text string
	submit        func(d *draft, text string)
	// cancelled is true if the user last left the box with Esc.
	cancelled bool
	// delivered is set as soon as the text is safe, by the job that made it so, since the user may quit before
	// the screen hears of it.
	delivered atomic.Bool
}

// write opens the box for a subject, such as some lines or a finding. Submit gets the text after Enter,
// and must mark the draft as delivered once that has worked.
func (m *Model) write(subject string, d *draft) {
	d.text = d.initial
	if before := m.drafts[subject]; before != nil && before.pending() {
		d.text = before.text
	}
	if m.drafts == nil {
		m.drafts = map[string]*draft{}
	}
	m.drafts[subject] = d
	m.openBox(d)
}

func (m *Model) openBox(d *draft) *input.Box {
	d.cancelled = false
	box := input.NewBox(d.title, d.text, d.verb, input.BoxEvents{
		Changed:   func(typed string) { d.text = typed },
		Done:      func(typed string) { d.submit(d, typed) },
		Cancelled: func() { d.cancelled = true },
	})
	m.dialog = box
	return box
}

// pending reports whether the draft holds typed text that has got nowhere yet.
func (d *draft) pending() bool {
	return !d.delivered.Load() && d.text != d.initial && strings.TrimSpace(d.text) != ""
}

// saveDraft is like [Model.save] for typed text. If the write fails, the box opens again with the text and the cause.
func (m *Model) saveDraft(d *draft, write func() error, done func()) {
	m.saveOr(func(*review.Review) error {
		err := write()
		d.delivered.Store(err == nil)
		return err
	}, done, func(err error) {
		if m.dialog == nil {
			m.openBox(d).Problem, m.notice = err.Error(), chrome.Notice{}
		}
	})
}

// unsaved lists the text that would be lost with the screen: that of an open box, a failed save or a failed post.
func (m *Model) unsaved() string {
	var out strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(m.drafts)) {
		if d := m.drafts[subject]; d.pending() && !d.cancelled {
			fmt.Fprintf(&out, "Not saved or sent (%s):\n%s\n\n", text.Line(d.title), text.Block(d.text))
		}
	}
	return out.String()
}
