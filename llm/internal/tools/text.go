package tools

import (
	"context"
	"fmt"
	"path"
	"strings"

	"ripple/internal/data/change"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
)

const (
	mostMatches = 500
	relevant    = 8
	// excerptBytes is the most of a line that a list shows.
	excerptBytes = 160
)

func (b Box) fileLines(_ context.Context, args arguments) ([]string, error) {
	file := path.Clean(args.text("path"))
	if path.IsAbs(file) || file == ".." || strings.HasPrefix(file, "../") {
		return nil, fmt.Errorf("%q is outside the repository; give a path from its root", file)
	}
	lines, err := b.Files.Lines(args.side(), file)
	if err != nil {
		return nil, err
	}
	start, end := args.number("start_line", 1), args.number("end_line", len(lines))
	if start > min(end, len(lines)) {
		return nil, fmt.Errorf("%s has %d lines; ask for a range within them", file, len(lines))
	}
	return numbered(lines, start, end), nil
}

func numbered(lines []string, start, end int) []string {
	var out []string
	for n := max(start, 1); n <= min(end, len(lines)); n++ {
		out = append(out, fmt.Sprintf("%d %s", n, lines[n-1]))
	}
	return out
}

// searchText matches the redacted lines, so that a secret cannot be guessed a letter at a time.
func (b Box) searchText(ctx context.Context, args arguments) ([]string, error) {
	side, query, below := args.side(), strings.ToLower(args.text("query")), strings.TrimPrefix(path.Clean("/"+args.text("path")), "/")
	entries, err := b.Change.Snapshot(side).Entries()
	if err != nil {
		return nil, err
	}
	var out []string
	for _, entry := range entries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !strings.HasPrefix(entry.Path, below) {
			continue
		}
		raw, err := b.Files.Raw(side, entry.Path)
		if err != nil || !strings.Contains(strings.ToLower(raw), query) {
			continue
		}
		for i, line := range b.Files.Safe(entry.Path, raw) {
			if strings.Contains(strings.ToLower(line), query) {
				out = append(out, fmt.Sprintf("%s:%d %s", entry.Path, i+1, excerpt(line)))
			}
		}
		if len(out) > mostMatches {
			return append([]string{fmt.Sprintf("Partial: only the first %d matches.", mostMatches)}, out[:mostMatches]...), nil
		}
	}
	return orElse(out, "No line holds that text."), nil
}

func (b Box) searchRelevance(ctx context.Context, args arguments) ([]string, error) {
	chunks, err := b.Index.Search(ctx, args.text("query"), relevant, retrieve.Options{Progress: b.Progress})
	if err != nil {
		return nil, err
	}
	var out []string
	for _, chunk := range chunks {
		if lines, err := b.Files.Lines(change.New, chunk.File); err == nil {
			out = append(out, strings.TrimSpace(fmt.Sprintf("## %s:%d-%d %s", chunk.File, chunk.Start, chunk.End, chunk.Name)))
			out = append(out, numbered(lines, chunk.Start, chunk.End)...)
		}
	}
	return orElse(out, "No code is like that."), nil
}

func excerpt(line string) string {
	if line = strings.TrimSpace(line); len(line) > excerptBytes {
		return strings.ToValidUTF8(line[:excerptBytes], "") + source.Clipped
	}
	return line
}

func orElse(lines []string, empty string) []string {
	if len(lines) == 0 {
		return []string{empty}
	}
	return lines
}
