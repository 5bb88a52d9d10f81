package diff_test

import (
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

// play runs steps separated by semicolons. "+name" commits a new file; all else is a git command.
func play(r *testrepo.Repo, steps string) {
	for step := range strings.SplitSeq(steps, ";") {
		if name, ok := strings.CutPrefix(strings.TrimSpace(step), "+"); ok {
			r.Commit("Add "+name, files{name: lines(name, 3)})
		} else if args := strings.Fields(step); len(args) > 0 {
			r.Git(args...)
		}
	}
}

func TestTheBaseIsTheRealParent(t *testing.T) {
	const stack = "checkout -b lower; +lower; checkout -b upper; +own;"
	for _, c := range []struct{ name, origin, clone, trunk string }{
		{"cut from the trunk", "", "checkout -b topic; +own", "main"},
		{"unpushed commits on the trunk", "", "+own", "origin/main"},
		{"cut from a trunk with unpushed commits", "", "+unpushed; checkout -b topic; +own", "main"},
		{"trunk called master", "branch -m master", "checkout --detach; +own", "origin/master"},
		{"trunk only on the remote", "branch -m develop", "checkout --detach; branch -D develop; remote set-head origin -d; +own", "origin/develop"},
		{"local trunk with no remote", "branch -m trunk", "remote remove origin; checkout --detach; +own", "trunk"},
		{"fork", "", "+up; update-ref refs/remotes/upstream/main HEAD; symbolic-ref refs/remotes/upstream/HEAD refs/remotes/upstream/main; +own", "upstream/main"},
		{"stacked", "", stack, "lower"},
		{"stacked, by switch", "", "switch -c lower; +lower; switch main; switch -c upper lower; +own", "lower"},
		{"stacked, by branch", "", "switch -c lower; +lower; branch upper; switch upper; +own", "lower"},
		{"stacked, and the parent moved on", "", stack + "checkout lower; +more; checkout upper", "lower"},
		{"stacked, and renamed", "", stack + "branch -m better", "lower"},
		{"stacked, and pushed", "", stack + "push -u origin upper", "lower"},
		{"stacked, by its tracking branch alone", "", stack + "reflog expire --expire=all --all; branch -u lower", "lower"},
		{"stacked, and the parent is left on the remote", "", stack + "push origin lower; branch -D lower", "origin/lower"},
		{"stacked, and the parent was merged", "", stack + "checkout main; merge lower; +next; push; checkout upper; rebase origin/main", "origin/main"},
		{"stacked, then moved to the trunk", "", stack + "rebase --onto main lower", "main"},
		{"rebased onto another branch", "", "checkout -b lower; +lower; checkout -b upper main; +own; rebase lower", "lower"},
		{"cut from develop", "checkout -b develop; +dev; checkout main", "checkout develop; checkout -b topic; +own", "develop"},
		{"cut from a remote's develop", "checkout -b develop; +dev; checkout main", "checkout --no-track -b topic origin/develop; +own", "origin/develop"},
		{"cut from a detached develop", "checkout -b develop; +dev; checkout main", "checkout origin/develop; checkout -b topic; +own", "origin/develop"},
		{"its remote copy is no parent", "checkout -b topic; +own; checkout main", "checkout topic", "origin/main"},
		{"its copy under another name is no parent", "", "checkout -b topic; +own; push -u origin topic:ada/wip; commit --allow-empty -m More", "main"},
		{"a backup is no parent", "", "checkout -b topic; +own; branch backup; checkout backup; checkout topic; commit --allow-empty -m More", "main"},
		{"a backup that was rebased onto is no parent", "", "checkout -b topic; +own; branch backup; commit --allow-empty -m More; rebase -f backup", "main"},
		{"a namesake that was deleted is no parent", "", stack + "checkout main; branch -D upper; checkout -b upper; +own", "main"},
	} {
		t.Run(c.name, func(t *testing.T) {
			origin := testrepo.New(t)
			play(origin, "+start; config receive.denyCurrentBranch ignore;"+c.origin)
			r := origin.Clone()
			play(r, c.clone)
			hideGit(t)
			got := load(t, r.Dir, diff.Target{})
			equal(t, "trunk", got.Trunk, c.trunk)
			equal(t, "files", summary(got), "added own")
		})
	}
}

func TestAPickedBaseIsRememberedForItsBranch(t *testing.T) {
	r := branched(t)
	play(r, "branch other; +own; branch second main")
	repo := open(t, r.Dir)
	bases, err := repo.Bases(t.Context())
	must(t, err)
	equal(t, "bases", strings.Join(bases, " "), "main other second")

	must(t, repo.RememberBase(t.Context(), "other"))
	equal(t, "files", summary(load(t, r.Dir, diff.Target{})), "added own")
	play(r, "checkout second; +second")
	equal(t, "another branch's trunk", load(t, r.Dir, diff.Target{}).Trunk, "main")
	play(r, "checkout topic; branch -D other")
	equal(t, "trunk once the pick is gone", load(t, r.Dir, diff.Target{}).Trunk, "main")

	must(t, repo.RememberBase(t.Context(), "HEAD~"))
	play(r, "+more")
	equal(t, "files since a picked commit", summary(load(t, r.Dir, diff.Target{})), "added more, added own")
	must(t, repo.RememberBase(t.Context(), ""))
	equal(t, "trunk once forgotten", load(t, r.Dir, diff.Target{}).Trunk, "main")
	if repo.RememberBase(t.Context(), "mian") == nil {
		t.Error("an unknown base was remembered")
	}
}
