package card

import (
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/tui/internal/ui"
)

// Where names a finding's place or, for one cause that breaks several, counts them.
func Where(f *finding.Finding) string {
	if len(f.Others) > 0 {
		return text.Count(len(f.Others)+1, "place")
	}
	return ui.Place(f.File, f.Line)
}

// places lists what one cause breaks: in a single row or, expanded, a row each.
func places(f *finding.Finding, width int, expanded bool) []ui.Line {
	const most = 12
	if len(f.Others) == 0 {
		return nil
	}
	if !expanded {
		more := ui.Muted.Textf(" and %d more", len(f.Others))
		first := ui.Line{ui.Accent.Text(ui.Place(f.File, f.Line))}.ClipStart(width - more.Width() - 2)
		return []ui.Line{ui.Line{ui.Faint.Text("▸ ")}.Then(first...).Then(more)}
	}
	var rows []ui.Line
	members := f.Members()
	for _, member := range members[:min(len(members), most)] {
		place := ui.Line{ui.Accent.Text(ui.Place(member.File, member.Line))}.ClipStart(width * 3 / 5)
		rows = append(rows, ui.Line{ui.Faint.Text("↳ ")}.Then(place...).Then(ui.Muted.Text("  "+member.Gist())))
	}
	if more := len(members) - most; more > 0 {
		rows = append(rows, ui.Line{ui.Muted.Textf("  and %d more", more)})
	}
	return rows
}
