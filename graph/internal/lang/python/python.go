// Package python teaches the graph Python.
//
// Each assignment is a declaration of its own, so a name has the value that reaches it and not all that it
// ever has. Annotations are trusted where there are some; what is inferred without them counts as a guess.
package python

import (
	"embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/python"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

// itemMember is the member that the stubs give to what a loop over a container yields.
const itemMember = "_item_"

// Language returns the description of Python.
func Language() *eval.Language {
	g := &syntax.Grammar{Language: grammar.GetLanguage, Strings: []string{"string"}, Rewrite: rewriteNewer}
	g.Punctuated = []string{"subscript", "pattern_list", "tuple_pattern", "case_clause"} // a comma makes a tuple of one
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		src, skip = withPlaceholders(src, skip)
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			b.Header().Interpreted = true
			x := &extractor{Builder: b, frame: &frame{}}
			x.block(root)
			x.regions(root)
		})
	}
	return &eval.Language{
		Name: "Python",
		Dialects: []*source.Dialect{{
			Name: "python", Extensions: []string{".py", ".pyi"}, Interpreters: []string{"python", "uv", "pypy"},
			Extract: extract, Parse: g.Whole, Skim: skim, Uses: uses, KeysOnly: true, TypeKey: typeKey,
		}},
		Stubs: stubs,
		Names: eval.Names{
			String: "str", Sequence: "tuple", Mapping: "dict", Object: "object", Constructor: "__init__", Call: "__call__", Index: "__getitem__",
		},
		Rules:        eval.Rules{CallConstructs: true, Dynamic: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		IsTest:       isTest,
		Global:       global,
		Import:       importModule,
		ModuleMember: moduleMember,
		Conforms:     conforms,
		Special:      special,
		Supplied:     fixture,
		Public:       isPublic,
	}
}

func isTest(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py") || name == "conftest.py" || name == "tests.py" ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return dir == "tests" }) || strings.HasPrefix(file, "test/")
}

// isPublic counts what a package offers under no private module's name. A script offers nothing.
func isPublic(d eval.Def) bool {
	f := d.Unit.Source
	return !strings.Contains("/"+strings.TrimSuffix(f.Path, "__init__.py"), "/_") && isPackage(d.World(), f.Dir())
}
