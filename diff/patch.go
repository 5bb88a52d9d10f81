package diff

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"ripple/diff/internal/patch"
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
		c.Notes = append(c.Notes, "Left out, as the patch lacks the content: "+listed(fit.Omitted)+".")
	} else if len(c.pairs) == 0 {
		c.Notes = append(c.Notes, "The patch changes nothing.")
	}
	return c, nil
}

// IsPatch reports whether text holds a diff of at least one file, sound or not.
func IsPatch(text []byte) bool { return patch.Recognise(text) }

// WritePatch writes a change as a patch that `git apply` takes, with every file in full, however large or binary.
func WritePatch(ctx context.Context, w io.Writer, c *change.Change) error {
	const batch = 64 // files compared at once, and held in memory
	for files := range slices.Chunk(c.Files, batch) {
		patches := make([]bytes.Buffer, len(files))
		if err := parallel.Each(ctx, len(files), func(i int) error { return writeFile(&patches[i], c, files[i]) }); err != nil {
			return err
		}
		for i := range patches {
			if _, err := patches[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(out *bytes.Buffer, c *change.Change, f *change.File) (err error) {
	before, after := patch.Version{Entry: f.Old}, patch.Version{Entry: f.New}
	unchanged := f.Old.ID == f.New.ID && f.Old.Mode.IsFile() == f.New.Mode.IsFile()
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
