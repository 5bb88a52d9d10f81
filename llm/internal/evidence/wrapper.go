package evidence

import (
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// A wrapper only passes a call on, so going through one costs no round. Otherwise the real callers
// of this change would be out of reach:
//
//	encode(src)         { return encode(src, true); }
//	encode(src, breaks) { return encode(src, breaks, STANDARD); }
//	encode(src, breaks, dialect) { … } // changed

// isThin reports whether a function is so short that it can only pass its work on.
func isThin(s symbol.Symbol) bool { return isFunction(s) && s.End-s.Start < 4 }

// followWrappers follows the leads through wrappers, and those through their wrappers.
func (w *walk) followWrappers(r round) {
	const deepest, most = 3, 12
	for range deepest {
		leads := slices.DeleteFunc(w.wrappers, func(l *lead) bool { return l.followed })
		slices.SortFunc(leads, compareLeads)
		leads, w.wrappers = slices.Compact(leads), nil
		w.follow(leads[:min(len(leads), most)], r.files)
	}
	w.wrappers = nil
}

// passUp goes on to the callers of a caller that is a wrapper, or another overload.
func (w *walk) passUp(from *lead, call symbol.Edge) {
	isWrapper := isThin(call.From) || call.From.Name == from.Name
	if isWrapper && call.Confidence != symbol.Possible && !call.From.Test {
		l := w.lead(leadKey{kind: users, Symbol: call.From})
		l.atLeast(from.weight() * throughWrapper)
		w.wrappers = append(w.wrappers, l)
	}
}

// passDown goes on to what a callee calls, if it is a wrapper.
func (w *walk) passDown(from *lead) {
	if !isThin(from.Symbol) {
		return
	}
	calls, err := w.head.Callees(w.ctx, from.Symbol)
	w.check(err)
	calls = slices.DeleteFunc(calls, func(e symbol.Edge) bool { return e.Confidence == symbol.Possible || w.Files.Withheld(e.To.File) })
	for _, call := range calls {
		l := w.lead(leadKey{kind: body, Symbol: w.constructor(Definition{call.To, change.New}).Symbol})
		l.atLeast(from.weight() * throughWrapper * dilute(len(calls), 1))
		w.wrappers = append(w.wrappers, l)
	}
}
