package diff_test

import (
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func subjects(commits []change.Commit) string {
	var all []string
	for _, c := range commits {
		all = append(all, c.Subject)
	}
	return strings.Join(all, ",")
}

func TestThePastOfLines(t *testing.T) {
	r, text := testrepo.New(t), lines("f", 20)
	r.Commit("Start", files{"old": text, "dir/other": "1\n"})
	play(r, "checkout -b side")
	r.Commit("Side", files{"old": edit(text, 12)})
	play(r, "checkout main")
	r.Commit("Early", files{"old": edit(text, 10), "dir/other": "2\n"})
	play(r, "merge -m Merge side; mv old new")
	text = "top\n" + edit(edit(text, 10), 12)
	r.Commit("Rename", files{"new": text})
	text = strings.Replace(text, "10, edited", "10, again", 1)
	r.Commit("Late", files{"new": text})
	r.Write(files{"new": edit(text, 11)})
	play(r, "add new")
	hideGit(t)
	repo, c := open(t, r.Dir), load(t, r.Dir, diff.Target{Unstaged: true})

	blamed, err := repo.Blame(t.Context(), c, "new", 10, 13)
	must(t, err)
	equal(t, "blame", subjects(blamed), "Start,Late,,Side")
	history, err := repo.LineHistory(t.Context(), c, "new", 10, 11, 10)
	must(t, err)
	equal(t, "history", subjects(history), "Late,Early,Start")
}

func TestMergeWithTrunk(t *testing.T) {
	r := testrepo.New(t)
	text := func(name string, edited ...int) string {
		text := lines(name, 20)
		for _, line := range edited {
			text = edit(text, line)
		}
		return text
	}
	start := files{}
	for _, name := range []string{"both", "same", "touching", "we move", "they move", "they delete", "we delete"} {
		start[name] = text(name)
	}
	r.Commit("Start", start)
	play(r, "checkout -b topic")
	r.Remove("we move", "we delete")
	r.Commit("Ours", files{"both": text("both", 2), "same": text("same", 5), "touching": text("touching", 5), "ours": "ours\n", "clash": "ours\n",
		"moved by us": text("we move", 1), "they move": text("they move", 1), "they delete": text("they delete", 1)})
	repo := open(t, r.Dir)
	if merged, _, err := repo.MergeWithTrunk(t.Context(), load(t, r.Dir, diff.Target{})); merged != nil || err != nil {
		t.Errorf("a merge with a trunk that has not moved: %v", err)
	}
	play(r, "checkout main")
	r.Remove("they move", "they delete")
	r.Commit("Theirs", files{"both": text("both", 18), "same": text("same", 5), "touching": text("touching", 6), "theirs": "theirs\n",
		"clash": "theirs\n", "we move": text("we move", 9), "moved by them": text("they move", 9)})
	play(r, "checkout topic")
	r.Write(files{"both": text("both", 2, 9)})

	merged, conflicts, err := repo.MergeWithTrunk(t.Context(), load(t, r.Dir, diff.Target{}))
	must(t, err)
	equal(t, "conflicts", strings.Join(conflicts, ", "), "clash, they delete, touching")
	equal(t, "files", summary(merged), "modified both, modified moved by them, renamed moved by us, added ours, deleted we delete")
	equal(t, "base", listing(t, merged.Base), r.Git("ls-tree", "-rz", "main"))
	for path, want := range (files{"both": text("both", 2, 9, 18), "moved by us": text("we move", 1, 9),
		"moved by them": text("they move", 1, 9), "touching": text("touching", 6), "theirs": "theirs\n"}) {
		got, err := change.ReadFile(merged.Head, path)
		must(t, err)
		equal(t, path, string(got), want)
	}
}
