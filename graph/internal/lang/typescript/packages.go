package typescript

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
)

// manifest is a package.json.
type manifest struct {
	dir                           string
	Name                          string
	Private                       any
	Source, Types, Module, Main   string
	Exports                       any
	Imports                       map[string]any
	Dependencies, DevDependencies map[string]string
}

type (
	packageKey    string
	workspacesKey struct{}
)

// packageOf returns the package that a folder lies in, or nil.
func packageOf(w *eval.World, dir string) *manifest {
	return eval.Memo(w, packageKey(dir), func() *manifest {
		if m := (&manifest{dir: dir}); readJSON(w, path.Join(dir, "package.json"), m) {
			return m
		}
		if dir == "." || strings.HasPrefix(dir, "..") || path.IsAbs(dir) {
			return nil
		}
		return packageOf(w, path.Dir(dir))
	})
}

// workspace returns the repository's own package that an import names, and the subpath in it, such as "./server".
func workspace(w *eval.World, spec string) (*manifest, string) {
	byName := eval.Memo(w, workspacesKey{}, func() map[string]*manifest {
		byName := map[string]*manifest{}
		for _, file := range w.Manifests("package.json") {
			m := packageOf(w, path.Dir(file))
			// A fixture or an example that is named after a library must not stand in for it.
			if m == nil || m.Name == "" || isTest(file) || strings.Contains("/"+file, "/example") || strings.Contains("/"+file, "/fixture") {
				continue
			}
			if other := byName[m.Name]; other == nil || other.entry(w, ".") == nil {
				byName[m.Name] = m
			}
		}
		return byName
	})
	name, subpath := splitPackage(spec)
	return byName[name], "." + subpath
}

// inPackage resolves an import of one of the repository's packages. ours is true if it names one.
func inPackage(w *eval.World, dir, spec string) (f *eval.File, ours bool) {
	pkg, subpath := packageOf(w, dir), spec
	if !strings.HasPrefix(spec, "#") {
		pkg, subpath = workspace(w, spec)
	}
	if pkg == nil {
		return nil, false
	}
	return pkg.entry(w, subpath), true
}

// subpaths returns the exports field as a map from subpath to target.
func (m *manifest) subpaths() map[string]any {
	if table, ok := m.Exports.(map[string]any); ok {
		for key := range table {
			if strings.HasPrefix(key, ".") {
				return table
			}
		}
	}
	return map[string]any{".": m.Exports}
}

// entry returns the source behind a subpath of the package, or behind one of its own #imports.
func (m *manifest) entry(w *eval.World, subpath string) *eval.File {
	table := m.subpaths()
	if strings.HasPrefix(subpath, "#") {
		table = m.Imports
	}
	var targets []string
	if pattern, star, ok := bestPattern(table, subpath); ok {
		for _, target := range leaves(table[pattern]) {
			targets = append(targets, strings.ReplaceAll(target, "*", star))
		}
	}
	if subpath == "." {
		targets = append(targets, m.Source, m.Types, m.Module, m.Main)
	}
	targets = append(slices.DeleteFunc(targets, func(t string) bool { return t == "" }), subpath, path.Join("src", subpath))
	for _, target := range targets {
		for _, name := range sourcesOf(path.Clean(target)) {
			name = path.Join(m.dir, name)
			if f := probeFile(w, name); f != nil && name != m.dir {
				return f
			} else if f := probeFile(w, path.Join(name, "index")); f != nil {
				return f
			}
		}
	}
	return nil
}

// leaves lists the paths in an export's conditions, those that lead to source first.
func leaves(target any) (paths []string) {
	switch target := target.(type) {
	case string:
		return []string{target}
	case []any:
		for _, option := range target {
			paths = append(paths, leaves(option)...)
		}
	case map[string]any:
		rank := func(condition string) int {
			return slices.IndexFunc([]string{"source", "types", "import", "default", ""}, func(part string) bool { return strings.Contains(condition, part) })
		}
		conditions := slices.Sorted(maps.Keys(target))
		slices.SortStableFunc(conditions, func(a, b string) int { return rank(a) - rank(b) })
		for _, condition := range conditions {
			paths = append(paths, leaves(target[condition])...)
		}
	}
	return paths
}

// sourcesOf lists where the source of a file that a package ships may be. What is built is seldom committed.
func sourcesOf(target string) []string {
	stem := target
	for _, extension := range []string{".d.ts", ".d.mts", ".d.cts", ".mjs", ".cjs", ".js"} {
		stem = strings.TrimSuffix(stem, extension)
	}
	names := []string{stem}
	for {
		folder, rest, nested := strings.Cut(stem, "/")
		if !nested || !slices.Contains([]string{"dist", "lib", "build", "out", "esm", "cjs", "es", "types", "prod", "dev"}, folder) {
			return append(names, target)
		}
		stem = rest
		names = append(names, path.Join("src", rest), rest)
	}
}
