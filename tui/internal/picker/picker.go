// Package picker is a list to choose from, narrowed by typing.
//
// Invariant: Enter always takes an item that answers what has been typed. If a slow source has yet to
// answer, the choice waits for it.
package picker

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"ripple/themes"
	"ripple/tui/internal/input"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Item is one choice.
type Item struct {
	// Tag stands before the text, and Detail at the row's end.
	Tag    ui.Line
	Text   string
	Detail ui.Line
	// Also is more text that typing can match.
	Also string
	// Choose is sent when the item is chosen, and Preview when the cursor comes to it. Either may be nil.
	Choose, Preview intent.Intent

	matched []int
}

// Model is the picker.
type Model struct {
	// Empty says what to do when there are no items.
	Empty string
	// Cancelled is sent after Esc. It may be nil.
	Cancelled intent.Intent
	// Source, if set, is the field as which each edit is reported. The items then come through [Model.Answer].
	Source intent.Field
	// Strict takes only the items that hold each typed word in one piece.
	Strict bool
	// Narrow leaves most of the screen in view.
	Narrow bool
	// Typed, if not nil, makes a last item of the query itself. An item with no text is left out.
	Typed func(query string) Item

	title      string
	all, shown []Item
	field      *input.Field
	scroll     ui.Scroll
	// waiting is true until Source answers, and chosen if Enter came in that time.
	waiting, chosen bool
}

// New returns a picker with the cursor on one of its items.
func New(title string, items []Item, cursor int) *Model {
	return &Model{title: title, all: items, shown: items, field: input.NewField(""), scroll: ui.Scroll{Cursor: max(cursor, 0)}}
}

type source []Item

func (s source) String(i int) string { return s[i].Text + " " + s[i].Also }
func (s source) Len() int            { return len(s) }

// Filter returns the items that match every word of a query, the best first.
func Filter(items []Item, query string) []Item {
	for _, word := range slices.Backward(strings.Fields(query)) {
		matches := fuzzy.FindFrom(word, source(items))
		var whole, scattered []Item
		for _, match := range matches {
			item := items[match.Index]
			if at := strings.Index(strings.ToLower(match.Str), strings.ToLower(word)); at >= 0 {
				for i := range len(word) {
					item.matched = append(slices.Clip(item.matched), at+i)
				}
				whole = append(whole, item)
			} else {
				item.matched = slices.Concat(item.matched, match.MatchedIndexes)
				scattered = append(scattered, item)
			}
		}
		items = slices.Concat(whole, scattered)
	}
	return items
}

// Holds reports whether the item's text has the query in one piece, whatever its case.
func (i Item) Holds(query string) bool {
	return strings.Contains(strings.ToLower(i.Text), strings.ToLower(strings.TrimSpace(query)))
}

// Answer shows a source's items. Final is false if more are to come for this query.
func (m *Model) Answer(items []Item, final bool) intent.Intent {
	m.shown, m.waiting = items, !final && len(items) == 0
	m.scroll.Move(0, len(items))
	if m.chosen && !m.waiting {
		m.chosen = false
		return m.choose()
	}
	return nil
}

// Key moves, chooses, cancels or edits the query.
func (m *Model) Key(key tea.KeyMsg) intent.Intent {
	switch input.Name(key) {
	case "esc":
		return intent.Close{Then: m.Cancelled}
	case "enter", "ctrl+j":
		return m.choose()
	case "down", "ctrl+n", "tab":
		return m.Move(1)
	case "up", "ctrl+p", "shift+tab":
		return m.Move(-1)
	case "pgdown":
		return m.Move(10)
	case "pgup":
		return m.Move(-10)
	}
	if !m.field.Key(key) {
		return nil
	}
	m.scroll = ui.Scroll{}
	if m.Source != intent.NoField {
		m.waiting = true
		return intent.Input{Field: m.Source, Event: intent.Edited, Text: m.field.Value()}
	}
	m.shown = Filter(m.all, m.field.Value())
	for word := range strings.FieldsSeq(strings.ToLower(m.field.Value())) {
		m.shown = slices.DeleteFunc(m.shown, func(i Item) bool { return m.Strict && !strings.Contains(strings.ToLower(i.Text+" "+i.Also), word) })
	}
	if query := strings.TrimSpace(m.field.Value()); m.Typed != nil && query != "" {
		if item := m.Typed(query); item.Text != "" {
			m.shown = append(m.shown, item)
		}
	}
	return m.Move(0)
}

// Move steps the cursor.
func (m *Model) Move(delta int) intent.Intent {
	m.scroll.Move(delta, len(m.shown))
	if len(m.shown) == 0 {
		return nil
	}
	return m.shown[m.scroll.Cursor].Preview
}

// rowsAbove counts the frame, the query and the rule under it.
const rowsAbove = 3

// Click chooses the item on a row of the picker.
func (m *Model) Click(y int) intent.Intent {
	i := m.scroll.Top + y - rowsAbove
	if y < rowsAbove || i >= len(m.shown) {
		return nil
	}
	m.scroll.Cursor = i
	return m.choose()
}

func (m *Model) choose() intent.Intent {
	if m.chosen = m.waiting; m.waiting || len(m.shown) == 0 {
		return nil
	}
	return intent.Close{Then: m.shown[m.scroll.Cursor].Choose}
}

// Place puts the picker in the upper middle of the screen.
func (m *Model) Place(screen ui.Rect) (ui.Rect, []ui.Line) {
	width := screen.W
	if width > 90 {
		width = min(width-16, 110)
	}
	if m.Narrow {
		width = min(width, 44)
	}
	inner, height := width-4, max(min(screen.H-rowsAbove-4, 18), 1)
	if m.Source == intent.NoField {
		height = min(height, max(len(m.all), 2))
	}
	body := []ui.Line{
		ui.Spread(append(ui.Line{ui.Accent.Text("› ")}, m.field.View(inner-10)...), ui.Line{ui.Faint.Textf("%d", len(m.shown))}, inner),
		{ui.Border.Repeat("─", inner)},
	}
	first, end := m.scroll.Window(len(m.shown), height)
	for i := first; i < end; i++ {
		line := m.shown[i].draw(inner)
		if i == m.scroll.Cursor {
			line = ui.Selected(line, inner, true)
		}
		body = append(body, line)
	}
	if len(m.shown) == 0 && !m.waiting {
		body = append(body, ui.Paragraphs(ui.Muted, m.emptyText(), inner)...)
	}
	body = append(body, make([]ui.Line, height)...)[:height+2]
	area := ui.Rect{X: (screen.W - width) / 2, Y: max(min(screen.H/6, screen.H-len(body)-3), 0), W: width, H: len(body) + 2}
	hints := ui.Hints("↑↓", "move", "Enter", "choose", "Esc", "close")
	return area, ui.Box(ui.Accent, ui.Line{ui.Strong.Text(m.title)}, hints, body, width)
}

func (m *Model) emptyText() string {
	if m.field.Value() == "" {
		return m.Empty
	}
	return "Nothing matches. Type less, or press Esc."
}

func (i Item) draw(width int) ui.Line {
	line := slices.Clone(i.Tag)
	start, lit := 0, false
	flush := func(end int) {
		style := ui.Plain
		if lit {
			style = ui.Style{Fg: themes.Accent, Bold: true}
		}
		line, start = append(line, style.Text(i.Text[start:end])), end
	}
	for at := range i.Text {
		if slices.Contains(i.matched, at) != lit {
			flush(at)
			lit = !lit
		}
	}
	flush(len(i.Text))
	detail := i.Detail.ClipStart(max(width-line.Width()-2, width/3))
	return ui.Spread(line, append(ui.Line{ui.Space(2)}, detail...), width)
}
