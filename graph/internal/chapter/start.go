package chapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// maxStarts is how many places a reader is sent to.
const maxStarts = 3

// starts picks, in this order: what breaks code, what breaks a contract, what stands out, and the heart of each chapter.
func (b *book) starts() (all []impact.Start) {
	taken := map[*part]bool{}
	add := func(at impact.Place, why string) {
		p := b.partAt(at)
		isRepeat := p != nil && taken[p] || slices.ContainsFunc(all, func(s impact.Start) bool { return s.Place == at || s.Why == why })
		if len(all) < maxStarts && !isRepeat {
			all, taken[p] = append(all, impact.Start{Place: at, Why: why}), true
		}
	}
	breaks := slices.DeleteFunc(slices.Clone(b.report.Checks), func(c impact.Check) bool { return c.Level != impact.Break })
	caused := map[impact.Place]int{}
	for _, c := range breaks {
		caused[c.Cause]++
	}
	for _, c := range breaks {
		add(c.Cause, fmt.Sprintf("the change to %s breaks %s", c.Symbol, text.Count(caused[c.Cause], "place")))
	}
	for _, c := range b.report.Contracts {
		if c.Breaking {
			add(c.Place, "whoever depends on "+c.Name+" must change too")
		}
	}
	for _, d := range b.drafts {
		if d.exceptionTo != "" {
			add(d.parts[0].Place, d.why)
		}
	}
	for round := range maxStarts {
		for _, d := range b.drafts {
			if round < len(d.leads) && (round == 0 || d.leads[round].holdsLogic()) {
				add(d.leads[round].place(), d.leads[round].why())
			} else if round == 0 && b.deservesStart(d, len(all)) {
				add(b.largest(d))
			}
		}
	}
	return all
}

// deservesStart reports whether to start at a chapter that has no symbol. Docs and the like do only if nothing else has.
func (b *book) deservesStart(d *draft, found int) bool {
	if d.mechanical && !d.isRepeat {
		return found == 0 && !d.parts[0].file.IsMadeByTool()
	}
	return found == 0 || b.topicOf(b.heart(d).file) <= migrations
}

// heart returns the largest hunk in a chapter's first topic.
func (b *book) heart(d *draft) *part {
	return slices.MaxFunc(d.parts, func(x, y *part) int { return cmp.Or(b.topicOf(y.file)-b.topicOf(x.file), x.size-y.size) })
}

func (b *book) largest(d *draft) (impact.Place, string) {
	p := b.heart(d)
	switch {
	case d.mechanical && len(d.parts) > 1:
		return p.Place, fmt.Sprintf("one example of the %d similar hunks in its chapter", len(d.parts))
	case isSubmodule(p.Of):
		return p.Place, "the submodule points at another commit, whose code is not shown"
	case p.Hunk == nil:
		return p.Place, "the file is " + string(p.Of.Status)
	case len(d.parts) == 1:
		return p.Place, text.Count(p.size, "line") + " changed"
	}
	return p.Place, "the main hunk of its chapter, " + text.Count(p.size, "line")
}

// place returns the symbol's first changed line, or its name if all of it is new or gone.
func (l lead) place() impact.Place {
	if l.Change == impact.Body {
		for _, line := range l.part.changedLines() {
			if line.Op == change.Add && l.Start <= line.New && line.New <= l.End {
				return l.part.placeOf(line)
			}
		}
		return l.part.Place
	}
	return impact.Place{File: l.File, Line: l.Line, Side: l.Side}
}

func (l lead) why() string {
	what := map[impact.Change]string{
		impact.Added: "is new, " + text.Count(l.End-l.Start+1, "line"), impact.Deleted: "is deleted", impact.Moved: "has moved",
		impact.Renamed: "was " + l.Before.Name, impact.Signature: "has a new signature",
	}[l.Change]
	if l.Change == impact.Signature && l.Compatible {
		what = "has a new signature, but existing uses still work"
	}
	reasons := append([]string{l.name() + " " + cmp.Or(what, "changed")}, l.Risk.Reach...)
	return strings.Join(reasons, "; ")
}
