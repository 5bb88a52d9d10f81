package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/text/encoding/charmap"

	"ripple/internal/data/change"
)

// History is a view of the commits through the references, replacements and shallow edge of one moment.
type History struct {
	*Store
	Refs    *Refs
	shallow map[ID]bool
	commits sync.Map // ID to *Commit
}

// History reads the references and returns a view of the commits.
func (s *Store) History(ctx context.Context) (*History, error) {
	refs, err := s.Refs(ctx)
	if err != nil {
		return nil, err
	}
	h := &History{Store: s, Refs: refs, shallow: map[ID]bool{}}
	edge, _ := os.ReadFile(filepath.Join(s.Layout.CommonDir, "shallow"))
	for id := range strings.FieldsSeq(string(edge)) {
		h.shallow[ParseID(id)] = true
	}
	return h, nil
}

// Shallow reports whether the clone lacks part of its history.
func (h *History) Shallow() bool { return len(h.shallow) > 0 }

// Commit is a commit's place in history.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	// Time is when it was committed, in Unix seconds.
	Time int64
	// Cut is true if the commit has parents that a shallow clone left out.
	Cut bool
	// ChangeID and Conflicted are set only in a Jujutsu workspace. The Tree of a commit in conflict is its first side.
	ChangeID   string
	Conflicted bool
}

// Commit reads a commit, or the commit that a tag points to.
// go-git's commit parser takes only SHA-1 ids (TestGoGitCannotParseSHA256).
func (h *History) Commit(id ID) (*Commit, error) {
	if c, ok := h.commits.Load(id); ok {
		return c.(*Commit), nil
	}
	o, err := h.readReplaced(id)
	if err != nil {
		return nil, err
	}
	header, _, _ := strings.Cut(string(o.data), "\n\n")
	if o.kind == plumbing.TagObject {
		return h.Commit(ParseID(field(header, "object")))
	}
	c := &Commit{ID: id, Tree: ParseID(field(header, "tree"))}
	if o.kind != plumbing.CommitObject || c.Tree == "" {
		return nil, fmt.Errorf("%s is a %s, not a commit; name a branch, a tag or a commit", Short(id), o.kind)
	}
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			c.Parents = append(c.Parents, ParseID(parent))
		}
	}
	_, c.Time = signature(field(header, "committer"))
	if h.Layout.Jujutsu != nil {
		c.readJujutsu(header)
	}
	if h.shallow[id] && len(c.Parents) > 0 {
		c.Parents, c.Cut = nil, true
	}
	h.commits.Store(id, c)
	return c, nil
}

func (h *History) readReplaced(id ID) (object, error) {
	if other := h.Refs.ID("refs/replace/" + Hex(id)); other != "" &&
		os.Getenv("GIT_NO_REPLACE_OBJECTS") == "" && h.Layout.Config.Bool("core.usereplacerefs", true) {
		id = other
	}
	return h.read(id, nil)
}

// TreeOf returns a commit's tree, or the empty tree for "".
func (h *History) TreeOf(commit ID) (ID, error) {
	if commit == "" {
		return "", nil
	}
	c, err := h.Commit(commit)
	if err != nil {
		return "", err
	}
	return c.Tree, nil
}

// Describe reads a commit's author and message.
func (h *History) Describe(id ID) (change.Commit, error) {
	o, err := h.readReplaced(id)
	if err != nil {
		return change.Commit{}, err
	}
	text := string(o.data)
	if header, _, _ := strings.Cut(text, "\n\n"); strings.EqualFold(field(header, "encoding"), "ISO-8859-1") {
		text, _ = charmap.ISO8859_1.NewDecoder().String(text)
	}
	header, message, _ := strings.Cut(text, "\n\n")
	author, when := signature(field(header, "author"))
	subject, body, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n")), "\n\n")
	return change.Commit{ID: Hex(id), Author: author, When: time.Unix(when, 0).UTC(),
		Subject: strings.ReplaceAll(subject, "\n", " "), Body: strings.TrimSpace(body)}, nil
}

// DescribeAll describes several commits.
func (h *History) DescribeAll(ids []ID) (commits []change.Commit, err error) {
	commits = make([]change.Commit, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		commits[i], err = h.Describe(ids[i])
	}
	return commits, err
}

func field(header, name string) string {
	for line := range strings.SplitSeq(header, "\n") {
		if key, value, _ := strings.Cut(line, " "); key == name {
			return value
		}
	}
	return ""
}

// signature reads "Name <address> seconds zone".
func signature(line string) (name string, seconds int64) {
	name, _, _ = strings.Cut(line, " <")
	stamp, _, _ := strings.Cut(strings.TrimSpace(line[strings.LastIndexByte(line, '>')+1:]), " ")
	seconds, _ = strconv.ParseInt(stamp, 10, 64)
	return name, seconds
}
