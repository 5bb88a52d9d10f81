package store

import (
	"context"
	"crypto/sha1"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/jj"
)

// Refs is a repository's references as they were at one moment, HEAD among them.
type Refs struct {
	// Jujutsu is nil outside a workspace of jj.
	Jujutsu *jj.View

	layout  *gitdir.Layout
	ids     map[string]ID
	targets map[string]string // of symbolic references
}

// Refs reads every reference.
func (s *Store) Refs(ctx context.Context) (*Refs, error) {
	r, err := s.gitRefs(ctx)
	if err == nil && s.Layout.Jujutsu != nil {
		err = s.addJujutsu(r)
	}
	return r, err
}

func (s *Store) gitRefs(ctx context.Context) (*Refs, error) {
	r := &Refs{layout: s.Layout, ids: map[string]ID{}, targets: map[string]string{}}
	reason := "this repository uses SHA-256"
	if r.reftable() {
		reason = "this repository uses reftable"
	} else if s.IDSize == sha1.Size {
		err := r.readFiles()
		if err == nil {
			return r, nil
		}
		reason = err.Error()
	}
	if err := r.askGit(ctx); err != nil {
		return nil, fmt.Errorf("cannot read the branches: %s, and %w", reason, err)
	}
	return r, nil
}

func (r *Refs) reftable() bool { return r.layout.Config.Get("extensions.refstorage") == "reftable" }

func (r *Refs) readFiles() error {
	refs, err := dotgit.New(osfs.New(r.layout.CommonDir)).Refs()
	if err != nil {
		return err
	}
	// The HEAD in the common folder is the main working tree's; this one's comes last, and wins.
	for _, ref := range append(refs, plumbing.NewReferenceFromStrings("HEAD", r.layout.State("HEAD"))) {
		name, hash := ref.Name().String(), ref.Hash()
		delete(r.targets, name)
		if ref.Type() == plumbing.SymbolicReference {
			r.targets[name] = ref.Target().String()
		} else if !hash.IsZero() && !strings.HasSuffix(name, ".lock") {
			r.ids[name] = ID(hash[:])
		}
	}
	return nil
}

func (r *Refs) askGit(ctx context.Context) error {
	out, err := r.layout.Git(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref)")
	if err != nil {
		return err
	}
	for line := range strings.Lines(out) {
		switch fields := strings.Fields(line); len(fields) {
		case 2:
			r.ids[fields[0]] = ParseID(fields[1])
		case 3:
			r.targets[fields[0]] = fields[2]
		}
	}
	if branch, err := r.layout.Git(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		r.targets["HEAD"] = strings.TrimSpace(branch)
		return nil
	}
	id, err := r.layout.Git(ctx, "rev-parse", "--verify", "HEAD")
	r.ids["HEAD"] = ParseID(strings.TrimSpace(id))
	return err
}

// Follow returns the full name that a symbolic reference ends at, or name itself.
func (r *Refs) Follow(name string) string {
	const maxLinks = 5
	for i := 0; i < maxLinks && r.targets[name] != ""; i++ {
		name = r.targets[name]
	}
	return name
}

// ID returns what a full name points to, or "".
func (r *Refs) ID(name string) ID { return r.ids[r.Follow(name)] }

// Names lists, sorted, the full names that start with prefix, but no symbolic ones.
func (r *Refs) Names(prefix string) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(r.ids)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return names
}

// Expand returns the full name that git would take a short one for, or "".
func (r *Refs) Expand(name string) string {
	for _, full := range []string{name, "refs/" + name, "refs/tags/" + name, "refs/heads/" + name,
		"refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"} {
		if r.ID(full) != "" {
			return full
		}
	}
	return ""
}

// Shorten returns the name that people use for a reference.
func Shorten(full string) string {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", "refs/tags/"} {
		if short, ok := strings.CutPrefix(full, prefix); ok {
			return short
		}
	}
	return full
}

// Upstream returns the full name of the branch that a local branch tracks, or "".
func (r *Refs) Upstream(branch string) string {
	config, section := r.layout.Config, "branch."+Shorten(branch)
	remote, merge := config.Get(section+".remote"), config.Get(section+".merge")
	if remote == "." || merge == "" {
		return merge
	}
	for _, spec := range config["remote."+remote+".fetch"] {
		from, to, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
		if from == merge {
			return to
		}
		if prefix, wild := strings.CutSuffix(from, "*"); wild && strings.HasPrefix(merge, prefix) {
			return strings.Replace(to, "*", merge[len(prefix):], 1)
		}
	}
	return ""
}

// Move is one entry of a reference's log: where it moved to, and why.
type Move struct {
	To      ID
	Message string
	// Time is when it moved, in Unix seconds.
	Time int64
}

// Log returns a reference's moves, oldest first. A reference that has no log has none.
func (r *Refs) Log(ctx context.Context, name string) (moves []Move) {
	if r.reftable() {
		out, _ := r.layout.Git(ctx, "log", "--walk-reflogs", "--no-color", "--date=unix", "--format=%H %gd %gs", name, "--")
		for line := range strings.Lines(out) {
			id, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			selector, message, _ := strings.Cut(rest, " ") // such as main@{1700000000}
			_, when, _ := strings.Cut(strings.TrimSuffix(selector, "}"), "@{")
			seconds, _ := strconv.ParseInt(when, 10, 64)
			moves = append(moves, Move{ParseID(id), message, seconds})
		}
		slices.Reverse(moves)
		return moves
	}
	dir := r.layout.CommonDir
	if name == "HEAD" {
		dir = r.layout.GitDir
	}
	data, _ := os.ReadFile(filepath.Join(dir, "logs", name))
	for line := range strings.Lines(string(data)) {
		head, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.SplitN(head, " ", 3); len(fields) == 3 {
			_, seconds := signature(fields[2])
			moves = append(moves, Move{ParseID(fields[1]), message, seconds})
		}
	}
	return moves
}
