package shown

import (
	"context"
	"fmt"
	"slices"

	"ripple/internal/app"
	"ripple/internal/data/text"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// Round returns the number of the round that the screen compares with, or 0.
func (m *Model) Round() int { return m.session.Round() }

// Moved reports whether the whole change is on screen, and was ahead of the user's review when it was opened.
func (m *Model) Moved() bool { return m.moved && m.Round() == 0 && m.commit == 0 }

// noteMoved says so if something is new since the last round. It stays silent while another message shows.
func (m *Model) noteMoved() {
	whole, store := m.whole, m.review
	if len(store.Rounds()) == 0 {
		return
	}
	opening := m.screen.Notice()
	jobs.Run(m.jobs, jobs.Comparing, func(ctx context.Context) (int, error) { return whole.ChangedSinceReview(ctx, store) }, func(files int, _ error) {
		// An error is reported when the user asks for what is new.
		if m.moved = files > 0; m.Moved() && m.screen.Notice() == opening {
			said := fmt.Sprintf("%s changed since your review. %s shows only what is new.", text.Count(files, "file"), m.screen.Key("since"))
			m.screen.Notify(chrome.Notice{Text: said, Style: ui.Accent, Brief: true})
		}
	})
}

// ToggleSince switches between the whole change and what is new in it. A first comment or mark makes the change as it is
// a round, so this takes the last round that differs.
func (m *Model) ToggleSince() {
	if m.Round() > 0 {
		m.ToRound(0)
		return
	}
	for _, round := range slices.Backward(m.review.Rounds()) {
		if !m.review.IsCurrent(round) {
			m.ToRound(round.Number)
			return
		}
	}
	m.screen.Say("Nothing is new since your review.")
}

// ToRound shows what is new since a round, or the whole change for 0.
func (m *Model) ToRound(number int) {
	whole := m.whole
	m.load(func(ctx context.Context) (*app.Session, error) {
		if number == 0 {
			return whole.Reload(ctx)
		}
		return whole.SinceReview(ctx, number)
	}, func() { m.commit = 0 })
}

// PickRound opens the list of rounds, the latest first.
func (m *Model) PickRound() {
	items, selected := []picker.Item{{Text: "The whole change", Choose: intent.OpenRound{}}}, 0
	for _, round := range slices.Backward(m.review.Rounds()) {
		if round.Number == m.Round() {
			selected = len(items)
		}
		detail := fmt.Sprintf("%s  %.7s", round.Time.Local().Format("2 Jan 15:04"), round.Head)
		if m.review.IsCurrent(round) {
			detail = "as it is now  " + detail
		}
		items = append(items, picker.Item{
			Text: fmt.Sprintf("New since round %d", round.Number), Detail: ui.Line{ui.Muted.Text(detail)}, Choose: intent.OpenRound{Number: round.Number},
		})
	}
	m.screen.OpenDialog(picker.New("Rounds of your review", items, selected))
}
