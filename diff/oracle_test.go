package diff_test

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testrepo"
)

type files = testrepo.Files

func TestMain(m *testing.M) {
	testrepo.Isolate()
	os.Exit(m.Run())
}

// hideGit takes git off the PATH of the code under test. Repositories made before still find it.
func hideGit(t *testing.T) { t.Setenv("PATH", "") }

func open(t testing.TB, dir string) *diff.Repo {
	t.Helper()
	repo, err := diff.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := repo.Close(); err != nil {
			t.Error(err)
		}
	})
	return repo
}

func load(t testing.TB, dir string, target diff.Target) *change.Change {
	t.Helper()
	c, err := open(t, dir).Load(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wantError checks that loading fails with one line that holds each of the parts.
func wantError(t *testing.T, dir string, target diff.Target, parts ...string) {
	t.Helper()
	_, err := open(t, dir).Load(t.Context(), target)
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("error %q, want one line with %q", err, part)
		}
	}
}

func patchOf(t testing.TB, c *change.Change) string {
	t.Helper()
	var out bytes.Buffer
	if err := diff.WritePatch(t.Context(), &out, c); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n%v\nwant:\n%v", what, got, want)
	}
}

// summary lists a change's files, such as "added a, renamed b".
func summary(c *change.Change) string {
	var parts []string
	for _, f := range c.Files {
		parts = append(parts, fmt.Sprint(f.Status, " ", f.Path))
	}
	return strings.Join(parts, ", ")
}

// listing reads every file of a snapshot, checks it against its id, and spells the entries as `git ls-tree` does.
func listing(t testing.TB, s change.Snapshot) string {
	t.Helper()
	entries, err := s.Entries()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var data []byte
	for _, e := range entries {
		if found, _ := s.Lookup(e.Path); found != e {
			t.Errorf("Lookup gives %v, and Entries %v", found, e)
		}
		if data, err = s.Read(e, data); err != nil {
			t.Fatal(err)
		}
		h, kind := sha1.New(), "blob"
		if len(e.ID) == sha256.Size {
			h = sha256.New()
		}
		fmt.Fprintf(h, "blob %d\x00%s", len(data), data)
		if e.Mode == change.Submodule {
			kind = "commit"
		} else if string(h.Sum(nil)) != string(e.ID) {
			t.Errorf("%s: content %.80q does not have its entry's id", e.Path, data)
		}
		fmt.Fprintf(&out, "%06o %s %x\t%s\x00", e.Mode, kind, e.ID, e.Path)
	}
	return out.String()
}

// withIndex runs git on an index of the test's own.
func withIndex(t testing.TB, r *testrepo.Repo, index, input string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := r.Command(args...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(cmd.Env, "GIT_INDEX_FILE="+index), strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %s: %v\n%s\n%.2000s", strings.Join(args, " "), err, &stderr, input)
	}
	return strings.TrimSpace(string(out))
}

// applied returns the tree that `git apply` makes of base and a patch.
func applied(t testing.TB, r *testrepo.Repo, base, patch string) string {
	t.Helper()
	index := filepath.Join(t.TempDir(), "index")
	whole := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}
	withIndex(t, r, index, "", append(whole, "read-tree", base)...)
	withIndex(t, r, index, patch, append(whole, "apply", "--cached", "--allow-empty", "--whitespace=nowarn")...)
	return withIndex(t, r, index, "", append(whole, "write-tree")...)
}

// The heads that are not commits.
const (
	workingTree = "the working tree"
	theIndex    = "the index"
	trackedTree = "the tracked files"
	emptyTree   = "the empty tree"
)

// treeOf has git make a tree of a revision or of one of the names above.
func treeOf(t testing.TB, r *testrepo.Repo, name string) string {
	t.Helper()
	index := filepath.Join(t.TempDir(), "index")
	switch name {
	case emptyTree:
	case workingTree, theIndex, trackedTree:
		own := r.Git("rev-parse", "--path-format=absolute", "--git-path", "index")
		if data, err := os.ReadFile(own); err == nil {
			info, _ := os.Stat(own)
			must(t, os.WriteFile(index, data, 0o666))
			must(t, os.Chtimes(index, info.ModTime(), info.ModTime())) // git judges by it which entries to doubt
		}
		if name != theIndex {
			withIndex(t, r, index, "", "add", map[string]string{workingTree: "--all", trackedTree: "--update"}[name])
		}
	default:
		return r.Git("rev-parse", name+"^{tree}")
	}
	return withIndex(t, r, index, "", "write-tree")
}

// check holds a target to git: both snapshots are git's, the patch turns base into head, and it is the
// patch that git prints. Loading must leave every file as it was.
func check(t *testing.T, r *testrepo.Repo, target diff.Target, base, head string) *change.Change {
	t.Helper()
	before := state(t, r.Dir)
	c := load(t, r.Dir, target)
	patch, gotBase, gotHead := patchOf(t, c), listing(t, c.Base), listing(t, c.Head)
	for _, f := range c.Files {
		if _, err := f.Diff(); err != nil {
			t.Error(err)
		}
	}
	if !maps.Equal(before, state(t, r.Dir)) {
		t.Error("loading changed the repository")
	}
	base, head = treeOf(t, r, base), treeOf(t, r, head) // only now, as this stores the working tree's blobs
	equal(t, "base", gotBase, r.Git("ls-tree", "-rz", "--full-tree", base))
	equal(t, "head", gotHead, r.Git("ls-tree", "-rz", "--full-tree", head))
	equal(t, "tree after applying the patch", applied(t, r, base, patch), head)
	equal(t, "patch", withoutData(patch), withoutData(gitPatch(t, r, base, head)))
	return c
}

func gitPatch(t testing.TB, r *testrepo.Repo, base, head string) string {
	t.Helper()
	out, err := r.Try("-c", "core.abbrev=7", "diff-tree", "-r", "-p", "-M", "--binary", base, head)
	must(t, err)
	return out
}

// withoutData sorts a patch's files, and drops what may rightly differ: deflated data, and the rounding of similarity.
func withoutData(patch string) string {
	sections := strings.Split("\n"+patch, "\ndiff --git ")
	for i, section := range sections {
		section, _, _ = strings.Cut(section, "\nGIT binary patch\n")
		if head, rest, ok := strings.Cut(section, "\nsimilarity index "); ok {
			section = head + rest[strings.IndexByte(rest, '\n'):]
		}
		sections[i] = strings.TrimSuffix(section, "\n")
	}
	slices.Sort(sections)
	return strings.Join(sections, "\ndiff --git ")
}

// state notes the size and time of every file in a repository, but for the objects that a fetch may add.
func state(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(filepath.ToSlash(path), "/objects/pack/") {
			return err
		}
		info, err := entry.Info()
		if err == nil && !strings.HasPrefix(entry.Name(), "sharedindex.") { // git touches it on every read
			found[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return found
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lines returns n numbered lines that no other name's lines resemble.
func lines(name string, n int) string {
	var out strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&out, "%s line %d\n", name, i)
	}
	return out.String()
}

// edit changes one line of text made by lines.
func edit(text string, line int) string {
	return strings.Replace(text, fmt.Sprintf(" line %d\n", line), fmt.Sprintf(" line %d, edited\n", line), 1)
}

// branched returns a repository on the branch topic, which has one commit. Main has moved on by one.
func branched(t *testing.T, initArgs ...string) *testrepo.Repo {
	r := testrepo.New(t, initArgs...)
	r.Commit("Start", files{"a.txt": lines("a", 20), "in/b.txt": lines("b", 20), "out/c.txt": lines("c", 20), "out/deep/d.txt": "d\n"})
	r.Git("tag", "-a", "-m", "The fork", "fork", r.Commit("Fork here", files{"in/e.txt": "e\n"}))
	r.Git("branch", "topic")
	r.Commit("Move on", files{"later.txt": "later\n"})
	r.Git("checkout", "-q", "topic")
	r.Commit("Work", files{"a.txt": edit(lines("a", 20), 3), "out/c.txt": edit(lines("c", 20), 9)})
	return r
}

// dirty leaves a staged, an unstaged and an untracked change.
func dirty(r *testrepo.Repo) *testrepo.Repo {
	r.Write(files{"in/staged.txt": "staged\n"})
	r.Git("add", "in/staged.txt")
	r.Write(files{"in/b.txt": edit(lines("b", 20), 15), "in/new/untracked.txt": "untracked\n"})
	return r
}
