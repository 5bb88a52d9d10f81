package review

import (
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// maxLandmark keeps minified lines out of anchors.
const maxLandmark = 200

// source is one file on one side of the change.
type source struct {
	path, blob string
	// lines have no line ending; bare are the same with their spacing evened out, for comparison.
	lines, bare []string
	// only holds the index of each bare line that occurs once.
	only map[string]int
	// notUTF8 is true if the file has bytes that cannot be decoded. The lines have U+FFFD for them.
	notUTF8 bool
}

func readSource(c *change.Change, side change.Side, path string) *source {
	entry, ok := c.Snapshot(side).Lookup(path)
	if !ok {
		return nil
	}
	content := textOf(c, side, entry)
	s := &source{path: path, blob: hex.EncodeToString([]byte(entry.ID)), notUTF8: !utf8.ValidString(content)}
	for line := range strings.Lines(strings.ToValidUTF8(content, "\uFFFD")) {
		s.lines = append(s.lines, trimEnding(line))
	}
	s.bare = s.comparable(s.lines...)
	s.only = onlyLines(s.bare)
	return s
}

// textOf prefers the diff's text, which is in memory. A file that cannot be read has no lines.
func textOf(c *change.Change, side change.Side, entry change.Entry) string {
	if file := c.File(entry.Path, side); file != nil {
		switch d, err := file.Diff(); {
		case err != nil || d.Binary || d.TooLarge:
			return ""
		case side == change.Old && d.Literal().OldText != "":
			return d.Literal().OldText
		case side == change.New && d.Literal().NewText != "":
			return d.Literal().NewText
		}
	}
	data, err := c.Snapshot(side).Read(entry, nil)
	if err != nil || len(data) > change.MaxSize {
		return ""
	}
	return string(text.Decode(data))
}

// comparable returns lines in the form of s.bare. In a file that is not UTF-8 only their ASCII counts,
// as saved reviews may spell the other bytes differently: "caf\xe9" as "café" or as "caf\uFFFD".
func (s *source) comparable(lines ...string) []string {
	if !s.notUTF8 {
		return bareLines(lines)
	}
	masked := make([]string, len(lines))
	for i, line := range lines {
		masked[i] = nonASCII().ReplaceAllLiteralString(line, "\uFFFD")
	}
	return bareLines(masked)
}

var nonASCII = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[[:^ascii:]]+`) })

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
