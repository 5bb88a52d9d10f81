package index

import (
	"crypto/sha1"
	"os"
	"path/filepath"
	"testing"

	"ripple/internal/testkit/testrepo"
)

// FuzzParse checks that any bytes give an error or whole entries. Its seeds are the forms of index that git writes.
func FuzzParse(f *testing.F) {
	r := testrepo.New(f)
	r.Commit("Start", testrepo.Files{"a": "a\n", "src/b": "b\n", "src/deep/c": "c\n"})
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		return string(data)
	}
	for _, args := range [][]string{{"--index-version=2"}, {"--skip-worktree", "a"}, {"--index-version=4"}, {"--split-index"}, {"--chmod=+x", "src/b"}} {
		r.Git(append([]string{"update-index"}, args...)...)
		shared := ""
		if paths, _ := filepath.Glob(r.Path(".git/sharedindex.*")); len(paths) > 0 {
			shared = read(paths[0])
		}
		f.Add(read(r.Path(".git/index")), shared)
	}
	f.Fuzz(func(t *testing.T, data, sharedData string) {
		own, shared := &file{idSize: sha1.Size}, &file{idSize: sha1.Size}
		if own.parse(data) != nil {
			return
		}
		if shared.parse(sharedData) == nil && own.join(shared) != nil {
			return
		}
		own.mergeStages()
		if len(own.Entries) != len(own.Details) {
			t.Fatalf("%d entries have %d details", len(own.Entries), len(own.Details))
		}
		for _, e := range own.Entries {
			if len(e.ID) != sha1.Size {
				t.Errorf("%q has the id %x", e.Path, e.ID)
			}
		}
	})
}
