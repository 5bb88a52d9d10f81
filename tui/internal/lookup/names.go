package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/themes"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/ui"
)

// name is a definition that a line makes or uses.
type name struct {
	symbol.Symbol
	// word is how the line spells it.
	word              string
	side              change.Side
	defined, possible bool
	// calledAt is the column of the line's first call of it, or 0.
	calledAt int
}

// follow leads from a use to its definition, and from a definition to its uses.
func (n name) follow() intent.Intent {
	if n.defined {
		return n.references()
	}
	return showDefinition(n.Symbol, n.side)
}

func (n name) references() intent.Intent { return intent.References{Of: n.Symbol, Side: n.side} }

func showDefinition(s symbol.Symbol, side change.Side) intent.Show {
	return intent.Show{Place: impact.Place{File: s.File, Line: s.Line, Side: side}, Name: ui.LastName(s.Name), Note: "definition of " + s.Name}
}

func namesOn(ctx context.Context, session *app.Session, at impact.Place) ([]name, error) {
	g := session.Analysis().Side(at.Side)
	outline, analysed := g.Outline(at.File)
	if !analysed {
		return nil, nil
	}
	var names []name
	for _, s := range outline {
		if s.Line == at.Line && s.Kind != symbol.File {
			names = append(names, name{Symbol: s, word: ui.LastName(s.Name), side: at.Side, defined: true})
		}
	}
	edges, err := g.EdgesIn(ctx, at.File, at.Line, at.Line)
	for _, e := range edges {
		if e.To.File == "" {
			continue
		}
		i := slices.IndexFunc(names, func(n name) bool { return n.Symbol == e.To })
		if i < 0 {
			i, names = len(names), append(names, name{Symbol: e.To, word: e.Name, side: at.Side, possible: e.Confidence == symbol.Possible})
		}
		if e.Relation == symbol.Calls && names[i].calledAt == 0 {
			names[i].calledAt = e.Column
		}
	}
	return names, err
}

// likeliest returns the index of the name that the user most likely means: the function that the line defines,
// else the first that it calls, a sure one before a possible one.
func likeliest(names []name) int {
	rank := func(n name) int {
		switch {
		case n.defined && (n.Kind == symbol.Function || n.Kind == symbol.Method):
			return 0
		case n.calledAt == 0:
			return 3
		case n.possible:
			return 2
		}
		return 1
	}
	return slices.Index(names, slices.MinFunc(names, func(a, b name) int { return cmp.Or(rank(a)-rank(b), a.calledAt-b.calledAt) }))
}

// withName lets the user choose among the names on the cursor's line, or those spelt as word, unless there
// is just one. Where the graph knows none, the line's words are searched for as text.
func (m *Model) withName(title, word string, choose func(name) intent.Intent) {
	spot := m.trail.View().Spot()
	session, at := m.change.Session(), spot.Place()
	jobs.Run(m.jobs, jobs.Looking, func(ctx context.Context) ([]name, error) { return namesOn(ctx, session, at) }, func(names []name, err error) {
		names = slices.DeleteFunc(names, func(n name) bool { return word != "" && n.word != word })
		switch {
		case m.screen.Failed(err):
		case len(names) == 0 && word != "":
			m.screen.Say(fmt.Sprintf("No definition of %s was found. %s searches the repository for any text.", word, m.screen.Key("grep")))
		case len(names) == 0:
			m.pickWord(spot.File.Doc.Text(spot.Side, spot.Line))
		case len(names) == 1:
			m.screen.Send(choose(names[0]))
		default:
			items := make([]picker.Item, len(names))
			for i, n := range names {
				items[i] = symbolItem(n.Symbol, choose(n))
				if n.possible {
					items[i].Tag = append(items[i].Tag, ui.Warning.Text("possible "))
				}
			}
			m.screen.OpenDialog(picker.New(title, items, likeliest(names)))
		}
	})
}

func symbolItem(s symbol.Symbol, choose intent.Intent) picker.Item {
	return picker.Item{
		Tag: ui.Line{ui.Style{Fg: themes.Type}.Textf("%-9s", s.Kind)}, Text: s.Name,
		Detail: ui.Line{ui.Faint.Text(ui.Place(s.File, s.Line))}, Choose: choose,
	}
}

// GoToDefinition follows a name on the cursor's line.
func (m *Model) GoToDefinition() { m.withName("Go to the definition of", "", name.follow) }

// GoToWord follows a name that was clicked.
func (m *Model) GoToWord(word string) {
	if word != "" {
		m.withName("Go to the definition of", word, name.follow)
	}
}

// ListReferences lists the references of a name on the cursor's line.
func (m *Model) ListReferences() { m.withName("List the references of", "", name.references) }

// ShowReferences lists the uses of a symbol.
func (m *Model) ShowReferences(asked intent.References) {
	n := name{Symbol: asked.Of, side: asked.Side}
	session := m.change.Session()
	m.listPlaces("References of "+n.Name, func(ctx context.Context) ([]picker.Item, bool, error) {
		reach, err := session.Analysis().Side(n.side).References(ctx, n.Symbol)
		return append(referenceItems(session.Change, n, reach.Callers), unreadItems(n, reach.Unread)...), reach.Partial, err
	})
}

func unreadItems(of name, places []symbol.Unread) (items []picker.Item) {
	for _, u := range places {
		at := impact.Place{File: u.File, Line: u.Line, Side: of.side}
		item := placeItem(intent.Show{Place: at, Name: ui.LastName(of.Name), Note: "may use " + of.Name}, string(u.Why))
		item.Tag = ui.Line{ui.Warning.Text("unread ")}
		items = append(items, item)
	}
	return items
}

// listPlaces offers the places that a job finds.
func (m *Model) listPlaces(title string, find func(context.Context) (items []picker.Item, partial bool, err error)) {
	jobs.Run(m.jobs, jobs.Looking, func(ctx context.Context) (*picker.Model, error) {
		items, partial, err := find(ctx)
		if partial {
			title += " (partial: there may be more)"
		}
		return picker.New(title, items, 0), err
	}, func(list *picker.Model, err error) {
		if !m.screen.Failed(err) && m.screen.Dialog() == nil {
			list.Empty = "None was found in this repository. Esc closes this list."
			m.screen.OpenDialog(list)
		}
	})
}

// placeItem is a line of code to go to.
func placeItem(show intent.Show, code string) picker.Item {
	code = strings.TrimSpace(code)
	return picker.Item{
		Text: strings.Clone(code[:min(len(code), 200)]), Also: show.File,
		Detail: ui.Line{ui.Faint.Text(ui.Place(show.File, show.Line))}, Choose: show,
	}
}

// referenceItems lists uses with their lines of code. It runs in a job.
func referenceItems(c *change.Change, of name, uses []symbol.Caller) []picker.Item {
	var exact, possible []picker.Item
	var lines []string
	for i, use := range uses {
		if i == 0 || use.File != uses[i-1].File {
			text, _, _ := shown.TextOf(c, use.File, of.side) // with no text, the place alone still leads there
			lines = strings.Split(text, "\n")
		}
		show := intent.Show{Place: impact.Place{File: use.File, Line: use.Line, Side: of.side}, Name: use.Name, Note: "reference to " + of.Name}
		var code string
		if use.Line <= len(lines) {
			code = lines[use.Line-1]
		}
		item := placeItem(show, code)
		item.Also += " " + use.From.Name
		if use.From.Test {
			item.Tag = ui.Line{ui.Style{Fg: themes.Type}.Text("test ")}
		}
		if use.Confidence == symbol.Possible {
			item.Tag = append(item.Tag, ui.Warning.Text("possible "))
			possible = append(possible, item)
		} else {
			exact = append(exact, item)
		}
	}
	return append(exact, possible...)
}
