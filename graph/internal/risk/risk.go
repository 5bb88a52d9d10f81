// Package risk scores changed symbols, files and whole changes from 0 to 10, by how much depends on them.
// It does not say how likely a bug is.
//
// Invariant: every point has a reason in words, and only a break scores 10.
package risk

import (
	"fmt"
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

// The scores of a break, of one that only a merge shows, of a broken contract, and the most that anything else adds up to.
const broken, brokenOnMerge, brokenContract, maxWithoutBreak = 10, 9, 7, 6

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

// Score fills in the risk of one symbol, given some checks that it may have caused.
func Score(r *impact.Radius, checks []impact.Check) {
	checks = slices.DeleteFunc(slices.Clone(checks), func(c impact.Check) bool {
		return c.Cause != impact.Place{File: r.File, Line: r.Line, Side: r.Side}
	})
	if slices.ContainsFunc(checks, func(c impact.Check) bool { return c.Level == impact.Break }) {
		r.Compatible = false // a new method of an interface fits every call, and no implementation
	}
	r.Risk = withBreaks(unbroken(*r), checks)
}

func unbroken(r impact.Radius) impact.Risk {
	switch {
	case r.Change == impact.Cosmetic:
		return sum([]factor{{0, "only comments or layout changed"}})
	case r.Test:
		return sum([]factor{{1, "test code"}})
	}
	dependants := []factor{reach(r), entries(r), unread(r), subtypes(r)}
	var words []string
	for i, f := range dependants {
		if r.Compatible && !r.BodyChanged { // then nothing that uses it can tell
			dependants[i].points = 0
		}
		if f.reason != "" {
			words = append(words, f.reason)
		}
	}
	risk := sum(slices.Concat([]factor{kind(r)}, dependants, []factor{tests(r)}))
	if risk.Reach = words; r.Published && !r.Compatible && r.Change != impact.Moved {
		risk.Score, risk.Reasons = brokenContract, append([]string{"part of the public API, so code outside the repository may depend on the old version"}, risk.Reasons...)
	}
	return risk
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
		risk.Score, risk.Reasons = brokenOnMerge, append([]string{"breaks " + text.Count(onMerge, "place") + " once merged"}, risk.Reasons...)
	}
	if breaks > 0 {
		risk.Score, risk.Reasons = broken, append([]string{"breaks " + text.Count(breaks, "place")}, risk.Reasons...)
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
		f.reason += ", updated in this change"
		if r.Change == impact.Added {
			return f
		}
	} else if notUpdated < direct {
		f.reason += fmt.Sprintf(", %d not updated", notUpdated)
	}
	if indirect > 0 {
		f.reason += fmt.Sprintf(", and %d indirect", indirect)
	}
	if !r.BodyChanged { // a new name or signature stops at the direct callers
		indirect = 0
	}
	for _, step := range []int{2, 10, 40} {
		if notUpdated+indirect/4 >= step {
			f.points++
		}
	}
	return f
}

// unread weighs the places that may use a symbol's old form, and that no check could look at.
func unread(r impact.Radius) factor {
	if len(r.Unread) == 0 || r.Compatible {
		return factor{}
	}
	return factor{1, "named in " + text.Count(len(r.Unread), "unread place")}
}

func kind(r impact.Radius) factor {
	switch {
	case r.Change == impact.Signature && !r.Compatible:
		return factor{3, "signature changed"}
	case r.Change == impact.Signature && r.BodyChanged:
		return factor{2, "body changed, with a compatible signature"}
	case r.Change == impact.Signature:
		return factor{1, "signature changed, but existing uses still work"}
	case r.Change == impact.Body:
		return factor{2, "body changed"}
	case r.Compatible && !r.BodyChanged:
		return factor{1, string(r.Change)}
	}
	return factor{2, string(r.Change)}
}

// tests earns no points: a missing test does not widen what a fault would reach.
func tests(r impact.Radius) factor {
	switch {
	case r.Kind != symbol.Function && r.Kind != symbol.Method, r.Change == impact.Deleted:
	case len(r.Tests) > 0:
		return factor{0, "reached by " + text.Count(len(r.Tests), "test")}
	case !r.MoreTests && !r.Tested:
		return factor{0, "no test is known to reach it"}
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
