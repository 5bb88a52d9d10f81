// Package ground holds a model's findings to the code, with no model.
//
// Invariant: a finding that leaves here open lies on lines that hold its quote.
// One that cannot be placed is dismissed with the reason, never dropped.
package ground

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/source"
)

// Checker checks findings against one change.
type Checker struct {
	Files *source.Files
	// Changed lists the files of the change.
	Changed []*change.File
}

// Check places a finding on its quote, or dismisses it. shown lists the files that the model saw, the hunk's first.
func (c Checker) Check(f finding.Finding, shown []string) finding.Finding {
	paths, exists := c.resolve(f.File, shown)
	if exists {
		f.File = paths[f.Side]
	}
	if strings.TrimSpace(f.Quote) == "" {
		return dismiss(f, "It quotes no code.")
	}
	var at match
	var found bool
	if exists {
		at, found = c.locate(f, paths)
	}
	// A withheld file may well hold the quote, so a finding on it must not move to another.
	mayMove := !c.Files.Withheld(f.File) && (exists || isDistinctive(f.Quote))
	if !found && mayMove {
		if paths, found = c.onlyFileWith(f); found {
			at, _ = c.locate(f, paths)
		}
	}
	switch {
	case !found && !exists:
		return dismiss(f, fmt.Sprintf("There is no file %q to review.", f.File))
	case !found:
		return dismiss(f, fmt.Sprintf("The code that it quotes is not in %s: %s", f.File, firstLine(f.Quote)))
	}
	lines, _ := c.Files.Lines(at.side, paths[at.side]) // locate has just read them
	f.Line, f.EndLine = extent(f, at, len(lines))
	f.File, f.Side, f.Quote = paths[at.side], at.side, strings.Join(lines[at.start-1:at.end], "\n")
	return f
}

// onlyFileWith returns the paths of the one file of the change that holds a finding's quote, as when a model names
// buf.h for a loop in buf.c. With several, any choice would be a guess.
func (c Checker) onlyFileWith(f finding.Finding) (only map[change.Side]string, found bool) {
	for _, file := range c.Changed {
		paths := pathsOf(file)
		if _, holds := c.locate(f, paths); !holds {
			continue
		}
		if found {
			return nil, false
		}
		only, found = paths, true
	}
	return only, found
}

// isDistinctive reports whether a quote is evidence enough where even the file is made up. A bare "return" is
// found somewhere by chance.
func isDistinctive(quote string) bool {
	const shortest = 12 // bytes, less white space
	return len(squeeze(source.Split(quote)).text) >= shortest
}

func pathsOf(file *change.File) map[change.Side]string {
	return map[change.Side]string{change.New: file.Path, change.Old: file.PathOn(change.Old)}
}

// resolve returns the path, on each side, of the file that the model means.
func (c Checker) resolve(named string, shown []string) (map[change.Side]string, bool) {
	for _, name := range spellings(named, shown) {
		for _, side := range []change.Side{change.New, change.Old} {
			if file := c.Files.Changed(side, name); file != nil && !c.Files.Withheld(name) {
				return pathsOf(file), true
			}
		}
		if _, err := c.Files.Lines(change.New, name); err == nil {
			return map[change.Side]string{change.New: name, change.Old: name}, true
		}
	}
	return nil, false
}

// spellings returns the paths that a name may stand for, likeliest first.
func spellings(named string, shown []string) []string {
	if named == "" {
		return shown[:1]
	}
	name := path.Clean(strings.ReplaceAll(strings.Trim(named, "`"), `\`, "/"))
	withoutLine, _, _ := strings.Cut(name, ":")
	names := []string{named, name, strings.TrimPrefix(withoutLine, "/"), strings.TrimPrefix(name, "a/"), strings.TrimPrefix(name, "b/")}
	for _, file := range shown {
		if strings.HasSuffix(file, "/"+withoutLine) || path.IsAbs(name) && strings.HasSuffix(withoutLine, "/"+file) {
			names = append(names, file)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), "..") })
}

// extent keeps the model's range where it holds the quote, and else moves it there.
func extent(f finding.Finding, at match, fileLines int) (line, endLine int) {
	switch length := f.EndLine - f.Line; {
	case f.Line < 1 || length < 0:
	case f.Side == at.side && f.Line <= at.start && at.start <= f.EndLine && f.EndLine <= fileLines:
		return f.Line, f.EndLine
	case at.start+length <= fileLines:
		return at.start, max(at.end, at.start+length)
	}
	return at.start, at.end
}

func dismiss(f finding.Finding, reason string) finding.Finding {
	f.Line = max(f.Line, 0)
	f.EndLine = max(f.EndLine, f.Line)
	f.State, f.Reason, f.Unverified, f.Suggestion = finding.Dismissed, reason, false, ""
	return f
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return line
}
