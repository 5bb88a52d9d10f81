package diff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func TestLayoutsThatNeedNoGit(t *testing.T) {
	for name, steps := range map[string]string{
		"detached HEAD":      "checkout --detach",
		"packed":             "gc --aggressive",
		"deltas by id":       "-c repack.useDeltaBaseOffset=false repack -adf",
		"commit graph":       "commit-graph write --reachable",
		"multi-pack index":   "repack -d; +more; repack -d; multi-pack-index write",
		"maintenance packs":  "maintenance run --task=loose-objects; prune-packed",
		"index version 4":    "update-index --index-version 4",
		"many files":         "config feature.manyFiles true; config index.skipHash true; read-tree HEAD; update-index --refresh",
		"split index":        "config splitIndex.maxPercentChange 100; update-index --split-index; rm in/e.txt; +more; update-index --chmod=+x a.txt",
		"sparse checkout":    "sparse-checkout set in",
		"sparse index":       "sparse-checkout set --sparse-index in",
		"sparse by patterns": "sparse-checkout set --no-cone /in/",
		"negative refspec":   "config remote.origin.url none; config remote.origin.fetch ^refs/heads/x",
		"display settings": "config diff.noprefix true; config color.ui always; config diff.external false; config diff.context 9;" +
			"config diff.algorithm patience; config diff.renames false; config diff.relative true; config status.showUntrackedFiles no",
	} {
		t.Run(name, func(t *testing.T) {
			r := branched(t)
			play(r, steps)
			dirty(r)
			hideGit(t)
			check(t, r, diff.Target{}, "fork", workingTree)
			check(t, r, diff.Target{Revision: "main..HEAD"}, "main", "HEAD")
		})
	}
}

func TestLayoutsThatGitReads(t *testing.T) {
	for _, format := range []string{"--object-format=sha256", "--ref-format=reftable"} {
		t.Run(format, func(t *testing.T) {
			if _, err := testrepo.New(t).Try("init", format, t.TempDir()); err != nil {
				t.Skip("the installed git cannot make this layout")
			}
			r := branched(t, format)
			check(t, dirty(r), diff.Target{}, "fork", workingTree)
			check(t, r, diff.Target{Commit: r.Git("rev-parse", "--short", "main")}, "fork", "main")
			play(r, "+lower; gc; checkout -b upper; +own")
			equal(t, "a stacked branch's trunk", load(t, r.Dir, diff.Target{}).Trunk, "topic")
			play(r, "checkout --detach")
			check(t, r, diff.Target{}, "fork", workingTree)
			hideGit(t)
			wantError(t, r.Dir, diff.Target{}, "install git")
		})
	}
}

func TestPlaces(t *testing.T) {
	r := branched(t)
	linked, relative := r.At(filepath.Join(t.TempDir(), "linked")), r.At(filepath.Join(t.TempDir(), "relative"))
	r.Git("worktree", "add", "-b", "linked", linked.Dir, "main")
	_, noRelative := r.Try("worktree", "add", "--relative-paths", "--detach", relative.Dir, "topic")
	bare, shared := r.Clone("--bare"), r.At(t.TempDir())
	r.Git("clone", "--shared", r.Dir, shared.Dir)
	separate := r.Clone("--separate-git-dir", filepath.Join(t.TempDir(), "git"))
	hideGit(t)

	equal(t, "from a subfolder", summary(load(t, r.Path("out/deep"), diff.Target{})), "modified a.txt, modified out/c.txt")
	equal(t, "from the git directory", summary(load(t, r.Path(".git/refs"), diff.Target{})), "modified a.txt, modified out/c.txt")
	equal(t, "key in a linked worktree", check(t, dirty(linked), diff.Target{}, "main", workingTree).Key, "branch/linked")
	equal(t, "common directory", open(t, linked.Dir).CommonDir(), r.Path(".git"))
	if noRelative == nil {
		check(t, dirty(relative), diff.Target{}, "fork", workingTree)
	}
	check(t, bare, diff.Target{}, "fork", "topic")
	check(t, bare, diff.Target{Revision: "topic...main"}, "fork", "main")
	wantError(t, bare.Dir, diff.Target{Staged: true}, "bare repository")
	check(t, dirty(shared), diff.Target{Revision: "origin/main"}, "fork", workingTree)
	check(t, dirty(separate), diff.Target{Revision: "origin/main"}, "fork", workingTree)
}

func TestTrackedFilesAreNeverTakenForARepository(t *testing.T) {
	r := branched(t)
	play(r, "clone --bare . fixture")
	equal(t, "while untracked", open(t, r.Path("fixture")).GitDir(), r.Path("fixture"))
	play(r, "add fixture")
	equal(t, "once tracked", open(t, r.Path("fixture")).GitDir(), r.Path(".git"))
}

func TestHookVariablesAreHonoured(t *testing.T) {
	r := dirty(branched(t))
	withIndex(t, r, r.Path(".git/next-index"), "", "read-tree", "main")
	t.Setenv("GIT_DIR", ".git")
	t.Setenv("GIT_INDEX_FILE", ".git/next-index")
	check(t, r, diff.Target{Staged: true}, "HEAD", "main")

	t.Setenv("GIT_DIR", r.Path(".git"))
	t.Setenv("GIT_WORK_TREE", r.Dir)
	t.Setenv("GIT_INDEX_FILE", "")
	equal(t, "from elsewhere", summary(load(t, t.TempDir(), diff.Target{Unstaged: true})), "modified in/b.txt")
}

func TestConflicts(t *testing.T) {
	for command, base := range map[string]string{"merge": "main", "rebase": "main"} {
		t.Run(command, func(t *testing.T) {
			r := branched(t)
			play(r, "checkout main; rm out/c.txt")
			r.Commit("Clash", files{"a.txt": strings.Replace(lines("a", 20), "a line 3\n", "clash\n", 1)})
			play(r, "checkout topic")
			if _, err := r.Try(command, "main"); err == nil {
				t.Fatal("no conflict")
			}
			hideGit(t)
			c := check(t, r, diff.Target{}, base, workingTree)
			equal(t, "key", c.Key, "branch/topic")
			equal(t, "note", c.Notes[0], "Unresolved conflicts remain in a.txt, out/c.txt.")
			if staged := summary(load(t, r.Dir, diff.Target{Staged: true})); strings.Contains(staged, "a.txt") || strings.Contains(staged, "c.txt") {
				t.Errorf("unmerged files count as staged: %s", staged)
			}
		})
	}
}

func TestShallowClones(t *testing.T) {
	origin := branched(t)
	play(origin, "checkout main")
	r := origin.Clone("--depth=1", "--no-single-branch", "--branch=topic")
	wantError(t, r.Dir, diff.Target{}, "shallow", "git fetch --unshallow")
	wantError(t, r.Dir, diff.Target{Revision: "origin/main"}, "shallow", "git fetch --unshallow")
	wantError(t, r.Dir, diff.Target{Commit: "HEAD"}, "shallow", "git fetch --unshallow")
	wantError(t, r.Dir, diff.Target{Revision: "HEAD~"}, "shallow", "git fetch --unshallow")
	check(t, r, diff.Target{Revision: "origin/main..HEAD"}, "origin/main", "HEAD")
	play(r, "fetch --deepen=1")
	check(t, dirty(r), diff.Target{}, "HEAD~", workingTree)

	single := origin.Clone("--depth=2", "--branch=topic")
	wantError(t, single.Dir, diff.Target{}, "shallow", "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'")
	wantError(t, single.Dir, diff.Target{Revision: "origin/main"}, "shallow", "git fetch --unshallow")
	play(single, "fetch --unshallow origin +refs/heads/*:refs/remotes/origin/*")
	check(t, single, diff.Target{}, "HEAD~", workingTree)
}

func TestPartialClonesFetchInOneGo(t *testing.T) {
	origin := branched(t)
	origin.Commit("More", files{"out/f.txt": "f\n", "out/g.txt": "g\n", "in/b.txt": "b\n"})
	play(origin, "checkout main; config uploadpack.allowFilter true; config uploadpack.allowAnySHA1InWant true")
	r := origin.Clone("--filter=blob:none", "--branch=topic", "--sparse")
	packs := func() int {
		found, _ := filepath.Glob(r.Path(".git/objects/pack/*.pack"))
		return len(found)
	}
	before := packs()
	c := load(t, r.Dir, diff.Target{})
	patchOf(t, c)
	equal(t, "fetches for the patch", packs()-before, 1)
	listing(t, c.Head)
	listing(t, c.Base)
	equal(t, "fetches with the files outside the checkout", packs()-before, 2)
	check(t, r, diff.Target{}, "fork", "HEAD")

	check(t, origin.Clone("--filter=tree:0", "--branch=topic"), diff.Target{}, "fork", "HEAD")

	offline := origin.Clone("--filter=blob:none", "--branch=topic")
	play(offline, "remote set-url origin "+filepath.Join(t.TempDir(), "gone"))
	wantError(t, offline.Dir, diff.Target{}, "partial clone", "origin")
}

func TestDamageGetsOneLine(t *testing.T) {
	r := branched(t)
	index, err := os.ReadFile(r.Path(".git/index"))
	must(t, err)
	for _, n := range []int{0, 11, 40, len(index) / 2} {
		must(t, os.WriteFile(r.Path(".git/index"), index[:n], 0o666))
		wantError(t, r.Dir, diff.Target{}, "cannot read the index")
	}
	check(t, r, diff.Target{Commit: "HEAD"}, "HEAD~", "HEAD") // a commit does not need it

	id := r.Git("rev-parse", "main:later.txt")
	r.Remove(".git/objects/" + id[:2] + "/" + id[2:])
	if _, err := change.ReadFile(load(t, r.Dir, diff.Target{Commit: "main"}).Head, "later.txt"); err == nil || !strings.Contains(err.Error(), "git fsck") {
		t.Errorf("reading a lost blob: %v", err)
	}
}
