package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pipeline lists the packages in the order of docs/architecture.md. Each may import only those before it.
var pipeline = []string{"diff", "graph", "llm", "internal/review", "internal/export", "internal/forge", "internal/app", "internal/eval", "internal/mcp", "tui", "cmd"}

// homes says which folders alone may import a library.
var homes = map[string][]string{
	"github.com/go-git":                      {"diff"},
	"github.com/smacker":                     {"graph/internal/syntax", "graph/internal/lang"},
	"github.com/charmbracelet":               {"tui", "themes"},
	"github.com/alecthomas/chroma/v2/styles": nil, // it costs 9 ms at every start
	"ripple/graph/internal/lang":             {"graph/languages.go", "graph/internal/lang"},
}

func under(name string) func(folder string) bool {
	return func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
}

func TestImportsRunOneWay(t *testing.T) {
	const root = "../.."
	checked := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (strings.HasSuffix(file, "internal/cmd") || strings.HasPrefix(file, "internal/test") || entry.Name() == "testdata"):
			return fs.SkipDir // tools and test helpers stand outside the pipeline
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			checked++
			if imported := strings.Trim(spec.Path.Value, `"`); !mayImport(file, imported) {
				t.Errorf("%s must not import %s", file, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d imports checked: %v", checked, err)
	}
}

func mayImport(file, imported string) bool {
	for library, folders := range homes {
		if under(imported)(library) && !slices.ContainsFunc(folders, under(file)) {
			return false
		}
	}
	// A package that the pipeline does not list is a leaf, below all that it does.
	own, ours := strings.CutPrefix(imported, "ripple/")
	return !ours || slices.IndexFunc(pipeline, under(own)) <= slices.IndexFunc(pipeline, under(file))
}
