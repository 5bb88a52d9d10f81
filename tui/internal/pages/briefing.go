package pages

import (
	"ripple/internal/app/brief"
	"ripple/internal/data/impact"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// briefing adds the contracts, the chapters, the places to start and what the graph could not see.
func (s *sheet) briefing(report *impact.Report) {
	for _, section := range brief.Findings(report) {
		if len(section.Items) == 0 {
			continue
		}
		section = section.Short()
		s.heading(section.Title)
		for i, item := range section.Items {
			var open intent.Intent
			if section.Title == brief.Chapters {
				open = intent.OpenChapter{Index: i}
			} else if item.File != "" {
				open = intent.Show{Place: item.Place, Note: item.Text}
			}
			s.item(item, open)
		}
		s.more(section.More)
	}
}

func (s *sheet) item(item brief.Item, open intent.Intent) {
	const indent = 2
	style := ui.Plain
	if item.Urgent {
		style = ui.Bad
	} else if item.Quiet || open == nil {
		style = ui.Muted
	}
	line := ui.Line{style.Text(item.Text)}
	if item.Located {
		line = ui.Line{ui.Accent.Text(ui.Place(item.File, item.Line)), style.Text("  " + item.Text)}
	}
	rows := line.Wrap(s.width - indent)
	s.link(rows[0], open)
	s.add(ui.Indent(rows[1:], ui.Space(indent), ui.Space(indent))...)
}
