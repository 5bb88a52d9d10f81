package document

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ripple/internal/data/change"
)

func (d *Doc) layOut(source *change.Hunk) Hunk {
	h := Hunk{Source: source, Start: Sides[int]{source.OldStart, source.NewStart}}
	if source.OldLines == 0 { // a header then names the line before
		h.Start.Old++
	}
	if source.NewLines == 0 {
		h.Start.New++
	}
	h.End = Sides[int]{h.Start.Old + source.OldLines, h.Start.New + source.NewLines}

	unified := make([]Row, len(source.Lines))
	for i, line := range source.Lines {
		unified[i] = rowOf(line)
	}
	spaceless := rewriteRuns(unified, d.hideSpace)
	h.rows = map[Layout][]Row{{}: unified, {Split: true}: rewriteRuns(unified, d.pair)}
	h.rows[Layout{HideSpace: true}], h.rows[Layout{true, true}] = unified, h.rows[Layout{Split: true}]
	if len(spaceless) != len(unified) {
		h.rows[Layout{HideSpace: true}], h.rows[Layout{true, true}] = spaceless, rewriteRuns(spaceless, d.pair)
	}
	changed := func(r Row) bool { return r.Changed }
	h.FirstChange = max(slices.IndexFunc(unified, changed), 0)
	h.OnlySpace = !slices.ContainsFunc(spaceless, changed)
	return h
}

// rewriteRuns replaces each run of deleted lines and the added ones after it with what rewrite appends.
func rewriteRuns(rows []Row, rewrite func(out, deleted, added []Row) []Row) []Row {
	out := make([]Row, 0, len(rows))
	for len(rows) > 0 {
		if !rows[0].Changed {
			out, rows = append(out, rows[0]), rows[1:]
			continue
		}
		split := 0
		for split < len(rows) && rows[split].New == 0 {
			split++
		}
		end := split
		for end < len(rows) && rows[end].Old == 0 {
			end++
		}
		out, rows = rewrite(out, rows[:split], rows[split:end]), rows[end:]
	}
	return out
}

// hideSpace joins the lines that differ only in whitespace into unchanged rows.
func (d *Doc) hideSpace(out, deleted, added []Row) []Row {
	if len(deleted) == 0 || len(added) == 0 {
		return append(append(out, deleted...), added...)
	}
	squeeze := func(rows []Row, side change.Side) []string {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = strings.Join(strings.Fields(d.raw(side, row.On(side))), "")
		}
		return texts
	}
	edits := lcs.DiffLines(squeeze(deleted, change.Old), squeeze(added, change.New))
	i, j := 0, 0
	for _, edit := range append(edits, lcs.Diff{Start: len(deleted), End: len(deleted), ReplStart: len(added), ReplEnd: len(added)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			out = append(out, Row{Old: deleted[i].Old, New: added[j].New})
		}
		out = append(append(out, deleted[i:edit.End]...), added[j:edit.ReplEnd]...)
		i, j = edit.End, edit.ReplEnd
	}
	return out
}

// pair sets each deleted line beside the added line most like it, and the rest side by side in order.
func (d *Doc) pair(out, deleted, added []Row) []Row {
	i, j := 0, 0
	for _, match := range d.align(deleted, added) {
		out = zip(out, deleted[i:match.Old], added[j:match.New])
		before, after := deleted[match.Old].Old, added[match.New].New
		d.counterparts.Old[before], d.counterparts.New[after] = after, before
		out = append(out, Row{before, after, true})
		i, j = match.Old+1, match.New+1
	}
	return zip(out, deleted[i:], added[j:])
}

func zip(out, deleted, added []Row) []Row {
	for i := range max(len(deleted), len(added)) {
		row := Row{Changed: true}
		if i < len(deleted) {
			row.Old = deleted[i].Old
		}
		if i < len(added) {
			row.New = added[i].New
		}
		out = append(out, row)
	}
	return out
}

const (
	// maxComparisons bounds the work on one run. In a longer one, lines pair up by their position.
	maxComparisons = 2500
	// minSimilarity is the share of their text that two lines must have in common to be one line, edited.
	minSimilarity = 0.45
)

// align returns the indexes of the similar lines of a run: the pairs, in order, with the most in common.
func (d *Doc) align(deleted, added []Row) []Sides[int] {
	var matches []Sides[int]
	n, m := len(deleted), len(added)
	if n*m == 0 || n*m > maxComparisons {
		for i := range min(n, m) {
			matches = append(matches, Sides[int]{i, i})
		}
		return matches
	}
	before, after := d.sortedWords(deleted, change.Old), d.sortedWords(added, change.New)
	best := make([]float64, (n+1)*(m+1)) // the most that the lines from (i, j) on can have in common
	at := func(i, j int) int { return i*(m+1) + j }
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			best[at(i, j)] = max(best[at(i+1, j)], best[at(i, j+1)])
			if like := similarity(before[i], after[j]); like >= minSimilarity {
				best[at(i, j)] = max(best[at(i, j)], like+best[at(i+1, j+1)])
			}
		}
	}
	for i, j := 0, 0; i < n && j < m; {
		switch best[at(i, j)] {
		case best[at(i+1, j)]:
			i++
		case best[at(i, j+1)]:
			j++
		default:
			matches = append(matches, Sides[int]{i, j})
			i, j = i+1, j+1
		}
	}
	return matches
}

func (d *Doc) sortedWords(rows []Row, side change.Side) [][]string {
	lists := make([][]string, len(rows))
	for i, row := range rows {
		text := d.Text(side, row.On(side))
		lists[i] = slices.DeleteFunc(words(appearance(text[:min(len(text), maxWordDiff)])), blank)
		slices.Sort(lists[i])
	}
	return lists
}

// similarity returns the share of two sorted lists' bytes that lies in the words that both have.
func similarity(a, b []string) float64 {
	total, shared := length(a)+length(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			shared, a, b = shared+2*len(a[0]), a[1:], b[1:]
		}
	}
	if total == 0 {
		return 1
	}
	return float64(shared) / float64(total)
}
