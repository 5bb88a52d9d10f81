//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// tree is a committed and packed repository, which the benchmark edits.
type tree struct {
	name, dir string
	// home is the folder that changes are made in.
	home     string
	language *language
}

func (t *tree) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = t.dir
	return cmd
}

func (t *tree) git(args ...string) (string, error) {
	settings := []string{"-c", "user.name=speed", "-c", "user.email=speed@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	out, err := t.command("git", append(settings, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s failed in %s: %w: %s", args[0], t.dir, err, out)
	}
	return string(out), nil
}

func (t *tree) files() ([]string, error) {
	list, err := t.git("ls-files", "-z")
	return strings.Split(strings.TrimSuffix(list, "\x00"), "\x00"), err
}

// goTree returns some copies of the Go distribution's src as one repository.
func (b *bench) goTree(copies int) (*tree, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	src := filepath.Join(strings.TrimSpace(string(root)), "src")
	t := &tree{name: "Go tree", dir: filepath.Join(b.work, fmt.Sprint("go", copies)), language: &golang}
	if copies == 1 {
		return t, t.create(func() error { return copyFiles(src, t.dir, "") })
	}
	t.home = "copy0/"
	return t, t.create(func() (err error) {
		// Equal files would be read once, so each copy's source gets a last line of its own.
		for i := 0; i < copies && err == nil; i++ {
			err = copyFiles(src, filepath.Join(t.dir, fmt.Sprint("copy", i)), fmt.Sprintf("\n// copy %d\n", i))
		}
		return err
	})
}

// copyOf returns the files of a repository, without its history.
func (b *bench) copyOf(dir string) (*tree, error) {
	t := &tree{name: filepath.Base(dir), dir: filepath.Join(b.work, "other-"+filepath.Base(dir))}
	if err := t.create(func() error { return copyFiles(dir, t.dir, "") }); err != nil {
		return nil, err
	}
	files, err := t.files()
	if t.language = &python; len(typescript.own(files)) > len(python.own(files)) {
		t.language = &typescript
	}
	return t, err
}

// create fills and commits the tree, unless an earlier run has.
func (t *tree) create(fill func() error) error {
	ready := filepath.Join(t.dir, ".git", "ready")
	if _, err := os.Stat(ready); err == nil {
		return nil
	}
	if err := os.RemoveAll(t.dir); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	for _, args := range [][]string{{"init", "-b", "main"}, {"add", "--all", "--force"}, {"commit", "--quiet", "-m", "tree"}, {"gc", "--quiet"}} {
		if _, err := t.git(args...); err != nil {
			return err
		}
	}
	return os.WriteFile(ready, nil, 0o600)
}

// copyFiles copies the regular files of a folder, and adds a trailer to those of Go.
func copyFiles(from, to, trailer string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		case !entry.Type().IsRegular() || entry.Name() == ".git":
			return nil
		}
		content, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		if strings.HasSuffix(path, ".go") {
			content = append(content, trailer...)
		}
		return os.WriteFile(filepath.Join(to, path), content, 0o600)
	})
}
