package sizes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"ripple/internal/data/text"
	"ripple/tui/internal/chrome"
)

// choices is what is remembered.
type choices struct {
	hidden [chrome.Panes]bool
	sizes  map[chrome.Size]int
}

func noChoices() choices { return choices{sizes: map[chrome.Size]int{}} }

// paneNames names the panes that can be hidden, in the file and in their actions.
var paneNames = map[chrome.Pane]string{chrome.Files: "files", chrome.Impact: "impact"}

const formatVersion = 1

// stored is the file's format, which docs/storage.md describes.
type stored struct {
	Version int                 `json:"version"`
	Hidden  []string            `json:"hidden,omitempty"`
	Sizes   map[chrome.Size]int `json:"sizes,omitempty"`
}

// read returns no choices for a file that is missing, and also, with an error, for one that it cannot understand.
func read(file string) (choices, error) {
	c := noChoices()
	data, err := os.ReadFile(file)
	if file == "" || errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, fmt.Errorf("the layout is not remembered: %w", err)
	}
	var s stored
	switch err := json.Unmarshal(text.Decode(data), &s); {
	case s.Version > formatVersion:
		return c, fmt.Errorf("%s is from a newer ripple, so the layout is not remembered; upgrade, or delete it", file)
	case err != nil || s.Version < 1:
		return c, fmt.Errorf("%s is damaged, so the layout is not remembered; delete it", file)
	}
	for pane, name := range paneNames {
		c.hidden[pane] = slices.Contains(s.Hidden, name)
	}
	maps.Copy(c.sizes, s.Sizes)
	return c, nil
}

// write replaces the file whole or not at all.
func write(file string, c choices) error {
	s := stored{Version: formatVersion, Sizes: c.sizes}
	for pane, name := range paneNames {
		if c.hidden[pane] {
			s.Hidden = append(s.Hidden, name)
		}
	}
	slices.Sort(s.Hidden)
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(file), "layout-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name()) //nolint:errcheck // it is gone if all went well
	_, err = temporary.Write(append(data, '\n'))
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file)
}
