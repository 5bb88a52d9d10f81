// Package theme holds the theme in use, and lets the user pick another.
package theme

import (
	"errors"
	"fmt"
	"slices"

	"ripple/internal/app/config"
	"ripple/themes"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Model is the theme in use.
type Model struct {
	screen    *screen.Model
	settings  *config.Config
	colors    themes.Depth
	painter   *ui.Painter
	automatic bool
}

// New loads the theme that the settings name. Its errors name the line of the settings that is wrong.
func New(s *screen.Model, settings *config.Config, colors themes.Depth, dark bool) (*Model, error) {
	name, automatic := settings.Theme, settings.Theme == "" || settings.Theme == "auto"
	if automatic {
		name = themes.Default(dark).Name
	}
	loaded, err := themes.Load(name, settings.Themes)
	if problem, ok := errors.AsType[*themes.Error](err); ok {
		return nil, settings.Errorf("themes."+problem.Theme+"."+problem.Key, "%w", err)
	} else if err != nil {
		return nil, settings.Errorf("theme", "%w", err)
	}
	return &Model{screen: s, settings: settings, colors: colors, painter: ui.NewPainter(loaded, colors), automatic: automatic}, nil
}

// Painter returns what turns rows into text in the theme's colours.
func (m *Model) Painter() *ui.Painter { return m.painter }

// Automatic reports whether the theme follows the terminal's background.
func (m *Model) Automatic() bool { return m.automatic }

// Set switches to a theme.
func (m *Model) Set(name string) {
	if theme, err := themes.Load(name, m.settings.Themes); !m.screen.Failed(err) {
		m.painter = ui.NewPainter(theme, m.colors)
	}
}

// SetBackground switches to the default theme for the terminal's background, unless the user chose a theme.
func (m *Model) SetBackground(dark bool) {
	if m.automatic {
		m.Set(themes.Default(dark).Name)
	}
}

// Pick opens the list of themes, which previews the one under its cursor.
func (m *Model) Pick() {
	before, names := m.painter.Theme().Name, themes.Names(m.settings.Themes)
	items := make([]picker.Item, len(names))
	for i, name := range names {
		items[i] = picker.Item{Text: name, Preview: intent.PreviewTheme{Name: name}, Choose: intent.ChooseTheme{Name: name}}
	}
	list := picker.New("Themes", items, slices.Index(names, before))
	list.Cancelled, list.Narrow = intent.PreviewTheme{Name: before}, true
	m.screen.OpenDialog(list)
}

// Choose keeps a theme until the explorer quits.
func (m *Model) Choose(name string) {
	m.automatic = false
	m.screen.Say(fmt.Sprintf("To keep it, put theme = %q in %s.", name, config.UserFile()))
	m.Set(name)
}
