package typescript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ripple/graph/internal/eval"
)

// readJSON reads a manifest that may have comments and trailing commas. A part of the wrong type is left out.
func readJSON(w *eval.World, file string, into any) bool {
	content := w.Manifest(file)
	if content == nil {
		return false
	}
	if plain, err := hujson.Standardize(append(content, '\n')); err == nil {
		_ = json.Unmarshal(plain, into) // it fills in all that it can
	}
	return true
}

func manifests() []*eval.Manifest {
	isJSON := func(content []byte) bool {
		_, err := hujson.Parse(append(content, '\n'))
		return err == nil
	}
	return []*eval.Manifest{
		{Patterns: []string{"tsconfig.json", "tsconfig.*.json", "jsconfig.json"}, Readable: isJSON},
		{Patterns: []string{"package.json"}, Readable: isJSON},
	}
}

// config is what a tsconfig.json says about imports, with its folders relative to the repository's root.
type config struct {
	baseURL  string
	paths    map[string][]string
	pathsDir string
}

// maxExtends bounds a chain of extends, which may be a cycle.
const maxExtends = 8

func readConfig(w *eval.World, file string, c config, depth int) config {
	var raw struct {
		Extends         any
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	if depth > maxExtends || !readJSON(w, file, &raw) && !readJSON(w, file+".json", &raw) {
		return c
	}
	dir := path.Dir(file)
	parents, isList := raw.Extends.([]any)
	if !isList {
		parents = []any{raw.Extends}
	}
	for _, parent := range parents {
		if name, ok := parent.(string); ok && strings.HasPrefix(name, ".") {
			c = readConfig(w, path.Join(dir, name), c, depth+1)
		} else if pkg, subpath := workspace(w, name); pkg != nil {
			c = readConfig(w, path.Join(pkg.dir, cmp.Or(strings.TrimPrefix(subpath, "."), "tsconfig.json")), c, depth+1)
		}
	}
	if options := raw.CompilerOptions; options.BaseURL != nil {
		c.baseURL = path.Join(dir, *options.BaseURL)
	}
	if options := raw.CompilerOptions; options.Paths != nil {
		c.paths, c.pathsDir = options.Paths, dir
	}
	return c
}

type (
	configsKey     string
	configFilesKey struct{}
)

// configsOf returns the configurations that may govern a folder, nearest first. All of a folder's count,
// since a project often keeps its paths in a tsconfig.app.json that tsconfig.json only refers to.
func configsOf(w *eval.World, dir string) []config {
	files := eval.Memo(w, configFilesKey{}, func() map[string][]string {
		byDir := map[string][]string{}
		for _, e := range w.Entries() {
			if name := path.Base(e.Path); name == "tsconfig.json" || name == "jsconfig.json" {
				byDir[path.Dir(e.Path)] = slices.Insert(byDir[path.Dir(e.Path)], 0, e.Path)
			} else if strings.HasPrefix(name, "tsconfig.") && strings.HasSuffix(name, ".json") {
				byDir[path.Dir(e.Path)] = append(byDir[path.Dir(e.Path)], e.Path)
			}
		}
		return byDir
	})
	return eval.Memo(w, configsKey(dir), func() (configs []config) {
		for _, file := range files[dir] {
			if c := readConfig(w, file, config{}, 0); c.baseURL != "" || c.paths != nil {
				configs = append(configs, c)
			}
		}
		if dir != "." {
			configs = append(configs, configsOf(w, path.Dir(dir))...)
		}
		return configs
	})
}

// resolve finds an import by paths and baseUrl. matched is true if a pattern that names the repository's own code fits it.
func (c config) resolve(w *eval.World, spec string) (f *eval.File, matched bool) {
	if pattern, star, ok := bestPattern(c.paths, spec); ok {
		for _, target := range c.paths[pattern] {
			if f := probe(w, path.Join(cmp.Or(c.baseURL, c.pathsDir), strings.Replace(target, "*", star, 1))); f != nil {
				return f, true
			}
			matched = matched || pattern != "*" && !strings.Contains(target, "node_modules")
		}
	}
	if c.baseURL != "" {
		return probe(w, path.Join(c.baseURL, spec)), matched
	}
	return nil, matched
}

// bestPattern returns the key that fits a name with the longest prefix, and what its star stands for.
func bestPattern[V any](patterns map[string]V, name string) (best, star string, ok bool) {
	if _, exact := patterns[name]; exact {
		return name, "", true
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); wild && starts && ends && (!ok || len(middle) < len(star)) {
			best, star, ok = pattern, middle, true
		}
	}
	return best, star, ok
}

// otherNames returns the names, other than its path, by which a module can be imported.
func otherNames(w *eval.World, f *eval.File) (names []string) {
	for _, c := range configsOf(w, f.Dir()) {
		for pattern := range c.paths {
			if found, _ := c.resolve(w, pattern); found == f {
				names = append(names, pattern)
			}
		}
	}
	for name, target := range aliasesOf(w, f.Dir()) {
		if probe(w, target) == f {
			names = append(names, name)
		}
	}
	if pkg := packageOf(w, f.Dir()); pkg != nil {
		subpaths := append(slices.Collect(maps.Keys(pkg.subpaths())), ".")
		for _, subpath := range append(subpaths, slices.Collect(maps.Keys(pkg.Imports))...) {
			if pkg.entry(w, subpath) == f {
				names = append(names, path.Base(path.Join(pkg.Name, subpath)))
			}
		}
	}
	slices.Sort(names)
	return names
}
