package review

import (
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// maxRewritten bounds the lines that are shown in place of a comment's code.
const maxRewritten = 12

// codeSince says what has become of the code under a comment that was made on an earlier state of the change.
func (r *Review) codeSince(saved *record, at place, found bool) finding.CodeSince {
	a := saved.Anchor
	stands := saved.Source != finding.Graph && saved.Decision != finding.Rejected && !saved.Dismissed
	switch {
	case !stands, a.Side == change.Old, len(a.Lines) == 0:
		return finding.CodeSince{}
	case !found:
		return r.locator.rewritten(a)
	case !slices.Equal(at.lines, a.Lines): // in their spacing
		return changedCode(a, at)
	case saved.Fingerprint != "" && saved.Fingerprint != r.fingerprint():
		return finding.CodeSince{Status: finding.Unchanged}
	}
	return finding.CodeSince{}
}

func changedCode(a anchor, at place) finding.CodeSince {
	since := finding.CodeSince{Status: finding.Changed, File: at.path, Line: at.end(), Before: strings.Join(a.Lines, "\n"), Now: strings.Join(at.lines, "\n")}
	if len(at.lines) == 0 {
		since.Status = finding.Removed
	}
	return since
}

// rewritten finds what stands in place of lines that are gone: that which lies between their nearest remaining landmarks.
func (l *locator) rewritten(a anchor) finding.CodeSince {
	s := l.source(a.Side, a.Path)
	if file := l.change.File(a.Path, change.Old); s == nil && file != nil {
		s = l.source(a.Side, file.Path)
	}
	if s == nil {
		return changedCode(a, place{path: a.Path})
	}
	above, below := s.bound(a.Before, -1, 0), s.bound(a.After, len(s.bare), 0)
	start, end := above.index+1, below.index
	if start > end { // code was reordered
		end = min(start+len(a.Lines), len(s.lines))
	}
	// Lines such as "}" lay between each landmark and the next, or the comment's own. They are no part of the rewrite.
	for n := gap(a.Before, above, -a.Line, 0); n > 0 && start < end && !s.isLandmark(start); n-- {
		start++
	}
	for n := gap(a.After, below, 0, len(a.Lines)-1); n > 0 && start < end && !s.isLandmark(end-1); n-- {
		end--
	}
	if start == end {
		return changedCode(a, place{path: s.path, line: start})
	}
	// If no landmark is left nearby, the comment's own line is the best guess.
	if end-start > maxRewritten && above.Text == "" {
		start = max(start, min(a.Line-1, end-maxRewritten))
	}
	return changedCode(a, place{s.path, start + 1, s.lines[start:min(end, start+maxRewritten)]})
}

// gap counts the lines that lay between a bound and the next landmark on the way to an anchor. Edge is the offset of
// the file's edge, or 0 if that is unknown, and own is that of the anchor's nearest line.
func gap(landmarks []landmark, b bound, edge, own int) int {
	outer, inner := edge, own
	for _, l := range landmarks {
		if l == b.landmark {
			outer = l.Offset
			break
		}
		inner = l.Offset
	}
	if outer == 0 {
		return 0
	}
	return max(outer-inner, inner-outer) - 1
}

func (s *source) isLandmark(index int) bool {
	_, ok := s.only[s.bare[index]]
	return ok
}

// inWhole moves a remark off lines that only an earlier round had, to the line that now stands there.
// The whole change has those lines on neither side, so the remark could never be posted.
func (r *Review) inWhole(f finding.Finding) finding.Finding {
	file := r.change.File(f.File, change.Old)
	if file == nil {
		file = r.change.File(f.File, change.New)
	}
	if r.change.Whole == nil || f.Side != change.Old || file == nil || file.Status == change.Deleted {
		return f
	}
	a, err := r.locator.anchor(f.Side, f.File, f.Line, f.EndLine)
	if _, inBase := newLocator(r.change.Whole).locate(a); err != nil || inBase {
		return f
	}
	f.Side, f.File, f.Suggestion, f.EndLine, f.Line = change.New, file.Path, "", 0, 0
	if at, found := r.locator.source(change.New, file.Path).locate(a); found {
		f.Line, f.EndLine = at.line, at.end()
	} else {
		a.Side, a.Path = change.New, file.Path
		f.Line = r.locator.rewritten(a).Line
	}
	return f
}
