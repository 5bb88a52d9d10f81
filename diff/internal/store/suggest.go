package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
		switch _, tail, _ := strings.Cut(lower, "/"); {
		case distance(typed, lower, allowed) <= allowed:
			guesses = append(guesses, guess{short, distance(typed, lower, allowed)})
		case tail != "" && distance(typed, tail, allowed) <= allowed, len(typed) > 2 && strings.Contains(lower, typed),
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

// distance counts the insertions, deletions, changes and swaps that turn a into b, or returns more than limit.
func distance(a, b string, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	var twoBack, oneBack []int
	for i := 0; i <= len(a); i++ {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = oneBack[j-1]
			default:
				row[j] = 1 + min(oneBack[j-1], oneBack[j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], 1+twoBack[j-2])
				}
			}
		}
		twoBack, oneBack = oneBack, row
	}
	return oneBack[len(b)]
}
