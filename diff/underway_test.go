package diff_test

import (
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

func TestHalfDoneCommandsShowOnlyTheBranchsChanges(t *testing.T) {
	const own = "modified a.txt, modified out/c.txt"
	for name, c := range map[string]struct {
		before, stops string
		target        diff.Target
		files, note   string
	}{
		"merge":                           {before: "merge --no-commit main", files: own},
		"merge, against a revision":       {before: "merge --no-commit main", target: diff.Target{Revision: "main"}, files: own},
		"merge, staged":                   {before: "merge --no-commit main", target: diff.Target{Staged: true}, files: "added later.txt", note: "A merge is under way"},
		"merge of another branch":         {before: "checkout -b side fork; +side; checkout topic; merge --no-commit side", files: own + ", added side"},
		"rebase onto another branch":      {before: "checkout -b side main; +side; checkout topic", stops: "rebase --exec false side", files: own, note: "A rebase is under way"},
		"rebase that has applied nothing": {stops: "-c sequence.editor=echo>$1\tbreak\t# rebase -i main", note: "A rebase is under way"},
		"cherry-pick": {
			before: "checkout -b side fork; rm a.txt; commit -m Drop; checkout topic", stops: "cherry-pick side", files: own, note: "A cherry-pick is under way",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := branched(t)
			if play(r, c.before); c.stops != "" {
				_, _ = r.Try(strings.Split(c.stops, " ")...)
			}
			got := load(t, r.Dir, c.target)
			equal(t, "files", summary(got), c.files)
			if notes := strings.Join(got.Notes, " "); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("notes %q, want %q", notes, c.note)
			}
		})
	}
}

func TestAStashShowsItsUntrackedFiles(t *testing.T) {
	r := dirty(branched(t))
	play(r, "stash -u")
	c := load(t, r.Dir, diff.Target{Commit: "stash@{0}"})
	equal(t, "files", summary(c), "modified in/b.txt, added in/new/untracked.txt, added in/staged.txt")
	equal(t, "still untracked", c.Origins.Untracked("in/new/untracked.txt"), true)
	notes := load(t, r.Dir, diff.Target{Revision: "HEAD..stash"}).Notes
	equal(t, "a range names them", strings.Contains(strings.Join(notes, " "), "in/new/untracked.txt"), true)

	play(r, "checkout -b one; +one; checkout -b two topic; +two; checkout topic; +three; merge one two")
	equal(t, "an octopus merge", summary(load(t, r.Dir, diff.Target{Commit: "HEAD"})), "added one, added two")
}

func TestEditsInASubmoduleAreNamed(t *testing.T) {
	r, origin := testrepo.New(t), testrepo.New(t)
	play(origin, "+one")
	play(r, "clone "+origin.Dir+" sub; +start")
	sub := r.At(r.Path("sub"))
	named := func(target diff.Target) bool {
		return strings.Contains(strings.Join(load(t, r.Dir, target).Notes, " "), "submodule sub")
	}
	equal(t, "clean", named(diff.Target{}), false)
	sub.Write(files{"two": "new\n"})
	equal(t, "untracked", named(diff.Target{}), true)
	play(sub, "add two")
	equal(t, "staged", named(diff.Target{Unstaged: true}), true)
	equal(t, "outside the paths", named(diff.Target{Paths: []string{"start"}}), false)
	equal(t, "in a commit", named(diff.Target{Commit: "HEAD"}), false)
}
