package findings

import (
	"context"
	"reflect"
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
)

// Refresh rebuilds the cards from the saved findings, places them, and then runs done if it is not nil.
func (m *Model) Refresh(done func()) {
	m.refreshThreads()
	store, c, before := m.change.Review(), m.change.Session().Change, m.cards
	jobs.Queue(m.jobs, func(context.Context) ([]*card.Card, error) {
		if _, err := store.Refresh(); err != nil { // a write may have gone through the review of an earlier load
			return before, nil //nolint:nilerr // the next write reports it
		}
		return cardsOf(finding.ByCause(finding.WorstFirst(store.Findings())), c, before), nil
	}, func(cards []*card.Card, _ error) {
		m.cards = cards
		m.screen.RefreshPage(screen.CardPage)
		m.screen.Send(intent.Saved{})
		if m.PlaceCards(); done != nil {
			done()
		}
	})
}

// cardsOf makes a card for each finding, reusing those that have not changed.
func cardsOf(findings []finding.Finding, c *change.Change, before []*card.Card) []*card.Card {
	made := map[string]*card.Card{}
	for _, old := range before {
		made[old.ID] = old
	}
	cards := make([]*card.Card, len(findings))
	for i, f := range findings {
		at := anchorOf(f, c)
		if cards[i] = made[f.ID]; cards[i] == nil || cards[i].At != at || !reflect.DeepEqual(*cards[i].Finding, f) {
			cards[i] = card.ForFinding(f, at)
		}
	}
	return cards
}

// anchorOf returns where a finding is shown in the diff: at its last line if its file changed, else at the
// changed line that causes it, else at the top. One cause that breaks several places is shown at the cause.
func anchorOf(f finding.Finding, c *change.Change) impact.Place {
	places := append([]finding.Evidence{{File: f.File, Line: max(f.Line, f.EndLine), Side: f.Side}}, f.Evidence...)
	if f.State == finding.Outdated && f.Since.Differs() {
		places = []finding.Evidence{{File: f.Since.File, Line: f.Since.Line, Side: change.New}}
	}
	if len(f.Others) > 0 {
		places = slices.Concat(f.Evidence, places)
	}
	for _, p := range places {
		if file := shown.ChangedFile(c, p.File, p.Side); file != nil {
			return impact.Place{File: file.Path, Line: p.Line, Side: p.Side}
		}
	}
	if len(c.Files) == 0 {
		return impact.Place{}
	}
	return impact.Place{File: c.Files[0].Path}
}

// PlaceCards puts the cards in the diff and in the file being visited, and counts them.
func (m *Model) PlaceCards() {
	m.count = map[finding.State]int{}
	byFile := map[string]int{}
	var visible []*card.Card
	for _, c := range m.cards {
		state := c.Finding.State
		m.count[state]++
		if state == finding.Open || state == finding.Accepted {
			byFile[c.At.File]++
		}
		hidden := state == finding.Dismissed && !m.showDismissed
		answered := m.change.Round() > 0 && c.Finding.Since.Differs() // what a second round is there to check
		if state != finding.Outdated && !hidden || answered {
			visible = append(visible, c)
		}
	}
	m.change.SetFindingCounts(byFile)
	if m.change.Commit() == 0 { // threads name the lines of the whole change
		leftOut := func(thread *card.Card) bool {
			return m.onOtherBase(thread) || thread.PostedFinding != "" && slices.Contains(visible, m.CardByID(thread.PostedFinding))
		}
		m.diff.SetCards(append(slices.DeleteFunc(slices.Clone(m.threads.cards), leftOut), visible...))
	} else {
		m.diff.SetCards(visible)
	}
	if view := m.trail.View(); m.trail.Visiting() {
		view.SetCards(cardsIn(view.Spot().Place(), visible))
	}
}

// cardsIn moves to their own lines the cards whose findings lie in one side of a file.
func cardsIn(file impact.Place, cards []*card.Card) []*card.Card {
	var own []*card.Card
	for _, c := range cards {
		own = append(own, c.AtOwnLines(file)...)
	}
	return own
}

// CardByID returns the card of a finding, or nil.
func (m *Model) CardByID(id string) *card.Card {
	if i := slices.IndexFunc(m.cards, func(c *card.Card) bool { return slices.Contains(c.Finding.IDs(), id) }); i >= 0 {
		return m.cards[i]
	}
	return nil
}

// Open lists the undecided findings, the worst first.
func (m *Model) Open() (open []finding.Finding) {
	for _, c := range m.cards {
		if isOpen(c) {
			open = append(open, *c.Finding)
		}
	}
	return open
}
