package impactpane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
	"ripple/themes"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// node is one entry of the pane.
type node struct {
	// key tells the node from its siblings, and stays the same when the tree is rebuilt.
	key string
	// A row is label, tags and, if there is room, aside. It ends in figure or, when that is nil, the place of show.
	label, tags, aside, figure ui.Line
	// A node with prose is that text, wrapped. Its rows hang beside its bullet, if it has one.
	bullet   ui.Span
	prose    ui.Line
	show     *intent.Show
	children []*node
	isTest   bool
	// open says whether the children show until the user decides.
	open bool
	// caller is set on a calling definition. Its node shows its first use, and sites holds the others.
	caller *caller
	sites  []*node
	// more is true on the node that stands for the callers that did not fit.
	more bool
}

// caller is a definition whose own callers can be asked for.
type caller struct {
	symbol.Symbol
	side           change.Side
	test, possible bool
	updated        bool
	// note says how the search for its own callers went.
	note string
}

// Tree is what the pane shows for one changed symbol. Building it takes time in proportion to the callers,
// so a job does that.
type Tree struct {
	changed impact.Changed
	// head names the symbol, and holds its callers.
	head       *node
	signatures []*node
	sections   []*node
	summary    *node
	// reasons is nil when the risk is too low to need any.
	reasons *node
	// allFound is true when the search is complete and found callers, so the summary only repeats the tree.
	allFound bool
	// ended is true once the search has finished or failed.
	ended bool
}

// Traced reports whether the search for callers has ended.
func (t *Tree) Traced() bool { return t.ended }

// Changed returns the tree's symbol.
func (t *Tree) Changed() impact.Changed { return t.changed }

// Facts is what is known of a changed symbol so far.
type Facts struct {
	impact.Radius
	Callees []symbol.Edge
	// Done is true once all callers are in, and Err says why they never will be.
	Done bool
	Err  error
}

// Build arranges the facts.
func Build(f Facts) *Tree {
	// Callers in other repositories come last, and have a section of their own.
	own := f.Callers
	if first := slices.IndexFunc(own, func(c impact.Caller) bool { return c.Repo != "" }); first >= 0 {
		own = own[:first]
	}
	complete := f.Done && f.Err == nil && !f.Partial
	t := &Tree{changed: f.Changed, ended: f.Done || f.Err != nil, allFound: complete && len(f.Callers) > 0 && len(f.Unread) == 0}
	t.head = &node{
		key: fmt.Sprint(f.Side, f.Name, f.Kind, f.Signature), open: true,
		label: ui.Line{kindMark(f.Kind), ui.Strong.Text(f.Name)}, tags: ui.Line{changeWord(f.Change)},
		show: showSymbol(f.Symbol, f.Side, "definition of "+f.Name), isTest: f.TestCase,
		children: callerNodes(own), figure: ui.Line{},
	}
	t.signatures = signatureNodes(f.Changed)
	t.summary = &node{key: "summary", prose: summarise(f)}
	tests := section("Tests", testNodes(f.Tests, f.Symbol, f.Side))
	if tests != nil && f.MoreTests {
		tests.tags = ui.Line{ui.Faint.Text(" or more")}
	}
	t.sections = slices.DeleteFunc([]*node{
		otherRepositories(f.Callers[len(own):]),
		unreadSection(f.Unread, f.Name),
		section("Callees", calleeNodes(f.Callees, f.Side)),
		section("Hierarchy", hierarchyNodes(f.Hierarchy, f.Side)),
		section("Entry points", entryNodes(f.Entries, f.Side)),
		tests,
	}, func(n *node) bool { return n == nil })
	if f.Done && f.Change != "" {
		return t.WithRisk(f.Risk)
	}
	return t
}

// WithRisk returns the tree with another risk, which the whole change's report knows better.
func (t Tree) WithRisk(risk impact.Risk) *Tree {
	t.head, t.reasons = new(*t.head), reasonSection(risk)
	if t.head.figure = (ui.Line{}); risk.Score > 0 {
		t.head.figure = ui.Line{ui.Risk(risk.Score).Textf("▲%d", risk.Score)}
	}
	return &t
}

func kindMark(kind symbol.Kind) ui.Span {
	switch kind {
	case symbol.Function, symbol.Method:
		return ui.Style{Fg: themes.Function}.Text("ƒ ")
	case symbol.Type:
		return ui.Style{Fg: themes.Type}.Text("◇ ")
	}
	return ui.Style{Fg: themes.Number}.Text("▪ ")
}

func changeWord(how impact.Change) ui.Span {
	switch how {
	case "":
		return ui.Faint.Text(" unchanged")
	case impact.Added:
		return ui.Good.Text(" added")
	case impact.Deleted:
		return ui.Bad.Text(" deleted")
	case impact.Body, impact.Cosmetic:
		return ui.Muted.Text(" " + string(how))
	}
	return ui.Warning.Text(" " + string(how))
}

func signatureNodes(c impact.Changed) []*node {
	if c.Before.Signature == "" || c.Before.Signature == c.Signature {
		return []*node{{key: "signature", prose: ui.Line{ui.Muted.Text(c.Signature)}}}
	}
	return []*node{
		{key: "before", bullet: ui.Bad.Text("- "), prose: signature(c, change.Old, themes.Deleted, themes.DeletedWord)},
		{key: "after", bullet: ui.Good.Text("+ "), prose: signature(c, change.New, themes.Added, themes.AddedWord)},
	}
}

// signature draws one side's signature in one colour, with its changed words marked.
func signature(c impact.Changed, side change.Side, colour, word themes.Role) ui.Line {
	texts := document.Sides[string]{Old: c.Before.Signature, New: c.Signature}
	var marks []highlight.Mark
	for _, r := range document.ChangedWords(texts.Old, texts.New, side) {
		marks = append(marks, highlight.Mark{Start: r.Start, End: r.End, Bg: word})
	}
	text := *texts.On(side)
	return highlight.Line(text, []highlight.Token{{End: int32(len(text)), Role: colour}}, marks)
}

// summarise counts the callers in words. It says that there are none only when the search was complete.
func summarise(f Facts) ui.Line {
	direct, possible, updated, files := 0, 0, 0, map[string]bool{}
	for _, c := range f.Callers {
		files[c.Path()] = true
		if c.Depth == 1 && c.Confidence != symbol.Possible {
			direct++
			if c.Updated {
				updated++
			}
		} else if c.Depth == 1 {
			possible++
		}
	}
	noun := "call"
	if f.Kind != symbol.Function && f.Kind != symbol.Method {
		noun = "use"
	}
	line := ui.Line{ui.Muted.Textf("%s, %d left alone · reaches %s", text.Count(direct, noun), direct-updated, text.Count(len(files), "file"))}
	switch {
	case f.Err != nil:
		return ui.Line{ui.Bad.Text("Callers are unknown: " + f.Err.Error())}
	case !f.Done:
		return ui.Line{ui.Faint.Textf("looking for callers… %d so far", len(f.Callers))}
	case f.Partial:
		return line.Then(ui.Warning.Text(" · partial: there may be more"))
	case len(f.Callers) == 0 && f.IsCallback():
		return ui.Line{ui.Muted.Text(strings.TrimPrefix(f.Entries[0].Label, f.Name+": "))}
	case len(f.Unread) > 0 && len(f.Callers) == 0:
		return ui.Line{ui.Warning.Textf("%ss unknown: named in %s", noun, text.Count(len(f.Unread), "unread place"))}
	case len(f.Unread) > 0 && direct > 0:
		return line.Then(ui.Warning.Textf(" · %d unread", len(f.Unread)))
	case len(f.Callers) == 0 && f.TestCase:
		return ui.Line{ui.Muted.Text("a test, called by its runner")}
	case len(f.Callers) == 0:
		return ui.Line{ui.Muted.Textf("no %ss found in this repository", noun)}
	case direct == 0:
		return ui.Line{ui.Muted.Textf("no certain %s; %d possible, matched by name only", noun, possible)}
	}
	return line
}

func section(title string, children []*node) *node {
	if len(children) == 0 {
		return nil
	}
	return &node{key: title, label: ui.Line{ui.Muted.Bolder().Text(title), ui.Faint.Textf(" (%d)", len(children))}, children: children}
}

// otherRepositories lists the callers in other repositories. Their code is not opened, since a question to the model
// takes along the code on screen.
func otherRepositories(callers []impact.Caller) *node {
	var nodes []*node
	for _, c := range callers {
		place := ui.Place(c.Path(), c.Line)
		nodes = append(nodes, &node{
			key: fmt.Sprint(place, ":", c.Column), bullet: ui.Accent.Text("○ "),
			prose: ui.Line{ui.Plain.Text(c.From.Name), ui.Faint.Text(" " + place)},
		})
	}
	all := section("Other repositories", nodes)
	if all != nil {
		all.open = true
	}
	return all
}

// unreadSection lists the places that may use a symbol too. Only a short list starts open.
func unreadSection(places []impact.Unread, name string) *node {
	const short = 4
	all := section("Unread", unreadNodes(places, name))
	if all != nil {
		all.open = len(places) <= short
	}
	return all
}

func unreadNodes(places []impact.Unread, name string) (nodes []*node) {
	for _, u := range places {
		nodes = append(nodes, &node{
			key: ui.Place(u.File, u.Line) + string(u.Side), label: ui.Line{ui.Warning.Text("? "), ui.Muted.Text(string(u.Why))},
			show: &intent.Show{Place: impact.Place{File: u.File, Line: u.Line, Side: u.Side}, Name: ui.LastName(name), Note: "may use " + name + ": " + string(u.Why)},
		})
	}
	return nodes
}

func showSymbol(s symbol.Symbol, side change.Side, note string) *intent.Show {
	return &intent.Show{Place: impact.Place{File: s.File, Line: s.Line, Side: side}, Name: ui.LastName(s.Name), Note: note}
}

func symbolNode(s symbol.Symbol, side change.Side, note string, tags ...ui.Span) *node {
	return &node{
		key: ui.Place(s.File, s.Line) + note, label: ui.Line{ui.Plain.Text(s.Name)}, tags: tags,
		show: showSymbol(s, side, note), isTest: s.TestCase,
	}
}

func calleeNodes(edges []symbol.Edge, side change.Side) []*node {
	var sure, possible []*node
	seen := map[symbol.Symbol]bool{}
	for _, e := range edges {
		switch {
		case seen[e.To] || e.To.File == "" || e.To == e.From:
		case e.Confidence == symbol.Possible:
			possible = append(possible, symbolNode(e.To, side, "possibly called by "+e.From.Name, ui.Warning.Text(" possible")))
		default:
			sure = append(sure, symbolNode(e.To, side, "called by "+e.From.Name))
		}
		seen[e.To] = true
	}
	return append(sure, possible...)
}

func hierarchyNodes(h symbol.Hierarchy, side change.Side) []*node {
	var nodes []*node
	for _, relative := range h.Supers {
		nodes = append(nodes, symbolNode(relative.Symbol, side, "a supertype or overridden method", ui.Muted.Text(" ↑")))
	}
	for _, relative := range h.Subs {
		nodes = append(nodes, symbolNode(relative.Symbol, side, "a subtype or override", ui.Muted.Text(" ↓ "+string(relative.Relation))))
	}
	return nodes
}

func testNodes(tests []symbol.Symbol, of symbol.Symbol, side change.Side) []*node {
	var nodes []*node
	for _, test := range tests {
		if test != of {
			nodes = append(nodes, symbolNode(test, side, "a test that reaches the change"))
		}
	}
	return nodes
}

func entryNodes(entries []impact.Entry, side change.Side) []*node {
	var nodes []*node
	for _, entry := range entries {
		n := symbolNode(entry.Symbol, side, "entry point "+entry.Label)
		if entry.EntryKind == impact.Callback {
			n.aside = ui.Line{ui.Muted.Text(strings.TrimPrefix(entry.Label, entry.Name+":"))}
		} else if entry.Label != entry.Name {
			n.label, n.aside = ui.Line{ui.Accent.Text(entry.Label)}, ui.Line{ui.Muted.Text(" " + entry.Name)}
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func reasonSection(risk impact.Risk) *node {
	var nodes []*node
	for _, reason := range risk.Reasons {
		nodes = append(nodes, &node{key: reason, bullet: ui.Faint.Text("• "), prose: ui.Line{ui.Muted.Text(reason)}})
	}
	if len(nodes) == 0 || risk.Score < 3 {
		return nil
	}
	return &node{key: "risk", label: ui.Line{ui.Muted.Bolder().Textf("Why risk %d", risk.Score)}, children: nodes}
}

// siblingSection lists siblings under their reasons. Only a short list starts open.
func siblingSection(siblings []impact.Sibling) *node {
	const short = 4
	all := section("Siblings", make([]*node, len(siblings)))
	if all == nil {
		return nil
	}
	all.children, all.open = nil, true
	for _, s := range siblings {
		at := slices.IndexFunc(all.children, func(n *node) bool { return n.key == s.Why })
		if at < 0 {
			at, all.children = len(all.children), append(all.children, &node{key: s.Why, label: ui.Line{ui.Muted.Text(s.Why)}})
		}
		reason := all.children[at]
		reason.children = append(reason.children, &node{
			key: ui.Place(s.File, s.Line), label: ui.Line{ui.Plain.Text(cmp.Or(s.In.Name, s.File))},
			show: &intent.Show{Place: impact.Place{File: s.File, Line: s.Line, Side: change.New}, Note: s.Why},
		})
		reason.tags, reason.open = ui.Line{ui.Faint.Textf(" ×%d", len(reason.children))}, len(reason.children) <= short
	}
	return all
}

func checkNodes(checks []impact.Check) []*node {
	var nodes []*node
	for _, c := range checks {
		nodes = append(nodes, &node{
			key:   ui.Place(c.File, c.Line) + c.Rule + c.Symbol,
			label: ui.Line{ui.Level(c.Level), ui.Plain.Text(" " + c.Rule)},
			show:  &intent.Show{Place: c.Place, Name: ui.LastName(c.Symbol), Note: c.Message},
		})
	}
	return nodes
}
