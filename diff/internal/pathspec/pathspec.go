// Package pathspec picks paths as the arguments after `--` do in git. See "pathspec" in gitglossary(7).
//
// Invariant: matching looks only at the path's text, never at the disk.
package pathspec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/diff/internal/glob"
)

// Set is a list of pathspecs. The empty Set matches every path.
type Set struct{ include, exclude []spec }

type spec struct {
	pattern                            string
	top, exclude, literal, glob, icase bool
}

// Parse reads pathspecs. Relative turns a typed path into one from the repository's root.
func Parse(args []string, relative func(string) (string, bool)) (set Set, err error) {
	for _, arg := range args {
		s, err := parseMagic(arg)
		if err != nil {
			return set, err
		}
		var inside bool
		if s.top {
			s.pattern = path.Clean("/" + s.pattern)[1:]
		} else if s.pattern, inside = relative(s.pattern); !inside {
			return set, fmt.Errorf("the path %q is outside the repository; name one inside it", arg)
		}
		if s.exclude {
			set.exclude = append(set.exclude, s)
		} else {
			set.include = append(set.include, s)
		}
	}
	return set, nil
}

func parseMagic(arg string) (s spec, err error) {
	rest, magic := strings.CutPrefix(arg, ":")
	if !magic {
		return spec{pattern: arg}, nil
	}
	if !strings.HasPrefix(rest, "(") {
		pattern := strings.TrimLeft(rest, "/!^")
		marks := rest[:len(rest)-len(pattern)]
		return spec{pattern: strings.TrimPrefix(pattern, ":"), top: strings.Contains(marks, "/"), exclude: strings.ContainsAny(marks, "!^")}, nil
	}
	words, pattern, _ := strings.Cut(rest[1:], ")")
	s.pattern = pattern
	known := map[string]*bool{"top": &s.top, "exclude": &s.exclude, "literal": &s.literal, "glob": &s.glob, "icase": &s.icase}
	for word := range strings.SplitSeq(words, ",") {
		if known[word] == nil {
			return s, fmt.Errorf("the path %q has unknown magic; use top, exclude, literal, glob or icase", arg)
		}
		*known[word] = true
	}
	return s, nil
}

// Match reports whether the set picks a file.
func (set Set) Match(file string) bool {
	matches := func(s spec) bool { return s.matches(file) }
	return (len(set.include) == 0 || slices.ContainsFunc(set.include, matches)) && !slices.ContainsFunc(set.exclude, matches)
}

func (s spec) matches(file string) bool {
	if s.icase {
		s.pattern, file = strings.ToLower(s.pattern), strings.ToLower(file)
	}
	switch {
	case s.pattern == "", strings.HasPrefix(file+"/", s.pattern+"/"):
		return true
	case s.glob:
		return glob.Path(s.pattern, file)
	}
	return !s.literal && glob.Text(s.pattern, file)
}
