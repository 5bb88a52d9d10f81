package ui

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"ripple/themes"
)

// Painter turns lines into terminal output in one theme.
type Painter struct {
	theme    *themes.Theme
	depth    themes.Depth
	renderer *lipgloss.Renderer
	starts   map[Style]string
}

// NewPainter returns a painter for a terminal with that many colours.
func NewPainter(theme *themes.Theme, depth themes.Depth) *Painter {
	renderer := lipgloss.NewRenderer(io.Discard)
	switch depth {
	case themes.TrueColor:
		renderer.SetColorProfile(termenv.TrueColor)
	case themes.Colors256:
		renderer.SetColorProfile(termenv.ANSI256)
	default: // also with no colour, where the Ascii profile would drop bold and reverse too
		renderer.SetColorProfile(termenv.ANSI)
	}
	return &Painter{theme, depth, renderer, map[Style]string{}}
}

// Theme returns the theme in use.
func (p *Painter) Theme() *themes.Theme { return p.theme }

// Paint joins the rows into one frame.
func (p *Painter) Paint(rows []Line) string {
	const reset = "\x1b[0m"
	var out strings.Builder
	out.Grow(len(rows) * 768)
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, s := range row {
			if s.text == "" {
				continue
			}
			if start := p.start(s.Style); start != current {
				if current != "" {
					out.WriteString(reset)
				}
				out.WriteString(start)
				current = start
			}
			out.WriteString(s.text)
		}
		if current != "" {
			out.WriteString(reset)
		}
	}
	return out.String()
}

// start returns the sequence that begins a style. Lip Gloss works it out once; asking it to render each
// of a frame's thousand spans would take longer than a key press may.
func (p *Painter) start(s Style) string {
	start, ok := p.starts[s]
	if !ok {
		base := p.renderer.NewStyle().Bold(s.Bold).Italic(s.Italic).Underline(s.Under).Strikethrough(s.Struck)
		ink := themes.Ink{Fg: s.Fg, Bg: max(s.Bg, themes.Background), Lit: s.Lit}
		start, _, _ = strings.Cut(p.theme.Style(base, ink, p.depth).Render("x"), "x")
		p.starts[s] = start
	}
	return start
}
