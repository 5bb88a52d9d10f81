package diff

import (
	"context"
	"slices"
	"sync"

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
	pairs := slices.DeleteFunc(slices.Clone(c.pairs), func(p store.Pair) bool { return !wanted.Match(p.Path()) })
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
	attributes := l.attributesOf(c.Head)
	c.Files = make([]*change.File, 0, len(pairs))
	for _, p := range renames.Pairs() {
		f := newFile(p)
		f.Diff = sync.OnceValues(func() (*change.Diff, error) { return l.compareFile(f, attributes(f.Path)) })
		c.Files = append(c.Files, f)
	}
	return nil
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
	return d, nil
}
