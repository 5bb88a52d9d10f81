package eval

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/app/config"
	"ripple/internal/data/text"
	"ripple/internal/measure/truth"
)

const (
	suiteVersion   = 1
	defaultHistory = 50
	mostHistory    = 10_000
)

//go:embed suite.toml
var builtinSuite []byte

// Suite lists what is to be measured.
type Suite struct {
	Version int `toml:"version"`
	// Cases names the files and folders of the review benchmark's cases. With none, the built-in ones run.
	Cases        []string     `toml:"cases"`
	Repositories []Repository `toml:"repository"`
}

// Repository is one repository at one commit, with what is known to be true of it.
type Repository struct {
	Name string `toml:"name"`
	// Group names the repositories that are totalled together.
	Group  string `toml:"group"`
	URL    string `toml:"url"`
	Path   string `toml:"path"`
	Commit string `toml:"commit"`
	// Commits are the changes to measure. With none, those are the History commits that end in Commit.
	Commits []string `toml:"commits"`
	History int      `toml:"history"`
	// Compiler is the language whose compiler is asked. Answers is a file of what it said at Commit.
	Compiler string `toml:"compiler"`
	Answers  string `toml:"answers"`
	// Benchmarks, if not nil, lists the only ones that it takes part in.
	Benchmarks  []string `toml:"benchmarks"`
	EntryPoints []known  `toml:"entry_points"`
	Searches    []Search `toml:"searches"`
	// Edits are names whose renaming breaks wiring, and CalledByFramework the functions that nothing else calls.
	Edits             []Name `toml:"edits"`
	CalledByFramework []Name `toml:"called_by_framework"`

	regressions []Regression
}

// Search is a query with the symbol that it should find.
type Search struct {
	Query  string `toml:"query"`
	Expect known  `toml:"expect"`
}

// LoadSuite reads a suite, or the built-in one if file is "". Its paths count from its own folder.
func LoadSuite(file string) (s Suite, err error) {
	src := builtinSuite
	if file != "" {
		if src, err = os.ReadFile(file); err != nil {
			return s, fmt.Errorf("cannot read the config: %w; give --config a TOML file", err)
		}
	}
	doc, err := config.Decode(file, bytes.NewReader(src), &s)
	switch {
	case err != nil:
		return s, err
	case s.Version > suiteVersion:
		return s, doc.Errorf("version", "this config is in format %d, of a newer ripple; upgrade", s.Version)
	case len(s.Repositories)+len(s.Cases) == 0:
		return s, doc.Errorf("", "there is nothing to measure; add a [[repository]] with a url or a path, and a commit")
	}
	for i, place := range s.Cases {
		s.Cases[i] = below(filepath.Dir(file), place)
	}
	for i := range s.Repositories {
		r := &s.Repositories[i]
		if err := r.check(doc); err != nil {
			return s, err
		}
		if r.URL != "" && !isURL(r.URL) {
			r.URL, r.Path = "", r.URL
		}
		r.Path, r.Answers = below(filepath.Dir(file), r.Path), below(filepath.Dir(file), r.Answers)
		if r.complete(); slices.ContainsFunc(s.Repositories[:i], func(other Repository) bool { return other.Name == r.Name }) {
			return s, doc.Errorf("", "two repositories are named %q; give one another name", r.Name)
		}
	}
	return s, nil
}

func (r Repository) check(doc config.Document) error {
	switch {
	case (r.URL == "") == (r.Path == ""):
		return doc.Errorf(cmp.Or(r.Path, r.Name, r.Commit), "a repository takes either a url or a path")
	case r.Commit == "":
		return doc.Errorf(r.URL+r.Path, `this repository is not pinned; add commit = "ID"`)
	case r.History < 0 || r.History > mostHistory:
		return doc.Errorf(fmt.Sprint(r.History), "history is a number of commits from 1 to %d", mostHistory)
	}
	if err := truth.Check(r.Compiler); r.Compiler != "" && err != nil {
		return doc.Errorf(`"`+r.Compiler+`"`, "%w", err)
	}
	for _, search := range r.Searches {
		if strings.TrimSpace(search.Query) == "" || search.Expect == "" {
			return doc.Errorf(search.Query+string(search.Expect), "a search takes both a query and what to expect")
		}
	}
	if err := checkNames(r.Benchmarks); err != nil {
		return doc.Errorf(r.URL+r.Path, "%w", err)
	}
	return nil
}

func (r Repository) takesPartIn(benchmark string) bool {
	if benchmark == Regressions {
		return len(r.regressions) > 0
	}
	return r.Benchmarks == nil || slices.Contains(r.Benchmarks, benchmark)
}

func (r *Repository) complete() {
	r.Name = cmp.Or(r.Name, strings.TrimSuffix(path.Base(filepath.ToSlash(r.URL+r.Path)), ".git"))
	r.History = cmp.Or(r.History, defaultHistory)
}

// Choose returns the repositories that the user means: each by its name in the suite, or else by its folder or URL,
// at its HEAD. With no names it returns all of the suite's. Folders count from dir.
func (s Suite) Choose(dir string, names []string) (chosen []Repository, err error) {
	if len(names) == 0 {
		return s.Repositories, nil
	}
	var listed []string
	for _, r := range s.Repositories {
		listed = append(listed, r.Name)
	}
	for _, name := range names {
		r := Repository{Commit: "HEAD"}
		info, err := os.Stat(below(dir, name))
		switch i := slices.Index(listed, name); {
		case i >= 0:
			r = s.Repositories[i]
		case err == nil && info.IsDir():
			r.Path = below(dir, name)
		case isURL(name):
			r.URL = name
		default:
			return nil, fmt.Errorf("no repository is named %q; give a folder, a URL or %s", name, advice(name, listed))
		}
		r.complete()
		if i := slices.IndexFunc(chosen, func(other Repository) bool { return other.Name == r.Name }); i < 0 {
			chosen = append(chosen, r)
		} else if chosen[i].URL+chosen[i].Path != r.URL+r.Path {
			return nil, fmt.Errorf("two repositories are named %q; list them in a --config file, with other names", r.Name)
		}
	}
	return chosen, nil
}

func advice(typed string, names []string) string {
	if near := text.Nearest(typed, names); near != "" {
		return fmt.Sprintf("a name such as %q", near)
	}
	return "one of " + cmp.Or(strings.Join(names, ", "), "the config's names")
}

// isURL tells https://host/repo and host:repo from a path, as git does.
func isURL(place string) bool {
	before, _, found := strings.Cut(place, ":")
	return found && len(before) > 1 && !strings.ContainsAny(before, `/\`)
}

// below returns the absolute form of a path that counts from dir. It leaves "" as it is.
func below(dir, place string) string {
	if rest, inHome := strings.CutPrefix(place, "~/"); inHome {
		dir, _ = os.UserHomeDir() // with no home, the path is not found, and the error shows it
		place = rest
	}
	if place == "" || filepath.IsAbs(place) {
		return place
	}
	absolute, _ := filepath.Abs(filepath.Join(dir, place)) // it fails only where no path can be opened
	return absolute
}
