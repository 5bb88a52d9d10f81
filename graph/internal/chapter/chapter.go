// Package chapter groups a change's hunks into chapters, and says where to start reading.
//
// Invariant: each hunk is in exactly one chapter. A hunk is mechanical only if all of it is, and never if it
// causes a break, a warning of one, or a breaking contract.
package chapter

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"ripple/graph/internal/changed"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// part is a hunk with what is known of it.
type part struct {
	impact.Part
	file    *changed.File
	symbols []changed.Symbol
	// number is its place in reading order, and size counts its changed lines.
	number, size int
	// isAlarming is true if it causes a break or a breaking contract, and isUnfoldable also if it causes a warning of one.
	isAlarming, isUnfoldable bool
	// edits is what it replaces with what, sorted and each once. It is nil if the hunk is too large to be a pattern.
	edits []edit
	// chapter is nil until it has one.
	chapter *draft
	// leader leads to the part that stands for its group; see [join].
	leader *part
}

// draft is a chapter in the making.
type draft struct {
	title      string
	mechanical bool
	// exceptionTo is the title of the pattern that it nearly follows, if it is an odd chapter.
	exceptionTo string
	parts       []*part
	// isRepeat is true if it is mechanical only because one edit is made many times. That edit still needs a reader.
	isRepeat bool
	// why is the reason to start at an odd chapter.
	why string
	// leads lists its changed symbols, the weightiest first.
	leads []lead
}

func (d *draft) add(parts ...*part) {
	for _, p := range parts {
		p.chapter, d.parts = d, append(d.parts, p)
	}
}

// book is the work of dividing one change.
type book struct {
	*changed.Set
	report *impact.Report
	// parts is in reading order.
	parts  []*part
	byFile map[*changed.File][]*part
	radii  map[symbolKey]*impact.Radius
	topics map[*changed.File]int
	drafts []*draft
}

type symbolKey struct {
	file   string
	offset int
	side   change.Side
}

// Divide fills in the chapters and the starts of a report that has all else, risks included.
func Divide(set *changed.Set, report *impact.Report) {
	b := &book{Set: set, report: report, byFile: map[*changed.File][]*part{}, radii: map[symbolKey]*impact.Radius{}}
	b.topics = map[*changed.File]int{}
	for i := range report.Symbols {
		r := &report.Symbols[i]
		b.radii[symbolKey{r.File, r.Offset, r.Side}] = r
	}
	b.collect()
	b.foldMechanical()
	b.groupTheRest()
	b.sort()
	for _, d := range b.drafts {
		c := impact.Chapter{Title: d.title, Mechanical: d.mechanical, Repeated: d.isRepeat, ExceptionTo: d.exceptionTo}
		for _, p := range d.parts {
			c.Parts = append(c.Parts, p.Part)
		}
		report.Chapters = append(report.Chapters, c)
	}
	report.Start = b.starts()
}

func (b *book) collect() {
	rank := map[string]int{}
	for i, path := range b.report.ReadingOrder {
		rank[path] = i
	}
	for _, f := range slices.SortedStableFunc(slices.Values(b.Files()), func(x, y *changed.File) int { return rank[x.Path] - rank[y.Path] }) {
		b.byFile[f] = partsOf(f)
		b.parts = append(b.parts, b.byFile[f]...)
	}
	for i, p := range b.parts {
		p.number = i
	}
	flag := func(at impact.Place, breaks bool) {
		if p := b.partAt(at); p != nil {
			p.isAlarming, p.isUnfoldable = p.isAlarming || breaks, true
		}
	}
	for _, c := range b.report.Checks {
		// In Ruby, a rename that misses a caller is only a warning, and must not be folded either.
		if c.Rule != impact.UntestedChange && c.Rule != impact.RemovedPublicName {
			flag(c.Cause, c.Level == impact.Break)
			flag(c.InChange().Place, c.Level == impact.Break)
		}
	}
	for _, c := range b.report.Contracts {
		if c.Breaking {
			flag(c.Place, true)
		}
	}
}

func partsOf(f *changed.File) (parts []*part) {
	d, err := f.Diff()
	if err != nil || len(d.Hunks) == 0 {
		at := impact.Place{File: f.Path, Line: 1, Side: change.New}
		if f.Status == change.Deleted {
			at.Side = change.Old
		}
		return []*part{{Part: impact.Part{Place: at, Of: f.File}, file: f}}
	}
	for i := range d.Hunks {
		p := &part{Part: impact.Part{Of: f.File, Hunk: &d.Hunks[i], Index: i}, file: f}
		for _, line := range p.changedLines() {
			if p.size++; p.Line == 0 || p.Side == change.Old && line.Op == change.Add {
				p.Place = p.placeOf(line)
			}
		}
		if f.Analysed() {
			p.symbols = f.In(p.Hunk)
		}
		parts = append(parts, p)
	}
	return parts
}

func (p *part) changedLines() []change.Line {
	if p.Hunk == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Hunk.Lines), func(l change.Line) bool { return l.Op == change.Keep })
}

func (p *part) placeOf(line change.Line) impact.Place {
	if line.Op == change.Delete {
		return impact.Place{File: p.Of.PathOn(change.Old), Line: line.Old, Side: change.Old}
	}
	return impact.Place{File: p.Of.Path, Line: line.New, Side: change.New}
}

// partAt returns the hunk that holds a place, or nil.
func (b *book) partAt(at impact.Place) *part {
	parts := b.byFile[b.File(at.File, at.Side)]
	i := sort.Search(len(parts), func(i int) bool {
		h := parts[i].Hunk
		if h != nil && at.Side == change.Old {
			return at.Line < h.OldStart+h.OldLines
		}
		return h == nil || at.Line < h.NewStart+h.NewLines
	})
	if i < len(parts) && parts[i].Holds(at) {
		return parts[i]
	}
	return nil
}

// radiusOf returns what the report says of a symbol, or nil.
func (b *book) radiusOf(s changed.Symbol) *impact.Radius {
	d := s.Def()
	return b.radii[symbolKey{d.Unit.Source.Path, int(d.Decl().Pos), s.Side()}]
}

// sort puts first what stands out, then the product by its risk and size, then all else, and last what is mechanical.
func (b *book) sort() {
	type weight struct{ tier, risk, size int }
	weights := map[*draft]weight{}
	for _, d := range b.drafts {
		w := weight{tier: len(topics)}
		for _, p := range d.parts {
			w.tier, w.size = min(w.tier, b.topicOf(p.file)), w.size+p.size
		}
		for _, l := range d.leads {
			w.risk = max(w.risk, l.Risk.Score)
		}
		switch {
		case slices.ContainsFunc(d.parts, func(p *part) bool { return p.isAlarming }):
			w.tier = -2
		case d.exceptionTo != "":
			w.tier = -1
		case d.mechanical:
			w = weight{tier: len(topics), size: len(d.parts)}
		}
		weights[d] = w
	}
	slices.SortStableFunc(b.drafts, func(x, y *draft) int {
		a, b := weights[x], weights[y]
		return cmp.Or(a.tier-b.tier, importance(b.risk, b.size)-importance(a.risk, a.size), b.size-a.size)
	})
}

// importance weighs consequence against amount: a point of risk counts as much as twice the lines.
func importance(risk, lines int) int { return risk + bits.Len(uint(lines)) }
