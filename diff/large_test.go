package diff_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func TestLargeFilesHaveTheirLineEndingsConvertedAsGitDoes(t *testing.T) {
	r := branched(t)
	text := strings.Repeat("a\r\n", change.MaxSize/3+1) // so some CRLFs straddle the pieces that are read
	r.Write(files{".gitattributes": "* text=auto\n*.txt text\n", "text": text, "binary": text + "\x00", "lone": text + "\r", "forced.txt": text + "\r"})
	c := load(t, r.Dir, diff.Target{Revision: "HEAD"})
	equal(t, "files", len(c.Files), 5)
	for _, f := range c.Files {
		equal(t, f.Path, fmt.Sprintf("%x", f.New.ID), r.Git("hash-object", f.Path))
	}
}

// withDump returns a repository with an untracked file of zeros, under `* text=auto`.
func withDump(t testing.TB, size int64) *testrepo.Repo {
	r := testrepo.New(t)
	r.Commit("Start", files{".gitattributes": "* text=auto\n"})
	r.Write(files{"dump.sql": ""})
	must(t, os.Truncate(r.Path("dump.sql"), size))
	return r
}

func TestAHugeFileIsListedAndNeverRead(t *testing.T) {
	r := withDump(t, change.MaxRead+1)
	c := load(t, r.Dir, diff.Target{})
	d, err := c.Files[0].Diff()
	must(t, err)
	equal(t, "too large", d.TooLarge, true)
	_, err = change.ReadFile(c.Head, "dump.sql")
	equal(t, "reading is refused", errors.Is(err, change.ErrTooLarge), true)
	var patch strings.Builder
	err = diff.WritePatch(t.Context(), &patch, c)
	equal(t, "its patch is refused", errors.Is(err, change.ErrTooLarge) && patch.Len() == 0, true)
}

func TestAPatchOfTooManyLinesIsRefused(t *testing.T) {
	wantError(t, branched(t).Dir, diff.Target{Patch: []byte(strings.Repeat("\n", 2_000_001))}, "2 million lines")
}

// BenchmarkGrowth runs each job at one and ten times its size.
func BenchmarkGrowth(b *testing.B) {
	added := func(b *testing.B, lines int) *testrepo.Repo {
		r := testrepo.New(b)
		r.Write(files{"rows.csv": strings.Repeat("1,2,3,4,5,6,7,8,9\n", lines)})
		return r
	}
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("dump/%dMB", 100*scale), func(b *testing.B) {
			r := withDump(b, int64(scale)*100<<20)
			for b.Loop() {
				load(b, r.Dir, diff.Target{})
			}
		})
		b.Run(fmt.Sprintf("write patch/%d", 150_000*scale), func(b *testing.B) {
			r := added(b, 150_000*scale)
			for b.Loop() {
				must(b, diff.WritePatch(b.Context(), io.Discard, load(b, r.Dir, diff.Target{})))
			}
		})
		b.Run(fmt.Sprintf("read patch/%d", 150_000*scale), func(b *testing.B) {
			r := added(b, 150_000*scale)
			patch := []byte(patchOf(b, load(b, r.Dir, diff.Target{})))
			r.Remove("rows.csv")
			for b.Loop() {
				load(b, r.Dir, diff.Target{Patch: patch})
			}
		})
	}
}
