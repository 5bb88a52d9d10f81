package diff

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ripple/diff/internal/content"
	"ripple/diff/internal/pathspec"
	"ripple/diff/internal/rename"
	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// maxQuickRenames is the number of files that a quick load will read to find renames.
const maxQuickRenames = 100

// listFiles narrows a comparison to the target's paths, finds its renames and fills in its Files.
func (l *loader) listFiles(ctx context.Context, c *comparison, t Target) error {
	wanted, err := pathspec.Parse(t.Paths, l.layout.Relative)
	if err != nil {
		return err
	}
	if c.scanned {
		l.noteSubmodules(ctx, c, wanted)
	}
	var pairs, outside []store.Pair
	for _, p := range c.pairs {
		if wanted.Match(p.Path()) {
			pairs = append(pairs, p)
		} else {
			outside = append(outside, p)
		}
	}
	if len(outside) > 0 {
		c.Outside = sync.OnceValue(func() []*change.File { return l.filesOutside(context.WithoutCancel(ctx), c, outside) })
	}
	if len(pairs) == 0 && len(c.pairs) > 0 {
		c.Notes = append(c.Notes, "No changed file matches "+listed(t.Paths)+".")
	}
	if err := l.prefetch(ctx, c, pairs); err != nil {
		return err
	}
	renames := rename.New(pairs)
	if l.quick && renames.Candidates() > maxQuickRenames {
		c.Provisional = true
	}
	if !c.Provisional {
		complete, err := renames.PairSimilar(ctx, l.source)
		if err != nil {
			return err
		}
		if !complete {
			c.Notes = append(c.Notes, "Too many files were deleted and added to find every edited rename; narrow the change with `-- PATH`.")
		}
	}
	c.Files = l.newFiles(c, renames.Pairs())
	return nil
}

// filesOutside lists the changed files that the target's paths leave out.
func (l *loader) filesOutside(ctx context.Context, c *comparison, pairs []store.Pair) []*change.File {
	renames := rename.New(pairs)
	if !c.Provisional && l.prefetch(ctx, c, pairs) == nil {
		_, _ = renames.PairSimilar(ctx, l.source) // a file that cannot be read says so when it is compared
	}
	return l.newFiles(c, renames.Pairs())
}

func (l *loader) newFiles(c *comparison, pairs []store.Pair) []*change.File {
	attributes := l.attributesOf(c.Head)
	files := make([]*change.File, len(pairs))
	for i, p := range pairs {
		f := newFile(p)
		f.Diff = sync.OnceValues(func() (*change.Diff, error) { return l.compareFile(f, attributes(f.Path)) })
		f.Written = func() time.Time { return l.written(c, f.New) }
		files[i] = f
	}
	return files
}

// written returns the time of the working file that holds an entry's content, else that of the head's commit.
// Content that is in neither, such as a patch's, is as new as can be.
func (l *loader) written(c *comparison, e change.Entry) time.Time {
	if work, _ := l.source.Work(); work != nil {
		info, err := os.Lstat(filepath.Join(l.layout.Root, e.Path))
		if _, onDisk := work.Read(e, nil); onDisk && err == nil {
			return info.ModTime()
		}
	}
	if c.head == "" {
		return time.Now()
	}
	if commit, err := l.history.Commit(c.head); err == nil {
		if committed, _ := l.source.Tree(commit.Tree).Lookup(e.Path); committed == e {
			return time.Unix(commit.Time, 0)
		}
	}
	return time.Now()
}

// prefetch gets, in one request, what a partial clone lacks of the changed files and their attributes.
func (l *loader) prefetch(ctx context.Context, c *comparison, pairs []store.Pair) error {
	if !l.objects.Partial() {
		return nil
	}
	entries := entriesOf(pairs)
	for _, p := range pairs {
		for path, i := "/"+p.Path(), 0; i < len(path); i++ {
			if path[i] == '/' {
				e, _ := c.Head.Lookup(path[1:i+1] + ".gitattributes")
				entries = append(entries, e)
			}
		}
	}
	return l.source.Prefetch(ctx, entries)
}

func entriesOf(pairs []store.Pair) (entries []change.Entry) {
	for _, p := range pairs {
		entries = append(entries, p.Old, p.New)
	}
	return entries
}

// attributesOf returns a function that gives a path's attributes in a snapshot.
func (l *loader) attributesOf(s change.Snapshot) func(path string) rules.Values {
	attributes := sync.OnceValue(func() *rules.Attributes {
		return rules.NewAttributes(l.layout, func(path string) (data []byte) {
			if e, _ := s.Lookup(path); e.Mode.IsFile() {
				data, _ = s.Read(e, nil)
			}
			return data
		})
	})
	return func(path string) rules.Values { return attributes().Of(path) }
}

func newFile(p store.Pair) *change.File {
	f := &change.File{Path: p.Path(), Status: change.Modified, Old: p.Old, New: p.New}
	switch {
	case p.Old.Mode == 0:
		f.Status = change.Added
	case p.New.Mode == 0:
		f.Status = change.Deleted
	case p.Old.Path != p.New.Path:
		f.Status, f.OldPath = change.Renamed, p.Old.Path
	}
	return f
}

func (l *loader) compareFile(f *change.File, attributes rules.Values) (*change.Diff, error) {
	var sides [2][]byte
	for i, e := range []change.Entry{f.Old, f.New} {
		size, err := l.source.Size(e)
		if err != nil {
			return nil, err
		}
		if size > change.MaxSize {
			start, err := l.source.Start(e, text.SniffSize)
			binary := attributes.Diff == rules.Unset || text.IsBinary(text.Decode(start))
			return &change.Diff{TooLarge: true, Binary: binary, Folded: content.Folded(f.Path, string(start), attributes)}, err
		}
		if sides[i], err = l.source.Read(e, nil); err != nil {
			return nil, err
		}
	}
	d := &change.Diff{Binary: true}
	if attributes.Diff != rules.Unset {
		d = content.Compare(sides[0], sides[1])
	}
	latest := d.NewText
	if f.Status == change.Deleted {
		latest = d.OldText
	}
	d.Folded = content.Folded(f.Path, latest, attributes)
	if strings.HasSuffix(f.Path, ".ipynb") {
		d = content.Cells(d)
	}
	// A change cannot hide a file that people wrote by adding "# @generated" to it, or by minifying it.
	if f.Status != change.Added && d.Folded != "" && content.Folded(f.PathOn(change.Old), d.OldText, attributes) == "" {
		d.Folded = ""
	}
	return d, nil
}
