// Package golang teaches the graph Go.
//
// A package is a folder, so a name is looked up by skimming that folder's files for its declaration.
// Files that differ by build constraint are all read; a use sees those that can be built with its own.
package golang

import (
	"embed"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/golang"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

// The members that the stubs give to containers, for what Go writes with syntax.
const (
	indexMember = "_index" // c[k]
	keyMember   = "_key"   // the first variable of a range loop
	valueMember = "_value" // the second
)

// Language returns the description of Go.
func Language() *eval.Language {
	g := &syntax.Grammar{
		Language: grammar.GetLanguage,
		Strings:  []string{"interpreted_string_literal", "raw_string_literal", "rune_literal"},
		Tables:   true,
		Rewrite:  rewriteNewer,
	}
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			b.Header().Condition = b.Str(buildLine(src))
			(&extractor{Builder: b}).file(root)
		})
	}
	return &eval.Language{
		Name:         "Go",
		Dialects:     []*source.Dialect{{Name: "go", Extensions: []string{".go"}, Extract: extract, Parse: g.Whole, Skim: skim, Uses: uses}},
		Stubs:        stubs,
		Names:        eval.Names{String: "string", Sequence: "slice", Index: indexMember},
		Rules:        eval.Rules{Embedding: true, Nominal: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		Manifests:    []*eval.Manifest{{Patterns: []string{"go.mod"}, Readable: namesModule}},
		IsTest:       func(path string) bool { return isTestFile(path) || hasFolder(path, "testdata") },
		Global:       global,
		Import:       importPackage,
		ModuleMember: packageMember,
		Members:      methods,
		Conforms:     conforms,
		Special:      ranged,
		Visible:      visible,
		Public:       isPublic,
	}
}

func isTestFile(path string) bool { return strings.HasSuffix(path, "_test.go") }

func hasFolder(path, name string) bool {
	return strings.HasPrefix(path, name+"/") || strings.Contains(path, "/"+name+"/")
}

func isPublic(d eval.Def) bool {
	return d.Unit.String(d.Unit.Package) != "main" && !hasFolder(d.Unit.Source.Path, "internal")
}

// visible keeps the search for an unexported name inside its folder.
func visible(w *eval.World, d eval.Def) []*eval.File {
	importable := d.Unit.String(d.Unit.Package) != "main" && !isTestFile(d.Unit.Source.Path)
	method := d.Decl().Receiver != 0 || d.Parent().Kind() == facts.Type && d.Kind() == facts.Function
	if d.Is(facts.Exported) && (importable || method) { // any package can call a method through an interface
		return buildable(w, d.Language(), d.Unit.Source.Dir())
	}
	return w.In(d.Unit.Source.Dir(), d.Language())
}
