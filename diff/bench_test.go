package diff_test

import (
	"io"
	"os"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
)

// benchRepo names the repository, with a change pending, that RIPPLE_BENCH_REPO points at.
func benchRepo(b *testing.B) string {
	dir := os.Getenv("RIPPLE_BENCH_REPO")
	if dir == "" {
		b.Skip("set RIPPLE_BENCH_REPO to a repository")
	}
	b.ReportAllocs()
	return dir
}

func BenchmarkPatch(b *testing.B) {
	dir := benchRepo(b)
	for b.Loop() {
		must(b, diff.WritePatch(b.Context(), io.Discard, load(b, dir, diff.Target{})))
	}
}

// BenchmarkFirstHunk measures what the explorer waits for before its first frame.
func BenchmarkFirstHunk(b *testing.B) {
	dir := benchRepo(b)
	for b.Loop() {
		_, err := load(b, dir, diff.Target{Quick: true}).Files[0].Diff()
		must(b, err)
	}
}

// BenchmarkReadAll reads a whole snapshot on one core, as a search for callers may.
func BenchmarkReadAll(b *testing.B) {
	dir := benchRepo(b)
	for name, s := range map[string]change.Snapshot{
		"base":   load(b, dir, diff.Target{}).Base,
		"commit": load(b, dir, diff.Target{Commit: "HEAD"}).Head,
		"packed": load(b, open(b, dir).GitDir(), diff.Target{Commit: "HEAD"}).Head,
	} {
		b.Run(name, func(b *testing.B) {
			var buf []byte
			for b.Loop() {
				entries, err := s.Entries()
				for i := 0; err == nil && i < len(entries); i++ {
					buf, err = s.Read(entries[i], buf)
				}
				must(b, err)
			}
		})
	}
}
