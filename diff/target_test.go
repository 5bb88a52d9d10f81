package diff_test

import (
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

func TestTargetsNeedNoGit(t *testing.T) {
	r := dirty(branched(t))
	hideGit(t)
	for _, c := range []struct {
		name       string
		target     diff.Target
		base, head string
		key, title string
	}{
		{"default", diff.Target{}, "fork", workingTree, "branch/topic", "working tree vs merge base with main ("},
		{"revision", diff.Target{Revision: "main"}, "fork", workingTree, "branch/topic", "working tree vs merge base with main ("},
		{"HEAD", diff.Target{Revision: "HEAD"}, "HEAD", workingTree, "branch/topic", "working tree vs HEAD ("},
		{"two dots", diff.Target{Revision: "main..topic"}, "main", "topic", "branch/topic", ") vs main ("},
		{"three dots", diff.Target{Revision: "topic...main"}, "fork", "main", "branch/main", ") vs merge base with topic ("},
		{"open range", diff.Target{Revision: "main..."}, "fork", "HEAD", "branch/topic", "HEAD ("},
		{"commit", diff.Target{Commit: "fork"}, "fork~", "fork", "commit/", " vs its parent ("},
		{"root commit", diff.Target{Commit: "HEAD~2"}, emptyTree, "HEAD~2", "commit/", " vs the empty tree"},
		{"one commit, as a range", diff.Target{Revision: "fork^!"}, "fork~", "fork", "commit/", " vs its parent ("},
		{"trees", diff.Target{Revision: "main^{tree}..topic^{tree}"}, "main", "topic", "", " vs main^{tree} ("},
		{"from the empty tree", diff.Target{Revision: "4b825dc..topic"}, emptyTree, "topic", "branch/topic", " vs the empty tree"},
		{"all files", diff.Target{Revision: "4b825dc"}, emptyTree, workingTree, "branch/topic", " vs the empty tree"},
		{"all that is staged", diff.Target{Staged: true, Revision: "4b825dc"}, emptyTree, theIndex, "branch/topic", " vs the empty tree"},
		{"staged", diff.Target{Staged: true}, "HEAD", theIndex, "branch/topic", "staged changes vs HEAD ("},
		{"staged since", diff.Target{Staged: true, Revision: "main"}, "main", theIndex, "branch/topic", "staged changes vs main ("},
		{"unstaged", diff.Target{Unstaged: true}, theIndex, trackedTree, "branch/topic", "working tree vs the index"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := check(t, r, c.target, c.base, c.head)
			if !strings.HasPrefix(got.Key, c.key) || !strings.Contains(got.Title, c.title) {
				t.Errorf("key %q and title %q, want %q and %q", got.Key, got.Title, c.key, c.title)
			}
		})
	}
}

func TestRevisionsResolveAsInGit(t *testing.T) {
	r := branched(t)
	r.Git("branch", "--set-upstream-to", "main")
	r.Git("merge", "-q", "--no-edit", "main")
	r.Git("repack", "-adq")
	r.Git("pack-refs", "--all")
	id := r.Commit("Loose", files{"loose.txt": "loose\n"})
	resolves := func(revisions ...string) {
		for _, rev := range revisions {
			equal(t, rev, load(t, r.Dir, diff.Target{Commit: rev}).HeadCommit+"\n", r.Git("log", "-1", "--format=%H%n", rev, "--"))
		}
	}
	resolves(":/Move on", "HEAD^{/Work}") // left to git
	check(t, r, diff.Target{Commit: "HEAD~"}, "HEAD~2", "HEAD~")
	hideGit(t)
	resolves("@", "HEAD^", "HEAD~^2", "HEAD^^^", "topic~3", "fork^{}", "fork^0", "heads/main", "refs/tags/fork", id, id[:5],
		strings.ToUpper(r.Git("rev-parse", "--short", "main")), "@{u}", "topic@{upstream}~", "HEAD@{1}", "topic@{2}", "@{-1}", "ORIG_HEAD")
}

func TestReplacedCommitsAreHonoured(t *testing.T) {
	r := branched(t)
	r.Git("replace", "--graft", "topic", "main")
	hideGit(t)
	check(t, r, diff.Target{}, "main", workingTree)
}

func TestBadTargetsGetARemedy(t *testing.T) {
	r := branched(t)
	r.Git("update-ref", "refs/remotes/origin/feature", "HEAD")
	r.Git("branch", "island", r.Git("commit-tree", "-m", "Island", "HEAD^{tree}"))
	for rev, want := range map[string]string{
		"mian":         `no revision named "mian"; did you mean "main"?`,
		"master":       `did you mean "main"?`,
		"topci...main": `"topci"; did you mean "topic"?`,
		"feature":      `did you mean "origin/feature"?`,
		"a.txt":        "write `-- a.txt`",
		"HEAD~9":       "no such parent",
		"zzzzzz":       "git branch --all",
		"HEAD^{tree}":  "is a tree, not a commit",
		"--output=x":   "no revision named",
		"@{u}":         "tracks none",
		"island":       "shares no history",
	} {
		wantError(t, r.Dir, diff.Target{Revision: rev}, want)
	}
	wantError(t, r.Dir, diff.Target{Staged: true, Commit: "HEAD"}, "more than one change")
	wantError(t, r.Dir, diff.Target{Paths: []string{"../x"}}, "outside the repository")
}

func TestPathsNarrowAsInGit(t *testing.T) {
	r := dirty(branched(t))
	r.Commit("More", files{"in/[x].txt": "x\n", "inner.md": "inner\n"})
	for _, dir := range []string{"", "in"} {
		for _, paths := range [][]string{{"."}, {"in"}, {"in/"}, {"*.txt"}, {"b.txt", "new"}, {":/out"}, {":!*.txt"}, {".", ":^new"},
			{":(glob)*.txt"}, {":(icase,top)A.TXT"}, {":(literal)[x].txt"}, {r.Path("out")}, {"nothing"}} {
			c := load(t, r.Path(dir), diff.Target{Paths: paths})
			var got []string
			for _, f := range c.Files {
				got = append(got, f.Path)
			}
			want := r.At(r.Path(dir)).Git(append([]string{"diff", "--name-only", "fork", "--"}, paths...)...)
			equal(t, dir+": "+strings.Join(paths, " "), strings.Join(got, "\n"), want)
			if _, ok := c.Head.Lookup("out/deep/d.txt"); !ok {
				t.Error("the paths narrowed the snapshot")
			}
		}
	}
}

func TestNothingPendingShowsTheLastCommit(t *testing.T) {
	r := branched(t)
	r.Git("checkout", "-q", "main")
	c := check(t, r, diff.Target{}, "HEAD~", "HEAD")
	equal(t, "notes", strings.Join(c.Notes, " "), "Nothing differs from main, so the last commit is shown.")
	check(t, r, diff.Target{KeepEmpty: true}, "HEAD", "HEAD")
}

func TestUnbornBranch(t *testing.T) {
	r := testrepo.New(t)
	hideGit(t)
	check(t, r, diff.Target{}, emptyTree, emptyTree)
	dirty(r)
	check(t, r, diff.Target{}, emptyTree, workingTree)
	check(t, r, diff.Target{Staged: true}, emptyTree, theIndex)
	wantError(t, r.Dir, diff.Target{Commit: "HEAD"}, "no commit yet")
}

func TestCommitsComeOldestFirst(t *testing.T) {
	r := branched(t)
	r.Git("merge", "-q", "-m", "Catch up", "main")
	r.Commit("Finish\n\nBecause.", nil)
	commits, err := load(t, r.Dir, diff.Target{}).Commits()
	must(t, err)
	var got []string
	for _, c := range commits {
		got = append(got, c.Author+": "+c.Subject+"/"+c.Body)
	}
	equal(t, "commits", strings.Join(got, ", "), "Ada: Work/, Ada: Catch up/, Ada: Finish/Because.")
}
