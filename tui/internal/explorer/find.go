package explorer

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

func (m *Model) actionItems() []picker.Item {
	var items []picker.Item
	for _, group := range m.keys.Groups {
		for i := range group.Actions {
			if a := &group.Actions[i]; a.Lacks(m) == "" {
				items = append(items, picker.Item{
					Text: a.Help, Also: a.Name, Detail: ui.Line{ui.Accent.Text(keymap.Labels(a.Keys, " "))}, Choose: func() { m.run(a) },
				})
			}
		}
	}
	return items
}

func (m *Model) pickAction() { m.dialog = picker.New("Actions", m.actionItems(), 0) }

// find opens the finder: changed files, symbols, actions, and every other file.
func (m *Model) find() {
	actions := m.actionItems()
	for i := range actions {
		actions[i].Tag = ui.Line{ui.Moved.Textf("%-9s", "action")}
	}
	session, list := m.change.session, picker.New("Find a file, @symbol or >action", nil, 0)
	list.Empty = "Type part of a name."
	list.Source = func(query string) {
		m.jobs.Stream(jobFind, func(ctx context.Context, post jobs.Post) {
			m.answerFinder(ctx, session, actions, query, func(items []picker.Item, final bool) {
				post(func() {
					if m.dialog == dialog(list) {
						m.obey(list.Answer(items, final))
					}
				})
			})
		})
	}
	m.dialog = list
	list.Source("")
}

// answerFinder runs in a job. It answers with what is at hand, and again once the graph has searched.
// Whatever holds the query in one piece comes before what merely has its letters.
func (m *Model) answerFinder(ctx context.Context, session *app.Session, actions []picker.Item, query string, answer func([]picker.Item, bool)) {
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
		changed, others := m.fileItems(session.Change, query != "")
		sort(picker.Filter(changed, query))
		sort(picker.Filter(others, query))
		sort(picker.Filter(actions, query))
	}
	if answer(slices.Clip(whole), query == ""); query == "" {
		return
	}
	symbols, _ := session.Analysis().Head.Find(ctx, query) // files and actions are still worth showing
	for _, s := range symbols {
		whole = append(whole, symbolItem(s, func() { m.visitSymbol(s, change.New) }))
	}
	answer(slices.Concat(whole, scattered), true)
}

func (m *Model) fileItems(c *change.Change, all bool) (changed, others []picker.Item) {
	isChanged := map[string]bool{}
	for _, f := range c.Files {
		isChanged[f.Path] = true
		changed = append(changed, picker.Item{
			Tag: ui.Line{ui.Style{Fg: ui.Status(f.Status).Style.Fg}.Textf("%-9s", f.Status)}, Text: f.Path,
			Choose: func() { m.revealFile(f.Path) },
		})
	}
	if !all {
		return changed, nil
	}
	entries, _ := c.Head.Entries() // the changed files are still worth showing
	tag := ui.Line{ui.Muted.Textf("%-9s", "file")}
	for _, e := range entries {
		if !isChanged[e.Path] && e.Mode.IsFile() {
			others = append(others, picker.Item{Tag: tag, Text: e.Path, Choose: func() {
				m.visit(intent.Show{Place: impact.Place{File: e.Path, Line: 1, Side: change.New}, Note: "unchanged"})
			}})
		}
	}
	return changed, others
}

// revealFile goes to a changed file, even if the filter hides it.
func (m *Model) revealFile(path string) {
	m.leave()
	m.trail.view, m.focus = m.diff, chrome.Code
	if !m.diff.ToFile(path) {
		m.filterFiles("")
		m.diff.ToFile(path)
	}
}
