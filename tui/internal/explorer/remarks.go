package explorer

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/tui/internal/card"
	"ripple/tui/internal/document"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// remarks are the findings and threads of the change, as cards.
type remarks struct {
	review *review.Review
	// cards holds every finding's, in any state. Threads are those of the request.
	cards, threads []*card.Card
	count          map[finding.State]int
	showDismissed  bool
	request        *pages.Request
}

// save writes to the review after all earlier writes, then shows the result and runs done.
func (m *Model) save(write func(*review.Review) error, done func()) {
	m.saveOr(write, done, func(error) {})
}

// saveOr is like [Model.save], and runs failed in place of done if the write fails.
func (m *Model) saveOr(write func(*review.Review) error, done func(), failed func(error)) {
	marks := m.remarks.review
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) { return struct{}{}, write(marks) }, func(_ struct{}, err error) {
		if m.failed(err) {
			m.rereadViewed()
			done = func() { failed(err) }
		}
		m.showRemarks(done)
	})
}

// showRemarks makes cards of the findings as they are now, hangs them, and then runs done if it is not nil.
func (m *Model) showRemarks(done func()) {
	marks, c, before := m.remarks.review, m.change.session.Change, m.remarks.cards
	jobs.Queue(m.jobs, func(context.Context) ([]*card.Card, error) {
		if _, err := marks.Refresh(); err != nil { // a write may have gone through the review of an earlier load
			return before, nil //nolint:nilerr // the next write reports it
		}
		return cardsOf(marks.Findings(), c, before), nil
	}, func(cards []*card.Card, _ error) {
		m.remarks.cards = cards
		if m.hangCards(); done != nil {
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
		at := hookOf(f, c)
		if cards[i] = made[f.ID]; cards[i] == nil || cards[i].At != at || !reflect.DeepEqual(*cards[i].Finding, f) {
			cards[i] = card.ForFinding(f, at)
		}
	}
	return cards
}

// hookOf returns where a finding hangs in the diff: at its last line if its file changed, else at the
// changed line that causes it, else at the top.
func hookOf(f finding.Finding, c *change.Change) impact.Place {
	places := append([]finding.Evidence{{File: f.File, Line: max(f.Line, f.EndLine), Side: f.Side}}, f.Evidence...)
	for _, p := range places {
		if file := changedFile(c, p.File, p.Side); file != nil {
			return impact.Place{File: file.Path, Line: p.Line, Side: p.Side}
		}
	}
	if len(c.Files) == 0 {
		return impact.Place{}
	}
	return impact.Place{File: c.Files[0].Path}
}

func changedFile(c *change.Change, path string, side change.Side) *change.File {
	if file := c.File(path, side); file != nil {
		return file
	}
	return c.File(path, change.New)
}

// hangCards puts the cards in the diff and in the file being visited, and counts them.
func (m *Model) hangCards() {
	r := &m.remarks
	r.count = map[finding.State]int{}
	for _, f := range m.change.files {
		f.Findings = 0
	}
	var hung []*card.Card
	for _, c := range r.cards {
		state := c.Finding.State
		r.count[state]++
		if f := m.change.byPath[c.At.File]; f != nil && (state == finding.Open || state == finding.Accepted) {
			f.Findings++
		}
		if state != finding.Outdated && (state != finding.Dismissed || r.showDismissed) {
			hung = append(hung, c)
		}
	}
	if m.change.commit == 0 { // threads name the lines of the whole change
		echo := func(thread *card.Card) bool { return thread.Echoes != "" && m.cardByID(thread.Echoes) != nil }
		m.diff.SetCards(append(slices.DeleteFunc(slices.Clone(r.threads), echo), hung...))
	} else {
		m.diff.SetCards(hung)
	}
	if view := m.trail.view; view != m.diff {
		view.SetCards(cardsIn(view.Spot().Place(), hung))
	}
}

// cardsIn moves to their own lines the cards whose findings lie in one side of a file.
func cardsIn(file impact.Place, cards []*card.Card) []*card.Card {
	var own []*card.Card
	for _, c := range cards {
		if f := c.Finding; f.File == file.File && f.Side == file.Side {
			own = append(own, c.AtItsLine())
		}
	}
	return own
}

type storePoll struct{}

func pollStore() tea.Cmd {
	return tea.Tick(time.Second, func(time.Time) tea.Msg { return storePoll{} })
}

// refreshRemarks picks up what an agent or another process has saved.
func (m *Model) refreshRemarks() {
	marks := m.remarks.review
	if !m.jobs.Running(jobRefresh) {
		jobs.Run(m.jobs, jobRefresh, func(context.Context) (bool, error) { return marks.Refresh() }, func(changed bool, _ error) {
			if changed {
				m.showRemarks(nil)
				m.rereadViewed()
			}
		})
	}
}

func (m *Model) saveChecks(report *impact.Report) {
	session := m.change.session
	m.save(func(r *review.Review) error {
		_ = session.SaveChecks(r, report) // the checks still show, and the user's first own write says what is wrong
		return nil
	}, nil)
}

// rereadViewed takes the viewed marks from the store again.
func (m *Model) rereadViewed() {
	marks, docs := m.remarks.review, map[*document.File]*document.Doc{}
	for _, f := range m.change.files {
		if f.Doc != nil {
			docs[f] = f.Doc
		}
	}
	jobs.Queue(m.jobs, func(context.Context) (map[*document.File][]bool, error) {
		viewed := map[*document.File][]bool{}
		for f, doc := range docs {
			viewed[f] = viewedMarks(f.File, doc.Diff, marks)
		}
		return viewed, nil
	}, func(viewed map[*document.File][]bool, _ error) {
		for f, marks := range viewed {
			f.Viewed = marks
		}
		m.diff.Refresh()
	})
}

func (m *Model) cardByID(id string) *card.Card {
	if i := slices.IndexFunc(m.remarks.cards, func(c *card.Card) bool { return c.ID == id }); i >= 0 {
		return m.remarks.cards[i]
	}
	return nil
}

// toCard puts the cursor on a card. One that hangs nowhere is shown as a page.
func (m *Model) toCard(c *card.Card) {
	file := m.change.byPath[c.At.File]
	if file == nil || c.Finding != nil && c.Finding.State == finding.Outdated {
		m.page = pager.New("card", "No longer at a line of this change", func(width int) []pager.Row { return pager.Rows(c.Draw(width, true, nil)...) })
		return
	}
	if c.Finding != nil && c.Finding.State == finding.Dismissed {
		m.remarks.showDismissed = true
		m.hangCards()
	}
	m.whenRead(file, jobVisit, func() {
		m.toDiff()
		if !m.diff.ToCard(c) {
			m.filterFiles("")
			m.diff.ToCard(c)
		}
	})
}

func isOpen(c *card.Card) bool { return c.Finding != nil && c.Finding.State == finding.Open }

func (m *Model) stepFinding(delta int) {
	if c := m.diff.NextCard(delta, isOpen); c != nil {
		m.toCard(c)
		return
	}
	m.say(fmt.Sprintf("No finding is open. %s reviews this hunk, and %s lists all findings.", m.keys.Key("review.hunk"), m.keys.Key("finding.list")))
}

func (m *Model) listFindings() {
	var items []picker.Item
	for _, c := range m.remarks.cards {
		f := c.Finding
		items = append(items, picker.Item{
			Tag: ui.Line{ui.State(f.State)}.Fit(12).Then(card.Label(f)[:1].Fit(9)...), Text: f.Title,
			Also:   fmt.Sprint(f.State, " ", f.Severity, " ", f.Source, " ", f.Rule, " ", f.File),
			Detail: ui.Line{ui.Faint.Text(ui.Place(f.File, f.Line))}, Choose: func() { m.toCard(c) },
		})
	}
	for _, c := range m.remarks.threads {
		items = append(items, picker.Item{
			Tag: ui.Line{ui.Moved.Text("◆ thread")}.Fit(21), Text: c.Opening(), Also: "thread " + c.At.File,
			Detail: ui.Line{ui.Faint.Text(ui.Place(c.At.File, c.At.Line))}, Choose: func() { m.toCard(c) },
		})
	}
	list := picker.New("Findings: type a state, severity, source, path or words", items, 0)
	list.Strict = true
	list.Empty = fmt.Sprintf("There are none yet. Close this list; then %s reviews a hunk, and %s writes a comment.", m.keys.Key("review.hunk"), m.keys.Key("comment"))
	m.dialog = list
}

func (m *Model) toggleDismissed() {
	r := &m.remarks
	r.showDismissed = !r.showDismissed
	m.hangCards()
	m.say(fmt.Sprintf("%s that verification dismissed: %s.", text.Count(r.count[finding.Dismissed], "finding"), map[bool]string{true: "shown", false: "hidden"}[r.showDismissed]))
}
