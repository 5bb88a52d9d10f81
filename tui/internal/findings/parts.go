package findings

import (
	"ripple/internal/app/review"
	"ripple/internal/data/impact"
	"ripple/tui/internal/document"
)

// MarkParts sets the viewed marks of some hunks, as one step that can be undone.
func (m *Model) MarkParts(parts []impact.Part, viewed bool) {
	unread := false
	for _, p := range parts {
		f := m.change.File(p.Of.Path)
		m.change.MarkViewed([]*document.File{f}, p.Index, viewed)
		unread = unread || !f.Loaded()
	}
	m.save(func(r *review.Review) error { return r.SetPartsViewed(parts, viewed) }, func() {
		if unread { // it may have been read meanwhile, with the marks that it had before
			m.change.RereadViewed()
		}
	})
}
