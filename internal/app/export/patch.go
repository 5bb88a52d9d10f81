package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

const patchContext = 3

// Patch writes the findings' suggestions as one patch against head.
// It leaves out those that overlap an earlier one or no longer fit, and says why.
func Patch(findings []finding.Finding, head change.Snapshot) (patch string, skipped []error) {
	byFile := map[string][]finding.Finding{}
	for _, f := range findings {
		if suggests(f) {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		entry, _ := head.Lookup(path)
		if !entry.Mode.IsFile() {
			skipped = append(skipped, fmt.Errorf("the suggestions for %s are left out: it is not a regular file", path))
			continue
		}
		content, err := head.Read(entry, nil)
		if err != nil {
			skipped = append(skipped, fmt.Errorf("the suggestions for %s are left out: %w", path, err))
			continue
		}
		splices, left := splicesOf(byFile[path], string(content))
		if skipped = append(skipped, left...); len(splices) > 0 {
			lines := slices.Collect(strings.Lines(string(content)))
			patch += (&gitdiff.File{OldName: path, NewName: path, TextFragments: fragments(lines, splices)}).String()
		}
	}
	return patch, skipped
}

// DroppedNotes names the findings that go without their suggestions, each with the reason.
func DroppedNotes(findings []finding.Finding) (notes []string) {
	for _, f := range findings {
		if f.Dropped.Reason != "" {
			notes = append(notes, fmt.Sprintf("The suggestion of %s at %s is dropped: %s. `ripple findings` shows it.", f.ID, Where(f), f.Dropped.Reason))
		}
	}
	return notes
}

// splicesOf returns splices in the order of their lines, none overlapping.
func splicesOf(findings []finding.Finding, content string) (splices []review.Splice, skipped []error) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Line, b.Line) })
	var previous finding.Finding
	for _, f := range findings {
		splice, err := review.SpliceOf(f, content)
		if f.Line <= previous.EndLine {
			err = fmt.Errorf("it overlaps that of %s at %s", previous.ID, Where(previous))
		}
		if err != nil {
			skipped = append(skipped, fmt.Errorf("the suggestion of %s is left out: %w", f.ID, err))
		} else if !slices.Equal(splice.Old, splice.New) {
			splices, previous = append(splices, splice), f
		}
	}
	return splices, skipped
}

// fragments makes hunks of splices, joining those whose context would meet.
func fragments(lines []string, splices []review.Splice) []*gitdiff.TextFragment {
	var hunks []*gitdiff.TextFragment
	var hunk *gitdiff.TextFragment
	add := func(op gitdiff.LineOp, lines []string) {
		for _, line := range lines {
			hunk.Lines = append(hunk.Lines, gitdiff.Line{Op: op, Line: line})
			if op != gitdiff.OpAdd {
				hunk.OldLines++
			}
			if op != gitdiff.OpDelete {
				hunk.NewLines++
			}
		}
	}
	next, shift := 0, 0
	for i, s := range splices {
		if hunk == nil {
			next = max(s.Start-patchContext, 0)
			hunk = &gitdiff.TextFragment{OldPosition: int64(next + 1), NewPosition: int64(next + 1 + shift)}
		}
		add(gitdiff.OpContext, lines[next:s.Start])
		add(gitdiff.OpDelete, s.Old)
		add(gitdiff.OpAdd, s.New)
		next, shift = s.Start+len(s.Old), shift+len(s.New)-len(s.Old)
		if i+1 == len(splices) || splices[i+1].Start > next+2*patchContext {
			add(gitdiff.OpContext, lines[next:min(next+patchContext, len(lines))])
			hunks, hunk = append(hunks, hunk), nil
		}
	}
	return hunks
}
