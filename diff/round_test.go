package diff_test

import (
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func changedText(t *testing.T, c *change.Change) string {
	var changed []string
	for line := range strings.Lines(patchOf(t, c)) {
		if strings.ContainsAny(line[:1], "+-") && !strings.HasPrefix(line, "+++") && !strings.HasPrefix(line, "---") {
			changed = append(changed, strings.TrimSpace(line))
		}
	}
	return strings.Join(changed, " ")
}

func TestWhatIsNewSinceARound(t *testing.T) {
	const start = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(start) }
	onTrunk := func(r *testrepo.Repo, move func()) {
		r.Git("switch", "-q", "main")
		move()
		r.Commit("Trunk", nil)
		r.Git("switch", "-q", "topic")
	}
	editTrunk := func(r *testrepo.Repo) {
		onTrunk(r, func() { r.Write(testrepo.Files{"f": with("e", "E"), "other": "x\n"}) })
	}
	for name, c := range map[string]struct {
		then func(r *testrepo.Repo)
		want string
	}{
		"nothing":          {func(*testrepo.Repo) {}, ""},
		"a rebase":         {func(r *testrepo.Repo) { editTrunk(r); r.Git("rebase", "-q", "main") }, ""},
		"a merge":          {func(r *testrepo.Repo) { editTrunk(r); r.Git("merge", "-q", "--no-edit", "main") }, ""},
		"a withdrawn hunk": {func(r *testrepo.Repo) { r.Commit("Less", testrepo.Files{"f": with("a", "A")}) }, "-J +j"},
		"all withdrawn":    {func(r *testrepo.Repo) { editTrunk(r); r.Git("reset", "-q", "--hard", "main") }, "-A +a -J +j -n"},
		"a rename on the trunk, and an edit": {func(r *testrepo.Repo) {
			onTrunk(r, func() { r.Git("mv", "f", "g") })
			r.Git("rebase", "-q", "main")
			r.Write(testrepo.Files{"g": with("a", "A", "j", "JJ")})
		}, "-J +JJ"},
		"a rebase that overwrites the trunk": {func(r *testrepo.Repo) {
			onTrunk(r, func() { r.Write(testrepo.Files{"f": with("a", "fix")}) })
			r.Git("rebase", "-q", "-X", "theirs", "main")
		}, "-fix +A"},
		"an amend, with the old commit pruned": {func(r *testrepo.Repo) {
			editTrunk(r)
			r.Git("rebase", "-q", "main")
			r.Write(testrepo.Files{"new": "N\n"})
			r.Git("commit", "-qam", "Again", "--amend")
			r.Git("reflog", "expire", "--expire=now", "--all")
			r.Git("gc", "-q", "--prune=now")
		}, "-n +N"},
	} {
		t.Run(name, func(t *testing.T) {
			r := testrepo.New(t)
			r.Commit("Start", testrepo.Files{"f": start})
			r.Git("switch", "-q", "-c", "topic")
			r.Commit("Work", testrepo.Files{"f": with("a", "A", "j", "J"), "new": "n\n"})
			round := load(t, r.Dir, diff.Target{}).Rounds.Capture(1 << 20)
			c.then(r)
			since, err := load(t, r.Dir, diff.Target{}).Rounds.Since(t.Context(), round)
			must(t, err)
			equal(t, "the new lines", changedText(t, since), c.want)
		})
	}
}

func TestCommitsOnALoneTrunkAreNew(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", testrepo.Files{"f": "a\n"})
	r.Write(testrepo.Files{"f": "b\n"})
	round := load(t, r.Dir, diff.Target{}).Rounds.Capture(1 << 20)
	r.Commit("Reviewed, and more", testrepo.Files{"g": "c\n"})
	r.Commit("Yet more", testrepo.Files{"h": "d\n"})
	since, err := load(t, r.Dir, diff.Target{}).Rounds.Since(t.Context(), round)
	must(t, err)
	equal(t, "the new lines", changedText(t, since), "+c +d")
}

func TestWhatARoundCouldNotKeepIsNamed(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", testrepo.Files{"f": "a\n"})
	r.Write(testrepo.Files{"big": "0123456789\n", "same": "9876543210\n", "small": "s\n"})
	round := load(t, r.Dir, diff.Target{}).Rounds.Capture(5)
	equal(t, "the files kept", len(round.Content), 1)
	r.Write(testrepo.Files{"big": "other\n", "small": "t\n"})
	since, err := load(t, r.Dir, diff.Target{}).Rounds.Since(t.Context(), round)
	must(t, err)
	equal(t, "the new lines", changedText(t, since), "+other -s +t")
	equal(t, "the note names it", strings.HasSuffix(strings.Join(since.Notes, ""), "with the base: big."), true)
}
