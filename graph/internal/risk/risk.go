// Package risk scores changed symbols, files and whole changes from 0 to 10.
//
// Invariant: every point has a reason in words, and only a break scores 10.
package risk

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

// Window is how many past commits count as recent.
const Window = 50

// The scores of a break, of one that only a merge shows, and the most that anything else adds up to.
const broken, brokenOnMerge, maxWithoutBreak = 10, 9, 8

// Evidence is what bears on a risk besides the symbol's own radius.
type Evidence struct {
	Checks []impact.Check
	// Churn lists the recent commits that changed each path of the base.
	Churn map[string][]change.Commit
}

// factor is one reason, with the points that it is worth.
type factor struct {
	points int
	reason string
}

func sum(factors []factor) (r impact.Risk) {
	factors = slices.DeleteFunc(factors, func(f factor) bool { return f.reason == "" })
	slices.SortStableFunc(factors, func(a, b factor) int { return b.points - a.points })
	for _, f := range factors {
		r.Score, r.Reasons = min(r.Score+f.points, maxWithoutBreak), append(r.Reasons, f.reason)
	}
	return r
}

// Of returns the risk of one symbol.
func (e Evidence) Of(r impact.Radius) impact.Risk {
	var risk impact.Risk
	switch {
	case r.Change == impact.Cosmetic:
		risk = sum([]factor{{0, "only comments or layout changed"}})
	case r.Test:
		risk = sum([]factor{{1, "test code"}})
	default:
		risk = sum([]factor{reach(r), unread(r), kind(r), tests(r), visibility(r), entries(r), subtypes(r), e.churn(r)})
	}
	return withBreaks(risk, slices.DeleteFunc(slices.Clone(e.Checks), func(c impact.Check) bool {
		return c.Cause != impact.Place{File: r.File, Line: r.Line, Side: r.Side}
	}))
}

// withBreaks puts the breaks among some checks above all else in a risk.
func withBreaks(risk impact.Risk, checks []impact.Check) impact.Risk {
	breaks, onMerge := 0, 0
	for _, c := range checks {
		if c.Level == impact.Break {
			breaks++
		} else if c.Rule == impact.BreaksOnMerge {
			onMerge++
		}
	}
	if onMerge > 0 {
		risk = impact.Risk{Score: brokenOnMerge, Reasons: append([]string{"breaks " + text.Count(onMerge, "place") + " once merged"}, risk.Reasons...)}
	}
	if breaks > 0 {
		risk = impact.Risk{Score: broken, Reasons: append([]string{"breaks " + text.Count(breaks, "place")}, risk.Reasons...)}
	}
	return risk
}

// reach weighs the product code that depends on a symbol. An indirect use counts for a quarter of a direct one.
func reach(r impact.Radius) factor {
	direct, indirect, notUpdated, files := 0, 0, 0, map[string]bool{}
	for _, c := range r.Callers {
		switch {
		case c.From.Test || c.Confidence == symbol.Possible || c.Side == change.Old:
		case c.Depth > 1:
			indirect++
		default:
			direct, files[c.Path()] = direct+1, true
			if !c.Updated {
				notUpdated++
			}
		}
	}
	if direct == 0 {
		return factor{}
	}
	noun := "use"
	if r.Kind == symbol.Function || r.Kind == symbol.Method {
		noun = "caller"
	}
	f := factor{reason: text.Count(direct, noun) + " in " + text.Count(len(files), "file")}
	if r.Change == impact.Added || notUpdated == 0 {
		f.reason += ", in this change too"
		if r.Change == impact.Added {
			return f
		}
	} else if notUpdated < direct {
		f.reason += fmt.Sprintf(", %d not updated", notUpdated)
	}
	if indirect > 0 {
		f.reason += fmt.Sprintf(", and %d further up", indirect)
	}
	for _, step := range []int{1, 4, 12, 40} {
		if notUpdated+indirect/4 >= step {
			f.points++
		}
	}
	return f
}

// unread weighs the places that may use a symbol's old form, and that no check could look at.
func unread(r impact.Radius) factor {
	if len(r.Unread) == 0 || r.Change == impact.Added || r.Change == impact.Body {
		return factor{}
	}
	return factor{1, "named in " + text.Count(len(r.Unread), "unread place")}
}

func kind(r impact.Radius) factor {
	switch r.Change {
	case impact.Signature:
		return factor{3, "signature changed"}
	case impact.Deleted, impact.Renamed:
		return factor{2, string(r.Change)}
	case impact.Body:
		return factor{1, "body changed"}
	}
	return factor{1, string(r.Change)}
}

func tests(r impact.Radius) factor {
	switch {
	case r.Kind != symbol.Function && r.Kind != symbol.Method, r.Change == impact.Deleted:
	case len(r.Tests) > 0:
		return factor{0, "reached by " + text.Count(len(r.Tests), "test")}
	case !r.MoreTests && !r.Tested:
		return factor{2, "no test is known to reach it"}
	}
	return factor{}
}

func visibility(r impact.Radius) factor {
	switch {
	case r.Before.Public && r.Change != impact.Body && r.Change != impact.Moved:
		return factor{2, "public, so code outside the repository may depend on its old form"}
	case r.Public:
		return factor{1, "public"}
	}
	return factor{}
}

func entries(r impact.Radius) factor {
	// Nearly all of a program lies below its main, which therefore says nothing. Nor is a callback a way in from outside.
	n := len(slices.DeleteFunc(slices.Clone(r.Entries), func(e impact.Entry) bool {
		return e.EntryKind == impact.Main || e.EntryKind == impact.Callback
	}))
	if n == 0 {
		return factor{}
	}
	return factor{1, "reached from " + text.Count(n, "entry point")}
}

func subtypes(r impact.Radius) factor {
	if len(r.Hierarchy.Subs) == 0 || r.Change == impact.Added {
		return factor{}
	}
	return factor{1, "implemented or extended in " + text.Count(len(r.Hierarchy.Subs), "place")}
}

// churn weighs a file that keeps changing, and above all one that keeps being fixed.
func (e Evidence) churn(r impact.Radius) factor {
	const often, oftenFixed = 8, 3
	commits, fixes := e.Churn[cmp.Or(r.Before.File, r.File)], 0
	for _, c := range commits {
		if isFix(c) {
			fixes++
		}
	}
	switch {
	case fixes >= oftenFixed:
		return factor{1, fmt.Sprintf("its file changed in %d recent commits, %d of them fixes", len(commits), fixes)}
	case len(commits) >= often:
		return factor{1, fmt.Sprintf("its file changed in %d recent commits", len(commits))}
	}
	return factor{}
}

// isFix knows "Fix the total", "hotfix: …" and "Revert …", and not "Add a prefix".
func isFix(c change.Commit) bool {
	subject := strings.ToLower(c.Subject)
	return strings.Contains(strings.ReplaceAll(subject, "prefix", ""), "fix") || strings.HasPrefix(subject, "revert")
}
