package diff_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

// changedLines counts the added and deleted lines of a patch.
func changedLines(patch string) (n int) {
	inHunk := false
	for line := range strings.Lines(patch) {
		if inHunk = strings.HasPrefix(line, "@@ -") || inHunk && !strings.HasPrefix(line, "diff --git "); inHunk && (line[0] == '+' || line[0] == '-') {
			n++
		}
	}
	return n
}

// checkHistory holds a repository's last commits to git: each patch must rebuild its commit, and all
// together may have 1.05 times the changed lines of git's.
func checkHistory(t *testing.T, r *testrepo.Repo, commits int) {
	repo := open(t, r.Dir)
	var ours, theirs, identical, total int
	for id := range strings.FieldsSeq(r.Git("rev-list", fmt.Sprint("-", commits), "HEAD")) {
		c, err := repo.Load(t.Context(), diff.Target{Commit: id})
		must(t, err)
		base := c.BaseCommit
		if base == "" {
			base = treeOf(t, r, emptyTree)
		}
		patch, want := patchOf(t, c), gitPatch(t, r, base, id)
		equal(t, "tree after applying "+id, applied(t, r, base, patch), treeOf(t, r, id))
		ours, theirs, total = ours+changedLines(patch), theirs+changedLines(want), total+1
		if withoutData(patch) == withoutData(want) {
			identical++
		} else {
			t.Logf("%s: %d changed lines, and git has %d", id, changedLines(patch), changedLines(want))
		}
	}
	t.Logf("%d of %d patches are the same as git's; %d changed lines, and git has %d", identical, total, ours, theirs)
	if ours*100 > theirs*105 {
		t.Errorf("%d changed lines are more than 1.05 times git's %d", ours, theirs)
	}
}

// TestRealHistories checks the repositories that RIPPLE_TEST_REPOS lists, as PATH lists folders.
func TestRealHistories(t *testing.T) {
	dirs := filepath.SplitList(os.Getenv("RIPPLE_TEST_REPOS"))
	if len(dirs) == 0 {
		t.Skip("set RIPPLE_TEST_REPOS to check real repositories")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			r := testrepo.New(t)
			r.Git("clone", "--quiet", "--shared", "--bare", dir, "clone")
			checkHistory(t, r.At(r.Path("clone")), 200)
		})
	}
}

// grower makes random edits to a working tree.
type grower struct {
	*rand.Rand
	repo  *testrepo.Repo
	files map[string][]string
}

func (g *grower) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *grower) someLines(most int) (lines []string) {
	for range g.IntN(most + 1) {
		unique := fmt.Sprint("line ", g.IntN(1000))
		lines = append(lines, g.pick("", "", "\t", "    ")+g.pick("", "}", "{", "return", "-- x", "caf\xe9", unique, unique, unique)+g.pick("\n", "\n", "\n", "\r\n"))
	}
	return lines
}

func (g *grower) newPath() string {
	return g.pick("", "a/", "a/b/", "a.b/", "a b/", "é/") + g.pick("x", "y.go", "z z", "世") + fmt.Sprint(g.IntN(4))
}

func (g *grower) step(t *testing.T) {
	path := g.newPath()
	if known := slices.Sorted(maps.Keys(g.files)); len(known) > 8 {
		path = g.pick(known...)
	}
	content := g.files[path]
	switch g.IntN(8) {
	case 0:
		g.repo.Remove(path)
		delete(g.files, path)
		return
	case 1:
		g.repo.Remove(path)
		delete(g.files, path)
		path = g.newPath()
	case 2:
		path, content = g.newPath(), g.someLines(60)
	}
	for range g.IntN(5) {
		at := g.IntN(len(content) + 1)
		content = slices.Concat(content[:at], g.someLines(6), content[min(at+g.IntN(4), len(content)):])
	}
	g.files[path] = content
	g.repo.Write(files{path: strings.Join(content, "") + g.pick("", "", "", "", "", "", "no newline", "\x00")})
	must(t, os.Chmod(g.repo.Path(path), []os.FileMode{0o644, 0o644, 0o644, 0o755}[g.IntN(4)]))
}

func TestGeneratedTrees(t *testing.T) {
	g := grower{rand.New(rand.NewPCG(3, 0)), testrepo.New(t), map[string][]string{}}
	const commits = 25
	for i := range commits {
		for step := range 10 {
			if g.step(t); step == 4 {
				g.repo.Git("add", "--all")
			}
		}
		c := load(t, g.repo.Dir, diff.Target{Revision: "HEAD"})
		patch, head := patchOf(t, c), listing(t, c.Head)
		// The patch, read back, gives the same two sides.
		again := load(t, g.repo.Dir, diff.Target{Patch: []byte(patch)})
		equal(t, "base under the patch", listing(t, again.Base), listing(t, c.Base))
		g.repo.Commit(fmt.Sprint("Step ", i), nil)
		equal(t, "working tree", head, g.repo.Git("ls-tree", "-rz", "HEAD"))
	}
	g.repo.Git("gc", "--quiet")
	checkHistory(t, g.repo, commits)
}

func TestMergeBasesOfGeneratedGraphs(t *testing.T) {
	random, r := rand.New(rand.NewPCG(5, 0)), testrepo.New(t)
	const commits = 60
	var script strings.Builder
	for i := 1; i <= commits; i++ { // the clock runs forward, with ties and slips
		fmt.Fprintf(&script, "commit refs/heads/c%d\nmark :%[1]d\ncommitter A <a@example.com> %d +0000\ndata 3\n%03[1]d\n", i, 1000+i/2-random.IntN(3))
		for _, word := range []string{"from", "merge"}[:min(i-1, 1+random.IntN(2))] {
			fmt.Fprintf(&script, "%s :%d\n", word, max(i-1-random.IntN(8), 1))
		}
	}
	withIndex(t, r, "unused", script.String(), "fast-import", "--quiet")
	repo := open(t, r.Dir)
	for range 60 {
		a, b := fmt.Sprint("c", 1+random.IntN(commits)), fmt.Sprint("c", 1+random.IntN(commits))
		c, err := repo.Load(t.Context(), diff.Target{Revision: a + "..." + b})
		must(t, err)
		equal(t, "merge base of "+a+" and "+b, c.BaseCommit, r.Git("merge-base", a, b))
	}
}
