// Package input is where the user types: a line in the footer, or a box for a comment.
//
// Invariant: text is kept as it was typed or pasted, tabs included, and is cleaned only where it is drawn.
package input

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/themes"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Field is one line of text.
type Field struct{ editor buffer }

// NewField returns a field that holds some text.
func NewField(text string) *Field { return &Field{newBuffer(text)} }

// Key edits the text, and reports whether it changed.
func (f *Field) Key(key tea.KeyMsg) bool {
	before := f.Value()
	if key.Paste {
		key.Runes = []rune(strings.NewReplacer("\n", " ", "\t", " ").Replace(typedText(key)))
	}
	f.editor.key(key)
	return f.Value() != before
}

// Value returns the text.
func (f *Field) Value() string { return f.editor.String() }

// View returns the part of the text that fits, with its cursor.
func (f *Field) View(width int) ui.Line {
	line, column := withCursor(f.Value(), f.editor.at)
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
