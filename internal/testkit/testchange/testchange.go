// Package testchange makes changes from files in memory, for tests that need no repository.
//
// Invariant: its hunks come from a library, so they do not depend on ripple's own line diff.
package testchange

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// New compares base with head, on the branch "topic". Renames holds pairs of an old path and its new one.
func New(base, head change.Memory, renames ...string) *change.Change {
	c := &change.Change{Base: base, Head: head, Key: "topic"}
	paths := slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(head)))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		file := &change.File{Path: path, Status: change.Modified}
		switch i := slices.Index(renames, path); {
		case i%2 == 0:
			continue
		case i > 0:
			file.OldPath, file.Status = renames[i-1], change.Renamed
		}
		var inBase, inHead bool
		file.Old, inBase = base.Lookup(file.PathOn(change.Old))
		file.New, inHead = head.Lookup(path)
		switch {
		case file.Old == file.New:
			continue
		case !inBase:
			file.Status = change.Added
		case !inHead:
			file.Status = change.Deleted
		}
		d, err := compare(base[file.PathOn(change.Old)], head[path])
		file.Diff = func() (*change.Diff, error) { return d, err }
		c.Files = append(c.Files, file)
	}
	return c
}

func compare(before, after string) (*change.Diff, error) {
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	d := &change.Diff{OldText: string(text.Decode([]byte(before))), NewText: string(text.Decode([]byte(after)))}
	ops := map[udiff.OpKind]change.Op{udiff.Equal: change.Keep, udiff.Insert: change.Add, udiff.Delete: change.Delete}
	shift := 0
	for _, h := range unified.Hunks {
		hunk := change.Hunk{OldStart: h.FromLine, NewStart: h.FromLine + shift}
		for _, l := range h.Lines {
			line := change.Line{Op: ops[l.Kind], Text: strings.TrimSuffix(l.Content, "\n")}
			if line.Op != change.Add {
				line.Old, hunk.OldLines = hunk.OldStart+hunk.OldLines, hunk.OldLines+1
			}
			if line.Op != change.Delete {
				line.New, hunk.NewLines = hunk.NewStart+hunk.NewLines, hunk.NewLines+1
			}
			hunk.Lines = append(hunk.Lines, line)
			switch line.Op {
			case change.Add:
				d.Added++
			case change.Delete:
				d.Deleted++
			}
		}
		shift += hunk.NewLines - hunk.OldLines
		d.Hunks = append(d.Hunks, hunk)
	}
	return d, err
}
