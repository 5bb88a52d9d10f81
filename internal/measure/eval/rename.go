package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/change"
)

// Name is a name at a place of the pinned commit. At is FILE:LINE, or FILE for a name in the file's path.
type Name struct {
	At   string `toml:"at"`
	Name string `toml:"name"`
	// Breaks is, for an edit, the FILE:LINE that a new name breaks. Test is, for a handler, a file whose tests request it.
	Breaks string `toml:"breaks"`
	Test   string `toml:"test"`
}

func (n Name) place() (file string, line int) {
	file, digits, _ := strings.Cut(n.At, ":")
	line, _ = strconv.Atoi(digits)
	return file, line
}

// other returns text in which the name is another.
func (n Name) other(text string) string { return strings.Replace(text, n.Name, n.Name+"2", 1) }

// renaming returns the change that gives names of a snapshot another spelling or, backwards, the one that gives them theirs.
func renaming(pinned change.Snapshot, backwards bool, names ...Name) (*change.Change, error) {
	renamed := change.Overlay{Snapshot: pinned, Files: change.Memory{}}
	original, paths := change.Memory{}, map[string]string{}
	for _, n := range names {
		file, line := n.place()
		entry, ok := pinned.Lookup(file)
		if !ok {
			return nil, fmt.Errorf("the commit has no file %s; correct the config", file)
		}
		if _, isRead := original[file]; !isRead {
			content, err := pinned.Read(entry, nil)
			if err != nil {
				return nil, err
			}
			original[file], renamed.Files[file], paths[file] = string(content), string(content), file
		}
		lines := strings.SplitAfter(renamed.Files[file], "\n")
		switch {
		case line == 0 && strings.Contains(file, n.Name):
			paths[file], renamed.Removed = n.other(file), append(renamed.Removed, file)
			renamed.Files[paths[file]] = renamed.Files[file]
			delete(renamed.Files, file)
		case line > 0 && line <= len(lines) && strings.Contains(lines[line-1], n.Name):
			lines[line-1] = n.other(lines[line-1])
			renamed.Files[file] = strings.Join(lines, "")
		default:
			return nil, fmt.Errorf("%s does not hold %q; correct the config", n.At, n.Name)
		}
	}
	c := &change.Change{Base: pinned, Head: renamed}
	if backwards {
		c.Base, c.Head = c.Head, c.Base
	}
	for before, after := range paths {
		from, to := original[before], renamed.Files[after]
		if backwards {
			before, after, from, to = after, before, to, from
		}
		file := &change.File{Path: after, Status: change.Modified, Diff: func() (*change.Diff, error) { return lineByLine(from, to), nil }}
		if before != after {
			file.OldPath, file.Status = before, change.Renamed
		}
		file.Old, _ = c.Base.Lookup(before)
		file.New, _ = c.Head.Lookup(after)
		c.Files = append(c.Files, file)
	}
	slices.SortFunc(c.Files, func(a, b *change.File) int { return strings.Compare(a.Path, b.Path) })
	return c, nil
}

// lineByLine compares two texts that have the same number of lines.
func lineByLine(before, after string) *change.Diff {
	d, afterLines := &change.Diff{OldText: before, NewText: after}, strings.Split(after, "\n")
	for i, was := range strings.Split(before, "\n") {
		if n := i + 1; was != afterLines[i] {
			d.Added, d.Deleted = d.Added+1, d.Deleted+1
			d.Hunks = append(d.Hunks, change.Hunk{OldStart: n, OldLines: 1, NewStart: n, NewLines: 1, Lines: []change.Line{
				{Op: change.Delete, Old: n, Text: was}, {Op: change.Add, New: n, Text: afterLines[i]},
			}})
		}
	}
	return d
}
