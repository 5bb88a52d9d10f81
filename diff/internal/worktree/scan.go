package worktree

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/index"
	"ripple/diff/internal/jj"
	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/parallel"
)

// Status is how the working tree differs from the index.
type Status struct {
	// Pairs is sorted by path. Old is the index's entry and New the working tree's.
	Pairs []store.Pair
	// Folders lists, sorted, the folders that exist and may hold files of the change. The root is "".
	Folders []string
	// Unreadable lists the untracked files that were left out because they could not be read.
	Unreadable []string
	// Provisional is true if some new ids are placeholders, and no hashes of the content.
	Provisional bool
}

// Options says how to scan.
type Options struct {
	// Untracked includes the files that git neither tracks nor ignores.
	Untracked bool
	// Quick spares the hashing of files that are sure to differ, if there are many.
	Quick bool
}

// place is a folder to visit.
type place struct {
	// path is "" or ends in a slash.
	path string
	// first and end bound the index's entries below it.
	first, end int
	// ignores is nil where untracked files are not wanted.
	ignores *rules.Ignores
}

// candidate is a file whose stat differs from the index's, so that its content may too.
type candidate struct {
	store.Pair
	now status
}

type scanner struct {
	*Tree
	fileMode, symlinks, sparse, foldCase, precompose bool

	mu         sync.Mutex
	next       []place
	candidates []candidate
	folders    []string
}

// Scan compares the working tree with the index, on every core.
func (t *Tree) Scan(ctx context.Context, options Options) (*Status, error) {
	config := t.objects.Layout.Config
	s := &scanner{Tree: t, next: []place{{end: len(t.Index.Entries)}},
		fileMode: config.Bool("core.filemode", true), symlinks: config.Bool("core.symlinks", true),
		sparse: config.Bool("core.sparsecheckout", false), foldCase: config.Bool("core.ignorecase", false),
		precompose: runtime.GOOS == "darwin" && config.Bool("core.precomposeunicode", false)}
	if options.Untracked {
		s.next[0].ignores = rules.OuterIgnores(t.objects.Layout)
	}
	for len(s.next) > 0 {
		level := s.next
		s.next = nil
		if err := parallel.Each(ctx, len(level), func(i int) error { s.visit(level[i]); return nil }); err != nil {
			return nil, err
		}
	}
	slices.Sort(s.folders)
	return s.examine(ctx, options.Quick && len(s.candidates) > maxQuickFiles)
}

func (s *scanner) addCandidate(staged, working change.Entry, now status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.candidates = append(s.candidates, candidate{store.Pair{Old: staged, New: working}, now})
}

func (s *scanner) visit(p place) {
	dir, err := openFolder(s.abs(strings.TrimSuffix(p.path, "/")))
	if err != nil {
		for i := p.first; i < p.end && !errors.Is(err, fs.ErrPermission); i++ {
			s.compare(i, status{})
		}
		return
	}
	defer dir.close()
	var names []string
	if p.ignores != nil {
		names = dir.names()
		if p.first == p.end && p.path != "" && isRepository(s.abs(p.path), names) {
			return
		}
		if slices.Contains(names, ".gitignore") || s.sparse {
			p.ignores = p.ignores.With(p.path, s.readRules(p.path+".gitignore"))
		}
	}
	known, below := s.visitTracked(dir, p)
	below = append(below, s.visitUntracked(dir, p, names, known)...)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, below...)
	s.folders = append(s.folders, strings.TrimSuffix(p.path, "/"))
}

// isRepository reports whether a folder with these names is another repository or workspace, which is not looked into.
func isRepository(dir string, names []string) bool {
	return slices.Contains(names, ".git") && gitdir.Nested(dir) != nil || slices.Contains(names, ".jj") && jj.Find(dir) != nil
}

// visitTracked checks a folder's tracked files. It returns the names that it accounted for, and the folders below.
func (s *scanner) visitTracked(dir folder, p place) (known []string, below []place) {
	entries := s.Index.Entries
	for i := p.first; i < p.end; {
		name, _, nested := strings.Cut(entries[i].Path[len(p.path):], "/")
		if !nested {
			now := dir.stat(name)
			if s.compare(i, now) {
				known = append(known, name)
			}
			i++
			continue
		}
		sub := place{path: entries[i].Path[:len(p.path)+len(name)+1], first: i, ignores: p.ignores}
		sub.end = i + index.CountUnder(entries[i:p.end], sub.path)
		if p.ignores.Match(sub.path[:len(sub.path)-1], true) {
			sub.ignores = nil
		}
		if p.ignores != nil && dir.stat(name).mode == change.Submodule {
			known = append(known, name)
		}
		below, i = append(below, sub), sub.end
	}
	return known, below
}

// compare checks entry i against its working file, and reports whether that file is accounted for.
func (s *scanner) compare(i int, now status) bool {
	staged, flags := s.Index.Entries[i], s.Index.Details[i].Flags
	working := change.Entry{Path: staged.Path, Mode: s.modeOf(now.mode, staged.Mode)}
	restored := s.sparse && now.mode != 0 // git compares a file that lies outside a sparse checkout but exists
	switch {
	case flags&index.Assumed != 0, flags&index.Skipped != 0 && !restored:
		return now.mode != 0
	case now.mode == 0, now.mode == change.Submodule && staged.Mode != change.Submodule:
		s.addCandidate(staged, change.Entry{}, now)
		return false
	case working.Mode != staged.Mode, working.Mode == change.Submodule, !s.Index.IsUpToDate(i, now.Stat):
		s.addCandidate(staged, working, now)
	}
	return true
}

// modeOf returns the mode that git would stage, on a file system that may not keep links or the executable bit.
func (s *scanner) modeOf(working, staged change.Mode) change.Mode {
	switch {
	case !working.IsFile():
		return working
	case !s.symlinks && staged == change.Symlink, !s.fileMode && staged.IsFile():
		return staged
	case !s.fileMode:
		return change.Regular
	}
	return working
}

func (s *scanner) visitUntracked(dir folder, p place, names, known []string) (below []place) {
	if len(names) == len(known) {
		return nil // each known name was found in the folder, so there is no other
	}
	isKnown := make(map[string]bool, len(known))
	for _, name := range known {
		isKnown[s.fold(name)] = true
	}
	for _, name := range names {
		if s.precompose {
			name = norm.NFC.String(name)
		}
		if name == ".git" || name == ".jj" || isKnown[s.fold(name)] {
			continue
		}
		switch now, path := dir.stat(name), p.path+name; {
		case now.mode == 0, p.ignores.Match(path, now.mode == change.Submodule):
		case now.mode == change.Submodule:
			below = append(below, place{path: path + "/", ignores: p.ignores})
		default:
			s.addCandidate(change.Entry{}, change.Entry{Path: path, Mode: s.modeOf(now.mode, 0)}, now)
		}
	}
	return below
}

func (s *scanner) fold(name string) string {
	if s.foldCase {
		return strings.ToLower(name)
	}
	return name
}
