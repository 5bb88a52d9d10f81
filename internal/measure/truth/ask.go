package truth

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/measure/git"
)

// oracles are programs for each compiler's own runtime. They ship as source, so that their dependencies stay out of the binary.
// Each runs in a repository's root, reads the tracked paths on its input, and prints sites.
//
//go:embed oracles/golang/main.go oracles/oracle.mts oracles/oracle.py oracles/Oracle.java
var oracles embed.FS

// oracle is how one language's compiler is asked.
type oracle struct {
	language, source string
	patterns         []string
	// install readies the oracle in its workshop, and returns its command.
	install func(context.Context, workshop) ([]string, error)
}

var languages = []oracle{
	{"go", "golang/main.go", []string{"*.go", "go.mod"}, installGo},
	{"ts", "oracle.mts", []string{"*.ts", "*.tsx", "*.[mc]ts", "*.js", "*.jsx", "*.[mc]js", "package.json", "tsconfig*.json"}, installTypeScript},
	{"python", "oracle.py", []string{"*.py", "*.pyi"}, installPython},
	{"java", "Oracle.java", []string{"*.java"}, installJava},
}

// Languages lists the names that [Ask] takes.
func Languages() (names []string) {
	for _, o := range languages {
		names = append(names, o.language)
	}
	return names
}

// Check returns an error unless language is one of [Languages].
func Check(language string) error {
	if !slices.Contains(Languages(), language) {
		return fmt.Errorf("no compiler is known for %q; choose one of %s", language, strings.Join(Languages(), ", "))
	}
	return nil
}

// Setup describes all that a language's answers depend on, besides the repository.
func Setup(language string) []string {
	source, _ := oracles.ReadFile("oracles/" + languages[slices.Index(Languages(), language)].source) // it is embedded
	return []string{string(source), goModule, typescript, pyright, os.Getenv(pythonVariable), os.Getenv(classpathVariable)}
}

// Ask returns what a language's compiler says about every call in the checkout at root, in order.
// It writes nothing there: what it installs goes below home. The tools' own messages go to log.
func Ask(ctx context.Context, language, root, home string, log io.Writer) ([]Site, error) {
	if err := Check(language); err != nil {
		return nil, err
	}
	o := languages[slices.Index(Languages(), language)]
	paths, err := tracked(ctx, root, o.patterns)
	if err != nil {
		return nil, err
	} else if len(paths) == 0 {
		return nil, fmt.Errorf("%s tracks no %s source; name the root of a git checkout", root, language)
	}
	w := workshop{filepath.Join(home, language), log}
	source, _ := oracles.ReadFile("oracles/" + o.source) // it is embedded
	if err := w.write(path.Base(o.source), source); err != nil {
		return nil, err
	}
	command, err := o.install(ctx, w)
	if err != nil {
		return nil, err
	}
	out, err := w.run(ctx, root, strings.Join(paths, "\n")+"\n", command...)
	if err != nil {
		return nil, err
	}
	sites, err := ReadSites(bytes.NewReader(out))
	return ordered(sites), err
}

func tracked(ctx context.Context, root string, patterns []string) ([]string, error) {
	args := []string{"ls-files", "-z"}
	for _, pattern := range patterns {
		args = append(args, ":(glob)**/"+pattern)
	}
	listing, err := git.Run(ctx, root, args...)
	return slices.DeleteFunc(strings.Split(listing, "\x00"), func(name string) bool {
		info, err := os.Lstat(filepath.Join(root, name))
		return err != nil || !info.Mode().IsRegular()
	}), err
}

func ordered(sites []Site) []Site {
	for i := range sites {
		slices.SortFunc(sites[i].Defs, Place.Compare)
		sites[i].Defs = slices.Compact(sites[i].Defs)
	}
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Or(a.Compare(b.Place), strings.Compare(a.Name, b.Name)) })
	return sites
}

// workshop is the folder in which one oracle is built.
type workshop struct {
	dir string
	log io.Writer
}

func (w workshop) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

func (w workshop) write(name string, content []byte) error {
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(w.path(name), content, 0o600)
}

func (w workshop) run(ctx context.Context, dir, input string, command ...string) ([]byte, error) {
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), io.MultiWriter(&said, w.log)
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("the compiler's answers need %s, which is not on the PATH; install it", command[0])
	} else if err != nil {
		last := strings.TrimSpace(cmp.Or(said.String(), string(out)))
		return nil, fmt.Errorf("%s failed (%w): %s", filepath.Base(command[0]), err, last[strings.LastIndexByte(last, '\n')+1:])
	}
	return out, nil
}
