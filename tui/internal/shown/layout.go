package shown

import (
	"fmt"
)

// ToggleSplit switches between side by side and unified.
func (m *Model) ToggleSplit() {
	layout := m.diff.Layout()
	layout.Split = !layout.Split
	m.diff.SetLayout(layout)
}

// ToggleWhitespace hides or shows changes of whitespace.
func (m *Model) ToggleWhitespace() {
	layout := m.diff.Layout()
	layout.HideSpace = !layout.HideSpace
	m.diff.SetLayout(layout)
	m.screen.Say(map[bool]string{true: "Changes of whitespace are hidden.", false: "Changes of whitespace are shown."}[layout.HideSpace])
}

// WidenToDefinition shows the whole of the function or type around the cursor.
func (m *Model) WidenToDefinition() {
	spot := m.diff.Spot()
	if spot.Line == 0 {
		hunk := &spot.File.Doc.Hunks[spot.Hunk]
		spot.Line = *hunk.Start.On(spot.Side) + hunk.FirstChange
	}
	if around, ok := spot.File.Enclosing(spot.Side, spot.Line); ok {
		m.diff.WidenTo(spot.Side, around.Start, around.End)
	} else {
		m.screen.Say(fmt.Sprintf("No definition is known around this line. %s shows the whole file.", m.screen.Key("context.file")))
	}
}
