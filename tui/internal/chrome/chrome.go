// Package chrome draws what surrounds the panes: the header, the footer and the strip of notices above it.
// It also divides the screen between the panes.
//
// Invariant: everything here is a pure function of its arguments, and is safe at any size.
package chrome

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/themes"
	"ripple/tui/internal/ui"
)

// Totals are the figures of the whole change.
type Totals struct {
	Files, Read, Viewed int
	Added, Deleted      int
	Open, Accepted      int
	Breaks              int
	// InCommits counts the breaks that the commits have and the working tree does not.
	InCommits int
	// Uncovered counts the added lines that no test ran.
	Uncovered int
	// Risk is nil until the graph has looked at the whole change.
	Risk *impact.Risk
}

// terse shortens "working tree vs merge base with main" to "vs main", for a narrow header that names the branch.
var terse = strings.NewReplacer("working tree vs merge base with ", "vs ", "working tree vs ", "vs ")

// Header names the branch, which may be "", and says what is compared with what. Then come as many totals as fit and,
// in any room left, what the change is about.
func Header(branch, title, about string, t Totals, width int) ui.Line {
	const roomForTotals = 44
	var name ui.Line
	if branch != "" {
		name = ui.Line{ui.Strong.Text(branch)}.ClipMiddle(max(width/4, 12)).Then(ui.Space(2))
	}
	logo, compared := ui.Accent.Bolder().Text(" ◎ ripple  "), ui.Plain.Text(title)
	spare := func() int { return width - logo.Width() - name.Width() - compared.Width() }
	parts := t.parts()
	crowded := spare() < max(roomForTotals, slices.Concat(parts...).Width()+2*len(parts)+1)
	if short := terse.Replace(title); crowded && branch != "" && short != title {
		name[len(name)-1], compared = ui.Space(1), ui.Plain.Text(short)
	}
	if spare() < roomForTotals {
		logo = ui.Accent.Bolder().Text(" ◎ ")
	}
	left := ui.Line{logo}.Then(name...).Then(compared)
	if len(parts) > 0 { // the most important total always shows
		left = left.Clip(max(width-parts[0].Width()-3, width/2))
	}
	right := ui.Line{ui.Space(1)}
	for _, part := range parts {
		if len(part) > 0 && left.Width()+right.Width()+part.Width()+2 <= width {
			right = slices.Concat(ui.Line{ui.Space(2)}, part, right)
		}
	}
	if about != "" && width-left.Width()-right.Width() >= 16 {
		left = append(left, ui.Faint.Text(" · "), ui.Muted.Text(about))
	}
	return ui.Spread(left, right, width)
}

// parts lists the totals, the most important first.
func (t Totals) parts() []ui.Line {
	var parts []ui.Line
	add := func(wanted bool, spans ...ui.Span) {
		if wanted {
			parts = append(parts, spans)
		}
	}
	add(t.Breaks > 0, ui.Bad.Bolder().Text("✗ "+text.Count(t.Breaks, "break")))
	add(t.InCommits > 0, ui.Bad.Bolder().Text("✗ fix not committed"))
	add(t.Read < t.Files, ui.Muted.Textf("reading %d/%d", t.Read, t.Files))
	add(t.Open > 0, ui.Warning.Textf("● %d open", t.Open))
	add(t.Accepted > 0, ui.Good.Textf("✓ %d accepted", t.Accepted))
	if t.Risk != nil {
		add(t.Risk.Score > 0, ui.Risk(t.Risk.Score).Textf("▲ risk %d", t.Risk.Score))
	}
	add(t.Uncovered > 0, ui.Warning.Textf("%s %d not run", ui.NotRun, t.Uncovered))
	files := text.Count(t.Files, "file")
	if t.Viewed > 0 {
		files = fmt.Sprintf("%d/%d viewed", t.Viewed, t.Files)
	}
	add(t.Files > 0, append(ui.Line{ui.Muted.Text(files)}, ui.Stat(t.Added, t.Deleted)...)...)
	return parts
}

// Hint is a key in the footer.
type Hint struct{ Action, Key, Word string }

// Footer lists as many hints as fit before the tail, which always shows.
// It also returns the column at which each listed hint ends.
func Footer(hints []Hint, tail ui.Line, width int) (line ui.Line, ends []int) {
	for _, hint := range hints {
		longer := line.Then(ui.Space(1)).Then(ui.Hints(hint.Key, hint.Word)...).Then(ui.Space(1))
		if longer.Width()+tail.Width() > width {
			break
		}
		line, ends = longer, append(ends, longer.Width())
	}
	return ui.Spread(line, tail, width), ends
}

// Notice is a message to the user.
type Notice struct {
	Text  string
	Style ui.Style
	// Brief keeps it to one row, so that it covers no pane.
	Brief bool
}

// Rows wraps the notice to at most a few rows.
func (n Notice) Rows(width int) []ui.Line {
	const most = 5
	if n.Brief {
		return []ui.Line{ui.Line{ui.Space(1), n.Style.Text(n.Text)}.Clip(width)}
	}
	rows := ui.Paragraphs(n.Style, n.Text, width-2)
	if len(rows) > most {
		rows = append(rows[:most-1], rows[most-1].Clip(width-4).Then(ui.Faint.Text(" …")))
	}
	return ui.Indent(rows, ui.Space(1), ui.Space(1))
}

// Spinner returns one frame of the mark that shows work going on.
func Spinner(frame int) ui.Span {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return ui.Style{Fg: themes.Accent}.Text(string(frames[frame%len(frames)]))
}
