package lookup

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Find opens the finder: changed files, symbols, these actions, and every other file.
func (m *Model) Find(actions []picker.Item) {
	for i := range actions {
		actions[i].Tag = ui.Line{ui.Moved.Textf("%-9s", "action")}
	}
	m.finder, m.actions = picker.New("Find a file, @symbol or >action", nil, 0), actions
	m.finder.Empty, m.finder.Source = "Type part of a name.", intent.FinderField
	m.screen.OpenDialog(m.finder)
	m.queryFinder("")
}

func (m *Model) queryFinder(query string) {
	session, list, actions := m.change.Session(), m.finder, m.actions
	m.jobs.Stream(jobs.Matching, func(ctx context.Context, post jobs.Post) {
		answerFinder(ctx, session, actions, query, func(items []picker.Item, final bool) {
			post(func() {
				if m.screen.Dialog() == screen.Dialog(list) {
					m.screen.Send(list.Answer(items, final))
				}
			})
		})
	})
}

// answerFinder runs in a job. It answers with what is at hand, and again once the graph has searched.
// Items that contain the query come before those that only match it fuzzily.
func answerFinder(ctx context.Context, session *app.Session, actions []picker.Item, query string, answer func([]picker.Item, bool)) {
	if rest, ok := strings.CutPrefix(query, ">"); ok {
		answer(picker.Filter(actions, rest), true)
		return
	}
	query, onlySymbols := strings.CutPrefix(query, "@")
	var whole, scattered []picker.Item
	sort := func(items []picker.Item) {
		for _, item := range items {
			if item.Holds(query) {
				whole = append(whole, item)
			} else {
				scattered = append(scattered, item)
			}
		}
	}
	if !onlySymbols {
		changed, others := fileItems(session.Change, query != "")
		sort(picker.Filter(changed, query))
		sort(picker.Filter(others, query))
		sort(picker.Filter(actions, query))
	}
	if answer(slices.Clip(whole), query == ""); query == "" {
		return
	}
	symbols, _ := session.Analysis().Head.Find(ctx, query) // files and actions are still worth showing
	for _, s := range symbols {
		whole = append(whole, symbolItem(s, showDefinition(s, change.New)))
	}
	answer(slices.Concat(whole, scattered), true)
}

func fileItems(c *change.Change, all bool) (changed, others []picker.Item) {
	isChanged := map[string]bool{}
	for _, f := range c.Files {
		isChanged[f.Path] = true
		changed = append(changed, picker.Item{
			Tag: ui.Line{ui.Style{Fg: ui.Status(f.Status).Style.Fg}.Textf("%-9s", f.Status)}, Text: f.Path,
			Choose: intent.JumpToFile{Path: f.Path},
		})
	}
	if !all {
		return changed, nil
	}
	entries, _ := c.Head.Entries() // the changed files are still worth showing
	tag := ui.Line{ui.Muted.Textf("%-9s", "file")}
	for _, e := range entries {
		if !isChanged[e.Path] && e.Mode.IsFile() {
			show := intent.Show{Place: impact.Place{File: e.Path, Line: 1, Side: change.New}, Note: "unchanged"}
			others = append(others, picker.Item{Tag: tag, Text: e.Path, Choose: show})
		}
	}
	return changed, others
}
