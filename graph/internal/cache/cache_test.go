package cache

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func record(i int) (Key, string) { return Key{uint64(i), 7}, fmt.Sprint("record ", i) }

func fill(dir string, from, to int) {
	c := Open(dir, "a")
	for i := from; i < to; i++ {
		key, data := record(i)
		c.Put(key, []byte(data))
	}
	c.Flush()
}

// held counts the records that the cache gives back, and fails on any that it gives back wrong.
func held(t *testing.T, dir, scope string, total int) (count int) {
	t.Helper()
	c := Open(dir, scope)
	for i := range total {
		key, want := record(i)
		if got := c.Get(key); string(got) == want {
			count++
		} else if got != nil {
			t.Fatalf("record %d came back as %q", i, got)
		}
	}
	return count
}

func segments(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*"+finished))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestManyRunsAreMergedAndLoseNothing(t *testing.T) {
	dir := t.TempDir()
	const runs = 3 * maxSegments
	for i := range runs {
		fill(dir, i, i+1)
	}
	if count, files := held(t, dir, "a", runs), len(segments(t, dir)); count != runs || files > maxSegments {
		t.Errorf("%d of %d records in %d files", count, runs, files)
	}
	if count := held(t, dir, "b", runs); count != 0 {
		t.Errorf("another scope sees %d records", count)
	}
}

func TestDamageIsAMiss(t *testing.T) {
	dir := t.TempDir()
	const total = 20
	fill(dir, 0, total)
	path := segments(t, dir)[0]
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		damaged := append([]byte(nil), whole...)
		if at := random.IntN(len(whole)); round%2 == 0 {
			damaged = damaged[:at]
		} else {
			damaged[at] ^= 1 << random.IntN(8)
		}
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		held(t, dir, "a", total)
	}
}

func TestAFolderThatCannotBeWrittenHoldsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	fill(filepath.Join(file, "cache"), 0, 3)
	if count := held(t, filepath.Join(file, "cache"), "a", 3); count != 0 {
		t.Errorf("it holds %d records", count)
	}
}

func TestTheOldestFilesGoFirst(t *testing.T) {
	dir := t.TempDir()
	for name, size := range map[string]int64{"old-1" + finished: MaxBytes, "old-2" + unfinished: 1} {
		path := filepath.Join(dir, name)
		for _, err := range []error{os.WriteFile(path, nil, 0o600), os.Truncate(path, size), os.Chtimes(path, time.Time{}, time.Now().Add(-2*abandonedAfter))} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	fill(dir, 0, 1)
	if left, _ := os.ReadDir(dir); len(left) != 1 || held(t, dir, "a", 1) != 1 {
		t.Errorf("left: %v", left)
	}
}
