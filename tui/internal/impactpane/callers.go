package impactpane

import (
	"cmp"
	"fmt"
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

// callerNodes turns a flat list of uses into a tree with one node for each calling definition.
// A definition that calls from several places keeps its further sites, to show on request.
func callerNodes(uses []impact.Caller) []*node {
	type identity struct {
		parent   *node
		from     symbol.Symbol
		possible bool
		updated  bool
	}
	root := &node{}
	nodes, nodeOf := map[identity]*node{}, make([]*node, len(uses))
	for i, use := range uses {
		parent := root
		if use.Parent >= 0 && use.Parent < i {
			parent = nodeOf[use.Parent]
		}
		id := identity{parent, use.From, use.Confidence == symbol.Possible, use.Updated}
		n, seen := nodes[id]
		if !seen {
			n = callerNode(use)
			nodes[id], parent.children = n, append(parent.children, n)
		} else {
			n.sites = append(n.sites, siteNode(use))
		}
		nodeOf[i] = n
	}
	rank(root)
	return root.children
}

func callerNode(use impact.Caller) *node {
	c := &caller{Symbol: use.From, side: use.Side, test: use.From.Test, possible: use.Confidence == symbol.Possible, updated: use.Updated}
	mark, name := ui.Accent.Text("○ "), ui.Plain.Text(cmp.Or(use.From.Name, use.File))
	if c.test || c.possible {
		name.Style = ui.Muted
	}
	if c.updated {
		mark = ui.Good.Text("● ")
	}
	var tags, aside ui.Line
	if use.Via != "" {
		aside = ui.Line{ui.Faint.Text(" via " + use.Via)}
	}
	if use.From == use.To {
		name = ui.Muted.Text("itself")
	}
	if c.test {
		tags = append(tags, ui.Style{Fg: themes.Type}.Text(" test"))
	}
	if c.possible {
		tags = append(tags, ui.Warning.Text(" possible"))
	}
	return &node{
		key:   fmt.Sprint(use.File, use.From.Name, use.From.Signature, c.possible, c.updated),
		label: ui.Line{mark, name}, tags: tags, aside: aside, show: showUse(use), isTest: use.From.TestCase, caller: c, open: !c.possible,
	}
}

func siteNode(use impact.Caller) *node {
	return &node{key: fmt.Sprint(use.Line, ":", use.Column), label: ui.Line{ui.Faint.Text("again")}, show: showUse(use)}
}

func showUse(use impact.Caller) *intent.Show {
	verb, state := "uses", "left alone by this change"
	if use.Relation == symbol.Calls {
		verb = "calls"
	}
	if use.Confidence == symbol.Possible {
		verb = "may use"
	}
	if use.Updated {
		state = "updated by this change"
	}
	return &intent.Show{
		Place: impact.Place{File: use.File, Line: use.Line, Side: use.Side},
		Name:  use.Name, Note: fmt.Sprintf("%s %s · %s", verb, use.Name, state),
	}
}

// rank puts first the callers that most need a look: sure ones, outside tests, left alone, called in turn.
func rank(n *node) {
	for _, child := range n.children {
		rank(child)
	}
	order := func(n *node) int {
		score := 0
		for _, later := range [...]bool{n.caller.possible, n.caller.test, n.caller.updated, len(n.children) == 0} {
			if score *= 2; later {
				score++
			}
		}
		return score
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return order(a) - order(b) })
}

// grouped returns at most limit of the callers, then one node that counts the rest.
func grouped(callers []*node, limit int) []*node {
	if len(callers) <= limit+1 {
		return callers
	}
	rest := callers[limit:]
	label := ui.Line{ui.Muted.Textf("%d more", len(rest))}
	// The callers are ranked, so the tests and the possible ones each start at some index.
	possible, _ := slices.BinarySearchFunc(rest, true, func(n *node, _ bool) int { return sign(n.caller.possible) })
	tests, _ := slices.BinarySearchFunc(rest[:possible], true, func(n *node, _ bool) int { return sign(n.caller.test) })
	if n := possible - tests; n == len(rest) {
		label = append(label, ui.Muted.Text(" in tests"))
	} else if n > 0 {
		label = append(label, ui.Faint.Text(" · "+text.Count(n, "test")))
	}
	if n := len(rest) - possible; n == len(rest) {
		label = append(label, ui.Faint.Text(", only possible"))
	} else if n > 0 {
		label = append(label, ui.Faint.Textf(" · %d possible", n))
	}
	return append(callers[:limit:limit], &node{key: "more", label: label, children: rest, more: true})
}

func sign(reached bool) int {
	if reached {
		return 1
	}
	return -1
}

// byFolder groups a hub's callers by their folders, the fullest first.
func byFolder(callers []*node) []*node {
	const hub = 24
	if len(callers) <= hub {
		return callers
	}
	folders := map[string][]*node{}
	for _, n := range callers {
		folder := path.Dir(n.show.File) + "/"
		folders[folder] = append(folders[folder], n)
	}
	if len(folders) == 1 {
		return callers
	}
	var nodes []*node
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		members := folders[folder]
		nodes = append(nodes, &node{key: folder, label: ui.Line{ui.Muted.Text(folder)}, figure: ui.Line{ui.Faint.Text(text.Count(len(members), "caller"))}, children: members})
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return len(b.children) - len(a.children) })
	return nodes
}
