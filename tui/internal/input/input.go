// Package input is where the user types: a line in the footer, or a box for a comment.
//
// Invariant: Bubbles' widgets do the editing, but never the drawing, so that typed and pasted text is
// cleaned and themed like any other.
package input

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"ripple/themes"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Field is one line of text.
type Field struct{ editor textinput.Model }

// NewField returns a field that holds some text.
func NewField(text string) *Field {
	f := &Field{textinput.New()}
	f.editor.Cursor.SetMode(cursor.CursorStatic)
	f.editor.Focus()
	f.editor.SetValue(text)
	return f
}

// Key edits the text, and reports whether it changed.
func (f *Field) Key(key tea.KeyMsg) bool {
	before := f.Value()
	f.editor, _ = f.editor.Update(key)
	return f.Value() != before
}

// Value returns the text.
func (f *Field) Value() string { return f.editor.Value() }

// View returns the part of the text that fits, with its cursor.
func (f *Field) View(width int) ui.Line {
	line, column := withCursor(f.Value(), f.editor.Position())
	left := max(column+2-width, 0)
	return line.Cut(left, left+width)
}

// withCursor draws text with the cursor on the rune at an index, and returns the cursor's column too.
func withCursor(text string, at int) (ui.Line, int) {
	runes := []rune(text + " ")
	at = min(at, len(runes)-1)
	before := ui.Plain.Text(string(runes[:at]))
	return ui.Line{before, ui.Style{Bg: themes.Match}.Text(string(runes[at])), ui.Plain.Text(string(runes[at+1:]))}, before.Width()
}

// Prompt is a field in the footer.
type Prompt struct {
	field           *Field
	purpose         intent.Field
	label, fallback string
}

// NewPrompt returns a prompt that holds some text. If the user cancels it, it reports fallback as its text.
func NewPrompt(purpose intent.Field, label, text, fallback string) *Prompt {
	return &Prompt{field: NewField(text), purpose: purpose, label: label, fallback: fallback}
}

// Key edits the text, or ends the prompt.
func (p *Prompt) Key(key tea.KeyMsg) intent.Intent {
	backedOut := key.Type == tea.KeyBackspace && p.field.Value() == ""
	switch {
	case key.Type == tea.KeyEnter || key.Type == tea.KeyCtrlJ:
		return intent.Close{Then: intent.Input{Field: p.purpose, Event: intent.Entered, Text: p.field.Value()}}
	case key.Type == tea.KeyEsc || backedOut:
		return intent.Close{Then: intent.Input{Field: p.purpose, Event: intent.Cancelled, Text: p.fallback}}
	case p.field.Key(key):
		return intent.Input{Field: p.purpose, Event: intent.Edited, Text: p.field.Value()}
	}
	return nil
}

// Place puts the prompt over the footer.
func (p *Prompt) Place(screen ui.Rect) (ui.Rect, []ui.Line) {
	label := ui.Accent.Text(" " + p.label)
	return ui.Rect{Y: screen.H - 1, W: screen.W, H: 1}, []ui.Line{append(ui.Line{label}, p.field.View(screen.W-label.Width())...)}
}

// Box is some lines of text in a frame at the foot of the screen.
type Box struct {
	// Problem says why the text was not taken. It shows under the text until the next key.
	Problem string

	title, verb string
	editor      textarea.Model
}

// NewBox returns a box that holds some text. Verb names what Enter does.
func NewBox(title, text, verb string) *Box {
	b := &Box{title: title, verb: verb, editor: textarea.New()}
	b.editor.MaxHeight, b.editor.Prompt, b.editor.ShowLineNumbers = 0, "", false
	b.editor.Cursor.SetMode(cursor.CursorStatic)
	b.editor.Focus()
	b.editor.SetValue(text)
	return b
}

// Key edits the text, or closes the box. It reports every edit, so that no text lives in the box alone.
func (b *Box) Key(key tea.KeyMsg) intent.Intent {
	b.Problem = ""
	switch key.String() {
	case "enter", "ctrl+s":
		return intent.Close{Then: intent.Input{Field: intent.DraftField, Event: intent.Entered, Text: strings.TrimSpace(b.editor.Value())}}
	case "esc":
		return intent.Close{Then: intent.Input{Field: intent.DraftField, Event: intent.Cancelled}}
	case "alt+enter", "ctrl+j":
		key = tea.KeyMsg{Type: tea.KeyEnter}
	}
	if key.Paste { // terminals paste a line break as a carriage return, some with a line feed too
		key.Runes = []rune(strings.ReplaceAll(string(key.Runes), "\r\n", "\n"))
	}
	b.editor, _ = b.editor.Update(key)
	return intent.Input{Field: intent.DraftField, Event: intent.Edited, Text: b.editor.Value()}
}

// Place puts the box above the footer, as tall as its text needs.
func (b *Box) Place(screen ui.Rect) (ui.Rect, []ui.Line) {
	width := min(screen.W, 100)
	if b.editor.Width() != max(width-4, 1) {
		b.editor.SetWidth(width - 4)
	}
	var rows []ui.Line
	cursorRow, info := 0, b.editor.LineInfo()
	for i, text := range strings.Split(b.editor.Value(), "\n") {
		line := ui.Line{ui.Plain.Text(text)}
		if i == b.editor.Line() {
			var column int
			line, column = withCursor(text, info.StartColumn+info.ColumnOffset)
			cursorRow = len(rows) + len(line.Cut(0, column+1).Wrap(width-5)) - 1
		}
		rows = append(rows, line.Wrap(width-5)...)
	}
	height := max(min(max(len(rows), 3), screen.H/2), 1)
	rows = append(rows, make([]ui.Line, height)...)[max(cursorRow+1-height, 0):][:height]
	if b.Problem != "" {
		rows = append(rows, ui.Paragraphs(ui.Warning, b.Problem, max(width-5, 1))...)
		rows = rows[:max(min(len(rows), screen.H-3), height)]
		height = len(rows)
	}
	hints := ui.Hints("Enter", b.verb, "Ctrl-j", "new line", "Esc", "cancel")
	area := ui.Rect{X: (screen.W - width) / 2, Y: screen.H - height - 3, W: width, H: height + 2}
	return area, ui.Box(ui.Accent, ui.Line{ui.Strong.Text(b.title)}, hints, rows, width)
}
