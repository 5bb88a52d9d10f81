package typescript

import (
	"path"
	"strings"

	"ripple/graph/internal/eval"
)

// location is the file that an import names, or else what is known of the import.
type location struct {
	file    *eval.File
	guessed bool
	status  eval.Status
}

type locateKey struct{ dir, spec string }

// locate resolves an import as the compiler and the bundlers do, except that a package's source stands for its build.
func locate(w *eval.World, from *eval.File, spec string) location {
	spec, _, _ = strings.Cut(spec, "?")
	return eval.Memo(w, locateKey{from.Dir(), spec}, func() location {
		dir := from.Dir()
		if spec == "." || spec == ".." || strings.HasPrefix(spec, "./") || strings.HasPrefix(spec, "../") {
			return relative(w, path.Join(dir, spec), spec == "." || strings.HasSuffix(spec, "/") || strings.HasSuffix(spec, ".."))
		}
		claimed := false
		for _, config := range configsOf(w, dir) {
			f, matched := config.resolve(w, spec)
			if claimed = claimed || matched; f != nil {
				return location{file: f}
			}
		}
		if f := aliasesOf(w, dir).resolve(w, spec); f != nil {
			return location{file: f}
		}
		if f, ours := inPackage(w, dir, packageBehind(w, dir, spec)); f != nil {
			return location{file: f}
		} else if ours {
			return location{status: eval.Uncertain}
		}
		if rest, ok := cutAlias(spec); ok && !claimed { // by a bundler's settings, which are code
			return location{file: inSourceRoot(w, dir, rest), guessed: true, status: eval.Uncertain}
		}
		if claimed && !hasAssetExtension(spec) {
			return location{status: eval.Missing}
		}
		return location{status: eval.Foreign}
	})
}

func relative(w *eval.World, name string, folder bool) location {
	if f := indexOf(w, name); folder && f != nil {
		return location{file: f}
	}
	if f := probe(w, name); f != nil {
		return location{file: f}
	}
	if hasAssetExtension(name) || w.Manifest(name+".json") != nil {
		return location{status: eval.Foreign}
	}
	return location{status: eval.Missing}
}

func hasAssetExtension(name string) bool {
	switch path.Ext(name) {
	case ".json", ".css", ".scss", ".less", ".svg", ".png", ".jpg", ".html", ".wasm", ".node", ".md":
		return true
	}
	return false
}

func cutAlias(spec string) (rest string, ok bool) {
	for _, prefix := range []string{"@/", "~/", "src/"} {
		if rest, ok := strings.CutPrefix(spec, prefix); ok {
			return rest, true
		}
	}
	return "", false
}

func inSourceRoot(w *eval.World, dir, name string) *eval.File {
	root := "."
	if pkg := packageOf(w, dir); pkg != nil {
		root = pkg.dir
	}
	if f := probe(w, path.Join(root, "src", name)); f != nil {
		return f
	}
	return probe(w, path.Join(root, name))
}

var extensions = [...]string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue"}

// probe finds the source that a path stands for, with or without an extension, as a file or as a folder.
func probe(w *eval.World, name string) *eval.File {
	if f := probeFile(w, name); f != nil {
		return f
	}
	return indexOf(w, name)
}

func probeFile(w *eval.World, name string) *eval.File {
	stem := name
	switch extension := path.Ext(name); extension {
	case ".js", ".jsx", ".mjs", ".cjs": // TypeScript names the file that it will emit
		stem = strings.TrimSuffix(name, extension)
		if f := w.File(stem + strings.Replace(extension, "j", "t", 1)); f != nil {
			return f
		}
	}
	if f := w.File(name); f != nil {
		return f
	}
	for _, extension := range extensions {
		if f := w.File(stem + extension); f != nil {
			return f
		}
	}
	return nil
}

func indexOf(w *eval.World, dir string) *eval.File {
	if pkg := packageOf(w, dir); pkg != nil && pkg.dir == dir {
		if f := pkg.entry(w, "."); f != nil {
			return f
		}
	}
	return probeFile(w, path.Join(dir, "index"))
}
