package diff_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

func needLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and modes")
	}
}

func TestEveryKindOfFile(t *testing.T) {
	needLinks(t)
	r := testrepo.New(t)
	r.Write(files{"script": "run\n", "becomes link": "text\n", "becomes folder": "file\n", "becomes file/x": "x\n", "linked/y": "y\n"})
	must(t, os.Symlink("script", r.Path("link")))
	sub := testrepo.New(t)
	play(sub, "+one")
	r.Git("clone", sub.Dir, "sub")
	r.Commit("Start", files{
		"renamed.txt": lines("r", 30), "moved/same.txt": lines("s", 5), "gone": "gone\n", "emptied": "full\n", "empty gone": "",
		"binary": "\x00\x01" + lines("bin", 40), "no newline": "a\nb", "gains newline": "a", "crlf": "a\r\nb\r\n", "bom": "\ufeffa\nb\n",
		"latin": "caf\xe9\nb\n", "utf16": "\xff\xfea\x00\n\x00", "sp ace/ünï 世界.txt": "a\n", "q\"uote\ttab": "a\n", "dashes": "-- a\n++ b\n",
	})
	r.Remove("renamed.txt", "moved", "gone", "empty gone", "link", "becomes link", "becomes folder", "becomes file", "linked")
	r.Write(files{
		"new name.txt": edit(lines("r", 30), 7), "else/same.txt": lines("s", 5), "emptied": "", "binary": "\x00\x02" + lines("bin", 40),
		"new binary": "\x00", "no newline": "a\nc", "gains newline": "a\n", "crlf": "a\r\nc\r\n", "bom": "a\nb\n", "latin": "caf\xe8\nb\n",
		"utf16": "\xff\xfeb\x00\n\x00", "sp ace/ünï 世界.txt": "b\n", "q\"uote\ttab": "b\n", "dashes": "++ b\n-- c\n",
		"becomes folder/z": "z\n", "becomes file": "now a file\n",
	})
	must(t, os.Chmod(r.Path("script"), 0o755))
	for link, target := range map[string]string{"link": "crlf", "becomes link": "script", "linked": "else", "dangling": "nowhere"} {
		must(t, os.Symlink(target, r.Path(link)))
	}
	play(r.At(r.Path("sub")), "+two")
	hideGit(t)
	c := check(t, r, diff.Target{}, "HEAD", workingTree)
	for path, want := range map[string]string{"latin": "caf\xe8\nb\n", "utf16": "b\n", "bom": "a\nb\n", "crlf": "a\r\nc\r\n"} {
		d, err := c.File(path, change.New).Diff()
		must(t, err)
		equal(t, path, fmt.Sprint(d.NewText, d.Added, d.Deleted, d.NotUTF8), fmt.Sprint(want, 1, 1, path == "latin"))
	}
	r.Commit("All of it", nil)
	check(t, r, diff.Target{Commit: "HEAD"}, "HEAD~", "HEAD")
	check(t, r, diff.Target{Revision: "HEAD..HEAD~"}, "HEAD", "HEAD~")
}

func TestIgnoresFromEveryPlace(t *testing.T) {
	r := branched(t)
	settings := t.TempDir()
	r.At(settings).Write(files{"ignore": "*.user\n", "included": "[core]\n\texcludesFile = " + filepath.ToSlash(settings) + "/ignore\n"})
	r.Git("config", "includeIf.onbranch:top*.path", filepath.Join(settings, "included"))
	r.Write(files{
		".git/info/exclude": "*.local\n!keep.user\n",
		".gitignore":        "\ufeff*.log\r\n!keep.log\n/top\nbuild/\ndoc/**/*.tmp\n\\#hash\nspace\\ \ntrail  \n[a-c][!0-9].o\nout\n!out/back\nonly/*\n!only/this\n# comment\n",
		"in/.gitignore":     "!*.log\nhere\n/anchored\n",
	})
	for name := range strings.SplitSeq("a.user,keep.user,a.local,a.log,keep.log,top,in/top,build/x,in/build/x,x/build,doc/a.tmp,doc/x/y/a.tmp,a.tmp,"+
		"#hash,# comment,trail,ab.o,a1.o,out/new,out/back,out/c.txt,only/this,only/that,in/a.log,in/x/here,here,in/anchored,in/x/anchored", ",") {
		r.Write(files{name: name + "\n"})
	}
	hideGit(t)
	c := check(t, r, diff.Target{}, "fork", workingTree)
	equal(t, "folders", strings.Join(c.Folders, " "), " doc doc/x doc/x/y in in/x only out out/deep x")
}

func TestTheUsersOwnSettings(t *testing.T) {
	r := branched(t)
	home := r.At(t.TempDir())
	home.Write(files{".config/git/ignore": "*.swp\n", ".gitconfig": "\ufeff[core]\r\n\tautocrlf\r\n[alias]\r\n\tl = \"log --format='%h \\\"x\\\"'\"\r\n"})
	r.Write(files{"a.swp": "x\n", "in/e.txt": "e\r\n"})
	t.Setenv("HOME", home.Dir)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	must(t, os.Unsetenv("GIT_CONFIG_GLOBAL"))
	hideGit(t)
	equal(t, "files", summary(load(t, r.Dir, diff.Target{Revision: "HEAD"})), "")
}

func TestContentIsConvertedAsGitDoes(t *testing.T) {
	for name, c := range map[string]struct{ attributes, steps string }{
		"none":           {},
		"autocrlf":       {"", "config core.autocrlf true"},
		"autocrlf input": {"", "config core.autocrlf input"},
		"text":           {"*.txt text\n", ""},
		"text auto":      {"* text=auto\n", ""},
		"eol":            {"*.txt eol=crlf\nsub/** -text\n", ""},
		"macro":          {"[attr]dos text eol=crlf\n*.txt dos\n\"new.txt\" !eol -text\n", "config core.autocrlf true"},
		"ident":          {"*.txt ident\n", ""},
		"encoding":       {"wide working-tree-encoding=UTF-16\nlatin working-tree-encoding=ISO-8859-1\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := testrepo.New(t)
			r.Commit("Start", files{"lf.txt": "a\nb\n$Id$\n", "same.txt": "a\nb\n$Id$\n", "crlf.txt": "a\r\nb\r\n", "sub/lf.txt": "a\n"})
			r.Write(files{".gitattributes": c.attributes})
			play(r, c.steps)
			r.Remove("lf.txt", "same.txt")
			play(r, "checkout lf.txt same.txt")
			r.Write(files{"lf.txt": "a\r\nc\r\n$Id: 1 $\r\n", "crlf.txt": "a\r\nc\r\n", "sub/lf.txt": "a\r\n", "new.txt": "n\r\nmixed\n",
				"lone.txt": "a\rb\r\n", "nul.txt": "\x00\r\n", "wide": "\xff\xfea\x00\n\x00", "latin": "caf\xe9\n"})
			hideGit(t)
			check(t, r, diff.Target{}, "HEAD", workingTree)
		})
	}
}

func TestIndexFlags(t *testing.T) {
	needLinks(t)
	r := branched(t)
	r.Write(files{"intended": "soon\n", "intended empty": ""})
	r.Git("add", "-N", "intended", "intended empty")
	play(r, "update-index --assume-unchanged a.txt; update-index --skip-worktree in/b.txt; rm --cached in/e.txt; config core.fileMode false")
	r.Write(files{"a.txt": "hidden\n", "in/b.txt": "hidden\n"})
	must(t, os.Chmod(r.Path("out/c.txt"), 0o755))
	equal(t, "unstaged", summary(load(t, r.Dir, diff.Target{Unstaged: true})), "added intended, added intended empty")
	equal(t, "staged", summary(load(t, r.Dir, diff.Target{Staged: true})), "deleted in/e.txt")
	check(t, r, diff.Target{}, "fork", workingTree)
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	needLinks(t)
	r := branched(t)
	past := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(r.Path("in/e.txt"), past, past))
	play(r, "update-index --refresh; commit --allow-empty -m Tick")
	r.Write(files{"in/e.txt": "f\n"})
	must(t, os.Chtimes(r.Path("in/e.txt"), past, past))
	equal(t, "files", summary(load(t, r.Dir, diff.Target{Unstaged: true})), "modified in/e.txt")
}

func TestSnapshotsOutliveLaterEdits(t *testing.T) {
	r := dirty(branched(t))
	c := load(t, r.Dir, diff.Target{})
	want := listing(t, c.Head)
	r.Write(files{"a.txt": "edited\n", "in/b.txt": "edited again\n"})
	r.Remove("in/new", "out")
	play(r, "gc")
	equal(t, "head", listing(t, c.Head), want)
}

func TestNoFilterOrDriverIsRun(t *testing.T) {
	r := branched(t)
	r.Commit("Name programs", files{".gitattributes": "a.txt filter=own diff=own\n*.bin filter=lfs\n"})
	for _, key := range []string{"filter.own.clean", "filter.lfs.clean", "diff.own.textconv", "diff.own.command", "core.fsmonitor"} {
		r.Git("config", key, "touch ran")
	}
	r.Write(files{"a.txt": "edited\n", "large.bin": "\x00large"})
	c := load(t, r.Dir, diff.Target{Revision: "HEAD^{/Name}"})
	if pointer := fmt.Sprintf("+oid sha256:%x\n+size 6\n", sha256.Sum256([]byte("\x00large"))); !strings.HasSuffix(patchOf(t, c), pointer) {
		t.Errorf("no LFS pointer in:\n%s", patchOf(t, c))
	}
	equal(t, "notes", strings.Join(c.Notes, " "), "Filter programs are never run, so files under the filter own show as they are on disk.")
	if _, err := os.Stat(r.Path("ran")); err == nil {
		t.Error("a program was run")
	}
}

func TestLargeFilesAreListedButStillPatched(t *testing.T) {
	r, n := branched(t), change.MaxSize/1024+1
	r.Write(files{"large.bin": strings.Repeat("\x00", 1024*n), "large.txt": strings.Repeat(strings.Repeat("x", 1023)+"\n", n)})
	listed := func(c *change.Change) {
		for i, want := range []change.Diff{{TooLarge: true, Binary: true}, {TooLarge: true}} {
			d, err := c.Files[i].Diff()
			must(t, err)
			equal(t, c.Files[i].Path, fmt.Sprint(*d), fmt.Sprint(want))
		}
	}
	listed(check(t, r, diff.Target{Revision: "HEAD"}, "HEAD", workingTree))
	for _, steps := range []string{"add --all; commit -m Large", "repack -ad"} {
		play(r, steps)
		listed(load(t, r.Dir, diff.Target{Commit: "HEAD"}))
	}
}

func TestFolding(t *testing.T) {
	r := branched(t)
	cases := map[string]struct{ content, want string }{
		".gitattributes": {"api/** linguist-generated\next/** linguist-vendored=true\nvendor/ours/** -linguist-vendored\nkept.lock linguist-generated=false\n", ""},
		"api/a.go":       {"package api\n", "generated"},
		"ext/a.c":        {"int a;\n", "vendored"},
		"vendor/x/a.go":  {"package x\n", "vendored"},
		"vendor/ours/a":  {"ours\n", ""},
		"vendor.go":      {"package vendor\n", ""},
		"go.sum":         {"sum\n", "lock file"},
		"web/yarn.lock":  {"lock\n", "lock file"},
		"kept.lock":      {"lock\n", ""},
		"app.min.js":     {"a()\n", "minified"},
		"bundle.js":      {strings.Repeat("a();", 500), "minified"},
		"string.go":      {"// Code generated by stringer; DO NOT EDIT.\n\npackage a\n", "generated"},
		"schema.ts":      {"/**\n * @generated\n */\n", "generated"},
		"generator.go":   {"package main\n\nconst header = `\n// Code generated by us. DO NOT EDIT.\n`\n", ""},
		"ids.py":         {"# Returns the auto-generated id.\n", ""},
	}
	for path, c := range cases {
		r.Write(files{path: c.content})
	}
	c := check(t, r, diff.Target{Revision: "HEAD"}, "HEAD", workingTree)
	for path, want := range cases {
		d, err := c.File(path, change.New).Diff()
		must(t, err)
		equal(t, path, d.Folded, want.want)
	}
}

func TestAQuickLoadLeavesEditedRenamesForLater(t *testing.T) {
	r := testrepo.New(t)
	before, after := files{}, files{}
	for i := range 60 {
		before[fmt.Sprint("old/", i)], after[fmt.Sprint("new/", i)] = lines(fmt.Sprint(i), 9), edit(lines(fmt.Sprint(i), 9), 1)
	}
	r.Commit("Start", before)
	r.Remove("old")
	r.Write(after)
	quick, full := load(t, r.Dir, diff.Target{Quick: true}), check(t, r, diff.Target{}, "HEAD", workingTree)
	equal(t, "files", fmt.Sprint(quick.Provisional, len(quick.Files), full.Provisional, len(full.Files)), "true 120 false 60")
}

func TestAQuickLoadReadsEditsOnlyWhileTheyLast(t *testing.T) {
	r := testrepo.New(t)
	before, after := files{}, files{}
	for i := range 301 {
		before[fmt.Sprint(i)], after[fmt.Sprint(i)] = "old\n", "newer\n"
	}
	r.Commit("Start", before)
	r.Write(after)
	c := load(t, r.Dir, diff.Target{Quick: true})
	r.Write(files{"1": "newest\n"})
	d, err := c.Files[0].Diff()
	must(t, err)
	equal(t, "change", fmt.Sprint(c.Provisional, len(c.Files), d.OldText, d.NewText), "true 301old\nnewer\n")
	if data, err := change.ReadFile(c.Head, "1"); err == nil {
		t.Errorf("a later edit, %q, passed for the loaded one", data)
	}
}

func TestAnIndexWithADamagedPath(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", files{"src/a": "", "src/b": "", "src/c": "", "src/d": "", "src/e": ""})
	data, err := os.ReadFile(r.Path(".git/index"))
	must(t, err)
	r.Write(files{".git/index": strings.Replace(string(data), "src/b", "sr\x00/b", 1)})
	wantError(t, r.Dir, diff.Target{Unstaged: true}, "it is damaged")
}
