// Package csharp teaches the graph C#.
//
// A type is found by its namespace and its number of type parameters, in whichever file declares it, so no solution
// is read; a project only bounds global usings and partial types. Both branches of an #if are read where the grammar
// allows that, and else the first.
package csharp

import (
	"embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/csharp"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

const (
	arrayType   = "_Array"
	itemMember  = "_item"
	indexer     = "[]"
	conversion  = "operator implicit"
	attributeOf = "Attribute"
	// unnamed is the space of constructors and explicit implementations, which no name in an expression finds.
	unnamed facts.Space = 1 << 3
)

// Language returns the description of C#.
func Language() *eval.Language {
	g := &syntax.Grammar{
		Language: grammar.GetLanguage, Rewrite: rewriteNewer, Misreads: misreadsExtension,
		Strings: []string{"string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal", "string_content"},
	}
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) { (&extractor{Builder: b}).members(root.First()) })
	}
	return &eval.Language{
		Name:     "C#",
		Dialects: []*source.Dialect{{Name: "csharp", Extensions: []string{".cs"}, Extract: extract, Parse: g.Whole, Skim: skim, KeysOnly: true}},
		Stubs:    stubs,
		Names:    eval.Names{String: "String", Sequence: arrayType, Object: "Object"},
		Rules:    eval.Rules{OverridesSaid: true, ImplicitSelf: true, Overloading: true, Nominal: true, Reified: true},
		Shapes:   shapes,
		Checks: eval.Checks{
			SiblingsVisible: true, GeneratesMethods: true, PlainBases: []string{"Object", "Enum"}, CalledImplicitly: calledImplicitly,
			Futures: "Task ValueTask", Settlers: "Result Wait* GetAwaiter ConfigureAwait ContinueWith AsTask Is* Status Exception",
		},
		TestCommands: testCommands,
		IsTest:       isTest,
		Global:       global,
		Import:       importNamespace,
		ModuleMember: namespaceMember,
		Members:      partMembers,
		Supers:       partSupers,
		Extension:    extended,
		Convert:      convert,
		Doubts:       doubts,
		Special:      special,
		Visible:      visible,
		Spellings:    spellings,
	}
}

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".cs")
	return strings.HasSuffix(name, "Tests") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		last := dir[strings.LastIndexByte(dir, '.')+1:]
		return strings.EqualFold(last, "test") || last == "tests" || last == "Specs" || strings.HasSuffix(last, "Tests")
	})
}

func visible(_ *eval.World, d eval.Def) []*eval.File {
	if d.Is(facts.Private) && !d.Parent().Is(facts.Partial) || d.Kind() == facts.Alias && !d.Is(facts.Exported) {
		return []*eval.File{d.Unit.Source}
	}
	return nil
}

// spellings gives [Cached] for CachedAttribute.
func spellings(d eval.Def) []string {
	if short, ok := strings.CutSuffix(d.Name(), attributeOf); ok && short != "" && d.Kind() == facts.Type {
		return []string{short}
	}
	return nil
}

// calledImplicitly knows indexers, and the methods that the runtime and common libraries call on whatever has them.
func calledImplicitly(fn eval.Def) bool {
	return fn.Name() == indexer || lower.OneOf(fn.Name(), " ToString Equals GetHashCode Dispose Format Read Write Close Flush Seek Init Update ")
}
