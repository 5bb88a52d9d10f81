// Package themes holds ripple's colours: named roles, the palettes that fill them, and the role of each
// kind of chroma token.
//
// Invariant: no colour is written anywhere else, and [Theme.Style] never returns text that is illegible
// on its background, whatever the palette and however few colours the terminal has.
package themes

import "github.com/lucasb-eyer/go-colorful"

// Role is what a colour is for.
type Role uint8

// The roles. Those from Background on lie behind text.
const (
	Text Role = iota
	Muted
	Faint
	Border
	Accent
	Added
	Deleted
	Moved
	Warning
	Keyword
	Type
	Function
	String
	Number
	Comment
	Operator

	Background
	Panel
	Bar
	Selection
	AddedLine
	AddedWord
	DeletedLine
	DeletedWord
	MovedLine
	Match

	roleCount
)

var roleNames = [roleCount]string{
	"text", "muted", "faint", "border", "accent", "added", "deleted", "moved", "warning",
	"keyword", "type", "function", "string", "number", "comment", "operator",
	"background", "panel", "bar", "selection",
	"added_line", "added_word", "deleted_line", "deleted_word", "moved_line", "match",
}

// String returns the role's name in a theme file.
func (r Role) String() string { return roleNames[r] }

// The themes that suit a terminal's background when the user has named none, and the one that uses the
// terminal's own sixteen colours.
const (
	Dark     = "dark"
	Light    = "light"
	Terminal = "terminal"
)

// Theme is a colour for each role.
type Theme struct {
	Name   string
	colors [roleCount]colorful.Color
}

// IsDark reports whether the theme has light text on a dark background.
func (t *Theme) IsDark() bool { return luminance(t.colors[Background]) < luminance(t.colors[Text]) }

// Hex returns a role's colour as "#rrggbb".
func (t *Theme) Hex(r Role) string { return t.colors[r].Hex() }
