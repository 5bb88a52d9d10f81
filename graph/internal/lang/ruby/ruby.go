// Package ruby teaches the graph Ruby.
//
// A constant is found by its full name in whichever file declares it, as Rails autoloads it, so no require is
// followed. Each opening of a class sees the members of the others. Where nothing says what a receiver is, its
// name may: user is likely a User. A method is missing only if no metaprogramming could supply it.
package ruby

import (
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/ruby"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

const constructorName = "initialize"

// Language returns the description of Ruby.
func Language() *eval.Language {
	g := &syntax.Grammar{Language: grammar.GetLanguage, Strings: []string{"string_content", "heredoc_content", "regex"}, Rewrite: rewriteNewer}
	g.Punctuated = []string{"block_parameters", "left_assignment_list"} // |row,| takes the first item of a row
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			b.Header().Interpreted = true
			x := &extractor{Builder: b, context: context{flow: b.NewFlow()}}
			x.sequence(root)
			x.regions(root)
		})
	}
	return &eval.Language{
		Name:         "Ruby",
		Dialects:     []*source.Dialect{{Name: "ruby", Extensions: []string{".rb", ".rake"}, Interpreters: []string{"ruby"}, Extract: extract, Parse: g.Whole, Skim: skim, KeysOnly: true}},
		Names:        eval.Names{String: "String", Sequence: arrayType, Constructor: constructorName},
		Rules:        eval.Rules{Macros: true, Dynamic: true, SeparateStatics: true, KeywordsAsHash: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		IsTest:       isTest,
		Global:       global,
		Import:       required,
		ModuleMember: namespaceMember,
		Members:      reopened,
		Supers:       reopenedSupers,
		Extension:    undeclared,
		Special:      special,
	}
}

func isTest(file string) bool {
	return strings.HasSuffix(file, "_spec.rb") || strings.HasSuffix(file, "_test.rb") ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return dir == "test" || dir == "tests" || dir == "spec" })
}

// required binds the file that require_relative names, by a path with "./" before it, or that require does.
func required(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	name := strings.TrimSuffix(spec, ".rb") + ".rb"
	for dir := at.Unit.Source.Dir(); ; dir = path.Dir(dir) {
		for _, root := range []string{".", "lib"} {
			if f := e.File(path.Join(dir, root, name)); f != nil && f != at.Unit.Source && (root == "lib" || strings.HasPrefix(spec, "./")) {
				return eval.Is(&eval.Value{Kind: eval.KindModule, File: f, Language: at.Language()})
			}
		}
		switch {
		case strings.HasPrefix(spec, "./") && path.Ext(spec) == "":
			return eval.Binding{Status: eval.Missing}
		case strings.HasPrefix(spec, "./"), dir == ".":
			return eval.Is(eval.Outside(spec))
		}
	}
}
