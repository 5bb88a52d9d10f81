package review

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

const (
	appliedSuggestion = "applied suggestion"
	byteOrderMark     = "\uFEFF"
)

var errEdited = errors.New("those lines have been edited since")

// Splice is a replacement of whole lines in a file. The lines keep their endings.
type Splice struct {
	// Start is the index of the first line.
	Start    int
	Old, New []string
}

// SpliceOf works out what a finding's suggestion does to a file's content. It keeps the file's line endings,
// and fails unless the finding's lines are exactly as quoted.
func SpliceOf(f finding.Finding, content string) (Splice, error) {
	if f.Suggestion == "" || f.Side == change.Old || f.Line == 0 {
		return Splice{}, errors.New("the finding has no suggestion for the new code")
	}
	// In a Latin-1 or GBK file, only ASCII is sure to be spelled as in UTF-8.
	if !utf8.ValidString(content) && nonASCII().MatchString(f.Quote+f.Suggestion) {
		return Splice{}, fmt.Errorf("%s is not UTF-8; make the edit by hand", f.File)
	}
	lines := slices.Collect(strings.Lines(content))
	if f.EndLine > len(lines) {
		return Splice{}, edited(f)
	}
	old := lines[f.Line-1 : f.EndLine]
	for i, quoted := range strings.Split(f.Quote, "\n") {
		if i >= len(old) || strings.TrimPrefix(trimEnding(old[i]), byteOrderMark) != quoted {
			return Splice{}, edited(f)
		}
	}
	ending := "\n"
	sample := old[0]
	if !strings.HasSuffix(sample, "\n") { // the last line of a file may have no ending to copy
		sample = lines[0]
	}
	if strings.HasSuffix(sample, "\r\n") {
		ending = "\r\n"
	}
	last := old[len(old)-1]
	text := strings.ReplaceAll(strings.TrimSuffix(f.Suggestion, "\n"), "\n", ending) + last[len(trimEnding(last)):]
	if strings.HasPrefix(old[0], byteOrderMark) {
		text = byteOrderMark + strings.TrimPrefix(text, byteOrderMark)
	}
	return Splice{Start: f.Line - 1, Old: old, New: slices.Collect(strings.Lines(text))}, nil
}

func edited(f finding.Finding) error {
	return fmt.Errorf("%s:%d: %w; make the edit by hand", f.File, f.Line, errEdited)
}

// on returns content with the splice made, if the old lines are in their place.
func (s Splice) on(content string) (string, bool) {
	lines := slices.Collect(strings.Lines(content))
	end := s.Start + len(s.Old)
	if end > len(lines) || !slices.Equal(lines[s.Start:end], s.Old) {
		return "", false
	}
	return strings.Join(slices.Concat(lines[:s.Start], s.New, lines[end:]), ""), true
}

// Apply writes a finding's suggestion into the working tree at root, as a step that can be undone.
func (r *Review) Apply(root, id string) error {
	f, ok := r.Finding(id)
	switch {
	case !ok:
		return noFinding(id)
	case root == "":
		return errors.New("this repository has no working tree; use `ripple export --format patch`")
	case f.State == finding.Outdated:
		return edited(f)
	case f.Dropped.Reason != "":
		return fmt.Errorf("the suggestion is not applied: %s; make the edit by hand", f.Dropped.Reason)
	}
	var splice Splice
	err := rewrite(root, f.File, func(content string) (after string, err error) {
		if splice, err = SpliceOf(f, content); err == nil {
			after, _ = splice.on(content)
		}
		return after, err
	})
	if err != nil {
		return err
	}
	r.history.push(Step{What: appliedSuggestion, ID: id, undo: func(*Review) error {
		return rewrite(root, f.File, func(content string) (string, error) {
			if before, ok := (Splice{Start: splice.Start, Old: splice.New, New: splice.Old}).on(content); ok {
				return before, nil
			}
			return "", edited(f)
		})
	}})
	return nil
}

// rewrite replaces the content of a regular file under root.
func rewrite(root, path string, edit func(string) (string, error)) error {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	name := filepath.FromSlash(path)
	if err := checkWritable(dir, name); err != nil {
		return fmt.Errorf("%s is left as it is: %w", path, err)
	}
	before, err := dir.ReadFile(name)
	if err != nil {
		return err
	}
	after, err := edit(string(before))
	if err != nil {
		return err
	}
	return replaceFile(dir, name, filepath.Join(filepath.Dir(name), ".ripple-"+rand.Text()), []byte(after), 0o666)
}

// checkWritable refuses links even where they stay inside the root, which os.Root would follow.
func checkWritable(dir *os.Root, name string) error {
	if !filepath.IsLocal(name) {
		return errors.New("it lies outside the repository")
	}
	for part := name; part != "."; part = filepath.Dir(part) {
		switch info, err := dir.Lstat(part); {
		case err != nil:
			return err
		case strings.EqualFold(filepath.Base(part), ".git"):
			return errors.New("it belongs to git")
		case part == name && !info.Mode().IsRegular(), part != name && !info.IsDir():
			return errors.New("it is a symbolic link, or is inside one")
		case part == name && info.Mode().Perm()&0o200 == 0:
			return errors.New("it is read-only")
		}
	}
	return nil
}
