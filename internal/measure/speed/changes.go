//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	gogrammar "github.com/smacker/go-tree-sitter/golang"
	javagrammar "github.com/smacker/go-tree-sitter/java"
	pythongrammar "github.com/smacker/go-tree-sitter/python"
	tsgrammar "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// marker is in each line that a change adds.
const marker = "4242"

// language says how to find a function, and how to change its body.
type language struct {
	extension string
	grammar   func() *sitter.Language
	// head matches a function's first line, with its indentation and its name as groups.
	head      *regexp.Regexp
	statement string
	// common is the name of a method that many types have.
	common string
}

var (
	golang     = language{".go", gogrammar.GetLanguage, regexp.MustCompile(`(?m)^()func (?:\([^)]*\) )?(\w+)\(.*\{\n`), "\t_ = " + marker, "Close"}
	python     = language{".py", pythongrammar.GetLanguage, regexp.MustCompile(`(?m)^( *)def (\w+)\(.*\):\n`), "    _ = " + marker, "close"}
	typescript = language{".ts", tsgrammar.GetLanguage, regexp.MustCompile(`(?m)^([ \t]*)(?:export )?(?:function|public|private) (\w+)\(.*\{\n`), "  void " + marker + ";", "dispose"}
	java       = language{".java", javagrammar.GetLanguage, regexp.MustCompile(`(?m)^( *)(?:public|private) [^=(\n]+ (\w+)\(.*\{\r?\n`), "    int added = " + marker + ";", "close"}

	languages = []*language{&golang, &python, &typescript, &java}
)

func (l *language) own(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool { return filepath.Ext(path) != l.extension })
}

// function is a place where a statement can be added.
type function struct {
	path, name, indent string
	body               int
}

// functions lists those of the tree, tests and generated code aside, in an order that is random but the same on every run.
func (t *tree) functions() (all []function, err error) {
	files, err := t.files()
	if err != nil {
		return nil, err
	}
	for _, path := range t.language.own(files) {
		if !strings.HasPrefix(path, t.home) || strings.Contains(path, "test") || strings.Contains(path, ".spec.") {
			continue
		}
		src, err := os.ReadFile(filepath.Join(t.dir, path))
		if err != nil {
			return nil, err
		}
		if bytes.Contains(src, []byte("DO NOT EDIT")) {
			continue
		}
		for _, m := range t.language.head.FindAllSubmatchIndex(src, -1) {
			all = append(all, function{path, string(src[m[4]:m[5]]), string(src[m[2]:m[3]]), m[1]})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, nil
}

// plan holds the functions that the changes are made of.
type plan struct {
	// rare are three whose names at most ten files hold.
	rare []function
	// others are all that lie in other files, in random order.
	others []function
}

func (t *tree) plan(names int) (p plan, err error) {
	if err := t.change(); err != nil { // an earlier run leaves its last change
		return p, err
	}
	all, err := t.functions()
	if err != nil {
		return p, err
	}
	for _, f := range all {
		// rg fails only when no file holds the name, and one does.
		holders, _ := t.command("rg", "--files-with-matches", "--word-regexp", f.name, "./"+t.home).Output()
		if bytes.Count(holders, []byte("\n")) <= 10 && p.spares(f) {
			if p.rare = append(p.rare, f); len(p.rare) == 3 {
				break
			}
		}
	}
	p.others = slices.DeleteFunc(all, func(f function) bool { return !p.spares(f) })
	if len(p.rare) < 3 || len(p.others) < names {
		return p, fmt.Errorf("%s has too few functions; name a larger repository", t.name)
	}
	return p, nil
}

func (p plan) spares(f function) bool {
	return !slices.ContainsFunc(p.rare, func(rare function) bool { return rare.path == f.path })
}

// around returns a change of three files: to one function, and to two with rare names.
func (p plan) around(f function) []function { return append([]function{f}, p.rare[1:]...) }

// change makes the working tree differ from its commit by one statement in each function.
func (t *tree) change(functions ...function) error {
	if _, err := t.git("checkout", "--", "."); err != nil {
		return err
	}
	for _, f := range functions {
		path := filepath.Join(t.dir, f.path)
		src, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, slices.Insert(src, f.body, []byte(f.indent+t.language.statement+"\n")...), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inFiles returns a place in each of as many as n files: in a function, or when those run out, at the top.
func (t *tree) inFiles(all []function, n int) (some []function, err error) {
	listed, err := t.git("ls-files", "-z", "*"+t.language.extension)
	for path := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		all = append(all, function{path: path})
	}
	seen := map[string]bool{}
	for _, f := range all {
		if !seen[f.path] && len(some) < n {
			some, seen[f.path] = append(some, f), true
		}
	}
	return some, err
}

// commitWithout returns a commit that lacks the first source files, as many as hold some number of lines.
// From there to HEAD, those lines are added. It returns "" if the tree has too few.
func (t *tree) commitWithout(lines int) (string, error) {
	files, err := t.files()
	if err != nil {
		return "", err
	}
	remove := []string{"rm", "--cached", "--quiet", "--"}
	for sources := t.language.own(files); lines > 0; sources = sources[1:] {
		if len(sources) == 0 {
			return "", nil
		}
		src, err := os.ReadFile(filepath.Join(t.dir, sources[0]))
		if err != nil {
			return "", err
		}
		remove, lines = append(remove, sources[0]), lines-bytes.Count(src, []byte("\n"))
	}
	if _, err := t.git(remove...); err != nil {
		return "", err
	}
	smaller, err := t.git("write-tree")
	if _, resetErr := t.git("reset", "--quiet"); err != nil || resetErr != nil {
		return "", cmp.Or(err, resetErr)
	}
	commit, err := t.git("commit-tree", "-m", "smaller", strings.TrimSpace(smaller))
	return strings.TrimSpace(commit), err
}
