package content

import (
	"encoding/json"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/notebook"
)

// Cells turns the comparison of a notebook's JSON into one of its cells. Each line keeps the number that it has in the JSON.
// If no cell's source changed, it is the JSON, folded.
func Cells(raw *change.Diff) *change.Diff {
	before, readsOld := cellText(raw.OldText)
	after, readsNew := cellText(raw.NewText)
	if !readsOld || !readsNew || len(raw.Hunks) == 0 {
		return raw
	}
	d := Compare([]byte(before), []byte(after))
	if d.Binary { // a cell holds \u0000
		return raw
	}
	d.Raw, d.Folded, d.Added, d.Deleted = raw, raw.Folded, 0, 0
	d.Hunks = slices.DeleteFunc(d.Hunks, func(h change.Hunk) bool { // a longer output is only more blank lines
		return !slices.ContainsFunc(h.Lines, func(l change.Line) bool { return l.Op != change.Keep && l.Text != "" })
	})
	if len(d.Hunks) == 0 {
		raw.Folded = "no cell's source changed"
		return raw
	}
	for _, h := range d.Hunks {
		for _, l := range h.Lines {
			if l.Text != "" && l.Op == change.Add {
				d.Added++
			} else if l.Text != "" && l.Op == change.Delete {
				d.Deleted++
			}
		}
	}
	return d
}

// cellText returns a notebook with the source of its cells decoded, a heading above each, and all other lines blank.
func cellText(src string) (text string, ok bool) {
	book := notebook.Parse(src)
	if len(book.Cells) == 0 || !json.Valid([]byte(src)) {
		return "", src == ""
	}
	lines := make([]string, strings.Count(src, "\n")+1)
	line, counted := 0, 0
	for _, cell := range book.Cells {
		for i, s := range cell.Source {
			line, counted = line+strings.Count(src[counted:s.Start], "\n"), s.Start
			if i == 0 && line > 0 && lines[line-1] == "" {
				lines[line-1] = "# %% [" + cell.Kind + "]"
			}
			if lines[line] != "" {
				lines[line] += lineBreak
			}
			lines[line] += strings.ReplaceAll(strings.TrimRight(s.Text, "\r\n"), "\n", lineBreak)
		}
	}
	return strings.Join(lines, "\n"), true
}

// lineBreak stands between the lines of a cell that share one line of the JSON.
const lineBreak = " ⏎ "
