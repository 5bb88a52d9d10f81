package explorer

import (
	"fmt"
	"testing"

	"ripple/internal/testkit/testrepo"
)

// renaming has a rename in four files, and a feature whose two files lie on either side of them.
func renaming(t *testing.T) *testrepo.Repo {
	side := func(name, rate string) testrepo.Files {
		files := testrepo.Files{
			"fee.py": fmt.Sprintf("def %s(n):\n    return n * 2\n", name),
			"a.py":   "import z\ndef total():\n    return z.rate() + " + rate + "\n",
			"z.py":   "def rate():\n    return " + rate + "0\n",
		}
		for i := range 3 {
			files[fmt.Sprintf("u%d.py", i)] = fmt.Sprintf("import fee\ndef use():\n    return fee.%s(%d)\n", name, i)
		}
		return files
	}
	repo := testrepo.New(t)
	repo.Commit("Start", side("fee", "1"))
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit("Charge more", side("charge", "2"))
	return repo
}

func TestGoingByChapter(t *testing.T) {
	u := explore(t, renaming(t), 100, 30)
	u.press("J").isAt("z.py", 2).sees("Chapter 1/2, hunk 1/2")
	u.press("]").isAt("a.py", 3)
	u.press("J").isAt("fee.py", 1).sees("Rename fee to charge", "* marks all as viewed")
	u.press("J").sees("This is the last chapter.")
	u.press("H", "space").isAt("a.py", 3)
	u.press("}", "]").isAt("u0.py", 3)
	u.press("#").sees("Chapters", "mechanical, 4 files").press("rate", "enter").sees("Chapter 1/2")
}

func TestOneKeyMarksAChapterAndOneTakesItBack(t *testing.T) {
	repo := renaming(t)
	viewed := func(u user, want int) {
		t.Helper()
		if got, _ := u.change.Progress(); got != want {
			t.Fatalf("%d hunks are viewed, not %d:\n%s", got, want, u.text())
		}
	}
	u := explore(t, repo, 100, 30).press("J", "J", "*").isAt("z.py", 2)
	viewed(u, 4)
	viewed(explore(t, repo, 100, 30), 4)
	viewed(u.press("u"), 0)
}

func TestTheOverviewOpensOnTheBriefing(t *testing.T) {
	u := explore(t, renaming(t), 80, 24).press("o")
	u.sees("Charge more", "Chapters", "2. Rename fee to charge (mechanical, 4 files)", "Start here")
	u.press("enter").isAt("z.py", 2).sees("Chapter 1/2")
}
