package diff_test

import (
	"bytes"
	"fmt"
	"mime/quotedprintable"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

// series returns a repository whose last two commits touch files in every way that a patch can spell.
func series(t *testing.T) *testrepo.Repo {
	needLinks(t)
	r := testrepo.New(t)
	r.Commit("Start", files{"a/b/one.txt": lines("one", 30) + "\n\nend", "sp ace/é.txt": "x\n\ny\n", "old.txt": lines("old", 20),
		"gone.txt": "gone\n", "README": "top\n", "run": "run\n", "image": "\x00" + lines("image", 99), "tail.txt": lines("tail", 5)})
	r.Git("tag", "start")
	r.Git("mv", "old.txt", "moved.txt")
	r.Remove("gone.txt")
	must(t, os.Chmod(r.Path("run"), 0o755))
	r.Commit("First\n\nWith a reason.", files{"a/b/one.txt": edit(lines("one", 30), 2) + "\n\nend", "moved.txt": edit(lines("old", 20), 5),
		"sub/README": "new\n", "image": "\x00" + edit(lines("image", 99), 50), "tail.txt": lines("tail", 6)})
	r.Commit("Second", files{"a/b/one.txt": edit(edit(lines("one", 30), 2), 3) + "\n\nEnd", "sp ace/é.txt": "x\n\nz\n", "empty": ""})
	return r
}

func inUTF16(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func asMail(text string) string {
	out := bytes.NewBufferString("From: Ada <ada@example.com>\r\nSubject: [PATCH] It\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n")
	w := quotedprintable.NewWriter(out)
	fmt.Fprint(w, text)
	_ = w.Close()
	return out.String()
}

func TestPatchesAsPeopleHaveThem(t *testing.T) {
	r := series(t)
	git := func(args string) string {
		out, err := r.Try(strings.Fields(args)...)
		must(t, err)
		return out
	}
	plain := git("diff --binary start main")
	patches := map[string]string{
		"git diff":          plain,
		"binary by its id":  git("diff start main"),
		"no context":        git("diff -U0 start main"),
		"no renames":        git("diff --no-renames start main"),
		"copies":            git("diff -C -C start main"),
		"no prefixes":       git("diff --no-prefix start main"),
		"odd prefixes":      git("diff --src-prefix=before/it/ --dst-prefix=after/ start main"),
		"slashless":         git("diff --src-prefix=1: --dst-prefix=2- start main"),
		"unquoted":          git("-c core.quotePath=false diff start main"),
		"coloured":          git("diff --color=always --stat -p start main"),
		"format-patch":      git("format-patch --stdout start"),
		"git log":           git("log -p --reverse start..main"),
		"CRLF":              strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":               "\ufeff" + plain,
		"PowerShell":        inUTF16(strings.ReplaceAll(plain, "\n", "\r\n")),
		"encoded mail":      asMail(plain),
		"trimmed":           strings.TrimSpace(regexp.MustCompile(`(?m)[ \t]+$`).ReplaceAllString(plain, "")),
		"indented":          regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(plain, "    $1"),
		"quoted in a reply": regexp.MustCompile(`(?m) +$`).ReplaceAllString("Ada wrote:\n> "+strings.ReplaceAll(plain, "\n", "\n> "), ""),
		"in prose":          "Try this:\n\n```diff\n" + plain + "```\n-- \nAda\n",
	}
	want := [2]string{git("ls-tree -rz start"), git("ls-tree -rz main")}
	key := load(t, r.Dir, diff.Target{Patch: []byte(plain)}).Key
	for _, at := range []string{"main", "start"} {
		r.Git("checkout", "-q", at)
		for name, patch := range patches {
			t.Run(name+" at "+at, func(t *testing.T) {
				c := load(t, r.Path("a"), diff.Target{Patch: []byte(patch)})
				equal(t, "base", listing(t, c.Base), want[0])
				equal(t, "head", listing(t, c.Head), want[1])
				equal(t, "live", c.Live, at == "main")
				equal(t, "key", c.Key, key)
			})
		}
	}
	commits, err := load(t, r.Dir, diff.Target{Patch: []byte(patches["format-patch"])}).Commits()
	must(t, err)
	equal(t, "messages", commits[0].Subject+"/"+commits[0].Body+"/"+commits[1].Subject, "First/With a reason./Second")
}

func TestPlainDiffs(t *testing.T) {
	const (
		hunk  = "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"
		stamp = "\t2024-01-02 03:04:05.000000000 +0100\n"
		epoch = "\t1970-01-01 01:00:00.000000000 +0100\n"
	)
	r := testrepo.New(t)
	r.Commit("Start", files{"src/f.c": "one\ntwo\n", "f.c": "decoy\n", "README": "top\n", "dos.c": "one\r\ntwo\r\n", "log": "\x1b[1mbold\x1b[m\ntwo\n"})
	for _, c := range []struct{ name, dir, patch, want string }{
		{"a backup", "", "--- src/f.c.orig" + stamp + "+++ src/f.c" + stamp + hunk, "modified src/f.c"},
		{"a new copy", "", "--- src/f.c\n+++ src/f.c.new\n" + hunk, "modified src/f.c"},
		{"from its folder", "src", "--- f.c~\n+++ f.c\n" + hunk, "modified src/f.c"},
		{"against a copy elsewhere", "", "--- /tmp/f.c\n+++ src/f.c\n" + hunk, "modified src/f.c"},
		{"absolute", "", "--- /home/ada/p/src/f.c\n+++ /home/ada/p/src/f.c\n" + hunk, "modified src/f.c"},
		{"dotted", "", "--- ./src/f.c\n+++ ./src/f.c\n" + hunk, "modified src/f.c"},
		{"spaces for tabs", "", "--- a/src/f.c   2024-01-02 03:04:05\n+++ b/src/f.c   2024-01-02 03:04:05\n" + hunk, "modified src/f.c"},
		{"subversion", "", "Index: src/f.c\n=====\n--- src/f.c\t(revision 4)\n+++ src/f.c\t(working copy)\n" + hunk, "modified src/f.c"},
		{"a new file alone", "", "--- /dev/null\n+++ b/doc/README\n@@ -0,0 +1 @@\n+new\n", "added doc/README"},
		{"a new file with no prefix", "", "--- /dev/null\n+++ doc/README\n@@ -0,0 +1 @@\n+new\n", "added doc/README"},
		{"a new file from /dev/null, first", "", "--- /dev/null\n+++ new/n.c\n@@ -0,0 +1 @@\n+new\n--- old/src/f.c\n+++ new/src/f.c\n" + hunk, "added n.c, modified src/f.c"},
		{"two trees", "", "diff -ruN p.orig/README p/README\n--- p.orig/README" + stamp + "+++ p/README" + epoch + "@@ -1 +0,0 @@\n-top\n" +
			"--- p.orig/doc/README" + epoch + "+++ p/doc/README" + stamp + "@@ -0,0 +1 @@\n+new\n" +
			"--- p.orig/src/f.c" + stamp + "+++ p/src/f.c" + stamp + hunk, "deleted README, added doc/README, modified src/f.c"},
		{"two trees, by git", "", "diff --git a/old/README b/old/README\ndeleted file mode 100644\n--- a/old/README\n+++ /dev/null\n@@ -1 +0,0 @@\n-top\n" +
			"diff --git a/old/f.c b/new/g.c\nrename from old/f.c\nrename to new/g.c\n" +
			"diff --git a/old/src/f.c b/new/src/f.c\n--- a/old/src/f.c\n+++ b/new/src/f.c\n" + hunk, "deleted README, renamed g.c, modified src/f.c"},
		{"a name that ends in a space", "", "diff --git a/end  b/end \nnew file mode 100644\n", "added end "},
		{"colours over a file's own", "", "\x1b[1m--- a/log\x1b[m\n+++ b/log\n@@ -1,2 +1 @@\n \x1b[1mbold\x1b[m\n\x1b[31m-two\x1b[m\n", "modified log"},
		{"moved lines", "", "--- a/src/f.c\n+++ b/src/f.c\n@@ -7,2 +7,2 @@\n one\n-two\n+three\n", "modified src/f.c"},
		{"nothing", "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "files", summary(load(t, r.Path(c.dir), diff.Target{Patch: []byte(c.patch)})), c.want)
		})
	}
	for _, patch := range []string{hunk, strings.ReplaceAll(hunk, "\n", "\r\n")} {
		c := load(t, r.Dir, diff.Target{Patch: []byte("--- dos.c\n+++ dos.c\n" + patch)})
		d, err := c.Files[0].Diff()
		must(t, err)
		equal(t, "a note on line endings", len(c.Notes) == 1, patch == hunk)
		equal(t, "a CRLF file", d.NewText, "one\r\nthree\r\n")
	}
}

func TestPatchOfADirtySubmodule(t *testing.T) {
	r, origin := testrepo.New(t), testrepo.New(t)
	play(origin, "+one")
	play(r, "clone "+origin.Dir+" sub; +start")
	sub := r.At(r.Path("sub"))
	for _, want := range []string{"", "modified sub"} {
		sub.Write(files{"one": want + "edited\n"})
		equal(t, "files", summary(load(t, r.Dir, diff.Target{Patch: []byte(r.Git("diff"))})), want)
		play(sub, "commit -am Edit")
	}
	for _, form := range []string{"--submodule=log", "--submodule=diff"} {
		c := load(t, r.Dir, diff.Target{Patch: []byte(r.Git("diff", form))})
		equal(t, form, summary(c)+strings.Join(c.Notes, " "), "Left out, because the patch does not include their content: sub.")
	}
}

func TestPatchesThatDoNotFit(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", files{"a.txt": "new\n", "b.txt": lines("b", 20)})
	const applied = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n"
	for patch, want := range map[string]string{
		applied + "--- a/b.txt\n+++ b/b.txt\n@@ -9,3 +9,3 @@\n b line 9\n-x\n+y\n b line 11\n": `b.txt:9 starts a hunk that expects "y" on line 10`,
		"--- a/c.txt\n+++ b/c.txt\n@@ -4 +4 @@\n-x\n+y\n":                                      "c.txt:4 is in a file that does not exist",
		"--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+other\n":                                  "a.txt:1",
		"--- a/a.txt\n+++ b/a.txt\n@@ -1,5 +1,5 @@\n-old\n":                                    "line 4 of the patch",
		"--- a/a.txt\n+++ b/a.txt\n@@ -x +1 @@\n":                                              "line 3 of the patch",
		"--- /dev/null\n+++ b/../up\n@@ -0,0 +1 @@\n+x\n":                                      "not a file inside the repository",
		"--- /dev/null\n+++ b/.git/x\n@@ -0,0 +1 @@\n+x\n":                                     "not a file inside the repository",
		"diff --cc a.txt\n":            "combined diff",
		"@@\u00a0-1\u00a0+1\u00a0@@\n": "no-break spaces",
		"Dear Ada,\n":                  "no unified diff",
	} {
		wantError(t, r.Dir, diff.Target{Patch: []byte(patch)}, want)
	}
}

func TestCutPatchesNeverPanic(t *testing.T) {
	r := series(t)
	patch, repo := r.Git("diff", "--binary", "start", "main"), open(t, r.Dir)
	for n := 0; n < len(patch); n += 7 {
		for _, part := range []string{patch[:n], patch[n:]} {
			if _, err := repo.Load(t.Context(), diff.Target{Patch: []byte(part)}); err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("an error of several lines: %v", err)
			}
		}
	}
}
