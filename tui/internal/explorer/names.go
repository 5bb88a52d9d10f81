package explorer

import (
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
	"ripple/tui/internal/ui"
)

// name is a definition that a line makes or uses.
type name struct {
	symbol.Symbol
	// word is how the line spells it.
	word              string
	side              change.Side
	defined, possible bool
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
		if e.To.File != "" && !slices.ContainsFunc(names, func(n name) bool { return n.Symbol == e.To }) {
			names = append(names, name{Symbol: e.To, word: e.Name, side: at.Side, possible: e.Confidence == symbol.Possible})
		}
	}
	return names, err
}

// withName lets the user choose among the names on the cursor's line, or those spelt as word, unless there
// is just one. Where the graph knows none, the line's words are sought as text.
func (m *Model) withName(title, word string, use func(name)) {
	spot := m.trail.view.Spot()
	session, at := m.change.session, spot.Place()
	jobs.Run(m.jobs, jobVisit, func(ctx context.Context) ([]name, error) { return namesOn(ctx, session, at) }, func(names []name, err error) {
		names = slices.DeleteFunc(names, func(n name) bool { return word != "" && n.word != word })
		switch {
		case m.failed(err):
		case len(names) == 0 && word != "":
			m.say(fmt.Sprintf("The graph knows no definition of %s here. %s searches the repository for any text.", word, m.keys.Key("grep")))
		case len(names) == 0:
			m.pickWord(spot.File.Doc.Text(spot.Side, spot.Line))
		case len(names) == 1:
			use(names[0])
		default:
			items := make([]picker.Item, len(names))
			for i, n := range names {
				items[i] = symbolItem(n.Symbol, func() { use(n) })
				if n.possible {
					items[i].Tag = append(items[i].Tag, ui.Warning.Text("possible "))
				}
			}
			m.dialog = picker.New(title, items, 0)
		}
	})
}

func symbolItem(s symbol.Symbol, choose func()) picker.Item {
	return picker.Item{
		Tag: ui.Line{ui.Style{Fg: themes.Type}.Textf("%-9s", s.Kind)}, Text: s.Name,
		Detail: ui.Line{ui.Faint.Text(ui.Place(s.File, s.Line))}, Choose: choose,
	}
}

func (m *Model) visitSymbol(s symbol.Symbol, side change.Side) {
	m.visit(intent.Show{Place: impact.Place{File: s.File, Line: s.Line, Side: side}, Name: ui.LastName(s.Name), Note: "definition of " + s.Name})
}

func (m *Model) goToDefinition() { m.withName("Go to the definition of", "", m.follow) }

// goToWord follows a name that was clicked.
func (m *Model) goToWord(word string) {
	if word != "" {
		m.withName("Go to the definition of", word, m.follow)
	}
}

// follow goes from a use to its definition, and from a definition to its uses.
func (m *Model) follow(n name) {
	if n.defined {
		m.showReferences(n)
	} else {
		m.visitSymbol(n.Symbol, n.side)
	}
}

func (m *Model) listReferences() { m.withName("List the references of", "", m.showReferences) }

func (m *Model) showReferences(n name) {
	session := m.change.session
	m.listPlaces("References of "+n.Name, func(ctx context.Context) ([]picker.Item, bool, error) {
		reach, err := session.Analysis().Side(n.side).References(ctx, n.Symbol)
		return m.referenceItems(session.Change, n, reach.Callers), reach.Partial, err
	})
}

// listPlaces offers the places that a job finds.
func (m *Model) listPlaces(title string, find func(context.Context) (items []picker.Item, partial bool, err error)) {
	jobs.Run(m.jobs, jobVisit, func(ctx context.Context) (*picker.Model, error) {
		items, partial, err := find(ctx)
		if partial {
			title += " (partial: there may be more)"
		}
		return picker.New(title, items, 0), err
	}, func(list *picker.Model, err error) {
		if !m.failed(err) && m.dialog == nil {
			list.Empty = "None was found in this repository. Esc closes this list."
			m.dialog = list
		}
	})
}

// placeItem is a line of code to go to.
func (m *Model) placeItem(show intent.Show, code string) picker.Item {
	code = strings.TrimSpace(code)
	return picker.Item{
		Text: strings.Clone(code[:min(len(code), 200)]), Also: show.File,
		Detail: ui.Line{ui.Faint.Text(ui.Place(show.File, show.Line))}, Choose: func() { m.visit(show) },
	}
}

// referenceItems lists uses with their lines of code. It runs in a job.
func (m *Model) referenceItems(c *change.Change, of name, uses []symbol.Caller) []picker.Item {
	var sure, possible []picker.Item
	var lines []string
	for i, use := range uses {
		if i == 0 || use.File != uses[i-1].File {
			text, _, _ := textOf(c, use.File, of.side) // with no text, the place alone still leads there
			lines = strings.Split(text, "\n")
		}
		show := intent.Show{Place: impact.Place{File: use.File, Line: use.Line, Side: of.side}, Name: use.Name, Note: "reference to " + of.Name}
		var code string
		if use.Line <= len(lines) {
			code = lines[use.Line-1]
		}
		item := m.placeItem(show, code)
		item.Also += " " + use.From.Name
		if use.From.Test {
			item.Tag = ui.Line{ui.Style{Fg: themes.Type}.Text("test ")}
		}
		if use.Confidence == symbol.Possible {
			item.Tag = append(item.Tag, ui.Warning.Text("possible "))
			possible = append(possible, item)
		} else {
			sure = append(sure, item)
		}
	}
	return append(sure, possible...)
}

// widenToDefinition shows the whole of the function or type around the cursor.
func (m *Model) widenToDefinition() {
	spot := m.diff.Spot()
	if spot.Line == 0 {
		hunk := &spot.File.Doc.Hunks[spot.Hunk]
		spot.Line = *hunk.Start.On(spot.Side) + hunk.FirstChange
	}
	if around, ok := spot.File.Enclosing(spot.Side, spot.Line); ok {
		m.diff.WidenTo(spot.Side, around.Start, around.End)
	} else {
		m.say(fmt.Sprintf("No definition is known around this line. %s shows the whole file.", m.keys.Key("context.file")))
	}
}
