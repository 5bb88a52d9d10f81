//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

func goSource() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	return filepath.Join(strings.TrimSpace(string(root)), "src"), err
}

// goTree returns the Go distribution's src as a repository.
func (b *bench) goTree() (*tree, error) {
	src, err := goSource()
	if err != nil {
		return nil, err
	}
	t := &tree{name: "Go tree", dir: filepath.Join(b.work, "go"), language: &golang}
	return t, t.create(func() error { return copyFiles(src, t.dir, nil) })
}

// modulePackages are the folders of the Go tree that make one module. They are rich in interfaces, which any module may implement.
var modulePackages = []string{"archive", "bufio", "compress", "database", "encoding", "io", "log", "mime", "net", "text"}

// modules returns a repository of some Go modules. Each has a path of its own, and imports its own packages by that.
func (b *bench) modules(count int) (*tree, error) {
	src, err := goSource()
	if err != nil {
		return nil, err
	}
	t := &tree{name: "modules", dir: filepath.Join(b.work, fmt.Sprint("modules", count)), home: "module0/", language: &golang}
	return t, t.create(func() (err error) {
		for i := 0; i < count && err == nil; i++ {
			err = writeModule(src, t.dir, fmt.Sprint("module", i))
		}
		return err
	})
}

func writeModule(src, root, name string) error {
	imports := regexp.MustCompile(`(?m)^((?:import |\t)(?:[\w.]+ )?")((?:` + strings.Join(modulePackages, "|") + `)(?:/[\w/]+)?")$`)
	edit := func(content []byte) []byte {
		// Equal files would be read once, so each gets a last line of its own.
		return fmt.Appendf(imports.ReplaceAll(content, []byte("${1}example.com/"+name+"/$2")), "\n// %s\n", name)
	}
	for _, folder := range modulePackages {
		if err := copyFiles(filepath.Join(src, folder), filepath.Join(root, name, folder), edit); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(root, name, "go.mod"), []byte("module example.com/"+name+"\n"), 0o600)
}

// copyOf returns the files of a repository, without its history. Its language is that of the most files.
func (b *bench) copyOf(dir string) (*tree, error) {
	t := &tree{name: filepath.Base(dir), dir: filepath.Join(b.work, "other-"+filepath.Base(dir))}
	if err := t.create(func() error { return copyFiles(dir, t.dir, nil) }); err != nil {
		return nil, err
	}
	files, err := t.files()
	t.language = slices.MaxFunc(languages, func(a, b *language) int { return len(a.own(files)) - len(b.own(files)) })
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

// copyFiles copies the regular files of a folder, and edits those of Go unless editGo is nil.
func copyFiles(from, to string, editGo func([]byte) []byte) error {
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
		if editGo != nil && strings.HasSuffix(path, ".go") {
			content = editGo(content)
		}
		return os.WriteFile(filepath.Join(to, path), content, 0o600)
	})
}
