package diff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// rounds implements [change.Rounds] for a comparison and the target that it was loaded from.
type rounds struct {
	*loader
	c      *comparison
	target Target
}

func (r rounds) Fingerprint() string {
	hash := sha256.New()
	for _, p := range r.c.pairs {
		fmt.Fprintf(hash, "%q %o %x %o %x\n", p.Path(), p.Old.Mode, p.Old.ID, p.New.Mode, p.New.ID)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (r rounds) Capture(limit int64) *change.Round {
	_ = r.source.Prefetch(context.Background(), entriesOf(r.c.pairs)) // what cannot be read is not kept
	round := &change.Round{BaseCommit: r.c.BaseCommit, HeadCommit: r.c.HeadCommit, Content: map[change.BlobID][]byte{}}
	sizes := map[change.Entry]int64{}
	for _, e := range entriesOf(r.c.pairs) {
		if size, err := r.source.Size(e); err == nil && size <= change.MaxSize && hasContent(e) {
			sizes[e] = size
		}
	}
	// The smallest come first, so that a folder of pictures does not crowd out the code.
	bySize := func(a, b change.Entry) int {
		return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	}
	hashed := map[store.ID]store.ID{} // after a quick load, an id may be a placeholder
	for _, e := range slices.SortedFunc(maps.Keys(sizes), bySize) {
		if limit -= sizes[e]; limit < 0 {
			break
		}
		if data, err := r.source.Read(e, nil); err == nil {
			hashed[e.ID] = r.objects.BlobID(data)
			round.Content[hashed[e.ID]] = data
		}
	}
	for _, p := range r.c.pairs {
		p.New.ID = cmp.Or(hashed[p.New.ID], p.New.ID)
		round.Files = append(round.Files, change.RoundFile{
			Old: p.Old, New: p.New, Untracked: r.c.Origins.Untracked(p.Path()), Encrypted: r.c.Origins.Encrypted(p.Path()),
		})
	}
	return round
}

func hasContent(e change.Entry) bool { return e.Mode != 0 && e.Mode != change.Submodule }

func (r rounds) Since(ctx context.Context, round *change.Round) (*change.Change, error) {
	base, err := r.todaysBase(ctx, round)
	if err != nil {
		return nil, err
	}
	replay := replayer{loader: r.loader, base: base, head: r.c.Head, entries: map[string]change.Entry{}}
	reviewed, err := replay.run(ctx, round)
	if err != nil {
		return nil, err
	}
	c := &comparison{Change: r.c.Change, base: r.c.base, head: r.c.head}
	if c.pairs, err = differences(reviewed, c.Head); err != nil {
		return nil, err
	}
	c.Whole, c.Base, c.Origins = &r.c.Change, reviewed, originsSince(r.c.Origins, round)
	c.Outside, c.Uncommitted, c.Trunk, c.TrunkCommit = nil, nil, "", ""
	c.Title, c.Notes = fmt.Sprintf("new since round %d: %s", round.Number, c.Title), slices.Clone(c.Notes)
	if r.c.nothingPending { // the title and the notes speak of the last commit
		c.Title, c.Notes = fmt.Sprintf("new since round %d", round.Number), nil
	}
	if len(replay.conflicts) > 0 {
		c.Notes = append(c.Notes, "The base has since changed the same lines in "+listed(replay.conflicts)+", so its edits there show too.")
	}
	if len(replay.lost) > 0 {
		c.Notes = append(c.Notes, "These files changed, but were too large to save at your review, so they are compared with the base: "+listed(replay.lost)+".")
	}
	return &c.Change, r.listFiles(ctx, c, r.target)
}

// todaysBase returns the snapshot that a round is moved onto.
func (r rounds) todaysBase(ctx context.Context, round *change.Round) (change.Snapshot, error) {
	// On a trunk that has no remote, each commit moves the base. Those commits are the user's, and so are new.
	if then := store.ParseID(round.BaseCommit); r.c.ownBase && (then == "" || r.objects.Has(then)) {
		tree, err := r.history.TreeOf(then)
		return r.source.Tree(tree), cmp.Or(err, ctx.Err())
	}
	if r.c.nothingPending && !r.c.ownBase { // all was withdrawn, and the last commit is the trunk's
		return r.c.Head, nil
	}
	return r.c.Base, nil
}

func differences(before, after change.Snapshot) ([]store.Pair, error) {
	olds, err := before.Entries()
	if err != nil {
		return nil, err
	}
	news, err := after.Entries()
	return slices.Collect(store.Differences(olds, news)), err
}

// roundOrigins keeps private what was private in a round. An untracked file that has since been ignored or deleted
// is in no snapshot of today's change, but its content shows as deleted.
type roundOrigins struct {
	change.Origins
	files map[string]change.RoundFile
}

func originsSince(today change.Origins, round *change.Round) roundOrigins {
	o := roundOrigins{Origins: today, files: map[string]change.RoundFile{}}
	for _, f := range round.Files {
		o.files[f.New.Path] = f
	}
	return o
}

func (o roundOrigins) Untracked(path string) bool {
	return o.files[path].Untracked || o.Origins.Untracked(path)
}

func (o roundOrigins) Encrypted(path string) bool {
	return o.files[path].Encrypted || o.Origins.Encrypted(path)
}
