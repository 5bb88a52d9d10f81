package patch

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

var spacedStamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` +\d{4}-\d\d-\d\d \d\d:\d\d.*$`) })

// cutStamp splits a name from the time after it, even if the tab between them has become spaces.
func cutStamp(text string) (name, stamp string) {
	name, stamp, tabbed := strings.Cut(text, "\t")
	if !tabbed && strings.Contains(text, ":") {
		stamp = spacedStamp().FindString(text)
		name = strings.TrimSuffix(text, stamp)
	}
	return unquote(strings.TrimRight(name, " ")), stamp
}

// splitNames splits the two names of a "diff --git" line, which may hold spaces, where they end most alike.
func splitNames(both string) (before, after string) {
	const longest = 16 << 10
	best := -1
	for i := range min(len(both), longest) {
		if both[i] != ' ' {
			continue
		}
		for _, rest := range []string{strings.TrimRight(both[i+1:], " "), both[i+1:]} { // a last space may be the name's own
			if a, b := unquote(both[:i]), unquote(rest); len(commonSuffix(a, b)) > best {
				before, after, best = a, b, len(commonSuffix(a, b))
			}
		}
	}
	return before, after
}

func commonSuffix(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return a[len(a)-n:]
}

// commonPath returns the whole folders and name that two paths end in, or "".
func commonPath(a, b string) string {
	_, common, _ := strings.Cut(commonSuffix("/"+a, "/"+b), "/")
	return common
}

// spellings lists what a file's path may be, once the prefixes that tell its two sides apart are off.
func (f *file) spellings(prefixes [2]string) []string {
	before, after := f.sides[oldSide].name, f.sides[newSide].name
	common := commonPath(before, after)
	switch {
	case f.moved && strings.HasPrefix(prefixes[oldSide], "a/") && strings.HasPrefix(prefixes[newSide], "b/"):
		// `git diff --no-index old new` leaves the two folders on these names.
		return []string{strings.TrimPrefix(before, prefixes[oldSide][2:]), strings.TrimPrefix(after, prefixes[newSide][2:])}
	case f.moved:
		return []string{before, after}
	case f.fromGit && f.sides[newSide].absent && prefixes[oldSide] != "" && strings.HasPrefix(before, prefixes[oldSide]):
		return []string{strings.TrimPrefix(before, prefixes[oldSide])}
	case f.fromGit && prefixes[newSide] != "" && strings.HasPrefix(after, prefixes[newSide]):
		return []string{strings.TrimPrefix(after, prefixes[newSide])}
	case common != "" && (f.fromGit || strings.Contains(common, "/")):
		return []string{common}
	}
	return slices.DeleteFunc([]string{strings.TrimPrefix(after, prefixes[newSide]), strings.TrimPrefix(before, prefixes[oldSide]), common},
		func(name string) bool { return name == "" })
}

// prefixes returns the text that the patch puts before the paths of its two sides.
func (p *Patch) prefixes(exists func(string) bool) [2]string {
	// For a file that one side lacks, git writes the other side's folder twice, so such a file is asked last.
	for _, f := range slices.Concat(slices.DeleteFunc(slices.Clone(p.files), (*file).isOneSided), p.files) {
		before, after := f.sides[oldSide].name, f.sides[newSide].name
		common := commonPath(before, after)
		// Prefixes need not end in a slash: "diff --git 1:src/f.c 2-src/f.c" is of src/f.c, not of f.c.
		if suffix := commonSuffix(before, after); f.fromGit && !strings.HasPrefix(suffix, "/") {
			onlySuffixExists := !exists(common) && exists(suffix)
			if common == "" || onlySuffixExists {
				common = suffix
			}
		}
		if common != "" && !f.moved {
			prefixes := [2]string{strings.TrimSuffix(before, common), strings.TrimSuffix(after, common)}
			if !f.fromGit && prefixes[oldSide] != "" && exists(after) {
				prefixes[newSide] = "" // a copy from elsewhere was compared with the file itself
			}
			return prefixes
		}
	}
	return [2]string{"a/", "b/"}
}

// placement turns a name in a patch into a path from the root.
type placement struct {
	strip  int
	folder string
}

func (pl placement) path(name string) string {
	parts := strings.SplitN(name, "/", pl.strip+1)
	return path.Join(pl.folder, parts[len(parts)-1])
}

// place gives each file its path from the root. Plain diffs may name files from the start folder, or with
// any number of folders before them, so it takes the reading under which most files exist.
func (p *Patch) place(start string, exists func(string) bool) error {
	prefixes := p.prefixes(exists)
	spellings := make([][]string, len(p.files))
	for i, f := range p.files {
		spellings[i] = f.spellings(prefixes)
	}
	best := p.bestPlacement(start, func(pl placement, i int) bool {
		return slices.ContainsFunc(spellings[i], func(name string) bool { return exists(pl.path(name)) })
	})
	for i, f := range p.files {
		names := slices.Concat(spellings[i], []string{""})
		before := names[max(slices.IndexFunc(spellings[i], func(name string) bool { return exists(best.path(name)) }), 0)]
		after := before
		if f.moved {
			before, after = names[0], names[1]
		}
		for side, name := range []string{before, after} {
			f.sides[side].name = best.path(name)
			if parts := strings.Split(f.sides[side].name, "/"); name == "" || slices.ContainsFunc(parts, isForbidden) {
				return fmt.Errorf("the patch names %q, which is not a file inside the repository; make it from the repository's root", cmp.Or(name, f.sides[side].name))
			}
		}
	}
	return nil
}

func isForbidden(part string) bool {
	return part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git")
}

func (p *Patch) bestPlacement(start string, found func(pl placement, file int) bool) (best placement) {
	const deepest = 16
	folders := []string{start, ""}
	if len(p.files) > 0 && p.files[0].fromGit {
		slices.Reverse(folders)
	}
	best, most := placement{folder: folders[0]}, 0
	for strip := 0; strip < deepest && most < len(p.files); strip++ {
		for _, folder := range folders {
			pl, n := placement{strip, folder}, 0
			for i, f := range p.files {
				// Stripped far enough, a new sub/README would be taken for the README that exists.
				if doubtful := strip > 0 && f.isOneSided(); !doubtful && found(pl, i) {
					n++
				}
			}
			if n > most {
				best, most = pl, n
			}
		}
	}
	return best
}
