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

// rank puts first the callers that most need a look: those outside tests, sure ones, left alone, called in turn.
func rank(n *node) {
	for _, child := range n.children {
		rank(child)
	}
	order := func(n *node) int {
		score := 0
		for _, later := range [...]bool{n.caller.test, n.caller.possible, n.caller.updated, len(n.children) == 0} {
			if score *= 2; later {
				score++
			}
		}
		return score
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return order(a) - order(b) })
}

// grouped returns at most limit of the ranked callers, and nodes that count the rest. Several tests beside other
// callers take one row, so that a function with thirty tests and two callers still shows who calls those two.
// With no other callers, up to loneTests of them are listed.
func grouped(callers []*node, limit, loneTests int) []*node {
	first, _ := slices.BinarySearchFunc(callers, true, func(n *node, _ bool) int { return sign(n.caller.test) })
	nodes, tests := slices.Clip(callers[:first]), callers[first:]
	if len(nodes) > limit+1 {
		nodes = append(nodes[:limit:limit], moreNode(nodes[limit:]))
	}
	shown, label := 0, "%d in tests"
	if len(nodes) == 0 && loneTests > 0 {
		shown, label = min(limit, loneTests), "%d more in tests"
	}
	if len(tests) <= shown+1 {
		return append(nodes, tests...)
	}
	rest := &node{key: "tests", label: ui.Line{ui.Muted.Textf(label, len(tests)-shown)}, children: tests[shown:], more: true}
	return append(append(nodes, tests[:shown]...), rest)
}

// moreNode stands for ranked callers that did not fit.
func moreNode(rest []*node) *node {
	label := ui.Line{ui.Muted.Textf("%d more", len(rest))}
	sure, _ := slices.BinarySearchFunc(rest, true, func(n *node, _ bool) int { return sign(n.caller.possible) })
	if sure == 0 {
		label = append(label, ui.Faint.Text(", only possible"))
	} else if sure < len(rest) {
		label = append(label, ui.Faint.Textf(" · %d possible", len(rest)-sure))
	}
	return &node{key: "more", label: label, children: rest, more: true}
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
