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

// layers lists the folders from the ground up. A package is in the layer of the folder that holds it, and may import
// only its own layer and those below. So nothing that ships imports internal/testkit, and internal/data imports nothing of ours.
var layers = []string{
	"internal/data", "themes", "diff", "graph", "llm", "internal/app", "tui", "internal/measure", "cmd", "internal/testkit",
}

// homes says which folders alone may import a library.
var homes = map[string][]string{
	"github.com/go-git":                      {"diff"},
	"github.com/smacker":                     {"graph/internal/syntax", "graph/internal/lang"},
	"github.com/charmbracelet":               {"tui", "themes", "internal/testkit"},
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
		case entry.Name() == "testdata" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		case !slices.ContainsFunc(layers, under(file)):
			t.Errorf("%s is in no layer; move it into one of %v", file, layers)
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		isTool := parsed.Name.Name == "main" && under(file)("internal/measure") // it never ships, so it may use the test kit
		for _, spec := range parsed.Imports {
			checked++
			if imported := strings.Trim(spec.Path.Value, `"`); !isTool && !mayImport(file, imported) {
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
	own, ours := strings.CutPrefix(imported, "ripple/")
	return !ours || slices.IndexFunc(layers, under(own)) <= slices.IndexFunc(layers, under(file))
}
