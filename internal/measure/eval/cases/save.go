package cases

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm"
)

// FromReview makes a case of a change in the repository at root: its accepted findings and the user's comments
// are the issues, and its rejected findings the known false points. It holds only what the policy would let a model see.
func FromReview(root string, c *change.Change, findings []finding.Finding, policy llm.Policy) (Case, error) {
	if err := policy.Err(); err != nil {
		return Case{}, err
	}
	made := Case{Version: version, Labels: "from a user's decisions", Base: c.BaseCommit, Summary: []string{}}
	if c.BaseCommit != "" {
		made.Repository = root
	}
	var accepted []finding.Finding
	for _, f := range findings {
		issue := Issue{policy.Redact(strings.TrimSpace(f.Title + "\n" + f.Body)), []Comment{{File: f.File, Line: f.Line, EndLine: f.EndLine, Side: string(f.Side)}}}
		switch {
		case policy.Conceals(f):
		case f.State == finding.Accepted, f.State == finding.Open && f.Source == finding.User:
			made.Issues, accepted = append(made.Issues, issue), append(accepted, f)
		case f.State == finding.Rejected:
			made.Rejected = append(made.Rejected, issue)
		}
	}
	if len(made.Issues)+len(made.Rejected) == 0 {
		return made, errors.New("no finding of this change is accepted or rejected; decide on some first")
	}
	least, most := finding.Risk(accepted)
	made.Score = []int{least, most}
	commits, err := c.Commits()
	if err != nil {
		return made, err
	}
	for _, commit := range commits {
		made.Message = strings.TrimSpace(made.Message + "\n\n" + policy.Redact(commit.Subject+"\n\n"+commit.Body))
		made.Summary = append(made.Summary, policy.Redact(commit.Subject))
	}
	for _, file := range c.Files {
		diff, err := file.Diff()
		if err != nil {
			return made, err
		}
		if !policy.Withholds(file.Path) && !diff.Binary && !diff.TooLarge {
			made.Files = append(made.Files, filesOf(file, policy)...)
		}
	}
	return made, nil
}

func filesOf(file *change.File, policy llm.Policy) []File {
	// Only the side that lacks the file can fail: its diff has been read.
	before, _ := policy.Text(change.Old, file.PathOn(change.Old))
	after, _ := policy.Text(change.New, file.Path)
	switch file.Status {
	case change.Added:
		return []File{{Path: file.Path, After: &after}}
	case change.Deleted:
		return []File{{Path: file.Path, Before: &before}}
	case change.Renamed:
		return []File{{Path: file.OldPath, Before: &before}, {Path: file.Path, After: &after}}
	}
	return []File{{Path: file.Path, Before: &before, After: &after}}
}

// Save writes the case to a new file, whose name it returns.
func (c Case) Save(name string) (string, error) {
	name = strings.TrimSuffix(name, extension) + extension
	src, err := toml.Marshal(c)
	if err != nil {
		return "", err
	}
	if _, err := parse(name, src); err != nil {
		return "", fmt.Errorf("this change makes no sound case: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return "", err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists; choose another name, or delete it", name)
	} else if err != nil {
		return "", err
	}
	_, err = file.Write(src)
	return name, errors.Join(err, file.Close())
}
