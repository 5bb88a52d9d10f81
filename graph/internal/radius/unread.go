package radius

import (
	"context"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/mention"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// addUnread adds the places that may use each symbol: by its name in the head, and by the one that it has lost.
func (f Finder) addUnread(ctx context.Context, all []*Reach) error {
	for _, side := range []change.Side{change.New, change.Old} {
		var asked []*Reach
		var defs []eval.Def
		for _, r := range all {
			if side == change.New && r.After.Ok() {
				asked, defs = append(asked, r), append(defs, r.After)
			} else if side == change.Old && r.Relocated() {
				asked, defs = append(asked, r), append(defs, r.Before)
			}
		}
		if len(defs) == 0 {
			continue
		}
		found, err := mention.Unread(ctx, f.Query(side), f.Head, defs)
		if err != nil {
			return err
		}
		for i, places := range found {
			f.place(asked[i], places, side)
		}
	}
	return nil
}

// place adds unread places to a reach, each line once. One that was found in the base is placed in the head, if its line is still there.
func (f Finder) place(r *Reach, places []symbol.Unread, side change.Side) {
	if len(places) == 0 {
		return
	}
	listed := map[impact.Place]bool{}
	for _, c := range r.Callers {
		listed[impact.Place{File: c.File, Line: c.Line, Side: c.Side}] = c.Depth == 1
	}
	for _, u := range r.Unread {
		listed[impact.Place{File: u.File, Line: u.Line, Side: u.Side}] = true
	}
	for _, p := range places {
		u := impact.Unread{Unread: p, Side: change.New}
		if file := f.File(p.File, side); side == change.Old && file != nil && p.Why != symbol.Unsupported {
			if line := file.Old().Across(p.Line); line != 0 {
				u.File, u.Line = file.Path, line
			} else {
				u.Side = change.Old
			}
		}
		if !listed[impact.Place{File: u.File, Line: u.Line, Side: u.Side}] {
			r.Unread = append(r.Unread, u)
		}
	}
}
