package themes

import (
	"strconv"

	"github.com/charmbracelet/lipgloss"
	"github.com/lucasb-eyer/go-colorful"
)

// Depth is how many colours a terminal shows.
type Depth int

// The depths, from none to 24 bits.
const (
	NoColor Depth = iota
	Colors16
	Colors256
	TrueColor
)

// Ink is a foreground on a background.
type Ink struct {
	Fg, Bg Role
	// Lit brightens the background a little, as on the cursor's line.
	Lit bool
}

// Style adds an ink to base. With sixteen colours or none, attributes stand in for the backgrounds.
func (t *Theme) Style(base lipgloss.Style, ink Ink, depth Depth) lipgloss.Style {
	switch {
	case depth == NoColor:
		return attributes(base, ink).Bold(base.GetBold() || ink.Bg == AddedLine || ink.Bg == AddedWord)
	case depth == Colors16 || t.Name == Terminal:
		return t.basic(attributes(base, ink), ink)
	case depth == Colors256:
		fg, bg := t.indexed(ink)
		return base.Foreground(lipgloss.Color(strconv.Itoa(fg))).Background(lipgloss.Color(strconv.Itoa(bg)))
	}
	fg, bg := t.exact(ink)
	return base.Foreground(lipgloss.Color(fg.Hex())).Background(lipgloss.Color(bg.Hex()))
}

func attributes(style lipgloss.Style, ink Ink) lipgloss.Style {
	switch ink.Bg {
	case Selection, Match:
		return style.Reverse(true)
	case AddedWord, DeletedWord:
		return style.Underline(true)
	}
	return style
}

// basic colours with the terminal's own palette on its own background. It leaves out black, white and
// the greys, since one or another of them vanishes on some background.
func (t *Theme) basic(style lipgloss.Style, ink Ink) lipgloss.Style {
	role := ink.Fg
	switch ink.Bg {
	case Selection, Match:
		role = Text
	case AddedLine, AddedWord:
		role = Added
	case DeletedLine, DeletedWord:
		role = Deleted
	case MovedLine:
		role = Moved
	}
	if role == Faint || role == Border || role == Comment {
		return style.Faint(true)
	}
	if index := t.basicIndex(role); index > 0 {
		return style.Foreground(lipgloss.Color(strconv.Itoa(index)))
	}
	return style
}

// basicIndex returns a role's colour among the sixteen, or 0 for the terminal's own text.
func (t *Theme) basicIndex(role Role) int {
	const red, green, yellow, blue, magenta, cyan, bright = 1, 2, 3, 4, 5, 6, 8
	index := map[Role]int{
		Deleted: red, Added: green, Warning: yellow, String: yellow, Moved: magenta, Keyword: magenta, Accent: cyan, Type: cyan, Number: cyan,
	}[role]
	if added := t.colors[Added]; role == Added && added.B > added.G { // a theme that avoids red against green
		if index = blue; t.IsDark() {
			index = cyan
		}
	}
	if index > 0 && t.IsDark() && t.Name != Terminal { // the usual dark ones are too dim on black
		index += bright
	}
	return index
}

func (t *Theme) exact(ink Ink) (fg, bg colorful.Color) {
	bg = t.colors[ink.Bg]
	if ink.Lit {
		bg = bg.BlendRgb(t.colors[Text], 0.09)
	}
	return legible(t.colors[ink.Fg], bg, minContrast(ink.Fg), rounded), bg
}

func (t *Theme) indexed(ink Ink) (fg, bg int) {
	_, behind := t.exact(ink)
	bg = t.indexedBackground(ink.Bg, behind)
	snap := func(c colorful.Color) colorful.Color { return xterm(nearest(c, firstCube, 255)) }
	return nearest(legible(t.colors[ink.Fg], xterm(bg), minContrast(ink.Fg), snap), firstCube, 255), bg
}

// indexedBackground keeps a tint's hue. The nearest of 256 colours to a faint tint is always a grey,
// which would make added and deleted lines look alike.
func (t *Theme) indexedBackground(role Role, exact colorful.Color) int {
	var hue Role
	steps := 1
	switch role {
	case AddedLine:
		hue = Added
	case AddedWord:
		hue, steps = Added, 2
	case DeletedLine:
		hue = Deleted
	case DeletedWord:
		hue, steps = Deleted, 2
	case MovedLine:
		hue = Moved
	case Selection:
		hue = Accent
	case Match:
		hue, steps = Warning, 2
	default:
		return nearest(exact, firstGrey, 255)
	}
	return cubeTint(t.colors[hue], steps, t.IsDark())
}
