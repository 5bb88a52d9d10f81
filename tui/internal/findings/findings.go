// Package findings owns the findings and threads of the change on screen, as cards, and what the user does to them.
//
// Invariant: every write goes through one queue, and the cards are rebuilt from the saved review afterwards,
// so a card never shows a decision that was not saved.
package findings

import (
	"context"

	"ripple/internal/app/review"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/filepane"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/trail"
)

// Model is the findings and threads.
type Model struct {
	screen   *screen.Model
	jobs     *jobs.Runner
	change   *shown.Model
	trail    *trail.Model
	drafts   *drafts.Model
	diff     *diffpane.Model
	filePane *filepane.Model

	// cards has one card for each finding, in any state, the worst first.
	cards         []*card.Card
	count         map[finding.State]int
	showDismissed bool
	// paged is the id of the card that was last shown as a page.
	paged string
	// threads are those of the request that threadsOf names.
	threads   conversation
	threadsOf string
}

// New returns a model with no cards.
func New(s *screen.Model, c *shown.Model, t *trail.Model, d *drafts.Model, diff *diffpane.Model, filePane *filepane.Model) *Model {
	return &Model{screen: s, jobs: s.Jobs(), change: c, trail: t, drafts: d, diff: diff, filePane: filePane}
}

// Count returns how many findings are in a state.
func (m *Model) Count(state finding.State) int { return m.count[state] }

// save writes to the review after all earlier writes, then shows the result and runs done.
func (m *Model) save(write func(*review.Review) error, done func()) {
	m.saveOr(write, done, func(error) {})
}

// saveOr is like [Model.save], and runs failed in place of done if the write fails.
func (m *Model) saveOr(write func(*review.Review) error, done func(), failed func(error)) {
	store := m.change.Review()
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) { return struct{}{}, write(store) }, func(_ struct{}, err error) {
		if m.screen.Failed(err) {
			m.change.RereadViewed()
			done = func() { failed(err) }
		}
		m.Refresh(done)
	})
}

// SaveDraft is like [Model.save] for typed text. If the write fails, the box opens again with the text and the cause.
func (m *Model) SaveDraft(d *drafts.Draft, write func() error, done func()) {
	m.saveOr(func(*review.Review) error {
		err := write()
		d.SetSaved(err == nil)
		return err
	}, done, func(err error) { m.drafts.Reopen(d, err) })
}

// SaveChecks saves a report's checks as findings.
func (m *Model) SaveChecks(report *impact.Report) {
	session := m.change.Session()
	m.save(func(r *review.Review) error {
		_ = session.SaveChecks(r, report) // the checks still show, and the user's first own write says what is wrong
		return nil
	}, nil)
}

// Poll picks up what an agent or another process has saved.
func (m *Model) Poll() {
	store, threads := m.change.Review(), m.threads
	if !m.jobs.Running(jobs.Polling) {
		jobs.Run(m.jobs, jobs.Polling, func(context.Context) (bool, error) {
			changed, err := store.Refresh()
			return changed || threads.draftsChanged(), err
		}, func(changed bool, _ error) {
			if changed {
				m.Refresh(nil)
				m.change.RereadViewed()
			}
		})
	}
}
