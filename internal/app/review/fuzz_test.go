package review

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// A saved file is refused, or else it opens on a change and is written back with nothing lost.
func FuzzSavedFile(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/version1.json")))
	f.Add([]byte(`{"version": 2, "key": "branch/topic", "findings": [{"id": "a", "source": "user", "anchor": {"path": "a", "side": "new"}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := decode(data)
		if err != nil {
			return
		}
		c := shopChange()
		doc.Key = c.Key
		written := must(doc.encode())
		if again := must(must(decode(written)).encode()); !bytes.Equal(again, written) {
			t.Errorf("written as\n%s\nand then as\n%s", written, again)
		}
		store := NewStore(t.TempDir())
		check(t, os.MkdirAll(filepath.Dir(store.path(c.Key)), 0o700))
		check(t, os.WriteFile(store.path(c.Key), written, 0o600))
		if r := must(store.Open(c)); len(r.Findings()) > len(doc.Findings) {
			t.Errorf("%d findings became %d", len(doc.Findings), len(r.Findings()))
		}
	})
}
