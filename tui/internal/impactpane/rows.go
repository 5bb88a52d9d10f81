package impactpane

import "ripple/tui/internal/ui"

const (
	// maxOpen is the most symbols that start open. In a hunk with more, only the current one does.
	maxOpen = 6
	// around is how many symbols are listed on each side of the current one.
	around = 60
	// fewTests is how many tests are listed of a symbol that nothing else calls.
	fewTests = 3
)

// row is one row of the pane.
type row struct {
	node *node
	// key is the path of keys from the top.
	key string
	// guide is the tree's lines to the left, and text is one row of a node's prose.
	guide string
	text  ui.Line
	depth int
	// tree is the index of the symbol that the row belongs to, or -1.
	tree int
	// open is true when the row's children show, and closed when it has some that do not.
	open, closed bool
}

// budget says how much of each symbol shows until the user asks for more.
type budget struct {
	// direct and further bound the callers shown of the symbol, and of each of its callers.
	direct, further int
	// extras adds what is only good to have: an unchanged signature, the counts, blank rows.
	extras bool
	// sections lists the groups of every symbol, not only the current one's. lists opens the short ones.
	sections, lists bool
}

// budgets runs from the most that is worth showing to the least that still shows two levels.
var budgets = [...]budget{
	{12, 6, true, true, true}, {12, 4, true, true, false}, {8, 3, true, false, false},
	{8, 4, false, false, false}, {6, 3, false, false, false}, {6, 2, false, false, false}, {4, 2, false, false, false},
	{3, 2, false, false, false}, {2, 2, false, false, false}, {2, 1, false, false, false}, {1, 1, false, false, false},
}

// fit lists the rows within the largest budget that keeps every symbol's callers on screen.
// What the user has opened does not count, so that opening one row never closes another.
func (m *Model) fit() []row {
	chosen := budgets[len(budgets)-3] // when none fits, the pane scrolls anyway
	for _, b := range budgets {
		if l := m.list(b, nil); l.essential < m.height {
			chosen = b
			break
		}
	}
	return m.list(chosen, m.opened).rows
}

type lister struct {
	*Model
	budget
	choices map[string]bool
	rows    []row
	tree    int
	// essential counts the rows that ought to be on screen.
	essential int
}

func (m *Model) list(b budget, choices map[string]bool) *lister {
	l := &lister{Model: m, budget: b, choices: choices, tree: -1}
	if m.subject.Note != "" {
		l.prose(&node{prose: ui.Line{ui.Muted.Text(m.subject.Note)}}, "note", "", ui.Far)
	}
	l.checks()
	if m.subject.Elsewhere != "" {
		l.blank()
		l.prose(&node{prose: ui.Line{ui.Muted.Bolder().Text(m.subject.Elsewhere)}}, "elsewhere", "", 1)
	}
	first, end := max(m.current-around, 0), min(m.current+around, len(m.subject.Trees))
	for l.tree = first; l.tree < end; l.tree++ {
		l.symbol(m.subject.Trees[l.tree])
	}
	l.tree = -1
	if more := len(m.subject.Trees) - (end - first); more > 0 {
		l.prose(&node{prose: ui.Line{ui.Faint.Textf("and %d more, shown as you move down the diff", more)}}, "more", "", 2)
	}
	if siblings := siblingSection(m.subject.Siblings); siblings != nil {
		l.blank()
		l.add(siblings, "", "", "", 0, false)
	}
	return l
}

func (l *lister) checks() {
	const most = 2
	nodes := checkNodes(l.subject.Checks)
	if len(nodes) > most+1 && !l.lists {
		nodes = append(nodes[:most:most], &node{key: "checks", label: ui.Line{ui.Muted.Textf("%d more checks", len(nodes)-most)}, children: nodes[most:]})
	}
	for _, n := range nodes {
		l.add(n, "", "", "", 0, false)
	}
}

func (l *lister) blank() {
	if l.extras && len(l.rows) > 0 {
		l.rows = append(l.rows, row{node: &node{}, tree: l.tree})
	}
}

func (l *lister) symbol(t *Tree) {
	key, current := t.head.key, l.tree == l.current
	open := l.isOpen(key, current || len(l.subject.Trees) <= maxOpen)
	if open {
		l.blank()
	}
	l.rows = append(l.rows, row{node: t.head, key: key, tree: l.tree, open: open, closed: !open})
	if open {
		l.details(t, key)
		l.children(grouped(t.head.children, l.direct, fewTests), key, "", 1, true)
	}
	if current || len(l.subject.Trees) <= maxOpen {
		l.essential = len(l.rows)
	}
	if listsSections := current || l.sections; !open || !listsSections {
		return
	}
	for i, s := range append(t.sections[:len(t.sections):len(t.sections)], t.reasons) {
		if s == nil {
			break
		}
		if i == 0 && l.lists {
			l.blank()
		}
		l.add(s, key, "", "", 1, false)
	}
	if l.lists {
		l.essential = len(l.rows)
	}
}

func (l *lister) details(t *Tree, key string) {
	for _, signature := range t.signatures {
		if changed := len(t.signatures) > 1; l.extras && changed {
			l.prose(signature, key, "  ", 4)
		} else if l.lists {
			l.prose(signature, key, "  ", 2)
		} else if tight := l.direct <= 3; l.extras || changed && !tight { // the diff shows it too, and only this pane the callers
			l.prose(signature, key, "  ", 1)
		}
	}
	if l.extras || !t.allFound {
		l.prose(t.summary, key, "  ", 3)
	}
}

func (l *lister) isOpen(key string, usual bool) bool {
	if open, chosen := l.choices[key]; chosen {
		return open
	}
	return usual
}

func (l *lister) prose(n *node, parent, guide string, most int) {
	lines := n.prose.Wrap(l.width - 2 - len([]rune(guide)) - n.bullet.Width())
	if len(lines) > most {
		start := 0
		for _, line := range lines[:most-1] {
			start += line.Width()
		}
		lines = append(lines[:most-1], n.prose.Cut(start, ui.Far))
	}
	for _, line := range ui.Indent(lines, n.bullet, ui.Space(n.bullet.Width())) {
		l.rows = append(l.rows, row{node: n, key: parent + "/" + n.key, guide: guide, text: line, tree: l.tree, depth: 1})
	}
}

// add lists a node and, if it is open, its children. Under is the guide that leads past it to them.
func (l *lister) add(n *node, parent, guide, under string, depth int, branches bool) {
	if n.prose != nil {
		l.prose(n, parent, guide, ui.Far)
		return
	}
	key := parent + "/" + n.key
	children := n.children
	if fetched, ok := l.fetched[key]; ok && l.choices != nil {
		children = fetched
	}
	if l.choices[key] {
		children = append(children[:len(children):len(children)], n.sites...)
	}
	shortList := l.lists && !branches && len(children) <= 5
	startsOpen := n.open || shortList
	open := len(children) > 0 && l.isOpen(key, startsOpen)
	l.rows = append(l.rows, row{node: n, key: key, guide: guide, depth: depth, tree: l.tree, open: open, closed: !open && len(children) > 0})
	switch {
	case !open:
	case n.more:
		l.children(byFolder(children), key, under, depth+1, true)
	case n.caller != nil && len(children) > len(n.sites) && l.choices[key]:
		callers := len(children) - len(n.sites)
		l.children(append(grouped(children[:callers:callers], budgets[0].direct, fewTests), n.sites...), key, under, depth+1, true)
	case n.caller != nil && !l.choices[key]:
		l.children(grouped(children, l.further, 0), key, under, depth+1, true)
	default:
		l.children(children, key, under, depth+1, branches)
	}
}

func (l *lister) children(nodes []*node, parent, under string, depth int, branches bool) {
	for i, n := range nodes {
		switch {
		case !branches:
			l.add(n, parent, under+"  ", under+"  ", depth, false)
		case i == len(nodes)-1:
			l.add(n, parent, under+"╰─", under+"  ", depth, true)
		default:
			l.add(n, parent, under+"├─", under+"│ ", depth, true)
		}
	}
}
