//go:build unix

package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// The size of a cell and of the margin around the screen, in the picture's units.
const cellWidth, cellHeight, margin = 9, 20, 10

// picture draws the emulator's screen as SVG, with a caption below it unless that is "".
func picture(e *vt.Emulator, caption string) string {
	var backs, fronts strings.Builder
	for y := range e.Height() {
		for _, r := range runs(e, y, func(a, b run) bool { return a.bg == b.bg }) {
			fmt.Fprintf(&backs, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", r.x*cellWidth, y*cellHeight, r.width*cellWidth, cellHeight, r.bg)
		}
		for _, r := range runs(e, y, run.joins) {
			fronts.WriteString(r.draw(y))
		}
	}
	ink, frame := colours(e, e.CellAt(0, 0).Style)
	rows := e.Height()
	if caption != "" {
		fmt.Fprintf(&fronts, `<text y="%d" fill="%s" font-size="19" font-weight="bold" xml:space="preserve">%s</text>`, (rows+1)*cellHeight+margin, ink, html.EscapeString(caption))
		rows += 2
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"><rect width="100%%" height="100%%" rx="10" fill="%[3]s"/>`+
		`<g transform="translate(%d %[4]d)" font-family="JetBrains Mono, DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15" style="font-variant-ligatures:none">`+
		"\n<g shape-rendering=\"crispEdges\">\n%s</g>\n%s</g></svg>\n",
		e.Width()*cellWidth+2*margin, rows*cellHeight+2*margin, frame, margin, backs.String(), fronts.String())
}

// run is some neighbouring cells of a row.
type run struct {
	x, width                 int
	text, fg, bg, attributes string
}

// runs divides a row, adding each cell to the run before it if they join.
func runs(e *vt.Emulator, y int, join func(a, b run) bool) []run {
	var list []run
	for x := range e.Width() {
		cell := e.CellAt(x, y)
		if cell == nil || cell.Width == 0 {
			continue
		}
		r := run{x: x, width: cell.Width, text: cell.Content, attributes: attributes(cell.Style)}
		r.fg, r.bg = colours(e, cell.Style)
		if n := len(list); n > 0 && join(list[n-1], r) {
			list[n-1].width, list[n-1].text = list[n-1].width+r.width, list[n-1].text+r.text
		} else {
			list = append(list, r)
		}
	}
	return list
}

// joins keeps an ASCII word or a level line in one piece. Any other character may come from a font with
// other widths, or form a ligature.
func (r run) joins(next run) bool {
	word := func(r run) bool { return len(r.text) == r.width && strings.IndexFunc(r.text, unicode.IsLetter) == 0 }
	return r.fg == next.fg && r.attributes == next.attributes && (word(r) && word(next) || next.text == level && strings.HasPrefix(r.text, level))
}

func colours(e *vt.Emulator, style uv.Style) (fg, bg string) {
	hex := func(c, usual color.Color) string {
		if c == nil {
			c = usual
		}
		r, g, b, _ := c.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	fg, bg = hex(style.Fg, e.ForegroundColor()), hex(style.Bg, e.BackgroundColor())
	if style.Attrs&uv.AttrReverse != 0 {
		return bg, fg
	}
	return fg, bg
}

const level = "─"

// strokes are the characters that a terminal draws itself, so that they meet their neighbours exactly.
var strokes = map[string]struct {
	path  string
	width float64
}{
	"│": {"M4.5 0V20", 1}, "├": {"M4.5 0V20M4.5 10.5H9", 1}, "┃": {"M4.5 0V20", 3},
	"╭": {"M4.5 20V15q0-4.5 4.5-4.5", 1}, "╮": {"M4.5 20V15q0-4.5-4.5-4.5", 1},
	"╰": {"M4.5 0V6q0 4.5 4.5 4.5", 1}, "╯": {"M4.5 0V6q0 4.5-4.5 4.5", 1},
	"▌": {"M2 0V20", 4}, "▐": {"M7 0V20", 4},
}

func (r run) draw(row int) string {
	x, y := r.x*cellWidth, row*cellHeight
	stroke, stroked := strokes[r.text]
	if strings.HasPrefix(r.text, level) {
		stroke.path, stroke.width, stroked = fmt.Sprint("M0 10.5H", r.width*cellWidth), 1, true
	}
	switch {
	case stroked:
		return fmt.Sprintf(`<path transform="translate(%d %d)" d="%s" stroke="%s" stroke-width="%g" fill="none"/>`+"\n", x, y, stroke.path, r.fg, stroke.width)
	case strings.TrimSpace(r.text) == "":
		return ""
	case r.width > 2:
		r.attributes += fmt.Sprintf(` textLength="%d"`, r.width*cellWidth)
	}
	return fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n", x, y+15, r.fg, r.attributes, html.EscapeString(r.text))
}

func attributes(style uv.Style) (list string) {
	for _, a := range [...]struct {
		on        bool
		attribute string
	}{
		{style.Attrs&uv.AttrBold != 0, ` font-weight="bold"`}, {style.Attrs&uv.AttrItalic != 0, ` font-style="italic"`},
		{style.Attrs&uv.AttrFaint != 0, ` opacity="0.6"`}, {style.Underline != 0, ` text-decoration="underline"`},
	} {
		if a.on {
			list += a.attribute
		}
	}
	return list
}
