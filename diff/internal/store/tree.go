package store

import (
	"fmt"
	"strings"

	"ripple/internal/data/change"
)

// Folder is the mode of a tree's entry that is a tree itself.
const Folder change.Mode = 0o040000

// Tree lists a tree's entries in git's order; "" is the empty tree. A Path is a bare name, with a
// final slash for a folder, so that the order is that of plain strings.
func (s *Store) Tree(id ID) ([]change.Entry, error) {
	if id == "" {
		return nil, nil
	}
	o, err := s.read(id, nil)
	if err != nil {
		return nil, err
	}
	entries, ok := parseTree(string(o.data), s.IDSize)
	if !ok {
		return nil, fmt.Errorf("tree %s is damaged; run `git fsck`", Short(id))
	}
	return entries, nil
}

// parseTree reads entries of the form "MODE NAME\x00ID".
// go-git's tree parser takes only SHA-1 ids (TestGoGitCannotParseSHA256).
func parseTree(data string, idSize int) (entries []change.Entry, ok bool) {
	entries = make([]change.Entry, 0, len(data)/(idSize+16))
	for rest := data; rest != ""; rest = rest[idSize:] {
		var mode, name string
		mode, rest, _ = strings.Cut(rest, " ")
		name, rest, _ = strings.Cut(rest, "\x00")
		if len(rest) < idSize || name == "" {
			return nil, false
		}
		e := change.Entry{Path: name, ID: ID(rest[:idSize]), Mode: parseMode(mode)}
		if e.Mode == Folder {
			e.Path += "/"
		}
		entries = append(entries, e)
	}
	return entries, true
}

// parseMode also normalises the modes, such as 100664, that early versions of git wrote.
func parseMode(octal string) change.Mode {
	var mode change.Mode
	for _, digit := range []byte(octal) {
		mode = mode<<3 | change.Mode(digit-'0')
	}
	switch kind := mode & 0o170000; {
	case kind == Folder, kind == change.Symlink, kind == change.Submodule:
		return kind
	case mode&0o100 != 0:
		return change.Executable
	}
	return change.Regular
}

// Walk visits each file below a tree in order, with prefix before its path.
func (s *Store) Walk(tree ID, prefix string, visit func(change.Entry)) error {
	return s.diffTrees("", tree, prefix, func(p Pair) { visit(p.New) })
}

// Pair is one path's entry on two sides. The entry of a side that lacks the path is zero.
type Pair struct{ Old, New change.Entry }

// Path returns the path on the new side, else on the old.
func (p Pair) Path() string {
	if p.New.Mode == 0 {
		return p.Old.Path
	}
	return p.New.Path
}

// DiffTrees lists, by path, the files that differ between two trees. It descends only where ids differ.
func (s *Store) DiffTrees(before, after ID) (pairs []Pair, err error) {
	err = s.diffTrees(before, after, "", func(p Pair) { pairs = append(pairs, p) })
	return pairs, err
}

func (s *Store) diffTrees(before, after ID, prefix string, visit func(Pair)) error {
	if before == after {
		return nil
	}
	olds, err := s.Tree(before)
	if err != nil {
		return err
	}
	news, err := s.Tree(after)
	if err != nil {
		return err
	}
	for p := range Differences(olds, news) {
		path := prefix + p.Path()
		if strings.HasSuffix(path, "/") {
			if err := s.diffTrees(p.Old.ID, p.New.ID, path, visit); err != nil {
				return err
			}
			continue
		}
		if p.Old.Mode != 0 {
			p.Old.Path = path
		}
		if p.New.Mode != 0 {
			p.New.Path = path
		}
		visit(p)
	}
	return nil
}

// Differences yields the pairs that differ between two lists sorted by path.
func Differences(olds, news []change.Entry) func(yield func(Pair) bool) {
	return func(yield func(Pair) bool) {
		for len(olds) > 0 || len(news) > 0 {
			var p Pair
			switch {
			case len(olds) > 0 && len(news) > 0 && olds[0].Path == news[0].Path:
				p, olds, news = Pair{olds[0], news[0]}, olds[1:], news[1:]
			case len(news) == 0 || len(olds) > 0 && olds[0].Path < news[0].Path:
				p.Old, olds = olds[0], olds[1:]
			default:
				p.New, news = news[0], news[1:]
			}
			if p.Old != p.New && !yield(p) {
				return
			}
		}
	}
}
