package gitdir

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/gcfg"

	"ripple/diff/internal/glob"
)

// Config holds git's settings. In a key, the section and the name are in lower case.
type Config map[string][]string

// Get returns a key's last value, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reads a key as git reads a boolean.
func (c Config) Bool(key string, unset bool) bool {
	if len(c[key]) == 0 {
		return unset
	}
	return !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(c.Get(key)))
}

// Subsections lists, sorted, each X for which section.X.name is set.
func (c Config) Subsections(section, name string) []string {
	var found []string
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if rest, ok := strings.CutPrefix(key, section+"."); ok {
			if sub, ok := strings.CutSuffix(rest, "."+name); ok {
				found = append(found, sub)
			}
		}
	}
	return found
}

// UserFile returns the file that key names, or else the one called name in git's folder of the user's settings.
func (l *Layout) UserFile(key, name string) string {
	if len(l.Config[key]) > 0 {
		return absolute(cmp.Or(l.Root, l.Start), expandHome(l.Config.Get(key)))
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git", name)
}

// Hooks returns the folder of the repository's hooks.
func (l *Layout) Hooks() string {
	if dir := l.Config.Get("core.hookspath"); dir != "" {
		return absolute(cmp.Or(l.Root, l.GitDir), expandHome(dir))
	}
	return filepath.Join(l.CommonDir, "hooks")
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.ToSlash(cmp.Or(os.Getenv("HOME"), home)) + "/" + rest
	}
	return path
}

const maxIncludeDepth = 10

type configReader struct {
	layout *Layout
	config Config
	// unsure is set on meeting something that only git can read rightly.
	unsure bool
}

func (l *Layout) readConfig() Config {
	// Git for Windows keeps its system settings, autocrlf among them, wherever it was installed.
	r := configReader{layout: l, config: Config{}, unsure: runtime.GOOS == "windows" || os.Getenv("GIT_CONFIG_PARAMETERS") != ""}
	if !(Config{"": {os.Getenv("GIT_CONFIG_NOSYSTEM")}}).Bool("", false) {
		r.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), 0)
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		r.read(global, 0)
	} else {
		r.read(l.UserFile("", "config"), 0)
		r.read(expandHome("~/.gitconfig"), 0)
	}
	r.read(filepath.Join(l.CommonDir, "config"), 0)
	if r.config.Bool("extensions.worktreeconfig", false) {
		r.read(filepath.Join(l.GitDir, "config.worktree"), 0)
	}
	r.readEnvironment()
	if r.unsure {
		if out, err := l.Git(context.Background(), "config", "--list", "-z"); err == nil {
			return parseConfigList(out)
		}
	}
	return r.config
}

func (r *configReader) read(path string, depth int) {
	data, err := os.ReadFile(path)
	if err != nil || depth > maxIncludeDepth {
		return
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err = gcfg.ReadWithCallback(bytes.NewReader(data), func(section, sub, name, value string, bare bool) error {
		if name == "" {
			return nil
		}
		if bare {
			value = "true"
		}
		key := r.set(section, sub, name, value)
		conditionMet := key == "includeif."+sub+".path" && r.evaluate(sub, filepath.Dir(path))
		if key == "include.path" || conditionMet {
			r.read(absolute(filepath.Dir(path), expandHome(value)), depth+1)
		}
		return nil
	})
	r.unsure = r.unsure || err != nil
}

func (r *configReader) set(section, sub, name, value string) (key string) {
	if sub != "" {
		sub += "."
	}
	key = strings.ToLower(section) + "." + sub + strings.ToLower(name)
	r.config[key] = append(r.config[key], value)
	return key
}

// evaluate tests the condition of an includeIf section in a file that lies in dir.
func (r *configReader) evaluate(condition, dir string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "onbranch":
		return glob.Path("ref: refs/heads/"+pattern, r.layout.State("HEAD"))
	case "gitdir", "gitdir/i":
		pattern = expandHome(pattern)
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = filepath.ToSlash(dir) + "/" + rest
		} else if !filepath.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		gitDir := filepath.ToSlash(r.layout.GitDir)
		return glob.Path(pattern, gitDir) || kind == "gitdir/i" && glob.Path(strings.ToLower(pattern), strings.ToLower(gitDir))
	}
	r.unsure = true
	return false
}

func (r *configReader) readEnvironment() {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		section, rest, ok := strings.Cut(os.Getenv("GIT_CONFIG_KEY_"+strconv.Itoa(i)), ".")
		if !ok {
			return
		}
		dot := strings.LastIndexByte(rest, '.')
		r.set(section, rest[:max(dot, 0)], rest[dot+1:], os.Getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i)))
	}
}

func parseConfigList(list string) Config {
	config := Config{}
	for item := range strings.SplitSeq(list, "\x00") {
		key, value, valued := strings.Cut(item, "\n")
		if !valued {
			value = "true"
		}
		if key != "" {
			config[key] = append(config[key], value)
		}
	}
	return config
}
