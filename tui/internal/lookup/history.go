package lookup

import (
	"context"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/document"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
)

// ShowHistory shows who last changed the lines that the hunk replaces, and the commits that did before.
func (m *Model) ShowHistory() {
	spot, session := m.diff.Spot(), m.change.Session()
	file, doc := spot.File, spot.File.Doc
	first, last := doc.Hunks[spot.Hunk].Replaced()
	if last < first {
		m.screen.Say("This file is new, so its lines have no history.")
		return
	}
	path, tokens := file.PathOn(change.Old), file.Tokens.Old
	m.screen.LoadPage(screen.HistoryPage, fmt.Sprintf("History of %s:%d–%d", path, first, last), func(ctx context.Context) (pager.Content, error) {
		history, err := historyOf(ctx, session, path, first, last)
		history.Source = &document.File{Doc: doc}
		history.Source.Tokens.Old = tokens
		return history.Page, err
	})
}

func historyOf(ctx context.Context, session *app.Session, path string, first, last int) (h pages.History, err error) {
	const most = 20
	h.First = first
	if h.Blame, err = session.Repo.Blame(ctx, session.Change, path, first, last); err != nil {
		return h, err
	}
	h.Commits, err = session.Repo.LineHistory(ctx, session.Change, path, first, last, most)
	return h, err
}
