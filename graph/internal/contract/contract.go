// Package contract says what a change does to those who depend on the program: its routes, schema, settings,
// dependencies, events and published API.
//
// Invariant: a name that both sides declare is no contract, wherever it has moved. Tests and generated code declare none.
package contract

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/manifest"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// kinds lists the kinds in the order in which a reader should meet them.
var kinds = []impact.ContractKind{
	impact.SchemaContract, impact.RouteContract, impact.ConfigContract, impact.APIContract, impact.EventContract, impact.DependencyContract,
}

var changes = []impact.ContractChange{impact.ContractRemoved, impact.ContractAdded, impact.ContractChanged}

// Find returns the contracts of a change, the breaking ones first. It reads links from the given files only.
func Find(ctx context.Context, set *changed.Set, files []*changed.File, symbols []changed.Symbol, checks []impact.Check) ([]impact.Contract, error) {
	pairs, err := set.Links(ctx, files)
	all := slices.Concat(ofLinks(set, pairs), ofAPI(set, symbols, checks), ofDependencies(set))
	broken := map[string]bool{}
	for _, c := range checks {
		broken[c.Symbol] = broken[c.Symbol] || c.Level == impact.Break
	}
	for i, c := range all {
		all[i].Breaking = c.Breaking || c.Change == impact.ContractRemoved && broken[c.Name]
	}
	rank := func(c impact.Contract) int {
		if c.Breaking {
			return slices.Index(kinds, c.Kind) - len(kinds)
		}
		return slices.Index(kinds, c.Kind)
	}
	slices.SortStableFunc(all, func(a, b impact.Contract) int {
		return cmp.Or(rank(a)-rank(b), slices.Index(changes, a.Change)-slices.Index(changes, b.Change),
			cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Name, b.Name))
	})
	return all, err
}

func placeOf(d eval.Def, side change.Side) impact.Place {
	return impact.Place{File: d.Unit.Source.Path, Line: d.Unit.Line(d.Decl().Pos), Side: side}
}

// ofAPI lists what a library adds to its API, alters in it and, as the checks have worked out, takes from it.
func ofAPI(set *changed.Set, symbols []changed.Symbol, checks []impact.Check) (found []impact.Contract) {
	for _, c := range checks {
		if c.Rule == impact.RemovedPublicName {
			found = append(found, impact.Contract{Kind: impact.APIContract, Change: impact.ContractRemoved, Name: c.Symbol, Place: c.Place, Breaking: true})
		}
	}
	e := set.Head.NewEval()
	for _, s := range symbols {
		isNew := s.How == impact.Added || s.How == impact.Renamed
		if !isNew && s.How != impact.Signature || s.After.Is(facts.Override|facts.Implicit) || !changed.IsPublished(s.After) {
			continue
		}
		c := impact.Contract{Kind: impact.APIContract, Change: impact.ContractAdded, Name: query.Name(s.After), Place: placeOf(s.After, change.New)}
		owner := e.Owner(s.After)
		switch was, now := s.Describe().Before.Signature, query.Symbol(s.After).Signature; {
		case set.File(c.File, change.New).IsMadeByTool():
			continue
		case isNew && owner.Ok() && !set.Pair(owner, change.New).KeepsName(): // a type's members come with it
			continue
		case isNew && s.After.Is(facts.Abstract) && !s.After.Is(facts.Optional) && s.After.Kind() == facts.Function:
			c.Breaking, c.Note = true, "every implementation must add it"
		case isNew, !changed.IsPublished(s.Before):
		case was == now:
			continue
		default:
			c.Change, c.Breaking, c.Note = impact.ContractChanged, !s.Compatible(), "now "+now
		}
		found = append(found, c)
	}
	return found
}

// ofDependencies compares the manifests. Several that make the same change make one contract.
func ofDependencies(set *changed.Set) (found []impact.Contract) {
	seen := map[impact.Contract]bool{}
	for _, f := range set.Files() {
		if !manifest.Lists(f.Path) || f.IsMadeByTool() {
			continue
		}
		before, readOld := manifest.Dependencies(f.Path, strings.Join(f.Old().Lines, "\n"))
		after, readNew := manifest.Dependencies(f.Path, strings.Join(f.New().Lines, "\n"))
		if !readOld || !readNew {
			continue
		}
		either := maps.Clone(before)
		maps.Copy(either, after)
		for _, name := range slices.Sorted(maps.Keys(either)) {
			if c, differs := compareDependency(name, before, after); differs && !seen[c] {
				seen[c] = true
				c.Place = lineNaming(f, c)
				found = append(found, c)
			}
		}
	}
	// One that leaves requirements.txt and enters pyproject.toml has only moved.
	does := map[impact.Contract]bool{}
	for _, c := range found {
		does[impact.Contract{Name: c.Name, Change: c.Change}] = true
	}
	return slices.DeleteFunc(found, func(c impact.Contract) bool {
		return does[impact.Contract{Name: c.Name, Change: impact.ContractAdded}] && does[impact.Contract{Name: c.Name, Change: impact.ContractRemoved}]
	})
}

var firstNumber = regexp.MustCompile(`^[\^~=>v ]*(\d+)`)

func compareDependency(name string, before, after manifest.Versions) (c impact.Contract, differs bool) {
	was, had := before[name]
	now, has := after[name]
	c = impact.Contract{Kind: impact.DependencyContract, Name: name}
	switch {
	case !had:
		c.Change, c.Note = impact.ContractAdded, now
	case !has:
		c.Change = impact.ContractRemoved
	default:
		c.Change, c.Note = impact.ContractChanged, cmp.Or(was, "no version")+" to "+cmp.Or(now, "no version")
		if a, b := firstNumber.FindStringSubmatch(was), firstNumber.FindStringSubmatch(now); a != nil && b != nil && a[1] != b[1] {
			c.Note += ", another major version"
		}
	}
	return c, had != has || was != now
}

// lineNaming returns the altered line that names a dependency, else the first that does.
func lineNaming(f *changed.File, c impact.Contract) impact.Place {
	at := impact.Place{Side: change.New}
	if c.Change == impact.ContractRemoved {
		at.Side = change.Old
	}
	text := f.On(at.Side)
	for i, line := range text.Lines {
		if !strings.Contains(line, c.Name) {
			continue
		}
		if at.Line = cmp.Or(at.Line, i+1); text.Across(i+1) == 0 {
			at.Line = i + 1
			break
		}
	}
	at.File, at.Line = f.PathOn(at.Side), max(at.Line, 1)
	return at
}
