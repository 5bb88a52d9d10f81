package shown

import (
	"context"
	"slices"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/tui/internal/document"
	"ripple/tui/internal/jobs"
)

func viewedMarks(file *change.File, diff *change.Diff, store *review.Review) []bool {
	if len(diff.Hunks) == 0 {
		return []bool{store.Viewed(file, nil)}
	}
	viewed := make([]bool, len(diff.Hunks))
	for i := range diff.Hunks {
		viewed[i] = store.Viewed(file, &diff.Hunks[i])
	}
	return viewed
}

// MarkViewed sets the mark of one hunk of each file, or with -1 of all their hunks. It saves nothing.
func (m *Model) MarkViewed(files []*document.File, hunk int, viewed bool) {
	m.marks++
	for _, f := range files {
		for i := range f.Viewed {
			if hunk < 0 || i == hunk {
				f.Viewed[i] = viewed
			}
		}
		m.diff.Reclose(f.Path)
	}
}

// RereadViewed takes the viewed marks from the store again.
func (m *Model) RereadViewed() {
	store, marks, docs := m.review, m.marks, map[*document.File]*document.Doc{}
	for _, f := range m.files {
		if f.Doc != nil {
			docs[f] = f.Doc
		}
	}
	jobs.Queue(m.jobs, func(context.Context) (map[*document.File][]bool, error) {
		viewed := map[*document.File][]bool{}
		for f, doc := range docs {
			viewed[f] = viewedMarks(f.File, doc.Diff, store)
		}
		return viewed, nil
	}, func(viewed map[*document.File][]bool, _ error) {
		if marks != m.marks { // a mark made meanwhile was not saved yet, and would vanish
			m.RereadViewed()
			return
		}
		for f, hunks := range viewed {
			f.Viewed = hunks
		}
		m.diff.Refresh()
	})
}

// AllViewed reports whether every file is marked as viewed.
func (m *Model) AllViewed() bool {
	return !slices.ContainsFunc(m.files, func(f *document.File) bool { return !f.AllViewed() })
}

// Progress counts the hunks that are viewed, and all of them. A file with none, or still unread, counts as one.
func (m *Model) Progress() (viewed, hunks int) {
	for _, f := range m.files {
		hunks += max(len(f.Viewed), 1)
		for _, mark := range f.Viewed {
			if mark {
				viewed++
			}
		}
	}
	return viewed, hunks
}
