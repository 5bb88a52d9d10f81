package cache

import (
	"os"
	"testing"
)

func TestADamagedEntryIsAMiss(t *testing.T) {
	c, key := Open(t.TempDir(), "answers"), Key("a", "b")
	c.Put(key, []byte("content"))
	if got, ok := c.Get(key); !ok || string(got) != "content" {
		t.Fatalf("got %q, %v", got, ok)
	}
	if _, ok := c.Get(Key("ab")); ok {
		t.Error("the parts of a key ran together")
	}
	for _, size := range []int64{6, 2, 0} {
		if err := os.Truncate(c.path(key), size); err != nil {
			t.Fatal(err)
		}
		if got, ok := c.Get(key); ok {
			t.Errorf("cut to %d bytes, it gave %q", size, got)
		}
	}
}
