// Package document lays a file's diff out as rows, and holds what the explorer learns about the file.
//
// Invariant: a [Doc] is built away from the UI loop and never changes, so jobs may read it. It holds its
// rows in every layout at once, so no key press costs more on a long diff than on a short one.
package document

import (
	"sort"
	"strings"
	"unicode/utf8"

	"ripple/internal/data/change"
)

// Layout says how a hunk's lines become rows.
type Layout struct {
	// Split puts a deleted line and the one that replaces it in one row.
	Split bool
	// HideSpace shows lines that differ only in whitespace as unchanged.
	HideSpace bool
}

// Row is one row of code. Old and New are line numbers, or 0 on a side that the row lacks.
type Row struct {
	Old, New int32
	Changed  bool
}

// On returns the row's line on one side.
func (r Row) On(side change.Side) int {
	if side == change.Old {
		return int(r.Old)
	}
	return int(r.New)
}

// Sides holds a value for each side of a change.
type Sides[T any] struct{ Old, New T }

// On returns the value for one side.
func (s *Sides[T]) On(side change.Side) *T {
	if side == change.Old {
		return &s.Old
	}
	return &s.New
}

// Hunk is a hunk's rows, and the lines that it covers: from Start up to End.
type Hunk struct {
	Source     *change.Hunk
	Start, End Sides[int]
	// FirstChange is the first row that differs. OnlySpace is true when nothing but whitespace does.
	FirstChange int
	OnlySpace   bool

	rows map[Layout][]Row
}

// Rows returns the hunk's rows in a layout.
func (h *Hunk) Rows(layout Layout) []Row { return h.rows[layout] }

// Replaced returns the first and last lines that the hunk deletes or, if it deletes none, those of its context.
func (h *Hunk) Replaced() (first, last int) {
	for _, line := range h.Source.Lines {
		if line.Op == change.Delete {
			if last = line.Old; first == 0 {
				first = last
			}
		}
	}
	if first == 0 {
		return h.Start.Old, h.End.Old - 1
	}
	return first, last
}

// Doc is a file's text with its hunks.
type Doc struct {
	Diff  *change.Diff
	Lines Sides[[]string]
	Hunks []Hunk

	// counterparts gives, for a changed line, the similar line that replaces it or that it replaces.
	counterparts Sides[map[int32]int32]
	// showReturns is true when line endings are part of what changed.
	showReturns bool
}

// New lays out a diff.
func New(diff *change.Diff) *Doc {
	d := &Doc{Diff: diff, counterparts: Sides[map[int32]int32]{map[int32]int32{}, map[int32]int32{}}}
	if len(diff.Hunks) == 0 {
		return d
	}
	d.Lines = Sides[[]string]{splitLines(diff.OldText), splitLines(diff.NewText)}
	returns := strings.Count(diff.OldText, "\r\n") + strings.Count(diff.NewText, "\r\n")
	d.showReturns = returns < strings.Count(diff.OldText, "\n")+strings.Count(diff.NewText, "\n")
	d.Hunks = make([]Hunk, len(diff.Hunks))
	for i := range diff.Hunks {
		d.Hunks[i] = d.layOut(&diff.Hunks[i])
	}
	return d
}

// Whole lays out one side of a file as a single hunk. The lines that diff alters are marked; diff may be nil.
func Whole(text string, side change.Side, diff *change.Diff) *Doc {
	d, lines := &Doc{Diff: &change.Diff{NotUTF8: !utf8.ValidString(text)}}, splitLines(text)
	*d.Lines.On(side) = lines
	if len(lines) == 0 {
		return d
	}
	rows, altered := make([]Row, len(lines)), Altered(diff, side)
	for i := range rows {
		rows[i] = rowOn(side, i+1, altered[i+1])
	}
	hunk := Hunk{Start: Sides[int]{1, 1}, End: Sides[int]{1, 1}, rows: map[Layout][]Row{{}: rows}}
	*hunk.End.On(side) += len(lines)
	d.Hunks = []Hunk{hunk}
	return d
}

// Altered returns the numbers of the lines that a diff, which may be nil, adds or deletes on one side.
func Altered(diff *change.Diff, side change.Side) map[int]bool {
	if diff == nil {
		return nil
	}
	altered := map[int]bool{}
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			if n := rowOf(line).On(side); line.Op != change.Keep && n > 0 {
				altered[n] = true
			}
		}
	}
	return altered
}

func rowOf(line change.Line) Row {
	return Row{int32(line.Old), int32(line.New), line.Op != change.Keep}
}

func rowOn(side change.Side, line int, changed bool) Row {
	if side == change.Old {
		return Row{Old: int32(line), Changed: changed}
	}
	return Row{New: int32(line), Changed: changed}
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Text returns a line without its ending, or "" if there is no such line.
func (d *Doc) Text(side change.Side, line int) string {
	return strings.TrimSuffix(d.raw(side, line), "\r")
}

func (d *Doc) raw(side change.Side, line int) string {
	if lines := *d.Lines.On(side); line >= 1 && line <= len(lines) {
		return lines[line-1]
	}
	return ""
}

// Ending says what is worth showing of a changed line's end: a carriage return in a file whose endings
// differ, and the lack of a final newline.
func (d *Doc) Ending(side change.Side, line int) (carriageReturn, noNewline bool) {
	texts := Sides[string]{d.Diff.OldText, d.Diff.NewText}
	text := *texts.On(side)
	return d.showReturns && strings.HasSuffix(d.raw(side, line), "\r"),
		text != "" && line == len(*d.Lines.On(side)) && !strings.HasSuffix(text, "\n")
}

// Gap returns the number of unchanged lines above a hunk. The index after the last gives those at the end.
func (d *Doc) Gap(hunk int) int {
	from, to := 1, len(d.Lines.New)+1
	if hunk > 0 {
		from = d.Hunks[hunk-1].End.New
	}
	if hunk < len(d.Hunks) {
		to = d.Hunks[hunk].Start.New
	}
	return max(to-from, 0)
}

// Nearest returns the hunk that holds a line, else the one closest to it. The doc must have a hunk.
func (d *Doc) Nearest(side change.Side, line int) int {
	i := sort.Search(len(d.Hunks), func(i int) bool { return *d.Hunks[i].End.On(side) > line })
	if i == len(d.Hunks) {
		return i - 1
	}
	if i > 0 && line-*d.Hunks[i-1].End.On(side) < *d.Hunks[i].Start.On(side)-line {
		return i - 1
	}
	return i
}

// HunkAt returns the hunk that holds a line, as a change or as its context, or -1.
func (d *Doc) HunkAt(side change.Side, line int) int {
	if len(d.Hunks) == 0 {
		return -1
	}
	if i := d.Nearest(side, line); *d.Hunks[i].Start.On(side) <= line && line < *d.Hunks[i].End.On(side) {
		return i
	}
	return -1
}

// Alters reports whether a line is added or deleted among those from first to last.
func (d *Doc) Alters(side change.Side, first, last int) bool {
	for i := range d.Hunks {
		hunk := &d.Hunks[i]
		next := *hunk.Start.On(side) // the line that the row has, or would stand before
		if next > last || *hunk.End.On(side) <= first {
			continue
		}
		for _, row := range hunk.Rows(Layout{}) {
			line := row.On(side)
			within := first <= line && line <= last
			between := line == 0 && first < next && next <= last
			if row.Changed && (within || between) {
				return true
			}
			next = max(next, line+1)
		}
	}
	return false
}

// Find returns where a line of an earlier version is now: the nearest line that is most like it in its
// own text and that of its neighbours. So it follows a line that was edited, and tells one "}" from another.
func (d *Doc) Find(side change.Side, line int, before *Doc) int {
	weights := [...]int{1, 1, 1, 4, 1, 1, 1}
	const perfect = 10
	best, most := line, 0
	furthest := max(line-1, len(*d.Lines.On(side))-line)
	for distance := 0; most < perfect && distance <= furthest; distance++ {
		for _, n := range [...]int{line + distance, line - distance} {
			score := 0
			for i, weight := range weights {
				if i -= len(weights) / 2; d.raw(side, n+i) == before.raw(side, line+i) {
					score += weight
				}
			}
			if score > most && n >= 1 && n <= len(*d.Lines.On(side)) {
				best, most = n, score
			}
		}
	}
	return best
}
