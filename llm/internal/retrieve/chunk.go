package retrieve

import (
	"slices"
	"strings"

	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

// A chunk's most lines, and how many of them it shares with the one before when a definition takes several.
const (
	chunkLines   = 40
	overlapLines = 8
)

// Chunk is a definition, a part of a long one, or some of the code between definitions.
type Chunk struct {
	File string
	// Name is the definition's, or "".
	Name       string
	Start, End int
}

// text returns the chunk's lines, after a line that says where they are.
func (c Chunk) text(lines []string) string {
	return c.File + " " + c.Name + "\n" + strings.Join(lines[c.Start-1:min(c.End, len(lines))], "\n")
}

// cut covers a file's lines with chunks. A type too long for one chunk is cut at its members.
func cut(path string, lines []string, outline []symbol.Symbol) []Chunk {
	outline = slices.Clone(outline)
	slices.SortStableFunc(outline, func(a, b symbol.Symbol) int { return a.Start - b.Start })
	var chunks []Chunk
	next := 1
	for _, s := range outline {
		whole := s.Kind == symbol.Function || s.Kind == symbol.Method || s.Kind != symbol.File && s.End > s.Start && s.End-s.Start < chunkLines
		if !whole || s.Start < next || s.End > len(lines) {
			continue
		}
		start := max(source.CommentStart(lines, s.Start), next)
		chunks = appendWindows(chunks, lines, Chunk{path, "", next, start - 1})
		chunks = appendWindows(chunks, lines, Chunk{path, s.Name, start, s.End})
		next = s.End + 1
	}
	return appendWindows(chunks, lines, Chunk{path, "", next, len(lines)})
}

// appendWindows adds a run of lines, less its blank ends, in overlapping windows if it is long.
func appendWindows(chunks []Chunk, lines []string, run Chunk) []Chunk {
	bare := func(n int) bool { return strings.Trim(lines[n-1], " \t});") == "" }
	for run.Start <= run.End && bare(run.Start) {
		run.Start++
	}
	for run.Start <= run.End && strings.TrimSpace(lines[run.End-1]) == "" {
		run.End--
	}
	for start := run.Start; start <= run.End; start += chunkLines - overlapLines {
		end := min(start+chunkLines-1, run.End)
		if chunks = append(chunks, Chunk{run.File, run.Name, start, end}); end == run.End {
			break
		}
	}
	return chunks
}
