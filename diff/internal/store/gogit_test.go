package store

// These tests and benchmarks hold the reasons for reading objects without go-git's storage and parsers.
// When a new go-git passes one, the code that names it can go.

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"ripple/diff/internal/gitdir"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func layoutOf(t testing.TB, dir string) *gitdir.Layout {
	layout, err := gitdir.Find(dir)
	must(t, err)
	return layout
}

func open(t testing.TB, dir string) *Store {
	s := Open(layoutOf(t, dir))
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// reader reads blobs from one opening of a repository.
type reader interface {
	io.Closer
	Blob(id ID, buf []byte) ([]byte, error)
}

// goGit is go-git's storage at its fastest: files stay open, and the cache is as large as ours.
type goGit struct{ *filesystem.Storage }

func openGoGit(layout *gitdir.Layout) reader {
	options := filesystem.Options{KeepDescriptors: true, ExclusiveAccess: true, AlternatesFS: osfs.New("/")}
	return goGit{filesystem.NewStorageWithOptions(osfs.New(layout.CommonDir), cache.NewObjectLRU(2*generationBytes), options)}
}

func (g goGit) Blob(id ID, buf []byte) ([]byte, error) {
	o, err := g.EncodedObject(plumbing.AnyObject, plumbing.Hash([]byte(id)))
	if err != nil {
		return nil, err
	}
	r, err := o.Reader()
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // only read
	out, _ := sized(buf, o.Size())
	_, err = out.ReadFrom(r)
	return out.Bytes(), err
}

// compareReaders times both readers as they open a repository and read some blobs.
func compareReaders(b *testing.B, layout *gitdir.Layout, ids []ID) {
	run := func(name string, open func(*gitdir.Layout) reader) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var buf []byte
			for b.Loop() {
				r := open(layout)
				for _, id := range ids {
					var err error
					buf, err = r.Blob(id, buf)
					must(b, err)
				}
				must(b, r.Close())
			}
		})
	}
	run("ripple", func(l *gitdir.Layout) reader { return Open(l) })
	run("go-git", openGoGit)
}

// BenchmarkFirstObject reads one blob from a pack of 300,000 objects, as a project with a long history has.
func BenchmarkFirstObject(b *testing.B) {
	var blobs strings.Builder
	for i := range 300_000 {
		fmt.Fprintf(&blobs, "blob\ndata 6\n%06d\n", i)
	}
	r := testrepo.New(b)
	cmd := r.Command("-c", "pack.compression=0", "fast-import", "--quiet", "--depth=0")
	cmd.Stdin = strings.NewReader(blobs.String())
	must(b, cmd.Run())
	compareReaders(b, layoutOf(b, r.Dir), []ID{open(b, r.Dir).BlobID([]byte("000007"))})
}

// BenchmarkAllBlobs reads every file of HEAD in the repository that RIPPLE_BENCH_REPO names, as a search of a commit may.
func BenchmarkAllBlobs(b *testing.B) {
	dir := os.Getenv("RIPPLE_BENCH_REPO")
	if dir == "" {
		b.Skip("set RIPPLE_BENCH_REPO to a repository")
	}
	s := open(b, dir)
	history, err := s.History(b.Context())
	must(b, err)
	tree, err := history.TreeOf(history.Refs.ID("HEAD"))
	must(b, err)
	var ids []ID
	must(b, s.Walk(tree, "", func(e change.Entry) {
		if e.Mode != change.Submodule {
			ids = append(ids, e.ID)
		}
	}))
	compareReaders(b, s.Layout, ids)
}

func TestGoGitMissesThePacksOfMaintenance(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", testrepo.Files{"a": "text\n"})
	r.Git("maintenance", "run", "--task=loose-objects")
	r.Git("prune-packed")
	s := open(t, r.Dir)
	id := s.BlobID([]byte("text\n"))
	if o, err := s.disk.read(id, nil); string(o.data) != "text\n" {
		t.Errorf("read %q: %v", o.data, err)
	}
	storage := openGoGit(s.Layout)
	if _, err := storage.Blob(id, nil); err == nil {
		t.Error("go-git now reads loose-*.pack")
	}
	must(t, storage.Close())
}

func TestGoGitCannotParseSHA256(t *testing.T) {
	r := testrepo.New(t, "--object-format=sha256")
	r.Commit("Start", testrepo.Files{"a": "text\n"})
	history, err := open(t, r.Dir).History(t.Context())
	must(t, err)
	commit, err := history.Commit(history.Refs.ID("HEAD"))
	must(t, err)
	if entries, err := history.Tree(commit.Tree); len(entries) != 1 || entries[0].ID != history.BlobID([]byte("text\n")) {
		t.Errorf("entries %v: %v", entries, err)
	}
	for _, id := range []ID{commit.ID, commit.Tree} {
		o, err := history.read(id, nil)
		must(t, err)
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(o.kind)
		_, _ = encoded.Write(o.data) // never fails
		if _, err := gitobject.DecodeObject(nil, encoded); err == nil {
			t.Errorf("go-git now parses a SHA-256 %s", o.kind)
		}
	}
}
