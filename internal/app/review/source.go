package review

import (
	"encoding/hex"
	"strings"

	"ripple/internal/data/change"
)

const (
	byteOrderMark = "\uFEFF"
	// maxLandmark keeps minified lines out of anchors.
	maxLandmark = 200
)

// source is one file on one side of the change.
type source struct {
	path, blob string
	// lines have no line ending; bare are the same with their spacing evened out, for comparison.
	lines, bare []string
	// only holds the index of each bare line that occurs once.
	only map[string]int
}

func readSource(c *change.Change, side change.Side, path string) *source {
	entry, ok := c.Snapshot(side).Lookup(path)
	if !ok {
		return nil
	}
	s := &source{path: path, blob: hex.EncodeToString([]byte(entry.ID))}
	for line := range strings.Lines(strings.TrimPrefix(textOf(c, side, entry), byteOrderMark)) {
		s.lines = append(s.lines, trimEnding(line))
	}
	s.bare = bareLines(s.lines)
	s.only = onlyLines(s.bare)
	return s
}

// textOf prefers the diff's text, which is decoded. A file that cannot be read has no lines.
func textOf(c *change.Change, side change.Side, entry change.Entry) string {
	if file := c.File(entry.Path, side); file != nil {
		switch d, err := file.Diff(); {
		case err != nil || d.Binary || d.TooLarge:
			return ""
		case side == change.Old && d.OldText != "":
			return d.OldText
		case side == change.New && d.NewText != "":
			return d.NewText
		}
	}
	data, err := c.Snapshot(side).Read(entry, nil)
	if err != nil || len(data) > change.MaxSize {
		return ""
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

func trimEnding(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

func bareLines(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.Join(strings.Fields(line), " ")
	}
	return bare
}

// onlyLines finds the lines that can be landmarks. Mere punctuation cannot: it is unique only by chance.
func onlyLines(bare []string) map[string]int {
	count := make(map[string]int, len(bare))
	for _, line := range bare {
		count[line]++
	}
	only := map[string]int{}
	for i, line := range bare {
		if count[line] == 1 && len(line) <= maxLandmark && letters(line) > 0 {
			only[line] = i
		}
	}
	return only
}
