package diffpane

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/tui/internal/document"
)

// search is the query, and where it was found while the rows were as they are now.
type search struct {
	query   string
	pattern *regexp.Regexp
	version int
	found   *Matches
}

func (s *search) stale() { s.version, s.found = s.version+1, nil }

// Matches are the rows that hold the query.
type Matches struct {
	version int
	rows    []position
}

// SetQuery marks a query wherever it shows. Case matters only if the text has a capital. "" ends the search.
func (m *Model) SetQuery(query string) {
	m.search.stale()
	m.search.query, m.search.pattern = query, nil
	if query == "" {
		return
	}
	expression := regexp.QuoteMeta(strings.ToValidUTF8(query, "\ufffd"))
	if query == strings.ToLower(query) {
		expression = "(?i)" + expression
	}
	m.search.pattern, _ = regexp.Compile(expression)
}

// Query returns the query.
func (m *Model) Query() string { return m.search.query }

// Finder returns the work of finding all matches, which may run away from the UI loop.
// It returns nil when they are known already.
func (m *Model) Finder() func(context.Context) *Matches {
	if m.search.found != nil || m.search.pattern == nil {
		return nil
	}
	type searched struct {
		doc   *document.Doc
		extra map[int]margin
	}
	files := make([]searched, len(m.sections))
	for i, s := range m.sections {
		files[i].doc = s.Doc
		if s.whole || len(s.extra) > 0 {
			files[i].extra = map[int]margin{}
			for hunk := range s.hunks() {
				files[i].extra[hunk] = s.shown(hunk)
			}
		}
	}
	layout, pattern, found := m.layout, m.search.pattern, &Matches{version: m.search.version}
	return func(ctx context.Context) *Matches {
		for i, file := range files {
			for h := 0; file.doc != nil && h < len(file.doc.Hunks) && ctx.Err() == nil; h++ {
				hunk, extra := &file.doc.Hunks[h], file.extra[h]
				for row := -extra.above; row < len(hunk.Rows(layout))+extra.below; row++ {
					if rowMatches(file.doc, rowAt(hunk, layout, row), pattern) {
						found.rows = append(found.rows, position{i, h, row, 0})
					}
				}
			}
		}
		return found
	}
}

func rowMatches(doc *document.Doc, row document.Row, pattern *regexp.Regexp) bool {
	if pattern.MatchString(doc.Text(change.New, int(row.New))) {
		return true
	}
	oldDiffers := row.Changed || row.New == 0
	return oldDiffers && pattern.MatchString(doc.Text(change.Old, int(row.Old)))
}

// SetMatches takes a finder's result, unless the rows have changed since.
func (m *Model) SetMatches(found *Matches) {
	if found.version == m.search.version {
		m.search.found = found
	}
}

// StepMatch goes to the next or the previous match, round the ends; a delta of 0 takes one under the cursor
// too. It returns the match's number and how many there are.
func (m *Model) StepMatch(delta int) (number, total int) {
	if m.search.found == nil || len(m.search.found.rows) == 0 {
		return 0, 0
	}
	rows := m.search.found.rows
	i, onOne := slices.BinarySearchFunc(rows, m.cursor, position.compare)
	if onOne || delta < 0 {
		i += delta
	}
	i = (i + len(rows)) % len(rows)
	s := m.sections[rows[i].file]
	s.fold(false)
	s.open(rows[i].hunk)
	m.jump(m.settle(rows[i]))
	m.scrollToMatch()
	return i + 1, len(rows)
}

// scrollToMatch scrolls sideways if the match on the cursor's line is off screen.
func (m *Model) scrollToMatch() {
	spot := m.Spot()
	text := spot.File.Doc.Text(spot.Side, spot.Line)
	at := m.search.pattern.FindStringIndex(text)
	if row, _ := m.codeAt(m.cursor); at == nil || m.wraps(row) {
		return
	}
	room := m.codeWidth(m.sections[m.cursor.file])
	if start, end := columns(text[:at[0]]), columns(text[:at[1]]); end < room {
		m.left = 0
	} else if start < m.left || end >= m.left+room {
		m.left = min(max(start-room/3, 0), maxColumns)
	}
}
