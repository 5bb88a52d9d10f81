package chapter

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// lead is a changed symbol of the product, with the first of its hunks and the number of its changed lines.
type lead struct {
	*impact.Radius
	part  *part
	lines int
}

func (l lead) holdsLogic() bool {
	return l.Kind == symbol.Function || l.Kind == symbol.Method || l.Kind == symbol.Type
}

// name calls `export default {…}` by its file.
func (l lead) name() string {
	if l.Name == "default" {
		return path.Base(l.File)
	}
	return l.Name
}

// leadsOf returns the symbols that some hunks are about, the weightiest first. The members of a new or deleted type go with it.
func (b *book) leadsOf(parts []*part) (leads []lead) {
	index := map[*impact.Radius]int{}
	for _, p := range parts {
		if b.topicOf(p.file) != product {
			continue
		}
		for _, s := range p.symbols {
			r, owner := b.radiusOf(s), s.Def().Parent()
			isNested := owner.ID != 0 && owner.Kind() != facts.Namespace && owner.Is(facts.Listed)
			if r == nil || r.Test || r.Change == impact.Cosmetic || isNested && !b.Pair(owner, s.Side()).Paired() {
				continue
			}
			if _, known := index[r]; !known {
				index[r], leads = len(leads), append(leads, lead{Radius: r, part: p})
			}
			leads[index[r]].lines += min(r.End-r.Start+1, p.size)
		}
	}
	weight := func(l lead) int {
		if l.holdsLogic() {
			return importance(l.Risk.Score, l.lines) + 1
		}
		return importance(l.Risk.Score, l.lines)
	}
	slices.SortStableFunc(leads, func(x, y lead) int { return weight(y) - weight(x) })
	return leads
}

func verbOf(how impact.Change) string {
	switch how {
	case impact.Added:
		return "add"
	case impact.Deleted:
		return "remove"
	case impact.Renamed:
		return "rename"
	case impact.Moved:
		return "move"
	}
	return "change"
}

// titleOf names what a chapter does, such as "Add Cart.total; change checkout, with tests".
func (b *book) titleOf(d *draft) string {
	files, topic := filesOf(d.parts), len(topics)
	has := map[int]bool{}
	for _, f := range files {
		has[b.topicOf(f)], topic = true, min(topic, b.topicOf(f))
	}
	title := aboutSymbols(d.leads)
	if contract, ok := b.brokenContractIn(d); ok && title != "" && contract.Kind != impact.APIContract { // "Change main" says too little
		title = strings.TrimSuffix(contract.Change.Verb(), "s") + " " + contract.Subject() + "; " + title
	}
	if len(files) == 1 && isSubmodule(files[0].File) && files[0].Status == change.Modified {
		title = "update the submodule " + path.Base(files[0].Path)
	}
	if title == "" {
		var names []string
		statuses := map[change.Status]bool{}
		for _, f := range files {
			if b.topicOf(f) == topic {
				names, statuses[f.Status] = append(names, path.Base(f.Path)), true
			}
		}
		verb := "edit"
		if len(statuses) == 1 && statuses[change.Added] {
			verb = "add"
		} else if len(statuses) == 1 && statuses[change.Deleted] {
			verb = "remove"
		}
		if title = verb + " " + some(names); topic != product {
			title = topics[topic] + ": " + title
		}
	}
	var with []string
	for _, extra := range []int{migrations, tests, translations, docs} {
		if has[extra] && extra != topic {
			with = append(with, strings.ToLower(topics[extra]))
		}
	}
	if len(with) > 0 {
		title += ", with " + strings.Replace(strings.Join(with, " and "), " and ", ", ", max(len(with)-2, 0))
	}
	return strings.ToUpper(title[:1]) + title[1:]
}

func isSubmodule(f *change.File) bool { return f.New.Mode == change.Submodule }

// brokenContractIn returns the first breaking contract that lies in a chapter's hunks.
func (b *book) brokenContractIn(d *draft) (impact.Contract, bool) {
	for _, c := range b.report.Contracts {
		if !c.Breaking {
			continue
		}
		if p := b.partAt(c.Place); p != nil && p.chapter == d {
			return c, true
		}
	}
	return impact.Contract{}, false
}

// aboutSymbols names the weightiest symbols under the two verbs that come first.
func aboutSymbols(leads []lead) string {
	var verbs, clauses []string
	names, seen := map[string][]string{}, map[string]bool{}
	for _, l := range leads {
		verb, name := verbOf(l.Change), l.name()
		if l.Change == impact.Renamed {
			name = l.Before.Name + " to " + name
		}
		if names[verb] == nil {
			verbs = append(verbs, verb)
		}
		if !seen[verb+name] {
			seen[verb+name], names[verb] = true, append(names[verb], name)
		}
	}
	for _, verb := range verbs[:min(len(verbs), 2)] {
		clauses = append(clauses, verb+" "+some(names[verb]))
	}
	return strings.Join(clauses, "; ")
}

// some names one or two of a list, as their length allows, and counts the rest.
func some(names []string) string {
	const room = 44
	switch {
	case len(names) == 1:
		return names[0]
	case len(names[0])+len(names[1]) > room || names[0] == names[1]:
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	case len(names) == 2:
		return names[0] + " and " + names[1]
	}
	return fmt.Sprintf("%s, %s and %d more", names[0], names[1], len(names)-2)
}
