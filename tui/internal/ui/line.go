// Package ui is what every pane draws with: styled lines, their measuring, cutting and wrapping, and
// the painter that turns them into terminal output.
//
// Invariant: text enters a [Span] only through [Style.Text], which cleans it. So nothing that a pane
// shows can control the terminal, and a span's width is the number of columns it takes.
package ui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"

	"ripple/internal/data/text"
	"ripple/themes"
)

// TabWidth is the distance between tab stops.
const TabWidth = 4

// Style is how a span looks. A zero Bg is transparent: [Line.On] fills it in.
type Style struct {
	Fg, Bg                           themes.Role
	Lit, Bold, Italic, Under, Struck bool
}

// The styles that the panes share.
var (
	Plain   = Style{}
	Strong  = Style{Bold: true}
	Muted   = Style{Fg: themes.Muted}
	Faint   = Style{Fg: themes.Faint}
	Border  = Style{Fg: themes.Border}
	Accent  = Style{Fg: themes.Accent}
	Good    = Style{Fg: themes.Added}
	Bad     = Style{Fg: themes.Deleted}
	Warning = Style{Fg: themes.Warning}
	Moved   = Style{Fg: themes.Moved}
)

// Bolder returns the style in bold.
func (s Style) Bolder() Style {
	s.Bold = true
	return s
}

// Text makes a span of untrusted text. Control characters become visible marks, and tabs spaces.
func (s Style) Text(str string) Span { return s.TextAt(str, 0) }

// Textf is [Style.Text] with a format.
func (s Style) Textf(format string, args ...any) Span { return s.Text(fmt.Sprintf(format, args...)) }

// TextAt is [Style.Text] for text that starts in a column, which decides where its tabs stop.
func (s Style) TextAt(str string, column int) Span {
	str = text.Line(str)
	for {
		before, after, found := strings.Cut(str, "\t")
		if !found {
			return Span{s, str, displaywidth.String(str)}
		}
		str = before + spaces(TabWidth-(column+displaywidth.String(before))%TabWidth) + after
	}
}

// Repeat makes a span of one mark, n times over.
func (s Style) Repeat(mark string, n int) Span {
	one, n := s.Text(mark), max(n, 0)
	return Span{s, strings.Repeat(one.text, n), one.width * n}
}

// Span is clean text in one style.
type Span struct {
	Style Style
	text  string
	width int
}

// Space makes a span of n blanks.
func Space(n int) Span { return Span{text: spaces(n), width: max(n, 0)} }

var blanks = strings.Repeat(" ", 512)

func spaces(n int) string {
	if n > len(blanks) {
		return strings.Repeat(" ", n)
	}
	return blanks[:max(n, 0)]
}

// Width returns the number of columns that the span takes.
func (s Span) Width() int { return s.width }

// cut keeps the columns from first up to end. Half of a wide character becomes a blank.
func (s Span) cut(first, end int) Span {
	if len(s.text) == s.width { // ASCII
		return Span{s.Style, s.text[first:end], end - first}
	}
	var kept strings.Builder
	column := 0
	for g := displaywidth.StringGraphemes(s.text); column < end && g.Next(); {
		next := column + g.Width()
		if column >= first && next <= end {
			kept.WriteString(g.Value())
		} else if next > first {
			kept.WriteString(spaces(min(next, end) - max(column, first)))
		}
		column = next
	}
	return Span{s.Style, kept.String(), end - first}
}

// Line is one row of the screen, or a part of one. Its methods leave it unchanged.
type Line []Span

// Width returns the number of columns that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.width
	}
	return width
}

// String returns the line's text with no styles.
func (l Line) String() string {
	var out strings.Builder
	for _, s := range l {
		out.WriteString(s.text)
	}
	return out.String()
}

// Then returns the line followed by more spans.
func (l Line) Then(more ...Span) Line {
	return append(append(make(Line, 0, len(l)+len(more)+1), l...), more...)
}

// Cut keeps the columns from first up to end.
func (l Line) Cut(first, end int) Line {
	out := make(Line, 0, len(l)+1)
	column := 0
	for _, s := range l {
		from, to := max(first-column, 0), min(end-column, s.width)
		column += s.width
		if from == 0 && to == s.width {
			out = append(out, s)
		} else if from < to {
			out = append(out, s.cut(from, to))
		}
	}
	return out
}

// Clip shortens the line to at most width columns, with an ellipsis at the end.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	return append(l.Cut(0, width-1), Faint.Text("…"))
}

// ClipStart is like [Line.Clip] but keeps the end, as suits a path.
func (l Line) ClipStart(width int) Line {
	full := l.Width()
	if full <= width || width <= 0 {
		return l.Clip(width)
	}
	return append(Line{Faint.Text("…")}, l.Cut(full-width+1, full)...)
}

// ClipPath is like [Line.ClipStart], but drops whole folders where it can.
func (l Line) ClipPath(width int) Line {
	full := l.Width()
	if full > width && width > 0 {
		kept := l.Cut(full-width+1, full).String()
		if i := strings.IndexByte(kept, '/'); i >= 0 && i < len(kept)-1 {
			width -= displaywidth.String(kept[:i])
		}
	}
	return l.ClipStart(width)
}

// ClipMiddle is like [Line.Clip] but keeps both ends, as suits names that start alike.
func (l Line) ClipMiddle(width int) Line {
	full := l.Width()
	if full <= width || width < 12 {
		return l.Clip(width)
	}
	return append(l.Clip(width/2+1), l.Cut(full-(width-1)/2, full)...)
}

// Fit clips or pads the line to exactly width columns.
func (l Line) Fit(width int) Line {
	short := width - l.Width()
	if short > 0 {
		return l.Then(Space(short))
	}
	return slices.Clip(l.Clip(width))
}

// Spread puts left and right at the two ends of width columns. Left gives way first.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return append(left.Fit(width-right.Width()), right...)
}

// Restyle returns the line with each span's style changed.
func (l Line) Restyle(change func(*Style)) Line {
	out := append(Line(nil), l...)
	for i := range out {
		change(&out[i].Style)
	}
	return out
}

// On puts a background behind the spans that have none.
func (l Line) On(bg themes.Role) Line {
	return l.Restyle(func(s *Style) {
		if s.Bg == 0 {
			s.Bg = bg
		}
	})
}

// Lit brightens the line's backgrounds a little.
func (l Line) Lit() Line { return l.Restyle(func(s *Style) { s.Lit = true }) }

// WordAt returns the name that covers a column, or "".
func (l Line) WordAt(column int) string {
	left, right := l.Cut(0, column).String(), l.Cut(column, Far).String()
	if right = strings.TrimSuffix(right, strings.TrimLeftFunc(right, InName)); right == "" {
		return ""
	}
	return strings.TrimPrefix(left, strings.TrimRightFunc(left, InName)) + right
}

// InName reports whether a character can be part of a name in code.
func InName(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) }
