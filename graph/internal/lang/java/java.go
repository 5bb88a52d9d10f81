// Package java teaches the graph Java.
//
// A package is whichever files say that they are in it, so no source root or build file is needed.
// Overloads are chosen by the types of the arguments, with stubs for the parts of the JDK that decide most of them.
package java

import (
	"embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/java"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

const (
	// Name is the language's name.
	Name = "Java"
	// Family is shared by the languages whose classes Java can use. Their skims must list the same keys.
	Family = "JVM"
	// ItemMember is the member of an array or an Iterable that stands for its items.
	ItemMember = "_item"
	arrayType  = "_Array"
)

// Language returns the description of Java.
func Language() *eval.Language {
	g := &syntax.Grammar{Language: grammar.GetLanguage, Strings: []string{"string_literal", "character_literal"}, Rewrite: rewriteNewer}
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) { (&extractor{b, usesLombok(src)}).file(root) })
	}
	l := &eval.Language{
		Name:         Name,
		Family:       Family,
		Dialects:     []*source.Dialect{{Name: "java", Extensions: []string{".java"}, Extract: extract, Parse: g.Whole, Skim: skim, KeysOnly: true}},
		Stubs:        stubs,
		Names:        eval.Names{String: "String", Sequence: arrayType, Object: "Object"},
		Rules:        eval.Rules{ImplicitSelf: true, Overloading: true, Nominal: true, Lambdas: true, PackagePrivate: true},
		Shapes:       shapes,
		Checks:       checks(),
		TestCommands: testCommands,
		IsTest:       IsTest,
		Global:       global,
		Import:       importName,
		ModuleMember: packageMember,
		Convert:      convert,
		Doubts:       mayBeGenerated,
		Special:      special,
		Visible:      visible,
	}
	l.Builtin = func(w *eval.World, name string) eval.Def { return stubType(w, l, "java.lang", name) }
	return l
}

// IsTest reports whether a path is test code, by the conventions of Maven and Gradle.
func IsTest(file string) bool {
	if strings.Contains("/"+file, "/src/main/") {
		return false
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return dir == "test" || dir == "tests" || dir == "testFixtures" || strings.HasSuffix(dir, "Test")
	})
}

func visible(w *eval.World, d eval.Def) []*eval.File {
	switch {
	case d.Is(facts.Private), d.Kind() == facts.Alias:
		return []*eval.File{d.Unit.Source}
	case d.Is(facts.Exported):
		return nil
	}
	return Package(w, d.Language(), d.Unit.String(d.Unit.Package))
}

func checks() eval.Checks {
	return eval.Checks{
		PlainBases:            []string{"Object", "Any", "Enum", "Record"},
		SiblingsVisible:       true,
		PrivateNeverOverrides: true,
		Futures:               "CompletableFuture CompletionStage Future",
		Settlers:              "get join then* when* handle* exceptionally* toCompletableFuture",
		Sealed:                "sealed",
		FieldsHide:            true,
		MarksOverrides:        true,
		CalledImplicitly: func(fn eval.Def) bool {
			return lower.OneOf(fn.Name(), " toString valueOf next equals hashCode compareTo clone finalize readObject writeObject readResolve writeReplace ")
		},
	}
}
