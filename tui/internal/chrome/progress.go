package chrome

import "ripple/tui/internal/ui"

// Progress shows how many hunks are viewed, behind a bar where the screen is wide enough. The bar is empty only
// at the start, and full only at the end.
func Progress(viewed, hunks, width int) ui.Line {
	const cells, wide = 10, 100
	if hunks == 0 {
		return nil
	}
	count := ui.Muted.Textf("%d/%d hunks", viewed, hunks)
	if viewed == hunks {
		count = ui.Good.Textf("✓ %d/%d hunks", viewed, hunks)
	}
	if width < wide {
		return ui.Line{count}
	}
	full := max(viewed*cells/hunks, min(viewed, 1))
	return ui.Line{ui.Good.Repeat("━", full), ui.Border.Repeat("━", cells-full), ui.Space(1), count}
}
