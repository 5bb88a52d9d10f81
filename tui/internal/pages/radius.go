package pages

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
	"ripple/themes"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// area is one package's share of the blast radius: its changed symbols, and the uses that lead to any.
type area struct {
	folder                          string
	changed, direct, further, tests int
	first                           impact.Place
}

func (a *area) total() int { return a.changed + a.direct + a.further + a.tests }

func areasOf(report *impact.Report) []*area {
	byFolder, seen := map[string]*area{}, map[impact.Place]bool{}
	at := func(place impact.Place) *area {
		folder := path.Dir(place.File) + "/"
		if byFolder[folder] == nil {
			byFolder[folder] = &area{folder: folder, first: place}
		}
		return byFolder[folder]
	}
	var uses []impact.Caller
	for _, radius := range report.Symbols {
		at(impact.Place{File: radius.File, Line: radius.Line, Side: radius.Side}).changed++
		uses = append(uses, slices.DeleteFunc(slices.Clone(radius.Callers), func(c impact.Caller) bool { return c.Repo != "" })...)
	}
	slices.SortStableFunc(uses, func(a, b impact.Caller) int { return a.Depth - b.Depth })
	for _, use := range uses {
		place := impact.Place{File: use.File, Line: use.Line, Side: use.Side}
		switch {
		case seen[place] || use.Confidence == symbol.Possible:
			continue
		case use.From.Test:
			at(place).tests++
		case use.Depth == 1:
			at(place).direct++
		default:
			at(place).further++
		}
		seen[place] = true
	}
	return slices.SortedFunc(maps.Values(byFolder), func(a, b *area) int {
		return cmp.Or(b.total()-b.tests-a.total()+a.tests, b.tests-a.tests, cmp.Compare(a.folder, b.folder))
	})
}

// radius draws a bar for each package: what changed in it, and how much of it leads to the change.
func (o *Overview) radius(s *sheet) {
	const most, figures = 16, 28
	areas := areasOf(o.Report)
	if len(areas) == 0 {
		return
	}
	tones := [...]ui.Style{ui.Warning, ui.Accent, ui.Moved, {Fg: themes.Faint}}
	marks := [...]string{"■", "■", "■", "□"}
	s.heading("Blast radius by package", ui.Muted.Text(text.Count(len(areas), "package")))
	largest, names := 1, 8
	for _, a := range areas[:min(len(areas), most)] {
		largest, names = max(largest, a.total()), max(names, min(len(a.folder), s.width/3))
	}
	room := max(s.width-names-figures-2, 4)
	head := ui.Line{ui.Space(names + 1)}
	for i, word := range [...]string{"change", "direct", "deeper", "tests"} {
		head = append(head, tones[i].Textf("%7s", word))
	}
	s.add(head)
	for _, a := range areas[:min(len(areas), most)] {
		line, bar := ui.Line{ui.Plain.Text(a.folder)}.ClipStart(names).Fit(names+1), ui.Line{ui.Space(1)}
		for i, n := range [...]int{a.changed, a.direct, a.further, a.tests} {
			if n == 0 {
				line = append(line, ui.Faint.Textf("%7s", "·"))
				continue
			}
			line = append(line, tones[i].Textf("%7d", n))
			bar = append(bar, tones[i].Repeat(marks[i], max(n*min(room-3, 2*largest)/largest, 1)))
		}
		s.link(line.Then(bar...), intent.Show{Place: a.first, Note: "in " + a.folder})
	}
	s.more(len(areas) - most)
}
