package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
	"ripple/llm/internal/evidence"
)

const (
	// firstSites of each changed symbol are shown before all other evidence.
	firstSites = 3
	// nearLines are shown on either side of a finding.
	nearLines = 3
	// mostSymbols bounds the searches for a batch that alters very many definitions.
	mostSymbols = 24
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

// sites returns a symbol's first call sites, untouched ones first. Tests never push out the first in real code,
// nor do inferred and dynamic calls push out the first that are certain.
func sites(r impact.Radius) []impact.Caller {
	var chosen []impact.Caller
	inCode, certain := 0, 0
	for i, c := range r.Callers {
		wanted := i < firstSites
		if !c.From.Test {
			inCode++
			wanted = wanted || inCode <= firstSites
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

// offerCallSites adds the first call sites of each changed symbol. The ranked evidence has what goes on around them.
func (g *gatherer) offerCallSites() {
	for _, r := range g.radii {
		for _, c := range sites(r) {
			g.add(siteExcerpt(r, c), span{c.Line, c.Line}, headOf(c))
		}
	}
}

// offerUnread adds the first places that name a changed symbol in code that the graph could not read, and counts the rest.
func (g *gatherer) offerUnread() {
	for _, r := range g.radii {
		shown := 0
		for _, u := range r.Unread[:min(len(r.Unread), firstSites)] {
			title := fmt.Sprintf("may use %s (unread: %s)", r.Name, u.Why)
			if g.add(excerpt{evidence.CallSite, u.Side, u.File, title}, span{u.Line - 1, u.Line + 1}) {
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

// missUses counts the uses of each changed symbol that are not shown.
func (g *gatherer) missUses() {
	for _, r := range g.radii {
		unseen := slices.DeleteFunc(slices.Clone(r.Callers), func(c impact.Caller) bool { return g.shows(c.Side, c.File, span{c.Line, c.Line}) })
		if len(unseen) > 0 {
			g.miss(text.Count(len(unseen), "more use")+" of "+r.Name, excerpt{}, span{})
		} else if r.Partial {
			g.miss("possibly more uses of "+r.Name, excerpt{}, span{})
		}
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
	return excerpt{evidence.CallSite, c.Side, c.File, title}
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
