package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

const (
	// firstSites of each changed symbol rank with the bodies of callees; up to mostSites follow if there is room.
	firstSites = 3
	mostSites  = 8
	// nearLines are shown on either side of a call.
	nearLines = 3
	// mostSymbols bounds the searches for a hunk that alters very many definitions.
	mostSymbols = 16
)

func (g *gatherer) surveyRadius(c impact.Changed) {
	if len(g.radii) == mostSymbols || slices.ContainsFunc(g.radii, func(r impact.Radius) bool { return r.Symbol == c.Symbol }) {
		return
	}
	radius, err := g.radius(g.ctx, c)
	g.check(err)
	radius.Callers = slices.Clone(radius.Callers)
	for i, caller := range radius.Callers {
		radius.Callers[i].Via = g.Files.Via(g.ctx, g.analysis.Side(caller.Side), caller.Via)
	}
	slices.SortStableFunc(radius.Callers, func(a, b impact.Caller) int {
		return cmp.Or(
			compareBool(a.Confidence == symbol.Possible, b.Confidence == symbol.Possible),
			compareBool(a.Relation != symbol.Calls, b.Relation != symbol.Calls),
			compareBool(a.Updated, b.Updated), compareBool(a.Via != "", b.Via != ""),
			strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	g.radii = append(g.radii, radius)
}

// sites returns a symbol's first n call sites, untouched ones first. Tests never push out the first n in real code,
// and only a few of them count. Nor do inferred and dynamic calls push out the first that are certain.
func sites(r impact.Radius, n int) []impact.Caller {
	const mostInTests = 5
	var chosen []impact.Caller
	inCode, certain := 0, 0
	for i, c := range r.Callers {
		wanted := i < min(n, mostInTests)
		if !c.From.Test {
			inCode++
			wanted = wanted || inCode <= n
		}
		if c.Confidence == symbol.Exact && c.Relation == symbol.Calls && c.Via == "" {
			certain++
			wanted = wanted || certain <= firstSites
		}
		if wanted {
			chosen = append(chosen, c)
		}
	}
	slices.SortStableFunc(chosen, func(a, b impact.Caller) int { return compareBool(a.From.Test, b.From.Test) })
	return chosen
}

// offerCallSites adds up to n call sites of each changed symbol, with the given lines on either side.
func (g *gatherer) offerCallSites(n, around int) {
	for _, r := range g.radii {
		for _, c := range sites(r, n) {
			e, near := siteExcerpt(r, c), within(c, span{c.Line - around, c.Line + around})
			if !g.add(e, near, headOf(c)) {
				g.miss("a call of "+r.Name+" in "+c.From.Name, e, span{c.Line, c.Line})
			}
		}
		if n == mostSites {
			g.missSites(r)
		}
	}
}

// offerUnread adds the first places that name a changed symbol in code that the graph could not read, and counts the rest.
func (g *gatherer) offerUnread() {
	for _, r := range g.radii {
		shown := 0
		for _, u := range r.Unread[:min(len(r.Unread), firstSites)] {
			title := fmt.Sprintf("may use %s (unread: %s)", r.Name, u.Why)
			if g.add(excerpt{CallSite, u.Side, u.File, title}, span{u.Line - 1, u.Line + 1}) {
				shown++
			}
		}
		if rest := len(r.Unread) - shown; rest > 0 {
			g.miss(fmt.Sprintf("%s that may use %s", text.Count(rest, "unread place"), r.Name), excerpt{}, span{})
		}
	}
}

// headOf returns the caller's first line, which gathers all its calls in one section.
func headOf(c impact.Caller) span {
	if c.From.Kind == symbol.File {
		return span{c.Line, c.Line}
	}
	return span{c.From.Line, c.From.Line}
}

func (g *gatherer) missSites(r impact.Radius) {
	unseen := slices.DeleteFunc(slices.Clone(r.Callers), func(c impact.Caller) bool { return g.shows(c.Side, c.File, span{c.Line, c.Line}) })
	if len(unseen) > 0 {
		g.miss(fmt.Sprintf("%d more uses of %s", len(unseen), r.Name), excerpt{}, span{})
	} else if r.Partial {
		g.miss("possibly more uses of "+r.Name, excerpt{}, span{})
	}
}

func siteExcerpt(r impact.Radius, c impact.Caller) excerpt {
	verb := "calls"
	if c.Relation != symbol.Calls {
		verb = "uses"
	}
	if c.Confidence == symbol.Possible {
		verb = "possibly " + verb
	}
	title := fmt.Sprintf("%s %s", verb, r.Name)
	if c.Via != "" {
		title += " via " + c.Via
	}
	switch {
	case c.Updated:
		title += " (updated by this change)"
	case r.Change == impact.Deleted || r.Change == impact.Renamed || r.Change == impact.Signature:
		title += " (not updated by this change)"
	}
	return excerpt{CallSite, c.Side, c.File, title}
}

// within clips lines to the definition that holds a call.
func within(c impact.Caller, lines span) span {
	if c.From.Kind == symbol.File || c.Line < c.From.Start || c.Line > c.From.End {
		return lines
	}
	return span{max(lines.start, c.From.Start), min(lines.end, c.From.End)}
}

// offerGuards adds more of what leads up to the first calls, where a caller would check its arguments.
func (g *gatherer) offerGuards() {
	for _, r := range g.radii {
		for _, c := range sites(r, firstSites) {
			if !c.From.Test && g.shows(c.Side, c.File, span{c.Line, c.Line}) {
				g.add(siteExcerpt(r, c), within(c, span{c.Line - shortLines, c.Line + 2*nearLines}))
			}
		}
	}
}

func (g *gatherer) offerOverrides() {
	const most = 2 // each way
	for _, r := range g.radii {
		supers, subs := r.Hierarchy.Supers, r.Hierarchy.Subs
		for _, relative := range supers[:min(len(supers), most)] {
			g.offerShort(Override, definition{relative.Symbol, r.Side}, "which "+r.Name+" implements or extends", 2*shortLines)
		}
		for _, relative := range subs[:min(len(subs), most)] {
			g.offerShort(Override, definition{relative.Symbol, r.Side}, "which implements or extends "+r.Name, 2*shortLines)
		}
	}
}

func (g *gatherer) offerTests() {
	const most = 2 // for each symbol
	for _, r := range g.radii {
		tests := slices.DeleteFunc(slices.Clone(r.Tests), func(t symbol.Symbol) bool { return t == r.Symbol })
		for _, t := range tests[:min(len(tests), most)] {
			g.offerShort(Test, definition{t, r.Side}, "a test of "+r.Name, 2*shortLines)
		}
	}
}

func (g *gatherer) offerSiblings() {
	const most = 4
	siblings, err := g.analysis.Siblings(g.ctx, g.unit.File, g.unit.Hunk)
	g.check(err)
	for _, s := range siblings[:min(len(siblings), most)] {
		e := excerpt{Sibling, change.New, s.File, s.In.Name + ", " + s.Why}
		if !g.add(e, span{s.Line - nearLines, s.Line + nearLines}) {
			g.miss("sibling code in "+s.In.Name, e, span{s.Line, s.Line})
		}
	}
}
