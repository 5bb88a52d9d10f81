package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/tui/internal/card"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Current returns the finding under the cursor or, on a line of code, the first under that line. It may be nil.
// While a page hides the code, it is the finding that the page shows or has selected.
func (m *Model) Current() *finding.Finding {
	if m.screen.Page() != nil {
		return m.onPage()
	}
	return m.UnderCursor()
}

func (m *Model) onPage() *finding.Finding {
	selected, _ := m.screen.Page().Selected().(intent.ShowCard)
	if m.screen.OnPage(screen.CardPage) {
		selected.ID = m.paged
	}
	if c := m.CardByID(selected.ID); c != nil {
		return c.Finding
	}
	return nil
}

// UnderCursor is like [Model.Current], whatever page is open.
func (m *Model) UnderCursor() *finding.Finding {
	if c := m.trail.View().Spot().Card; c != nil {
		return c.Finding
	}
	cards := m.trail.View().Cards()
	for _, wanted := range []func(*card.Card) bool{isOpen, func(c *card.Card) bool { return c.Finding != nil }} {
		if i := slices.IndexFunc(cards, wanted); i >= 0 {
			return cards[i].Finding
		}
	}
	return nil
}

func isOpen(c *card.Card) bool { return c.Finding != nil && c.Finding.State == finding.Open }

// Show goes to the finding or thread with that id, if it still exists.
func (m *Model) Show(id string) {
	for _, c := range slices.Concat(m.cards, m.threads.cards) {
		if c.ID == id {
			m.ToCard(c)
			return
		}
	}
}

// ToCard puts the cursor on a card. One that has no line in the diff is shown as a page.
func (m *Model) ToCard(c *card.Card) {
	file := m.change.File(c.At.File)
	outdated := c.Finding != nil && c.Finding.State == finding.Outdated
	if file == nil || outdated || m.onOtherBase(c) {
		m.showAsPage(c)
		return
	}
	if c.Finding != nil && c.Finding.State == finding.Dismissed {
		m.showDismissed = true
		m.PlaceCards()
	}
	m.change.WhenRead(file, jobs.Looking, func() {
		m.trail.ToDiff()
		if !m.diff.ToCard(c) {
			m.change.FilterFiles("")
			m.diff.ToCard(c)
		}
	})
}

func (m *Model) showAsPage(c *card.Card) {
	m.paged = c.ID
	title := "No longer at a line of this change"
	if c.Thread != nil {
		title = "On " + cmp.Or(ui.Place(c.Thread.File, c.Thread.Line), "the whole request")
	}
	m.screen.ShowPage(pager.New(screen.CardPage, title, func(width int) []pager.Row {
		now := m.CardByID(c.ID)
		if i := slices.IndexFunc(m.threads.cards, func(t *card.Card) bool { return t.ID == c.ID }); i >= 0 {
			now = m.threads.cards[i]
		}
		if now == nil {
			return pages.Prose("The code was deleted.", width)
		}
		return pager.Rows(now.Draw(width, true, m.diff.CardHints(now))...)
	}))
}

// Step goes to the next or the previous open finding.
func (m *Model) Step(delta int) {
	if c := m.diff.NextCard(delta, isOpen); c != nil {
		m.ToCard(c)
		return
	}
	m.screen.Say(fmt.Sprintf("No finding is open. %s reviews this hunk, and %s lists all findings.", m.screen.Key("review.hunk"), m.screen.Key("finding.list")))
}

// List opens the list of all findings and threads.
func (m *Model) List() {
	var items []picker.Item
	for _, c := range m.cards {
		f := c.Finding
		items = append(items, picker.Item{
			Tag: ui.Line{ui.State(f.State)}.Fit(12).Then(card.Label(f)[:1].Fit(9)...), Text: f.Title,
			Also:   fmt.Sprint(f.State, " ", f.Severity, " ", f.Source, " ", f.Rule, " ", paths(f)),
			Detail: ui.Line{ui.Faint.Text(card.Where(f))}, Choose: intent.ShowCard{ID: c.ID},
		})
	}
	for _, c := range m.threads.cards {
		states := c.Thread.States()
		tag := ui.Line{ui.Moved.Text("◆ thread")}.Fit(12).Then(states[max(len(states)-1, 0):]...)
		items = append(items, picker.Item{
			Tag: tag.Fit(21), Text: c.Opening(), Also: "thread " + c.At.File + " " + ui.Line(states).String(),
			Detail: ui.Line{ui.Faint.Text(ui.Place(c.At.File, c.At.Line))}, Choose: intent.ShowCard{ID: c.ID},
		})
	}
	list := picker.New("Findings: type a state, severity, source, path or words", items, 0)
	list.Strict = true
	list.Empty = fmt.Sprintf("There are none yet. Close this list; then %s reviews a hunk, and %s writes a comment.", m.screen.Key("review.hunk"), m.screen.Key("comment"))
	m.screen.OpenDialog(list)
}

func paths(f *finding.Finding) string {
	var all []string
	for _, member := range f.Members() {
		all = append(all, member.File)
	}
	return strings.Join(slices.Compact(all), " ")
}

// ToggleDismissed shows or hides the findings that verification dismissed.
func (m *Model) ToggleDismissed() {
	m.showDismissed = !m.showDismissed
	m.PlaceCards()
	m.screen.Say(fmt.Sprintf("%s that verification dismissed: %s.", text.Count(m.count[finding.Dismissed], "finding"), map[bool]string{true: "shown", false: "hidden"}[m.showDismissed]))
}

// OpenEvidence goes to a card's evidence, through a list if there is more than one place.
func (m *Model) OpenEvidence(c *card.Card) {
	var items []picker.Item
	for _, e := range c.Evidence() {
		show := intent.Show{Place: impact.Place{File: e.File, Line: e.Line, Side: e.Side}, Note: e.Note}
		items = append(items, picker.Item{Text: ui.Place(e.File, e.Line), Detail: ui.Line{ui.Muted.Text(e.Note)}, Choose: show})
	}
	switch {
	case len(items) > 1:
		m.screen.OpenDialog(picker.New("Go to", items, 0))
	case len(items) == 1:
		m.screen.Send(items[0].Choose)
	}
}
