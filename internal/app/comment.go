package app

import (
	"cmp"
	"context"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Comment saves a remark. One outside the diff, in code that calls a changed symbol, gets that change as its
// evidence, so that a forge can show it there.
func (s *Session) Comment(ctx context.Context, saved *review.Review, f finding.Finding) (finding.Finding, error) {
	if f.Line > 0 && f.Side != change.Old && s.changedLine(f.File, change.New, f.Line, max(f.Line, f.EndLine)) == nil {
		if report, err := s.Impact(ctx, DefaultDepth); err == nil { // the remark is worth saving without it
			f.Evidence = s.cause(report, f)
		}
	}
	return saved.Comment(f)
}

// cause returns the changed line behind the call that is nearest to a finding, within the finding's function.
func (s *Session) cause(report *impact.Report, f finding.Finding) (cause []finding.Evidence) {
	var depth, distance int
	for _, changed := range report.Symbols {
		for _, call := range changed.Callers {
			away := max(f.Line-call.Line, call.Line-max(f.Line, f.EndLine), 0)
			sameFunction := call.From.Kind != symbol.File && call.From.Start <= f.Line && f.Line <= call.From.End
			within := away == 0 || sameFunction
			callsFromFile := call.File == f.File && call.Side != change.Old && call.Confidence != symbol.Possible
			nearer := cause == nil || cmp.Or(away-distance, call.Depth-depth) < 0
			if !callsFromFile || !within || !nearer {
				continue
			}
			if e := s.changedLine(changed.File, changed.Side, changed.Start, changed.End); e != nil {
				e.Note = "the change to " + changed.Name + " that leads here"
				cause, depth, distance = []finding.Evidence{*e}, call.Depth, away
			}
		}
	}
	return cause
}

// changedLine returns the first added or deleted line among some lines of one side, or nil. A line of the other side
// counts only if there is no other.
func (s *Session) changedLine(path string, side change.Side, first, last int) (found *finding.Evidence) {
	file := s.Change.File(path, side)
	if file == nil {
		return nil
	}
	d, err := file.Diff()
	if err != nil {
		return nil
	}
	for _, hunk := range d.Hunks {
		at := 0 // the latest line that this side has
		for _, line := range hunk.Lines {
			e := finding.Evidence{File: file.Path, Line: line.New, Side: change.New}
			if line.Op == change.Delete || line.Op == change.Keep && side == change.Old {
				e = finding.Evidence{File: file.PathOn(change.Old), Line: line.Old, Side: change.Old}
			}
			if (e.Side == change.Old) == (side == change.Old) {
				if at = e.Line; line.Op != change.Keep && first <= at && at <= last {
					return &e
				}
			} else if found == nil && first <= at && at < last {
				found = &e
			}
		}
	}
	return found
}
