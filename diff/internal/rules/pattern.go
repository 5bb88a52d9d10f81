// Package rules reads git's ignore files and attribute files.
//
// Invariant: rules are only data. A filter or a diff driver that an attribute names is never run.
package rules

import (
	"iter"
	"strings"

	"ripple/diff/internal/glob"
)

// pattern is the part of a rule that picks paths.
type pattern struct {
	text string
	// anchored patterns match the path from their file's folder; the others match its last name.
	anchored   bool
	folderOnly bool
	fold       bool
	// prefix and suffix are the literal text around the wildcards, which rules most paths out at once.
	prefix, suffix string
}

func parsePattern(text string, fold bool) pattern {
	p := pattern{fold: fold}
	if fold {
		text = strings.ToLower(text)
	}
	text, p.folderOnly = strings.CutSuffix(text, "/")
	p.anchored = strings.Contains(text, "/")
	p.text = strings.TrimPrefix(text, "/")
	p.prefix = p.text
	if first := strings.IndexAny(p.text, glob.Special); first >= 0 {
		p.prefix, p.suffix = p.text[:first], p.text[strings.LastIndexAny(p.text, glob.Special+"]/")+1:]
	}
	return p
}

// matches takes a path relative to the folder of the pattern's file.
func (p *pattern) matches(path string, isFolder bool) bool {
	if p.folderOnly && !isFolder {
		return false
	}
	if !p.anchored {
		path = path[strings.LastIndexByte(path, '/')+1:]
	}
	if p.fold {
		path = strings.ToLower(path)
	}
	return strings.HasPrefix(path, p.prefix) && strings.HasSuffix(path, p.suffix) && (p.text == "*" || glob.Path(p.text, path))
}

// lines yields the lines of a rule file that are neither empty nor comments.
func lines(data []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
			if line = strings.TrimSuffix(line, "\r"); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}
