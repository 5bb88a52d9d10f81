package store

import (
	"crypto/sha1"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

// FuzzPack checks that a damaged pack or pack index gives errors, and no panic.
func FuzzPack(f *testing.F) {
	r := testrepo.New(f)
	text := strings.Repeat("a line that makes a delta worth having\n", 5)
	r.Commit("Start", testrepo.Files{"a": text, "b": text + "b\n", "c": text + "b\nc\n"})
	var ids []ID
	for digits := range strings.FieldsSeq(r.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")) {
		ids = append(ids, ParseID(digits))
	}
	for _, byOffset := range []string{"true", "false"} { // a delta names its base by offset or by id
		r.Git("-c", "repack.useDeltaBaseOffset="+byOffset, "repack", "-adfq")
		packs, err := filepath.Glob(r.Path(".git/objects/pack/*.pack"))
		must(f, err)
		pack, err := os.ReadFile(packs[0])
		must(f, err)
		index, err := os.ReadFile(strings.TrimSuffix(packs[0], "pack") + "idx")
		must(f, err)
		f.Add(index, pack)
	}
	root := f.TempDir()
	must(f, os.Mkdir(filepath.Join(root, "pack"), 0o755))
	f.Fuzz(func(t *testing.T, index, pack []byte) {
		must(t, os.WriteFile(filepath.Join(root, "pack", "p.idx"), index, 0o644))
		must(t, os.WriteFile(filepath.Join(root, "pack", "p.pack"), pack, 0o644))
		d := &disk{root: root, idSize: sha1.Size}
		for _, id := range ids {
			_, readErr := d.read(id, nil)
			if _, err := d.size(id); err != nil && readErr == nil {
				t.Errorf("%s can be read, but has no size: %v", Hex(id), err)
			}
			_ = d.copy(io.Discard, id) // it may fail in any way but a panic
			d.withPrefix(Short(id))
		}
		must(t, d.close())
	})
}

// FuzzParseTree checks that any bytes give an error or whole entries.
func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("\x01", sha1.Size)
	f.Add("100644 a\x00" + id + "40000 src\x00" + id + "120000 link\x00" + id + "160000 sub\x00" + id)
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := parseTree(data, sha1.Size)
		for _, e := range entries {
			if e.Path == "" || e.Mode == 0 || len(e.ID) != sha1.Size {
				t.Errorf("the entry %+v is not whole", e)
			}
		}
	})
}
