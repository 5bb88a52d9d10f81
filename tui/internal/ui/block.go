package ui

import (
	"cmp"

	"github.com/charmbracelet/lipgloss"

	"ripple/themes"
)

// Rect is a part of the screen.
type Rect struct{ X, Y, W, H int }

// Empty reports whether the rectangle holds no cell.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Holds reports whether a cell lies in the rectangle.
func (r Rect) Holds(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Canvas is the whole screen, a line to a row.
type Canvas struct {
	Rows  []Line
	width int
}

// NewCanvas returns a blank screen.
func NewCanvas(width, height int) Canvas { return Canvas{make([]Line, max(height, 0)), width} }

// Draw fills a rectangle with rows on a background, over whatever was there.
func (c Canvas) Draw(r Rect, rows []Line, bg themes.Role) {
	r.W = min(r.W, c.width-r.X)
	for y := max(r.Y, 0); y < min(r.Y+r.H, len(c.Rows)) && r.W > 0 && r.X >= 0; y++ {
		var row Line
		if y-r.Y < len(rows) {
			row = rows[y-r.Y]
		}
		c.Rows[y] = overlay(c.Rows[y], r.X, row.Clip(r.W), r.W, bg)
	}
}

// overlay puts a row on a background, padded to a width, at a column of another. It copies each span only
// once, since every span of a frame passes through here.
func overlay(under Line, x int, row Line, width int, bg themes.Role) Line {
	left, right := under, Line(nil)
	if under.Width() > x {
		left, right = under.Cut(0, x), under.Cut(x+width, Far)
	}
	out := append(append(make(Line, 0, len(left)+len(row)+len(right)+2), left...), Space(x-left.Width()))
	start := len(out)
	out = append(append(out, row...), Space(width-row.Width()))
	for i := start; i < len(out); i++ {
		out[i].Style.Bg = cmp.Or(out[i].Style.Bg, bg)
	}
	return append(out, right...)
}

// Dim makes all that has been drawn recede behind a dialog.
func (c Canvas) Dim() {
	for y, row := range c.Rows {
		c.Rows[y] = row.Restyle(func(s *Style) { *s = Style{Fg: themes.Faint, Bg: themes.Background} })
	}
}

// Box draws a rounded frame, width columns wide, with a title in its top edge and a hint in its bottom one.
func Box(edge Style, title, hint Line, body []Line, width int) []Line {
	border := lipgloss.RoundedBorder()
	rule := func(left, right string, label Line) Line {
		row := Line{edge.Text(left + border.Top)}
		if len(label) > 0 {
			row = append(append(append(row, Space(1)), label.Clip(width-6)...), Space(1))
		}
		return append(row, edge.Repeat(border.Top, width-row.Width()-1), edge.Text(right))
	}
	rows := []Line{rule(border.TopLeft, border.TopRight, title)}
	for _, line := range body {
		row := append(Line{edge.Text(border.Left + " ")}, line.Fit(width-4)...)
		rows = append(rows, append(row, edge.Text(" "+border.Right)))
	}
	return append(rows, rule(border.BottomLeft, border.BottomRight, hint))
}

// PaneTitle is a [Title] that ends in the button that hides its pane.
func PaneTitle(name string, detail Line, width int, focused bool) Line {
	return Title(name, detail, width-2, focused).Then(Faint.Text("✕ ")).On(themes.Bar)
}

// CloseButton returns where [PaneTitle] puts its button.
func CloseButton(pane Rect) Rect {
	return Rect{X: pane.X + pane.W - 2, Y: pane.Y, W: 2, H: min(pane.H, 1)}
}

// Title is the first row of a side pane or a page. The pane that has the focus shows its name in the accent colour.
func Title(name string, detail Line, width int, focused bool) Line {
	left := Line{Space(1), Muted.Bolder().Text(name), Space(1)}
	if focused {
		left = Line{Accent.Text("▌"), Accent.Bolder().Text(name), Space(1)}
	}
	return Spread(left, detail.Clip(width-left.Width()-1).Then(Space(1)), width).On(themes.Bar)
}

// Selected marks the row under a list's cursor.
func Selected(row Line, width int, focused bool) Line {
	if focused {
		return row.Fit(width).On(themes.Selection)
	}
	return row.Fit(width).Lit()
}

// Hints lists keys with what they do. It takes them in pairs.
func Hints(pairs ...string) Line {
	var line Line
	for i := 0; i+1 < len(pairs); i += 2 {
		if i > 0 {
			line = append(line, Space(2))
		}
		line = append(line, Accent.Text(pairs[i]), Muted.Text(" "+pairs[i+1]))
	}
	return line
}
