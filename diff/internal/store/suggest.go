package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hbollon/go-edlib"
)

// unknown is the error for a name that is no revision, with the likeliest remedy.
func (h *History) unknown(name string) error {
	remedy := "`git branch --all` lists the branches"
	near := h.near(name)
	switch _, err := os.Lstat(filepath.Join(h.Layout.Start, name)); {
	case name == "HEAD":
		remedy = "this branch has no commit yet"
	case err == nil && name != "":
		remedy = fmt.Sprintf("to narrow the change to that path, write `-- %s`", name)
	case len(near) > 0:
		remedy = "did you mean " + strings.Join(near, " or ") + "?"
		if h.Shallow() {
			remedy += " If not, this shallow clone may lack it; run `" + h.FetchAllCommand() + "`"
		}
	case strings.Contains(name, "@{u"):
		remedy = "that branch tracks none; see `git branch -vv`"
	case h.Shallow():
		remedy = "this clone is shallow and may lack it; run `" + h.FetchAllCommand() + "`"
	}
	return fmt.Errorf("no revision named %q; %s", name, remedy)
}

// FetchAllCommand returns the command that gives a shallow clone of one branch all branches, in full.
func (h *History) FetchAllCommand() string {
	remote := "origin"
	if remotes := h.Layout.Config.Subsections("remote", "url"); len(remotes) > 0 && !slices.Contains(remotes, remote) {
		remote = remotes[0]
	}
	return fmt.Sprintf("git fetch --unshallow %s '+refs/heads/*:refs/remotes/%[1]s/*'", remote)
}

// near lists, quoted, the branches and tags that name may have been meant for, the nearest first.
func (h *History) near(name string) []string {
	const most = 3
	type guess struct {
		name string
		cost int
	}
	var guesses []guess
	typed := strings.ToLower(name)
	allowed := min(1+len(typed)/5, 3)
	for _, full := range append(h.Refs.Names("refs/"), "HEAD") {
		short := Shorten(full)
		lower := strings.ToLower(short)
		_, branch, hasPrefix := strings.Cut(lower, "/")
		switch typos := edlib.OSADamerauLevenshteinDistance(typed, lower); {
		case typos <= allowed:
			guesses = append(guesses, guess{short, typos})
		case hasPrefix && edlib.OSADamerauLevenshteinDistance(typed, branch) <= allowed, // "topic" for "origin/topic"
			len(typed) > 2 && strings.Contains(lower, typed), // "login" for "fix-login-form"
			typed == "master" && lower == "main", typed == "main" && lower == "master":
			guesses = append(guesses, guess{short, allowed + 1})
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.cost, b.cost) })
	var names []string
	for _, g := range guesses[:min(len(guesses), most)] {
		if g.cost == guesses[0].cost {
			names = append(names, strconv.Quote(g.name))
		}
	}
	return names
}
