// Package source is the reviewer's only door to the code of a change's two snapshots.
//
// Invariant: what [Files.Lines] and [Files.Prose] return may be sent to a model. Secrets are redacted,
// control characters are visible marks, and a file that the policy withholds gives no lines at all.
package source

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
	"ripple/llm/internal/privacy"
)

// Clipped ends a line that was too long to send whole.
const Clipped = "[…line cut]"

const maxLine = 1000

// Files reads the files of a change. It is safe for concurrent use.
type Files struct {
	*privacy.Policy
	change  *change.Change
	changed map[place]*change.File
	lines   sync.Map // place → func() ([]string, error)
}

type place struct {
	side change.Side
	path string
}

// New returns the files of c, as far as the policy lets them out.
func New(c *change.Change, policy *privacy.Policy) *Files {
	f := &Files{Policy: policy, change: c, changed: map[place]*change.File{}}
	for _, file := range c.Files {
		if file.Status != change.Added {
			f.changed[place{change.Old, file.PathOn(change.Old)}] = file
		}
		if file.Status != change.Deleted {
			f.changed[place{change.New, file.Path}] = file
		}
	}
	return f
}

// Changed returns the changed file that has the given path on one side, or nil.
func (f *Files) Changed(side change.Side, path string) *change.File {
	return f.changed[place{side, path}]
}

// IsAdded reports whether the change adds a line of the head.
func (f *Files) IsAdded(path string, line int) bool {
	file := f.Changed(change.New, path)
	if file == nil {
		return false
	}
	diff, err := file.Diff()
	if err != nil {
		return false
	}
	i := sort.Search(len(diff.Hunks), func(i int) bool { return line < diff.Hunks[i].NewStart+diff.Hunks[i].NewLines })
	return i < len(diff.Hunks) && slices.ContainsFunc(diff.Hunks[i].Lines, func(l change.Line) bool { return l.Op == change.Add && l.New == line })
}

// Withheld reports whether any of the files may not be sent.
func (f *Files) Withheld(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return f.Withholds(path) != "" })
}

// Conceals reports whether a finding lies in a withheld file or draws on one, so that its words may quote it.
func (f *Files) Conceals(about finding.Finding) bool {
	return f.Withheld(about.File) || slices.ContainsFunc(about.Evidence, func(e finding.Evidence) bool { return f.Withheld(e.File) })
}

// Via returns the name of the method that a dynamic call goes through, or a stand-in if a withheld file declares it.
func (f *Files) Via(ctx context.Context, g *graph.Graph, name string) string {
	if name == "" {
		return ""
	}
	declared, _ := g.Find(ctx, name) // a failure leaves it unproven, and so unnamed
	if len(declared) == 0 || slices.ContainsFunc(declared, func(s symbol.Symbol) bool { return f.Withheld(s.File) }) {
		return "a supertype"
	}
	return name
}

// Raw returns a file's text as it is, for work that stays on this machine.
func (f *Files) Raw(side change.Side, path string) (string, error) {
	if why := f.Withholds(path); why != "" {
		return "", fmt.Errorf("%s is withheld: %s", path, why)
	}
	if file := f.Changed(side, path); file != nil {
		return changedText(file, side)
	}
	entry, ok := f.change.Snapshot(side).Lookup(path)
	if !ok || !entry.Mode.IsFile() {
		return "", fmt.Errorf("no file %q on the %s side", path, side)
	}
	content, err := f.change.Snapshot(side).Read(entry, nil)
	content = text.Decode(content)
	if err == nil && (len(content) > change.MaxSize || bytes.IndexByte(content, 0) >= 0) {
		return "", notText(path)
	}
	return string(content), err
}

func changedText(file *change.File, side change.Side) (string, error) {
	diff, err := file.Diff()
	switch {
	case err != nil:
		return "", err
	case diff.Binary || diff.TooLarge:
		return "", notText(file.Path)
	case side == change.Old:
		return diff.OldText, nil
	}
	return diff.NewText, nil
}

func notText(path string) error { return fmt.Errorf("%s is binary or too large", path) }

// Lines returns a file's lines, fit to be sent. The caller must not change them.
func (f *Files) Lines(side change.Side, path string) ([]string, error) {
	load, _ := f.lines.LoadOrStore(place{side, path}, sync.OnceValues(func() ([]string, error) {
		raw, err := f.Raw(side, path)
		return f.Safe(path, raw), err
	}))
	return load.(func() ([]string, error))()
}

// HunkLine returns the number and the text of a line of a diff. The text comes from the redacted file,
// since a secret may begin outside the hunk.
func (f *Files) HunkLine(file *change.File, line change.Line) (number int, text string, err error) {
	side, number := change.New, line.New
	if line.Op == change.Delete {
		side, number = change.Old, line.Old
	}
	lines, err := f.Lines(side, file.PathOn(side))
	if err != nil || number > len(lines) {
		return number, "", err
	}
	return number, lines[number-1], nil
}

// Safe is [Files.Lines] for a text that was read with [Files.Raw]. It remembers nothing.
func (f *Files) Safe(path, raw string) []string {
	lines := Split(f.Redact(path, raw))
	for i, line := range lines {
		if len(line) > maxLine {
			line = strings.ToValidUTF8(line[:maxLine], "") + Clipped
		}
		lines[i] = text.Line(line)
	}
	return lines
}

// Prose makes any other text fit to be sent: a commit message, a question, a symbol's name.
func (f *Files) Prose(s string) string { return text.Block(f.Redact("", s)) }

// CommentStart returns the first line of the comment that stands directly above a line, or that line itself.
func CommentStart(lines []string, line int) int {
	for line > 1 && line <= len(lines) && IsComment(lines[line-2]) {
		line--
	}
	return line
}

// IsFiller reports whether a line holds no more than brackets or `end`.
func IsFiller(line string) bool {
	rest := strings.Trim(line, " \t{}()[];,/*\"")
	return rest == "" || rest == "end"
}

// IsComment reports whether a line starts as a comment does.
func IsComment(line string) bool {
	line = strings.TrimSpace(line) + " "
	return slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "# "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// Split cuts text into lines without their endings. Bytes that are not UTF-8 become U+FFFD, which a model can quote.
func Split(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}
