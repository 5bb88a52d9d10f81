// Package kotlin teaches the graph Kotlin.
//
// It shares Java's packages and Java's standard types, so each language can call the other. A bare name may belong to
// any of the receivers around it, so every name carries the chain of those, and is looked up along it.
package kotlin

import (
	"embed"

	grammar "github.com/smacker/go-tree-sitter/kotlin"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lang/java"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

const (
	arrayType = "_Array"
	// unnamed is the space of constructors, which no name in an expression finds.
	unnamed facts.Space = 1 << 3
)

// resolver holds the description of Java, whose types Kotlin's are.
type resolver struct{ jvm *eval.Language }

// Language returns the description of Kotlin, given that of Java.
func Language(jvm *eval.Language) *eval.Language {
	g := &syntax.Grammar{Language: grammar.GetLanguage, Strings: []string{"string_content", "character_literal"}}
	g.LineStarts = []string{"+", "-"} // a line that starts with "- 1" is a statement of its own
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		tree := parse(g, src, skip)
		if tree == nil {
			return nil
		}
		return lower.Tree(tree, func(b *lower.Builder, root syntax.Node) {
			(&extractor{Builder: b, excerpts: root.Excerpts()}).members(root)
		})
	}
	whole := func(src []byte) *syntax.Tree { return parse(g, src, nil) }
	r := resolver{jvm}
	return &eval.Language{
		Name:     "Kotlin",
		Family:   java.Family,
		Dialects: []*source.Dialect{{Name: "kotlin", Extensions: []string{".kt"}, Extract: extract, Parse: whole, Skim: skim, KeysOnly: true}},
		Stubs:    stubs,
		Names:    eval.Names{String: "String", Sequence: arrayType, Object: "Object", Call: "invoke"},
		Rules:    eval.Rules{OverridesSaid: true, CallConstructs: true, Overloading: true, Nominal: true, Lambdas: true, Reified: true},
		Shapes:   shapes,
		Checks: eval.Checks{
			SiblingsVisible: true, GeneratesMethods: true, PlainBases: jvm.Checks.PlainBases, CalledImplicitly: jvm.Checks.CalledImplicitly,
			Suspends: "suspend", Sealed: "sealed",
		},
		TestCommands: jvm.TestCommands,
		IsTest:       java.IsTest,
		Global:       r.global,
		Import:       importName,
		ModuleMember: r.packageMember,
		Builtin:      jvm.Builtin,
		Members:      seenFromJava,
		Extension:    r.member,
		Convert:      r.convert,
		Doubts:       mayBeGenerated,
		Special:      special,
		Visible:      visible,
		Spellings:    spellings,
	}
}

func visible(_ *eval.World, d eval.Def) []*eval.File {
	if d.Is(facts.Private) || d.Kind() == facts.Alias && !d.Is(facts.Exported) {
		return []*eval.File{d.Unit.Source}
	}
	return nil
}

// mayBeGenerated knows the members that the compiler's plugins write for @Serializable and @Parcelize.
func mayBeGenerated(_ *eval.Eval, at eval.Site, _ eval.Def) bool {
	return lower.OneOf(at.Name(), " serializer writeToParcel describeContents CREATOR ")
}
