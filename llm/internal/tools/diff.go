package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"ripple/internal/data/change"
)

func (b Box) diff(_ context.Context, args arguments) ([]string, error) {
	if args.text("path") == "" {
		return b.changedFiles()
	}
	name := path.Clean(args.text("path"))
	file := cmp.Or(b.Files.Changed(change.New, name), b.Files.Changed(change.Old, name))
	if file == nil {
		return nil, fmt.Errorf("%q is not among the changed files; diff with no path lists them", name)
	}
	if why := b.Files.Withholds(name); why != "" {
		return nil, fmt.Errorf("%s is withheld: %s", name, why)
	}
	diff, err := file.Diff()
	if err != nil {
		return nil, err
	}
	var out []string
	for _, hunk := range diff.Hunks {
		out = append(out, "@@")
		for _, line := range hunk.Lines {
			number, text, err := b.Files.HunkLine(file, line)
			if err != nil {
				return nil, err
			}
			out = append(out, fmt.Sprintf("%c%d %s", line.Op, number, text))
		}
	}
	return orElse(out, "No line of text has changed."), nil
}

func (b Box) changedFiles() ([]string, error) {
	var out []string
	for _, file := range b.Change.Files {
		diff, err := file.Diff()
		if err != nil {
			return nil, err
		}
		line := fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, diff.Added, diff.Deleted)
		if file.OldPath != "" {
			line += ", was " + file.OldPath
		}
		out = append(out, line)
	}
	return orElse(out, "Nothing has changed."), nil
}
