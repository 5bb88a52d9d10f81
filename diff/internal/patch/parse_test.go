package patch

import (
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

const oneHunk = "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"

// pastGoGitDiff holds patches of src/f.c that go-gitdiff refuses, or takes for patches of another file.
var pastGoGitDiff = map[string]string{
	"diff.noprefix":            "diff --git src/f.c src/f.c\n--- src/f.c\n+++ src/f.c\n" + oneHunk,
	"prefixes with no slash":   "diff --git 1:src/f.c 2-src/f.c\n--- 1:src/f.c\n+++ 2-src/f.c\n" + oneHunk,
	"prefixes of two depths":   "diff --git old/it/src/f.c new/src/f.c\nold mode 100644\nnew mode 100755\n",
	"diff -u with a copy":      "--- src/f.c\n+++ /tmp/copy.c\n" + oneHunk,
	"a tab turned into spaces": "--- src/f.c   2024-01-02 03:04:05\n+++ src/f.c   2024-01-02 03:04:05\n" + oneHunk,
	"a trimmed CRLF line":      "--- src/f.c\n+++ src/f.c\n@@ -1,2 +1,2 @@\n\r\n-two\r\n+three\r\n",
}

func isSource(path string) bool { return path == "src/f.c" }

// When go-gitdiff passes all of these, it can replace [parser].
func TestWhatGoGitDiffMisreads(t *testing.T) {
	for name, text := range pastGoGitDiff {
		t.Run(name, func(t *testing.T) {
			p, err := Parse([]byte(text))
			if err == nil {
				err = p.place("", isSource)
			}
			if err != nil || len(p.files) != 1 || !isSource(p.files[0].sides[oldSide].name) {
				t.Errorf("not read as a patch of src/f.c: %v", err)
			}
			files, _, err := gitdiff.Parse(strings.NewReader(text))
			if err == nil && len(files) == 1 && isSource(files[0].OldName) {
				t.Error("go-gitdiff now reads it")
			}
		})
	}
}

// FuzzParse checks that any text gives a one-line error, or hunks that can be applied and paths inside the repository.
func FuzzParse(f *testing.F) {
	for _, text := range pastGoGitDiff {
		f.Add(text)
	}
	f.Add("diff --git a/x b/y\nsimilarity index 90%\nrename from x\nrename to \"\\303\\251\"\nindex 1a2b..3c4d 100644\n--- a/x\n+++ b/y\n" + oneHunk)
	f.Add("diff --git a/x b/x\nnew file mode 100644\nGIT binary patch\nliteral 0\nHcmV?d00001\n\nliteral 0\nHcmV?d00001\n\n")
	f.Add("From: Ada <ada@example.com>\nSubject: It\nContent-Transfer-Encoding: quoted-printable\n\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+a=3Db\n\\ No newline\n")
	f.Add("> --- a\n> +++ a\n> @@ -2,0 +3 @@\n> +x\n> @@ -9 +9,0 @@\n> -y\nOnly in a: b\nSubmodule lib 1a2b..3c4d:\nBinary files a and b differ\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text))
		if err == nil {
			err = p.place("src", isSource)
		}
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("an error of several lines: %q", err)
			}
			return
		}
		for _, file := range p.files {
			for from, side := range file.sides {
				if strings.HasPrefix(side.name, "/") || strings.Contains("/"+side.name+"/", "/../") {
					t.Errorf("%q is outside the repository", side.name)
				}
				a := &attempt{from: from, to: 1 - from}
				if _, ok := a.textContent(file, "one\ntwo\r\n\nthree"); ok != (len(a.rejects) == 0) {
					t.Errorf("applied is %v, with the errors %q", ok, a.rejects)
				}
			}
		}
	})
}
