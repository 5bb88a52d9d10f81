package shown

import (
	"fmt"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/tui/internal/document"
)

// ChangedFile finds a changed file by its path on one side or, failing that, by its new path. It may return nil.
func ChangedFile(c *change.Change, path string, side change.Side) *change.File {
	if file := c.File(path, side); file != nil {
		return file
	}
	return c.File(path, change.New)
}

// TextOf returns one side of any file, with its diff if it has changed.
func TextOf(c *change.Change, path string, side change.Side) (string, *change.Diff, error) {
	if file := c.File(path, side); file != nil {
		diff, err := file.Diff()
		if err == nil && len(diff.Hunks) > 0 {
			texts := document.Sides[string]{Old: diff.OldText, New: diff.NewText}
			return *texts.On(side), diff, nil
		}
	}
	content, err := change.ReadFile(c.Snapshot(side), path)
	switch content = text.Decode(content); {
	case err != nil:
		return "", nil, err
	case len(content) > change.MaxSize:
		return "", nil, fmt.Errorf("%s is over %d MB; open it in an editor", path, change.MaxSize>>20)
	case text.IsBinary(content):
		return "", nil, fmt.Errorf("%s is a binary file", path)
	}
	return string(content), nil, nil
}
