package shown

import (
	"slices"
	"strings"

	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
)

// order is how the files are sorted.
type order int

const (
	byPath order = iota
	byRisk
	byReading
	orders // their number
)

func (o order) String() string { return [...]string{"", "by risk", "reading order"}[o] }

// updatePanes hands the files to the panes, filtered and in order.
func (m *Model) updatePanes() {
	files := slices.Clone(m.files)
	for _, word := range strings.Fields(strings.ToLower(m.filter)) {
		word, exclude := strings.CutPrefix(word, "!")
		files = slices.DeleteFunc(files, func(f *document.File) bool { return word != "" && pathMatches(f.Path, word) == exclude })
	}
	switch {
	case m.order == byRisk:
		slices.SortStableFunc(files, func(a, b *document.File) int { return b.Risk - a.Risk })
	case m.order == byReading && m.report != nil:
		rank := map[string]int{}
		for i, path := range m.report.ReadingOrder {
			rank[path] = i - len(m.files) // a file that the order lacks comes last
		}
		slices.SortStableFunc(files, func(a, b *document.File) int { return rank[a.Path] - rank[b.Path] })
	}
	m.diff.SetFiles(files)
	m.filePane.SetFiles(files, m.order.String(), m.filter)
}

// pathMatches reports whether a path contains a word, in which "*" stands for any text.
func pathMatches(path, word string) bool {
	rest := strings.ToLower(path)
	for part := range strings.SplitSeq(word, "*") {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return true
}

// FilterFiles shows only the files whose paths match a filter, or all of them for "".
func (m *Model) FilterFiles(filter string) {
	before := m.diff.Spot().File
	m.filter = filter
	m.updatePanes()
	m.screen.Send(intent.PlaceCards{})
	if m.diff.Spot().File != before {
		m.diff.ToStart()
	}
	m.SelectCursorFile()
}

// CycleOrder switches to the next order of the files.
func (m *Model) CycleOrder() {
	m.order = (m.order + 1) % orders
	m.updatePanes()
	m.diff.ToStart()
	text := [...]string{"Files are in the order of their paths.", "The riskiest files come first.", "Definitions come before the files that use them."}[m.order]
	if m.report == nil && m.order != byPath {
		text += " They will be sorted once the checks have run."
	}
	m.screen.Say(text)
}

// SelectCursorFile selects the cursor's file in the list of files.
func (m *Model) SelectCursorFile() {
	if file := m.diff.Spot().File; file != nil {
		m.SelectFile(file.Path)
	}
}

// SelectFile selects a file in the list of files. One that has not changed leaves none selected.
func (m *Model) SelectFile(path string) {
	if m.byPath[path] == nil {
		m.filePane.Leave()
	} else {
		m.filePane.Follow(path)
	}
}
