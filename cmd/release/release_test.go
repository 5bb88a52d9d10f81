package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var here = platform{runtime.GOOS, runtime.GOARCH}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestTheArchiveHoldsTheManualAndTheLicences(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs tar")
	}
	dir := t.TempDir()
	standIn := file{path: "ripple", data: must(os.ReadFile(must(os.Executable())(t)))(t), executable: true}
	archive := must(here.release(t.TempDir(), standIn))(t)
	must(exec.Command("tar", "-xzf", archive, "--strip-components=1", "-C", dir).Output())(t)
	for path, want := range map[string]string{
		"man/man1/ripple.1":                            "ripple impact [TARGET]",
		"completions/_ripple":                          "#compdef ripple",
		"completions/ripple.bash":                      "__start_ripple",
		"docs/changes.md":                              "# Choosing the change",
		"licences/go/LICENSE":                          "The Go Authors",
		"licences/github.com/go-git/go-git/v5/LICENSE": "Apache License",
	} {
		if !bytes.Contains(must(os.ReadFile(filepath.Join(dir, path)))(t), []byte(want)) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	var packed bytes.Buffer
	if err := packZip(&packed, "top", []file{{path: "docs/a.md", data: []byte("text")}}); err != nil {
		t.Fatal(err)
	}
	archive := must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())))(t)
	if got := must(fs.ReadFile(archive, "top/docs/a.md"))(t); string(got) != "text" {
		t.Errorf("the file holds %q", got)
	}
}

func TestEveryGrammarIsCredited(t *testing.T) {
	for path := range strings.FieldsSeq(must(here.goCommand("list", "-deps", mainPackage))(t)) {
		if rest, ok := strings.CutPrefix(path, "github.com/smacker/go-tree-sitter/"); ok {
			if grammar, _, _ := strings.Cut(rest, "/"); !bytes.Contains(bundled, []byte(" "+grammar+" ")) {
				t.Errorf("tree-sitter.txt does not name %s", grammar)
			}
		}
	}
}

func TestAModuleWithNoLicenceIsRefused(t *testing.T) {
	if _, err := notices("example.com/bare", []string{t.TempDir()}); err == nil {
		t.Error("it would be shipped")
	}
}
