package ui

// Scroll is a cursor in a list, and the part of the list that is on screen.
type Scroll struct {
	Cursor, Top int
}

// Move shifts the cursor within a list of n rows.
func (s *Scroll) Move(delta, n int) { s.Cursor = max(min(s.Cursor+delta, n-1), 0) }

// Window scrolls as little as keeps the cursor in view, and returns the range of rows to show.
func (s *Scroll) Window(n, height int) (first, end int) {
	s.Move(0, n)
	margin := min(1, (height-1)/2)
	s.Top = min(max(s.Top, s.Cursor+margin-height+1), s.Cursor-margin)
	s.Top = max(min(s.Top, n-height), 0)
	return s.Top, max(min(s.Top+height, n), s.Top)
}

// Far is a move that reaches the end of any list.
const Far = 1 << 30
