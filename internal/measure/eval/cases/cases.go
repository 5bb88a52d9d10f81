// Package cases holds changes with the review that each deserves, and grades a reviewer on them.
//
// Invariant: a case that loads is sound. Every comment of it lies on lines that its change has.
package cases

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/app/config"
	"ripple/internal/data/change"
)

const (
	version   = 1
	extension = ".toml"
	maxScore  = 10
)

//go:embed builtin/*.toml
var builtin embed.FS

// Case is a change, and what a good review of it says.
type Case struct {
	Name    string `toml:"-"`
	Version int    `toml:"version"`
	// Labels says who wrote the expectations, such as "model-labelled".
	Labels string `toml:"labels"`
	// Repository is a folder that holds the commit Base, on which Files lie. Without it, Files are the whole tree.
	Repository string `toml:"repository,omitempty"`
	Base       string `toml:"base,omitempty"`
	// Message is the change's commit message.
	Message string `toml:"message"`
	// Summary lists the points that a summary should make, and Score the least and the most risk that is fair.
	Summary []string `toml:"summary,multiline"`
	Score   []int    `toml:"score"`
	// Issues are the real defects, and Rejected the points that are known to be false.
	Issues   []Issue `toml:"issue,omitempty"`
	Rejected []Issue `toml:"rejected,omitempty"`
	Files    []File  `toml:"file"`
}

// Issue is one point of a review.
type Issue struct {
	Text string `toml:"text"`
	// Comments lists the places where an inline comment on it belongs. Any one will do.
	Comments []Comment `toml:"comments,inline"`
}

// Comment is the place of an inline comment. A Quote stands for the one line that holds it; line 0 is the whole file.
type Comment struct {
	File    string `toml:"file"`
	Quote   string `toml:"quote,omitempty"`
	Line    int    `toml:"line,omitempty"`
	EndLine int    `toml:"end_line,omitempty"`
	Side    string `toml:"side,omitempty"`
}

// File is a file that is the same on both sides (Text), or else has a Before, an After or both.
type File struct {
	Path   string  `toml:"path"`
	Text   *string `toml:"text,multiline,omitempty"`
	Before *string `toml:"before,multiline,omitempty"`
	After  *string `toml:"after,multiline,omitempty"`
}

// on returns the file's content on one side, or nil if that side lacks it.
func (f File) on(side change.Side) *string {
	if side == change.Old {
		return cmp.Or(f.Text, f.Before)
	}
	return cmp.Or(f.Text, f.After)
}

// Load reads the cases in some files and folders, or the built-in ones if none is named.
func Load(places ...string) ([]Case, error) {
	if len(places) == 0 {
		names, _ := fs.Glob(builtin, "builtin/*") // the pattern is sound
		return parseAll(names, builtin.ReadFile)
	}
	var names []string
	for _, place := range places {
		entries, err := os.ReadDir(place)
		if err != nil { // it is a file, or reading it as one will say what is wrong
			names = append(names, place)
			continue
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return path.Ext(e.Name()) != extension || e.Name()[0] == '.' })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s holds no %s case; save one there with `ripple eval save`", place, extension)
		}
		for _, entry := range entries {
			names = append(names, filepath.Join(place, entry.Name()))
		}
	}
	return parseAll(names, os.ReadFile)
}

func parseAll(names []string, read func(string) ([]byte, error)) (all []Case, err error) {
	for _, name := range names {
		src, err := read(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read a case: %w; name a case file, or a folder of them", err)
		}
		c, err := parse(name, src)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(other Case) bool { return other.Name == c.Name }) {
			return nil, fmt.Errorf("two cases are named %q; rename %s", c.Name, name)
		}
		all = append(all, c)
	}
	return all, nil
}

func parse(name string, src []byte) (Case, error) {
	c := Case{Name: strings.TrimSuffix(filepath.Base(name), extension)}
	doc, err := config.Decode(name, bytes.NewReader(src), &c)
	switch {
	case err != nil:
		return c, err
	case c.Version > version:
		return c, doc.Errorf("version", "this case is in format %d, of a newer ripple; upgrade", c.Version)
	case len(c.Score) != 2 || c.Score[0] < 0 || c.Score[0] > c.Score[1] || c.Score[1] > maxScore:
		return c, doc.Errorf("score", "score is the least and the most fair risk, from 0 to 10; write it as score = [5, 8]")
	case (c.Repository == "") != (c.Base == ""):
		return c, doc.Errorf(c.Repository+c.Base, "repository and base go together; give both or neither")
	case !slices.ContainsFunc(c.Files, func(f File) bool { return f.Text == nil }):
		return c, doc.Errorf("", "the case changes nothing; add a [[file]] with before, after or both")
	}
	if c.Repository != "" && !filepath.IsAbs(c.Repository) {
		c.Repository = filepath.Join(filepath.Dir(name), c.Repository)
	}
	if err := c.checkFiles(doc); err != nil {
		return c, err
	}
	return c, c.placeComments(doc)
}

func (c Case) checkFiles(doc config.Document) error {
	for i, f := range c.Files {
		switch {
		case !fs.ValidPath(f.Path) || f.Path == ".":
			return doc.Errorf(f.Path, "%q is not a path from the repository's root; write it as src/cart.go", f.Path)
		case (f.Text == nil) == (f.Before == nil && f.After == nil):
			return doc.Errorf(f.Path, "%s needs either text, or else before, after or both", f.Path)
		case slices.ContainsFunc(c.Files[:i], func(other File) bool { return other.Path == f.Path }):
			return doc.Errorf(f.Path, "%s is given twice; keep only one", f.Path)
		}
	}
	return nil
}

func (c Case) placeComments(doc config.Document) error {
	for _, issue := range slices.Concat(c.Issues, c.Rejected) {
		if issue.Text == "" || len(issue.Comments) == 0 {
			return doc.Errorf(issue.Text, `an issue needs its text and its places; add comments = [{file = "cart.go", line = 12}]`)
		}
		for i, comment := range issue.Comments {
			var err error
			if issue.Comments[i], err = c.place(comment); err != nil {
				return doc.Errorf(cmp.Or(comment.Quote, issue.Text), "%w", err)
			}
		}
	}
	return nil
}

// place gives a comment its side and both its lines.
func (c Case) place(at Comment) (Comment, error) {
	side := change.Side(cmp.Or(at.Side, string(change.New)))
	if side != change.New && side != change.Old {
		return at, fmt.Errorf(`side is "new" or "old", not %q`, at.Side)
	}
	at.Side = string(side)
	i := slices.IndexFunc(c.Files, func(f File) bool { return f.Path == at.File && f.on(side) != nil })
	if i < 0 && (c.Repository == "" || at.Quote != "") {
		return at, fmt.Errorf("no [[file]] has the path %q on the %s side; add it, or correct the comment", at.File, side)
	}
	if i >= 0 {
		content := *c.Files[i].on(side)
		if before, _, _ := strings.Cut(content, at.Quote); at.Quote != "" {
			if n := strings.Count(content, at.Quote); n != 1 {
				return at, fmt.Errorf("%s holds this quote %d times; quote what it holds once, or give a line", at.File, n)
			}
			at.Line = strings.Count(before, "\n") + 1
			at.EndLine = max(at.EndLine, at.Line+strings.Count(at.Quote, "\n"))
		}
		if last := strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1; at.Line < 0 || max(at.Line, at.EndLine) > last {
			return at, fmt.Errorf("%s has only the lines 1 to %d; correct the comment", at.File, last)
		}
	}
	at.EndLine = max(at.EndLine, at.Line)
	return at, nil
}
