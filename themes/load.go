package themes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// Custom holds a user's themes by name. Each maps the names of roles to colours such as "#1a2b3c", and may
// map "base" to the built-in theme that supplies the others.
type Custom map[string]map[string]string

// Error is a mistake in one line of a user's theme.
type Error struct {
	Theme, Key, Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("theme %q: %s", e.Theme, e.Problem) }

// Names lists the built-in themes, then the user's own.
func Names(custom Custom) []string {
	var names []string
	for _, p := range palettes {
		names = append(names, p.name)
	}
	names = append(names, Terminal)
	for _, name := range slices.Sorted(maps.Keys(custom)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Default returns the theme for a dark or a light terminal.
func Default(dark bool) *Theme {
	name := Light
	if dark {
		name = Dark
	}
	colors, _ := builtin(name)
	return complete(name, colors)
}

// Load returns the theme with that name. A user's theme with a built-in one's name overrides its colours.
func Load(name string, custom Custom) (*Theme, error) {
	given, isCustom := custom[name]
	if _, isBuiltin := builtin(name); !isBuiltin && !isCustom {
		return nil, fmt.Errorf("no theme named %q; choose one of %s", name, strings.Join(Names(custom), ", "))
	}
	chosen, err := parse(name, given)
	if err != nil {
		return nil, err
	}
	colors, ok := builtin(baseOf(name, given, chosen))
	if !ok {
		return nil, &Error{name, "base", fmt.Sprintf("base = %q is no built-in theme; choose one of %s",
			given["base"], strings.Join(Names(nil), ", "))}
	}
	maps.Copy(colors, chosen)
	return complete(name, colors), nil
}

func baseOf(name string, given map[string]string, chosen map[Role]colorful.Color) string {
	if base, ok := given["base"]; ok {
		return base
	}
	if _, ok := builtin(name); ok {
		return name
	}
	if background, ok := chosen[Background]; ok && luminance(background) > 0.18 {
		return Light
	}
	return Dark
}

func parse(name string, given map[string]string) (map[Role]colorful.Color, error) {
	colors := map[Role]colorful.Color{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if key == "base" {
			continue
		}
		role := slices.Index(roleNames[:], strings.ReplaceAll(strings.ToLower(key), "-", "_"))
		if role < 0 {
			return nil, &Error{name, key, fmt.Sprintf("no colour role is named %q; the roles are %s", key, strings.Join(roleNames[:], ", "))}
		}
		color, err := colorful.Hex("#" + strings.TrimPrefix(strings.TrimSpace(given[key]), "#"))
		if err != nil {
			return nil, &Error{name, key, fmt.Sprintf(`%s = %q is no colour; write it like "#1a2b3c"`, key, given[key])}
		}
		colors[Role(role)] = color
	}
	return colors, nil
}

// tints are the roles that lie part of the way from the background to another role.
var tints = [...]struct {
	role, towards Role
	dark, light   float64
}{
	{Muted, Text, 0.70, 0.74}, {Faint, Text, 0.42, 0.48}, {Border, Text, 0.18, 0.18},
	{Panel, Text, 0.035, 0.035}, {Bar, Text, 0.09, 0.085}, {Selection, Accent, 0.24, 0.17},
	{AddedLine, Added, 0.12, 0.11}, {AddedWord, Added, 0.30, 0.27},
	{DeletedLine, Deleted, 0.13, 0.09}, {DeletedWord, Deleted, 0.33, 0.23},
	{MovedLine, Moved, 0.13, 0.10}, {Match, Warning, 0.40, 0.36},
}

// complete mixes the tints that colors leaves out.
func complete(name string, colors map[Role]colorful.Color) *Theme {
	t := &Theme{Name: name}
	for role, color := range colors {
		t.colors[role] = color
	}
	for _, tint := range tints {
		share := tint.light
		if t.IsDark() {
			share = tint.dark
		}
		if _, given := colors[tint.role]; !given {
			t.colors[tint.role] = t.colors[Background].BlendRgb(t.colors[tint.towards], share)
		}
	}
	return t
}
