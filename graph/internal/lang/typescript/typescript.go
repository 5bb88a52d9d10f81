// Package typescript teaches the graph TypeScript and JavaScript, with JSX, as ES modules or CommonJS.
//
// Every export is lowered to an exported alias, so that a module's table is the same whichever
// syntax filled it. Types are followed as far as they are spelled: computed types count as a guess.
package typescript

import (
	"embed"
	"path"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

// The members that stand for what the language writes with syntax.
const (
	itemMember    = "_item"    // for (const x of c)
	indexMember   = "_index"   // c[n]
	awaitedMember = "_awaited" // await p
	anyMember     = "*"        // an index signature
	callMember    = "()"
	newMember     = "new()"
)

// The names in a module's table that no identifier spells.
const (
	defaultExport = "default"
	wholeExport   = "=" // module.exports itself
	starExport    = "*"
)

// script is the Package of a file that is no module, and whose names are therefore global.
const script = "global"

// Language returns the description of TypeScript and JavaScript.
func Language() *eval.Language {
	return &eval.Language{
		Name: "TypeScript",
		Dialects: []*source.Dialect{
			dialect("ts", typescript.GetLanguage, ".ts", ".mts", ".cts"),
			dialect("tsx", tsx.GetLanguage, ".tsx"),
			dialect("js", javascript.GetLanguage, ".js", ".jsx", ".mjs", ".cjs"),
		},
		Stubs: stubs,
		Names: eval.Names{
			String: "String", Sequence: "Array", Function: "Function", Object: "Object",
			Constructor: "constructor", Call: callMember, New: newMember, Any: anyMember,
		},
		Rules:        eval.Rules{Dynamic: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		Manifests:    manifests(),
		IsTest:       isTest,
		Global:       global,
		Import:       importModule,
		ModuleMember: moduleMember,
		Special:      special,
		Visible:      visible,
		Mentions:     mentions,
		Spellings:    autoImportedAs,
		Public:       isPublic,
	}
}

func dialect(name string, language func() *sitter.Language, extensions ...string) *source.Dialect {
	g := &syntax.Grammar{Language: language, Strings: []string{"string", "string_fragment", "regex"}, Rewrite: rewriteNewer}
	interpreters := map[string][]string{"js": {"node", "zx"}, "ts": {"deno", "bun", "tsx", "ts-node"}}[name]
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			x := &extractor{Builder: b, untyped: name == "js", top: map[string][]*lower.Decl{}, holders: map[string]*lower.Decl{}}
			b.Header().Interpreted = x.untyped
			x.file(root)
			x.regions(root)
		})
	}
	return &source.Dialect{Name: name, Extensions: extensions, Interpreters: interpreters, Extract: extract, Parse: g.Whole, Skim: skim, KeysOnly: true}
}

func isTest(file string) bool {
	parts := strings.Split(file, "/")
	if name := path.Base(file); strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") || strings.Contains(name, ".test-d.") ||
		strings.Contains(name, "-spec.") || strings.Contains(name, "_test.") || strings.HasPrefix(name, "test.") {
		return true
	}
	return slices.ContainsFunc(parts[:len(parts)-1], func(dir string) bool {
		return dir == "test" || dir == "tests" || dir == "__tests__" || dir == "__mocks__" || dir == "spec" || dir == "e2e"
	})
}
