package chrome

import (
	"cmp"

	"ripple/tui/internal/ui"
)

// Pane names a part of the screen that can have the focus.
type Pane int

// The panes, in the order in which Tab visits them.
const (
	Code Pane = iota
	Impact
	Files
	Panes // their number
)

// Size names a length that the user can set.
type Size string

// The sizes. Which of them a layout has depends on the screen.
const (
	// SideWidth is that of the column on the right, and FilesHeight that of the files in it.
	SideWidth   Size = "side_width"
	FilesHeight Size = "files_height"
	// FilesWidth is that of the files' own column, on a very wide screen.
	FilesWidth Size = "files_width"
	// BelowHeight is that of the panes below the code, on a narrow screen, and BelowFilesWidth that of the files there.
	BelowHeight     Size = "below_height"
	BelowFilesWidth Size = "below_files_width"
)

// Content is the room that a side pane could fill, with its title.
type Content struct{ Width, Height int }

// Wants is what decides the layout.
type Wants struct {
	Width, Height int
	// Focus shows even if it is hidden, and Grown gets as much room as its content needs.
	Focus, Grown Pane
	// Zoom gives the whole screen to the pane with the focus. Split and Preview each need room in the code's.
	Zoom, Split, Preview bool
	Files, Impact        Content
	// CardRows is the height of the card under the cursor, for which the panes below the code make room.
	CardRows int
	// Hidden and Sizes are the user's choices. A size that is not set follows the content.
	Hidden [Panes]bool
	Sizes  map[Size]int
}

func (w Wants) shows(pane Pane) bool { return !w.Hidden[pane] || w.Focus == pane }

// Layout is where everything goes. What is hidden has an empty rectangle.
type Layout struct {
	Header, Footer, Body ui.Rect
	Pane                 [Panes]ui.Rect
	Preview              ui.Rect
	Dividers             []Divider
}

// Divider is what the mouse drags to set a size: a vertical rule, or the title of the lower of two panes.
type Divider struct {
	ui.Rect
	Vertical bool
	Size     Size
	// Length is the size now, and Least and Most are what the screen allows.
	Length, Least, Most int
	// Sign is what a step to the right, or down, adds to the size.
	Sign int
}

// The least that a pane is worth showing at.
const (
	leastCodeWidth, leastSideWidth   = 40, 16
	leastCodeHeight, leastSideHeight = 4, 3
)

// Arrange divides the screen. The side panes share a column, the impact on top, or lie below the code when the screen
// is narrow. Only a very wide screen gives the files a column of their own, and a small one shows a pane at a time.
//
// Widths never follow the cursor, since the code would wrap anew at each hunk. Heights do.
func Arrange(w Wants) Layout {
	l := Layout{Body: ui.Rect{W: w.Width, H: w.Height}}
	if w.Height >= 4 {
		l.Header, l.Body = cutTop(l.Body, 1)
		l.Body, l.Footer = cutTop(l.Body, l.Body.H-1)
	}
	body := l.Body
	tiny, small := body.H < 8 || body.W < 30, body.H < 15 && body.W < 110
	switch {
	case w.Zoom || tiny || small || !w.shows(Files) && !w.shows(Impact):
		l.Pane[w.Focus] = body
		if w.Preview && body.H >= 12 {
			l.Pane[w.Focus], l.Preview = cutTop(body, body.H/2)
		}
		return l
	case body.W >= 110:
		l.beside(w)
	default:
		l.below(w)
	}
	if code := l.Pane[Code]; w.Preview {
		l.Pane[Code], l.Preview = cutTop(code, max(code.H*2/5, code.H-max(code.H/2, 12)))
	}
	return l
}

// beside puts the side panes beside the code.
func (l *Layout) beside(w Wants) {
	rest, files, impact := l.Body, w.shows(Files), w.shows(Impact)
	side, filesWidth := clamp(rest.W*34/100, 42, 60), clamp(w.Files.Width, 24, 44)
	codeWidth := 136 // two line numbers and 120 columns
	if w.Split {
		codeWidth = 200
	}
	crowded := w.Files.Height > rest.H/2
	if files && impact && crowded && rest.W >= filesWidth+codeWidth+side {
		if w.Grown == Files {
			filesWidth = max(filesWidth, min(w.Files.Width, rest.W/3))
		}
		d := w.divider(FilesWidth, filesWidth, leastSideWidth, rest.W/3, 1)
		l.Pane[Files], rest = l.cutColumns(rest, d.Length, d)
		files = false
	}
	switch {
	case !impact:
		side = filesWidth
	case w.Grown == Impact:
		side = max(side, min(w.Impact.Width, rest.W/2))
	}
	if files && w.Grown == Files {
		side = max(side, min(w.Files.Width, rest.W/2))
	}
	d := w.divider(SideWidth, side, leastSideWidth, rest.W-leastCodeWidth, -1)
	l.Pane[Code], rest = l.cutColumns(rest, rest.W-d.Length-1, d)
	switch {
	case files && impact:
		d := w.divider(FilesHeight, w.filesHeight(rest.H), leastSideHeight, rest.H-leastSideHeight, -1)
		l.Pane[Impact], l.Pane[Files] = l.cutRows(rest, d)
	case files:
		l.Pane[Files] = rest
	default:
		l.Pane[Impact] = rest
	}
}

// filesHeight gives the files what the impact leaves of a column, between about a third and two thirds of it.
func (w Wants) filesHeight(column int) int {
	least, most := column*35/100, column*70/100
	switch w.Grown {
	case Files:
		least, most = column*80/100, column*80/100
	case Impact:
		least = column * 15 / 100
	}
	return min(w.Files.Height, clamp(column-w.Impact.Height-1, least, most))
}

// below puts the side panes in a strip below the code.
func (l *Layout) below(w Wants) {
	body, files, impact := l.Body, w.shows(Files), w.shows(Impact)
	height := clamp(w.Impact.Height, min(w.Files.Height, 4), body.H*32/100)
	switch {
	case w.Grown == Files:
		height = max(height, min(w.Files.Height, body.H*60/100))
	case w.Grown == Impact:
		height = max(height, min(w.Impact.Height, body.H*45/100))
	case !impact:
		height = min(w.Files.Height, body.H*32/100)
	}
	d := w.divider(BelowHeight, height, leastSideHeight, body.H-leastCodeHeight, -1)
	if w.Focus == Code && w.CardRows > 0 {
		const above = 3 // the file's header, and the card's line with one more
		if d.Length = min(d.Length, body.H-w.CardRows-above); d.Length < leastSideHeight {
			l.Pane[Code] = body
			return
		}
	}
	var strip ui.Rect
	l.Pane[Code], strip = l.cutRows(body, d)
	switch both := files && impact && strip.W >= 72; {
	case both:
		width := clamp(w.Files.Width, leastSideWidth, strip.W*32/100)
		if w.Grown == Files {
			width = clamp(w.Files.Width, width, strip.W*65/100)
		}
		d := w.divider(BelowFilesWidth, width, leastSideWidth, strip.W-leastSideWidth, 1)
		l.Pane[Files], l.Pane[Impact] = l.cutColumns(strip, d.Length, d)
	case w.Focus == Files || !impact:
		l.Pane[Files] = strip
	default:
		l.Pane[Impact] = strip
	}
}

// divider takes the user's length for a size, else the usual one, within what the screen allows.
func (w Wants) divider(size Size, usual, least, most, sign int) Divider {
	return Divider{Size: size, Length: clamp(cmp.Or(w.Sizes[size], usual), least, most), Least: least, Most: most, Sign: sign}
}

func clamp(n, least, most int) int { return min(max(n, least), most) }

func cutTop(r ui.Rect, height int) (top, rest ui.Rect) {
	return ui.Rect{X: r.X, Y: r.Y, W: r.W, H: height}, ui.Rect{X: r.X, Y: r.Y + height, W: r.W, H: r.H - height}
}

// cutRows gives the lower part the divider's length.
func (l *Layout) cutRows(r ui.Rect, d Divider) (upper, lower ui.Rect) {
	upper, lower = cutTop(r, r.H-d.Length)
	d.Rect, _ = cutTop(lower, 1)
	l.Dividers = append(l.Dividers, d)
	return upper, lower
}

func (l *Layout) cutColumns(r ui.Rect, width int, d Divider) (left, right ui.Rect) {
	d.Rect, d.Vertical = ui.Rect{X: r.X + width, Y: r.Y, W: 1, H: r.H}, true
	l.Dividers = append(l.Dividers, d)
	return ui.Rect{X: r.X, Y: r.Y, W: width, H: r.H}, ui.Rect{X: r.X + width + 1, Y: r.Y, W: r.W - width - 1, H: r.H}
}
