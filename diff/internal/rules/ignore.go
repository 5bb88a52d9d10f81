package rules

import (
	"os"
	"path/filepath"
	"strings"

	"ripple/diff/internal/gitdir"
)

// Ignores holds the ignore rules in force in one folder.
type Ignores struct {
	parent *Ignores
	folder string
	fold   bool
	rules  []ignoreRule
}

type ignoreRule struct {
	pattern
	negated bool
}

// OuterIgnores reads the rules that lie outside the working tree: the user's, and info/exclude.
func OuterIgnores(l *gitdir.Layout) *Ignores {
	user, _ := os.ReadFile(l.UserFile("core.excludesfile", "ignore"))
	local, _ := os.ReadFile(filepath.Join(l.CommonDir, "info", "exclude"))
	return NewIgnores(l.Config.Bool("core.ignorecase", false)).With("", user).With("", local)
}

// NewIgnores returns rules that ignore nothing yet.
func NewIgnores(ignoreCase bool) *Ignores { return &Ignores{fold: ignoreCase} }

// With adds the rules of the ignore file in a folder, which is "" or ends in a slash.
func (g *Ignores) With(folder string, data []byte) *Ignores {
	inner := &Ignores{parent: g, folder: folder, fold: g.fold}
	for line := range lines(data) {
		trimmed := strings.TrimRight(line, " ")
		if trimmed != line && strings.HasSuffix(trimmed, `\`) {
			trimmed += " "
		}
		text, negated := strings.CutPrefix(trimmed, "!")
		inner.rules = append(inner.rules, ignoreRule{parsePattern(text, g.fold), negated})
	}
	return inner
}

// Match reports whether the rules ignore a path. It does not look at the folders above the path.
func (g *Ignores) Match(path string, isFolder bool) bool {
	for ; g != nil; g = g.parent {
		for i := len(g.rules) - 1; i >= 0; i-- {
			if g.rules[i].matches(path[len(g.folder):], isFolder) {
				return !g.rules[i].negated
			}
		}
	}
	return false
}

// Hides reports whether the rules ignore a file or any folder above it.
func (g *Ignores) Hides(path string) bool {
	for i := range len(path) {
		if path[i] == '/' && g.Match(path[:i], true) {
			return true
		}
	}
	return g.Match(path, false)
}
