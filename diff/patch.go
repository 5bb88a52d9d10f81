package diff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"ripple/diff/internal/patch"
	"ripple/diff/internal/snapshot"
	"ripple/internal/data/change"
	"ripple/internal/data/parallel"
)

// patched loads a patch, with the working tree as whichever of its sides fits.
func (l *loader) patched(ctx context.Context, text []byte) (*comparison, error) {
	p, err := patch.Parse(text)
	if err != nil {
		return nil, err
	}
	c, err := l.since(ctx, fork{name: "HEAD", base: l.history.Refs.ID("HEAD")})
	if err != nil {
		return nil, err
	}
	tree := c.Head
	c.scanned = false
	start, _ := l.Relative(".")
	fit, err := p.Fit(l.source, tree, start)
	if err != nil {
		return nil, err
	}
	c.pairs, c.Commits = fit.Pairs, func() ([]change.Commit, error) { return p.Commits, nil }
	for _, pair := range c.pairs {
		delete(c.untracked, pair.Path()) // the user has named it, by giving the patch
	}
	if fit.Applied {
		c.Base, c.Title = l.source.Overlay(tree, c.pairs, change.Old), "working tree vs itself without the patch"
	} else {
		c.Base, c.Head, c.Title = tree, l.source.Overlay(tree, c.pairs, change.New), "working tree with the patch vs without it"
		c.Live, c.Folders, c.head = false, nil, ""
	}
	key := sha256.New() // of the outcome, so that colours, prefixes and applying the patch change nothing
	for _, pair := range c.pairs {
		fmt.Fprintf(key, "%s\x00%x\x00%x\x00", pair.Path(), pair.Old.ID, pair.New.ID)
	}
	c.Key = fmt.Sprintf("patch/%.8x", key.Sum(nil))
	if fit.Loose {
		c.Notes = append(c.Notes, "The patch fits only if line endings, trailing white space and colour codes are disregarded.")
	}
	if len(fit.Omitted) > 0 {
		c.Notes = append(c.Notes, "Left out, because the patch does not include their content: "+listed(fit.Omitted)+".")
	} else if len(c.pairs) == 0 {
		c.Notes = append(c.Notes, "The patch changes nothing.")
	}
	return c, nil
}

// IsPatch reports whether text holds a diff of at least one file, sound or not.
func IsPatch(text []byte) bool { return patch.Recognise(text) }

// WritePatch writes a change as a patch that `git apply` takes, with every file in full, binary or not.
// It writes nothing if a file exceeds [change.MaxRead].
func WritePatch(ctx context.Context, w io.Writer, c *change.Change) error {
	sizes, err := patchSizes(ctx, c)
	if err != nil {
		return err
	}
	const batch = 32 << 20 // bytes of files that are compared at once, and held in memory
	for start := 0; start < len(c.Files); {
		total, end := sizes[start], start+1
		for ; end < len(c.Files) && total+sizes[end] <= batch; end++ {
			total += sizes[end]
		}
		if err := writeFiles(ctx, w, c, c.Files[start:end]); err != nil {
			return err
		}
		start = end
	}
	return nil
}

// patchSizes returns, for each file, the bytes that must be read to write its patch.
func patchSizes(ctx context.Context, c *change.Change) ([]int64, error) {
	sizes, source := make([]int64, len(c.Files)), snapshot.SourceOf(c.Head)
	return sizes, parallel.Each(ctx, len(c.Files), func(i int) error {
		f := c.Files[i]
		if source == nil || keepsContent(f) {
			return nil
		}
		for _, e := range []change.Entry{f.Old, f.New} {
			size, err := source.Size(e)
			if err != nil {
				return err
			}
			if size > change.MaxRead {
				return fmt.Errorf("cannot put %s in a patch: %w; leave it out with -- ':!/%[1]s', or use git diff", f.Path, change.ErrTooLarge)
			}
			sizes[i] += size
		}
		return nil
	})
}

func keepsContent(f *change.File) bool {
	return f.Old.ID == f.New.ID && f.Old.Mode.IsFile() == f.New.Mode.IsFile()
}

func writeFiles(ctx context.Context, w io.Writer, c *change.Change, files []*change.File) error {
	if len(files) == 1 { // it may be large, so its patch is not held too
		out := &patch.Buffer{Spill: w}
		return cmp.Or(writeFile(out, c, files[0]), out.Flush(w))
	}
	patches := make([]patch.Buffer, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error { return writeFile(&patches[i], c, files[i]) })
	for i := 0; err == nil && i < len(patches); i++ {
		err = patches[i].Flush(w)
	}
	return err
}

func writeFile(out *patch.Buffer, c *change.Change, f *change.File) (err error) {
	before, after := patch.Version{Entry: f.Old}, patch.Version{Entry: f.New}
	unchanged := keepsContent(f)
	if !unchanged && f.Old.Mode != 0 {
		before.Data, err = c.Base.Read(f.Old, nil)
	}
	if !unchanged && f.New.Mode != 0 && err == nil {
		after.Data, err = c.Head.Read(f.New, nil)
	}
	if err == nil {
		patch.Write(out, before, after)
	}
	return err
}
