// Package php teaches the graph PHP.
//
// A file settles the full name of every class that it mentions, so names are lowered as members of their
// namespace, and only the namespace is looked up later. Doc comments count as types, since they alone say
// what an array holds. A member is missing only if no magic method and no subclass could supply it.
package php

import (
	"embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/php"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

const (
	arrayType       = "ArrayOf" // the stub of array, which no class can be named
	itemMember      = "_item"   // what foreach and indexing give
	constructorName = "__construct"
)

// Language returns the description of PHP.
func Language() *eval.Language {
	g := &syntax.Grammar{Language: grammar.GetLanguage, Strings: []string{"string", "string_content", "nowdoc_string", "text"}, Rewrite: rewriteNewer}
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			b.Header().Interpreted = true
			x := &extractor{Builder: b, src: src, excerpts: root.Excerpts(), flow: b.NewFlow(), modules: map[string]facts.ExprID{}}
			x.file(root)
			x.regions(root)
		})
	}
	return &eval.Language{
		Name:         "PHP",
		Dialects:     []*source.Dialect{{Name: "php", Extensions: []string{".php", ".phtml"}, Interpreters: []string{"php"}, Extract: extract, Parse: g.Whole, Skim: skim, FoldsCase: true}},
		Stubs:        stubs,
		Names:        eval.Names{String: "string", Sequence: arrayType, Constructor: constructorName, Call: "__invoke"},
		Rules:        eval.Rules{Macros: true, DropsSurplus: true, Dynamic: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		IsTest:       isTest,
		Global:       global,
		Import:       importModule,
		ModuleMember: namespaceMember,
		Extension:    undeclared,
		Special:      special,
		Visible:      visible,
	}
}

func isTest(file string) bool {
	return strings.HasSuffix(file, "Test.php") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return dir == "test" || dir == "tests" || dir == "Tests" || dir == "spec"
	})
}

// visible keeps the search for an import's name inside its file.
func visible(_ *eval.World, d eval.Def) []*eval.File {
	if d.Kind() == facts.Alias && d.Parent().Kind() != facts.Type {
		return []*eval.File{d.Unit.Source}
	}
	return nil
}

// extractor lowers one file.
type extractor struct {
	*lower.Builder
	src       []byte
	excerpts  *syntax.Excerpts
	flow      *lower.Flow
	namespace string
	imports   map[importKey]imported
	modules   map[string]facts.ExprID
	class     *class
	// templates holds the type parameters that the doc comments around the current code declare.
	templates []*lower.Decl
	// doc is the doc comment before the current statement or member.
	doc docblock
}
