package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// suggest saves a suggestion for one line of path, whose content is as git would store it.
func suggest(t *testing.T, path, content string, line int) (*Review, string) {
	r := must(NewStore(t.TempDir()).Open(added(change.Memory{path: strings.ReplaceAll(content, "\r", "")})))
	return r, must(r.Add(finding.Finding{File: path, Line: line, Title: "A", Suggestion: "x\ny\n"}))[0].ID
}

func TestApplyKeepsTheFilesForm(t *testing.T) {
	for _, test := range []struct {
		before string
		line   int
		after  string
	}{
		{"a\nb\nc\n", 2, "a\nx\ny\nc\n"},
		{"a\r\nb\r\nc\r\n", 2, "a\r\nx\r\ny\r\nc\r\n"},
		{"a\r\nb", 2, "a\r\nx\r\ny"},
		{"\uFEFFa\nb\n", 1, "\uFEFFx\ny\nb\n"},
		{"caf\xe9\nb\n", 2, "caf\xe9\nx\ny\n"},
	} {
		root := t.TempDir()
		path := filepath.Join(root, "f")
		check(t, os.WriteFile(path, []byte(test.before), 0o750))
		mode := must(os.Stat(path)).Mode()
		r, id := suggest(t, "f", test.before, test.line)
		check(t, r.Apply(root, id))
		if got := string(must(os.ReadFile(path))); got != test.after || must(os.Stat(path)).Mode() != mode {
			t.Errorf("%q became %q, with mode %v", test.before, got, must(os.Stat(path)).Mode())
		}
		must(r.Undo())
		if got := string(must(os.ReadFile(path))); got != test.before || len(must(os.ReadDir(root))) != 1 {
			t.Errorf("%q came back as %q", test.before, got)
		}
	}
}

func TestApplyAndUndoSpareLaterEdits(t *testing.T) {
	root := t.TempDir()
	write := func(content string) { check(t, os.WriteFile(filepath.Join(root, "f"), []byte(content), 0o644)) }
	r, id := suggest(t, "f", "a\nb\n", 2)
	write("a\n b\n")
	if err := r.Apply(root, id); err == nil {
		t.Fatal("applied to a line that was edited")
	}
	write("a\nb\n")
	check(t, r.Apply(root, id))
	write("a\nx\nmine\n")
	if _, err := r.Undo(); err == nil || string(must(os.ReadFile(filepath.Join(root, "f")))) != "a\nx\nmine\n" {
		t.Fatalf("undo gave %v", err)
	}
}

func TestApplyStaysOnPlainFilesOfTheRepository(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "repo")
	files := []string{"f", "repo/real/f", "repo/.git/f"}
	for _, name := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(outer, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(outer, name), []byte("a\n"), 0o644))
	}
	for link, target := range map[string]string{"link": "real/f", "folder": "real", "out": ".."} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	for _, path := range []string{"link", "folder/f", "out/f", "../f", ".git/f"} {
		if r, id := suggest(t, path, "a\n", 1); r.Apply(root, id) == nil {
			t.Errorf("wrote to %s", path)
		}
	}
	for _, name := range files {
		if string(must(os.ReadFile(filepath.Join(outer, name)))) != "a\n" {
			t.Errorf("%s changed", name)
		}
	}
}

func TestApplyRefusesLinesThatItCannotSpell(t *testing.T) {
	for _, content := range []string{"caf\xe9\n", "\xff\xfea\x00\n\x00"} {
		root := t.TempDir()
		path := filepath.Join(root, "f")
		check(t, os.WriteFile(path, []byte(content), 0o644))
		r, id := suggest(t, "f", content, 1)
		if err := r.Apply(root, id); err == nil || string(must(os.ReadFile(path))) != content {
			t.Errorf("%q was rewritten: %v", content, err)
		}
	}
}
