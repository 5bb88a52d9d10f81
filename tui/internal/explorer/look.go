package explorer

import (
	"errors"
	"fmt"
	"slices"

	"ripple/internal/app/config"
	"ripple/themes"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// look is the theme in use.
type look struct {
	painter *ui.Painter
	// automatic is true while the theme is left to the terminal's background.
	automatic bool
}

// configure applies the settings' keys and theme. Its errors name the line at fault.
func (m *Model) configure() (err error) {
	settings := m.options.Settings
	m.keys, err = keymap.New(actions(), settings.Keys)
	if fault, ok := errors.AsType[*keymap.Error](err); ok {
		return settings.Errorf("keys."+fault.Action, "%w", err)
	}
	theme := themes.Default(m.options.Dark)
	m.look.automatic = settings.Theme == "" || settings.Theme == "auto"
	name := settings.Theme
	if m.look.automatic {
		name = theme.Name
	}
	theme, err = themes.Load(name, settings.Themes)
	if fault, ok := errors.AsType[*themes.Error](err); ok {
		return settings.Errorf("themes."+fault.Theme+"."+fault.Key, "%w", err)
	} else if err != nil {
		return settings.Errorf("theme", "%w", err)
	}
	m.look.painter = ui.NewPainter(theme, m.options.Colors)
	return nil
}

func (m *Model) setTheme(name string) {
	if theme, err := themes.Load(name, m.options.Settings.Themes); !m.failed(err) {
		m.look.painter = ui.NewPainter(theme, m.options.Colors)
	}
}

func (m *Model) heardBackground(dark bool) {
	if m.look.automatic {
		m.setTheme(themes.Default(dark).Name)
	}
}

// pickTheme shows each theme as the cursor comes to it.
func (m *Model) pickTheme() {
	before, names := m.look, themes.Names(m.options.Settings.Themes)
	items := make([]picker.Item, len(names))
	for i, name := range names {
		items[i] = picker.Item{Text: name, Look: func() { m.setTheme(name) }, Choose: func() {
			m.look.automatic = false
			m.say(fmt.Sprintf("To keep it, put theme = %q in %s.", name, config.UserFile()))
			m.setTheme(name)
		}}
	}
	list := picker.New("Themes", items, slices.Index(names, before.painter.Theme().Name))
	list.Cancelled, list.Narrow = func() { m.look = before }, true
	m.dialog = list
}

func (m *Model) toggleSplit() {
	layout := m.diff.Layout()
	layout.Split = !layout.Split
	m.diff.SetLayout(layout)
}

func (m *Model) toggleSpace() {
	layout := m.diff.Layout()
	layout.HideSpace = !layout.HideSpace
	m.diff.SetLayout(layout)
	m.say(map[bool]string{true: "Changes of whitespace are hidden.", false: "Changes of whitespace are shown."}[layout.HideSpace])
}

func (m *Model) toggleWrap() {
	m.say(map[bool]string{true: "Long lines wrap.", false: "Long lines scroll sideways."}[m.trail.view.ToggleWrap()])
}
