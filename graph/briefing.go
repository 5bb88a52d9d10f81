package graph

import (
	"fmt"
	"slices"

	"ripple/graph/internal/chapter"
	"ripple/graph/internal/check"
	"ripple/graph/internal/risk"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// CheckRules lists the names of the checks.
func CheckRules() []string { return append(check.Rules(), impact.BreaksOnMerge) }

// Muting is the checks that a team does not want to hear of.
type Muting struct {
	// Mutes may be nil.
	Mutes func(impact.Check) bool
	// Notes are added to each report.
	Notes []string
}

func (m Muting) without(checks []impact.Check) []impact.Check {
	if m.Mutes == nil {
		return checks
	}
	return slices.DeleteFunc(checks, m.Mutes)
}

// conclude turns what was found into what to read: the checks that are wanted, the risks, the chapters and where to start.
func (a *Analysis) conclude(report *impact.Report) {
	found := len(report.Checks)
	report.Checks = a.Muting.without(report.Checks)
	report.Muted, report.Notes = found-len(report.Checks), append(report.Notes, a.Muting.Notes...)
	risk.Assess(report)
	_ = a.contain(func() error {
		chapter.Divide(a.set(), report)
		return nil
	})
	a.noteFaults(report)
	warnOnceAChapter(report)
}

// warnOnceAChapter keeps the first untested function of each chapter, and none that only a mechanical edit touched.
func warnOnceAChapter(report *impact.Report) {
	ends, chapterOf := map[impact.Place]int{}, map[impact.Place]int{}
	for _, s := range report.Symbols {
		ends[impact.Place{File: s.File, Line: s.Line, Side: s.Side}] = s.End
	}
	for i, c := range report.Chapters {
		for _, p := range c.Parts {
			if c.Mechanical || p.Hunk == nil {
				continue
			}
			for _, line := range p.Hunk.Lines {
				chapterOf[impact.Place{File: p.Of.Path, Line: line.New, Side: change.New}] = i + 1
			}
		}
	}
	var kept []impact.Check
	first, others := map[int]int{}, map[int]int{}
	for _, c := range report.Checks {
		if c.Rule != impact.UntestedChange {
			kept = append(kept, c)
			continue
		}
		in := 0
		for at := c.Place; in == 0 && at.Line <= ends[c.Place]; at.Line++ {
			in = chapterOf[at]
		}
		if _, isWarned := first[in]; isWarned {
			others[in]++
		} else if in > 0 {
			first[in], kept = len(kept), append(kept, c)
		}
	}
	for in, n := range others {
		kept[first[in]].Message += fmt.Sprintf(" (and %d more in its chapter)", n)
	}
	report.Checks = kept
}
