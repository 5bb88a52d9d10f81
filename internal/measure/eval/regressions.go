package eval

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/data/text"
)

// BuiltinRegressions is what a user writes for the list that ships with ripple.
const BuiltinRegressions = "builtin"

//go:embed regressions.jsonl
var builtinRegressions []byte

// Regression is a public commit that a later fix blames.
type Regression struct {
	ID string `json:"id"`
	// Repo is OWNER/NAME on GitHub. Regressions of one Group are totalled.
	Repo   string `json:"repo"`
	Group  string `json:"group"`
	Commit string `json:"commit"`
	Fix    string `json:"fix"`
	Bug    string `json:"bug"`
	// At is the faulty line, and Evidence the lines outside the diff that show the bug. Both are numbered as at Commit.
	At       Line   `json:"at"`
	Evidence []Line `json:"evidence"`
}

// Line is a line of a file.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// LoadRegressions reads a list of regressions, one JSON object a line, and returns them by repository. clones, if not "",
// says where those are, with {owner} and {name} in it; otherwise they are cloned from GitHub.
func LoadRegressions(file, clones string) (repositories []Repository, err error) {
	src := builtinRegressions
	if file != BuiltinRegressions {
		if src, err = os.ReadFile(file); err != nil {
			return nil, fmt.Errorf("cannot read the regressions: %w; give --regressions a JSON Lines file, or %q", err, BuiltinRegressions)
		}
	}
	for i, line := range strings.Split(string(text.Decode(src)), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		r, err := parseRegression(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w; docs/eval.md shows the format", file, i+1, err)
		}
		home := r.home(clones)
		at := slices.IndexFunc(repositories, func(other Repository) bool { return other.Name == home.Name })
		if at < 0 {
			at, repositories = len(repositories), append(repositories, home)
		}
		repositories[at].regressions = append(repositories[at].regressions, r)
	}
	if len(repositories) == 0 {
		return nil, fmt.Errorf("%s lists no regression; write one JSON object a line", file)
	}
	return repositories, nil
}

func parseRegression(line string) (r Regression, err error) {
	isPlace := func(l Line) bool { return l.File != "" && l.Line > 0 }
	switch err := json.Unmarshal([]byte(line), &r); {
	case err != nil:
		return r, fmt.Errorf("this line is no regression (%w)", err)
	case !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(r.Repo):
		return r, errors.New(`"repo" must be OWNER/NAME`)
	case r.Commit == "":
		return r, errors.New(`"commit" is missing`)
	case !isPlace(r.At) || slices.ContainsFunc(r.Evidence, func(l Line) bool { return !isPlace(l) }):
		return r, errors.New(`"at" and each line of "evidence" need a "file" and a "line"`)
	}
	r.ID = cmp.Or(r.ID, r.Commit[:min(len(r.Commit), shortID)])
	return r, nil
}

func (r Regression) home(clones string) Repository {
	home := Repository{Name: r.Repo, Group: cmp.Or(r.Group, "these"), Commit: r.Commit, Benchmarks: []string{Regressions}}
	if r.Group != "" {
		home.Name += " (" + r.Group + ")"
	}
	if owner, name, _ := strings.Cut(r.Repo, "/"); clones == "" {
		home.URL = "https://github.com/" + r.Repo
	} else {
		home.Path = strings.NewReplacer("{owner}", owner, "{name}", name).Replace(clones)
	}
	return home
}
