package input

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Choice is a setting that goes with a box's text, such as a severity. Tab steps through its options.
type Choice struct {
	Name    string
	Options []string
	Chosen  string
}

func (c *Choice) step(delta int) {
	if n := len(c.Options); n > 0 {
		c.Chosen = c.Options[(slices.Index(c.Options, c.Chosen)+delta+n)%n]
	}
}

func (c *Choice) draw() ui.Line {
	line := ui.Hints("Tab", c.Name)
	for _, option := range c.Options {
		style := ui.Faint
		if option == c.Chosen {
			style, option = ui.Accent.Bolder(), "["+option+"]"
		}
		line = append(line, ui.Space(2), style.Text(option))
	}
	return line
}

// Box is some lines of text in a frame at the foot of the screen.
type Box struct {
	// Problem says why the text was not taken. It shows under the text until the next key.
	Problem string
	// Choice has no options if the box offers none.
	Choice *Choice
	// Suggestion is the fenced block that Ctrl-g adds, or "".
	Suggestion string

	title, verb string
	editor      buffer
	width       int
}

// NewBox returns a box that holds some text. Verb names what Enter does.
func NewBox(title, text, verb string) *Box {
	b := &Box{Choice: new(Choice), title: title, verb: verb, editor: newBuffer(text), width: ui.Far}
	b.placeCursor()
	return b
}

// placeCursor puts the cursor of a text that ends with a suggestion after its words or, with none, after its code.
func (b *Box) placeCursor() {
	e := &b.editor
	words, _, suggests := strings.Cut(e.String(), "```suggestion\n")
	if !suggests || !strings.HasSuffix(e.String(), "\n```") {
		return
	}
	if e.at = e.lineStart() - 1; strings.Trim(words, "`\n ") != "" {
		e.at = len([]rune(strings.TrimRight(strings.TrimRight(words, "`"), "\n")))
	}
}

// Key edits the text, or closes the box. It reports every edit, so that no text lives in the box alone.
func (b *Box) Key(key tea.KeyMsg) intent.Intent {
	b.Problem = ""
	e := &b.editor
	switch Name(key) {
	case "enter", "ctrl+s":
		return intent.Close{Then: intent.Input{Field: intent.DraftField, Event: intent.Entered, Text: strings.TrimSpace(e.String())}}
	case "esc":
		return intent.Close{Then: intent.Input{Field: intent.DraftField, Event: intent.Cancelled}}
	case "ctrl+o":
		return intent.Compose{}
	case "ctrl+g":
		b.addSuggestion()
	case "alt+enter", "ctrl+j":
		e.insert("\n" + e.indent())
	case "up", "ctrl+p":
		e.stepRow(-1, b.width)
	case "down", "ctrl+n":
		e.stepRow(1, b.width)
	case "shift+tab":
		b.Choice.step(-1)
	case "tab":
		b.tab()
	default:
		e.key(key)
	}
	return intent.Input{Field: intent.DraftField, Event: intent.Edited, Text: e.String()}
}

// tab indents among the blanks that start a line of code, as the code does. Anywhere else it steps the choice.
func (b *Box) tab() {
	e := &b.editor
	switch inIndent := e.at-e.lineStart() == len(e.indent()); {
	case !e.inCode() || !inIndent:
		b.Choice.step(1)
	case strings.Contains(e.String(), "\n\t"):
		e.insert("\t")
	default:
		e.insert("    ")
	}
}

func (b *Box) canSuggest() bool {
	return b.Suggestion != "" && !strings.Contains(b.editor.String(), "```suggestion")
}

func (b *Box) addSuggestion() {
	if b.canSuggest() {
		b.editor = newBuffer(strings.TrimSpace(b.editor.String()) + "\n" + b.Suggestion)
		b.editor.at = b.editor.lineStart() - 1
	}
}

// Place puts the box above the footer, as tall as its text needs.
func (b *Box) Place(screen ui.Rect) (ui.Rect, []ui.Line) {
	width := min(screen.W, 100)
	b.width = max(width-5, 1)
	rows := b.visibleRows(max(screen.H/2, 1))
	least := len(rows)
	if len(b.Choice.Options) > 0 {
		rows = append(rows, b.Choice.draw())
	}
	rows = append(rows, ui.Paragraphs(ui.Warning, b.Problem, b.width)...)
	rows = rows[:max(min(len(rows), screen.H-3), least)]
	hints := []string{"Enter", b.verb, "Ctrl-j", "new line", "Ctrl-o", "editor"}
	if b.canSuggest() {
		hints = append(hints, "Ctrl-g", "suggest")
	}
	area := ui.Rect{X: (screen.W - width) / 2, Y: screen.H - len(rows) - 3, W: width, H: len(rows) + 2}
	return area, ui.Box(ui.Accent, ui.Line{ui.Strong.Text(b.title)}, ui.Hints(append(hints, "Esc", "close")...), rows, width)
}

// visibleRows draws the rows around the cursor.
func (b *Box) visibleRows(most int) []ui.Line {
	rows, cursor := b.editor.wrap(b.width)
	lines := make([]ui.Line, min(max(len(rows), 3), most))
	top := max(min(cursor+2, len(rows))-len(lines), 0)
	top = min(top, cursor)
	for i, r := range rows[top:min(top+len(lines), len(rows))] {
		text := string(b.editor.text[r.start:r.end])
		switch {
		case top+i == cursor:
			lines[i], _ = withCursor(text, b.editor.at-r.start)
		case strings.HasPrefix(text, "```"):
			lines[i] = ui.Line{ui.Faint.Text(text)}
		default:
			lines[i] = ui.Line{ui.Plain.Text(text)}
		}
	}
	return lines
}
