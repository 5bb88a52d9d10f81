package chrome

import "ripple/tui/internal/ui"

// Pane names a part of the screen that can have the focus.
type Pane int

// The panes, in the order in which Tab visits them.
const (
	Code Pane = iota
	Impact
	Files
	Panes // their number
)

// Wants is what decides the layout.
type Wants struct {
	Width, Height int
	Focus         Pane
	// Zoom gives the whole screen to the pane with the focus. Split and Preview each need room in the code's.
	Zoom, Split, Preview bool
	// FileRows is how many rows the list of files could fill.
	FileRows int
	// CardRows is the height of the card under the cursor, for which the panes below the code make room.
	CardRows int
}

// Layout is where everything goes. What is hidden has an empty rectangle.
type Layout struct {
	Header, Footer, Body ui.Rect
	Pane                 [Panes]ui.Rect
	Preview              ui.Rect
	// Rules are the vertical lines between panes.
	Rules []ui.Rect
}

// Arrange divides the screen: three columns when it is wide, the side panes in one column when it is less
// so, below the code when it is narrow, and one pane at a time when it is small.
func Arrange(w Wants) Layout {
	l := Layout{Body: ui.Rect{W: w.Width, H: w.Height}}
	if w.Height >= 4 {
		l.Header, l.Body = cutTop(l.Body, 1)
		l.Body, l.Footer = cutTop(l.Body, l.Body.H-1)
	}
	body, threeColumns := l.Body, 164
	if w.Split || w.FileRows < body.H*3/10 { // a few files need no column of their own
		threeColumns = 230
	}
	tiny, small := body.H < 8 || body.W < 30, body.H < 15 && body.W < 110
	switch {
	case w.Zoom || tiny || small:
		l.Pane[w.Focus] = body
		if w.Preview && body.H >= 12 {
			l.Pane[w.Focus], l.Preview = cutTop(body, body.H/2)
		}
		return l
	case body.W >= threeColumns:
		l.Pane[Files], body = l.cutLeft(body, min(max(body.W/5, 32), 46))
		l.Pane[Code], l.Pane[Impact] = l.cutLeft(body, body.W-min(max(w.Width*28/100, 46), 68))
	case body.W >= 110:
		l.Pane[Code], body = l.cutLeft(body, body.W-min(max(body.W*36/100, 46), 64))
		l.Pane[Files], l.Pane[Impact] = cutTop(body, min(w.FileRows+1, body.H*3/10))
	default:
		l.stack(w)
	}
	if code := l.Pane[Code]; w.Preview {
		l.Pane[Code], l.Preview = cutTop(code, max(code.H*2/5, code.H-max(code.H/2, 12)))
	}
	return l
}

func (l *Layout) stack(w Wants) {
	var below ui.Rect
	height := min(max(l.Body.H*2/5, min(9, l.Body.H/2)), 16)
	if w.Focus == Code && w.CardRows > 0 {
		const above = 3 // the file's header, and the card's line with one more
		height = min(height, l.Body.H-w.CardRows-above)
	}
	if height < 4 {
		height = 0
	}
	l.Pane[Code], below = cutTop(l.Body, l.Body.H-height)
	switch {
	case below.Empty():
	case w.Focus == Files && below.W < 72:
		l.Pane[Files] = below
	case below.W < 72:
		l.Pane[Impact] = below
	case w.Focus == Files:
		l.Pane[Files], l.Pane[Impact] = l.cutLeft(below, below.W/2)
	default:
		l.Pane[Files], l.Pane[Impact] = l.cutLeft(below, below.W*3/10)
	}
}

func cutTop(r ui.Rect, height int) (top, rest ui.Rect) {
	return ui.Rect{X: r.X, Y: r.Y, W: r.W, H: height}, ui.Rect{X: r.X, Y: r.Y + height, W: r.W, H: r.H - height}
}

func (l *Layout) cutLeft(r ui.Rect, width int) (left, rest ui.Rect) {
	l.Rules = append(l.Rules, ui.Rect{X: r.X + width, Y: r.Y, W: 1, H: r.H})
	return ui.Rect{X: r.X, Y: r.Y, W: width, H: r.H}, ui.Rect{X: r.X + width + 1, Y: r.Y, W: r.W - width - 1, H: r.H}
}
