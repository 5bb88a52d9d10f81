package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// cargo is a folder with a Cargo.toml.
type cargo struct {
	dir, name string
	// library is the root of the crate that other packages use, if there is one, and crate its name in code.
	library *eval.File
	crate   string
	// dependencies gives the package behind each name that code can use. It is "" for one from a registry.
	dependencies map[string]string
}

type dependencyTables struct {
	Normal map[string]any `toml:"dependencies"`
	Dev    map[string]any `toml:"dev-dependencies"`
	Build  map[string]any `toml:"build-dependencies"`
}

type manifest struct {
	dependencyTables
	Package   struct{ Name string }
	Lib       struct{ Name, Path string }
	Target    map[string]dependencyTables
	Workspace dependencyTables
	Patch     map[string]map[string]any
}

type packagesKey struct{}

// packages returns the snapshot's packages, the deepest folders first.
func packages(w *eval.World) []*cargo {
	return eval.Memo(w, packagesKey{}, func() (all []*cargo) {
		files := w.Manifests("Cargo.toml")
		manifests, shared := make([]manifest, len(files)), map[string]any{}
		for i, file := range files {
			_ = toml.Unmarshal(w.Manifest(file), &manifests[i]) // what was read before an error still counts
			for name, spec := range manifests[i].Workspace.Normal {
				shared[name] = spec
			}
			for name, spec := range manifests[i].Patch["crates-io"] {
				shared[name] = spec
			}
		}
		for i, file := range files {
			all = append(all, newPackage(w, path.Dir(file), &manifests[i], shared))
		}
		slices.SortStableFunc(all, func(a, b *cargo) int { return len(b.dir) - len(a.dir) })
		return all
	})
}

func newPackage(w *eval.World, dir string, m *manifest, shared map[string]any) *cargo {
	p := &cargo{dir: dir, name: m.Package.Name, crate: inCode(cmp.Or(m.Lib.Name, m.Package.Name)), dependencies: map[string]string{}}
	p.library = w.File(path.Join(dir, cmp.Or(m.Lib.Path, "src/lib.rs")))
	tables := []map[string]any{m.Normal, m.Dev, m.Build}
	for _, target := range m.Target {
		tables = append(tables, target.Normal, target.Dev, target.Build)
	}
	for _, table := range tables {
		for name, spec := range table {
			p.dependencies[inCode(name)] = cmp.Or(p.dependencies[inCode(name)], localPackage(name, spec), localPackage(name, shared[name]))
		}
	}
	return p
}

// localPackage returns the name of the package that a dependency stands for, if it is given by a path.
func localPackage(name string, spec any) string {
	table, _ := spec.(map[string]any)
	if table["path"] == nil {
		return ""
	}
	renamed, _ := table["package"].(string)
	return cmp.Or(renamed, name)
}

func inCode(name string) string { return strings.ReplaceAll(name, "-", "_") }

// packageOf returns the package that a file lies in. Outside any, that is the whole repository.
func packageOf(w *eval.World, f *eval.File) *cargo {
	for _, p := range packages(w) {
		if p.dir == "." || strings.HasPrefix(f.Path, p.dir+"/") {
			return p
		}
	}
	return &cargo{dir: "."}
}

// externCrate binds the name of a crate that a file's package can use.
func externCrate(w *eval.World, from *eval.File, name string) eval.Binding {
	own := packageOf(w, from)
	wanted, listed := own.dependencies[name]
	if name == own.crate && own.library != nil && wanted == "" {
		return eval.Is(fileModule(own.library))
	}
	for _, p := range packages(w) {
		if p.library != nil && (wanted != "" && p.name == wanted || name == p.crate && own.dependencies[inCode(p.name)] != "") {
			return eval.Is(fileModule(p.library))
		}
	}
	if listed || lower.OneOf(name, " std core alloc proc_macro test ") {
		return eval.Is(&eval.Value{Kind: eval.KindModule, Name: name, File: w.Stub(from.Language, "builtin"), Language: from.Language})
	}
	return eval.Binding{}
}

type packageFilesKey string

func packageFiles(w *eval.World, f *eval.File) []*eval.File {
	dir := packageOf(w, f).dir
	return eval.Memo(w, packageFilesKey(dir), func() []*eval.File {
		return slices.DeleteFunc(slices.Clone(w.Below(dir)), func(other *eval.File) bool { return other.Language != f.Language })
	})
}

// visible keeps the search for what is not pub inside its package.
func visible(w *eval.World, d eval.Def) []*eval.File {
	if d.Is(facts.Exported) {
		return nil
	}
	return packageFiles(w, d.Unit.Source)
}

func isPublic(d eval.Def) bool {
	w := d.World()
	return crateRoot(w, eval.Def{Unit: d.Unit}).Unit.Source == packageOf(w, d.Unit.Source).library
}

type declaringKey string

// declaring lists the files whose skim has a key.
func declaring(w *eval.World, language *eval.Language, key string) []*eval.File {
	return eval.Memo(w, declaringKey(key), func() (files []*eval.File) {
		for _, f := range w.All(language) {
			if f.MayDeclare(key) {
				files = append(files, f)
			}
		}
		return files
	})
}

func isTOML(content []byte) bool { return toml.Unmarshal(content, new(map[string]any)) == nil }
