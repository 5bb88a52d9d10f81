// Package c teaches the graph C and C++, as one language, since a header does not say which it is for.
//
// No macro is expanded and no build is consulted. A prescan of the tokens hides from the grammar what only a
// preprocessor could read. A name then stands for the declaration that its file includes, as it does for the
// compiler, and that is joined to its definition afterwards, as it is by the linker.
//
// Invariant: only what a function declares is in a lexical scope, since any file can add to a namespace.
package c

import (
	"embed"
	"path"
	"slices"
	"strings"

	cgrammar "github.com/smacker/go-tree-sitter/c"
	cppgrammar "github.com/smacker/go-tree-sitter/cpp"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

// The spaces of names beyond values and types.
const (
	tags = facts.Methods << (iota + 1) // what follows struct, union and enum
	constructors
	macros
)

// Flags that have no other meaning for the declarations that bear them here.
const (
	// unusual marks what lies under an #if that an ordinary build takes for false. Its variant is preferred.
	unusual = facts.Optional
	// readOnly marks a variable that is const, and a function whose result is.
	readOnly = facts.PositionalOnly
	// constMethod marks a method that can be called on what is const.
	constMethod = facts.KeywordOnly
	virtual     = facts.Keywords
	// hiddenFriend marks a friend function that is defined in its class, and so is found only through an argument of that class.
	hiddenFriend = facts.Singleton
	// specialised marks a specialisation of a template, and unscoped an enum whose constants need no qualifier.
	specialised = facts.Variadic
	unscoped    = facts.KeywordOnly
)

// pointer is the type in the stubs that stands for pointers and arrays.
const pointer = "_pointer"

// Language returns the description of C and C++.
func Language() *eval.Language {
	literals := []string{"string_literal", "raw_string_literal", "char_literal"}
	c := &syntax.Grammar{Language: cgrammar.GetLanguage, Strings: literals, Rewrite: rewriter(newerC)}
	cpp := &syntax.Grammar{Language: cppgrammar.GetLanguage, Strings: literals, Rewrite: rewriter(newerCPP)}
	dialect := func(name string, kind fileKind, extensions string, grammars ...*syntax.Grammar) *source.Dialect {
		return &source.Dialect{
			Name: name, Extensions: strings.Fields(extensions),
			Extract: func(src []byte, skip []syntax.Span) *facts.File { return extract(src, skip, kind, grammars) },
			Parse:   func(src []byte) *syntax.Tree { return parse(src, nil, newPrescan(src, kind, true), grammars) },
			Skim:    func(src []byte) source.Outline { return newPrescan(src, kind, false).Outline },
		}
	}
	return &eval.Language{
		Name: "C/C++",
		Dialects: []*source.Dialect{
			dialect("header", header, headerExtensions, cpp, c),
			dialect("c", cSource, ".c", c),
			dialect("c++", cppSource, ".cc .cpp .cxx .c++", cpp),
		},
		Stubs:        stubs,
		Names:        eval.Names{String: "_literal", Sequence: pointer, Call: "operator()"},
		Rules:        eval.Rules{Macros: true, ImplicitSelf: true, CallConstructs: true, Overloading: true, Nominal: true, AbstractUnsaid: true},
		Shapes:       shapes,
		Checks:       eval.Checks{Autoloads: true, SiblingsVisible: true, GeneratesMethods: true},
		TestCommands: testCommands,
		IsTest:       isTest,
		Global:       global,
		Import:       importModule,
		ModuleMember: namespaceMember,
		Members:      enumerators,
		Special:      special,
		Supplied:     nestedClass,
		Choose:       choose,
		Link:         link,
		Doubts:       doubts,
		Visible:      visible,
		Public:       isPublic,
	}
}

// fileKind is what a file's extension says of it.
type fileKind uint8

const (
	header fileKind = iota
	cSource
	cppSource
)

const headerExtensions = " .h .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc "

func kindOf(f *eval.File) fileKind {
	switch extension := path.Ext(f.Path); {
	case extension == ".c":
		return cSource
	case lower.OneOf(extension, headerExtensions), f.IsStub():
		return header
	}
	return cppSource
}

// parse reads a file with the first grammar that meets no errors, or else with the one that meets fewest.
func parse(src []byte, skip []syntax.Span, s *prescan, grammars []*syntax.Grammar) (best *syntax.Tree) {
	for _, g := range grammars {
		if tree := g.Parse(s.draft, skip); best == nil || tree != nil && tree.Errors < best.Errors {
			best = tree
		}
		if best == nil || best.Errors == 0 || s.plusPlus {
			break
		}
	}
	if best != nil {
		best.Source = src
	}
	return best
}

func extract(src []byte, skip []syntax.Span, kind fileKind, grammars []*syntax.Grammar) *facts.File {
	s := newPrescan(src, kind, true)
	tree := parse(src, skip, s, grammars)
	if tree == nil {
		return nil
	}
	return lower.Tree(tree, func(b *lower.Builder, root syntax.Node) {
		(&extractor{Builder: b, prescan: s, root: root, excerpts: root.Excerpts()}).file()
	})
}

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	isTestWord := func(word string) bool { return lower.OneOf(word, " test tests unittest unittests ") }
	return len(words) > 0 && (isTestWord(words[0]) || isTestWord(words[len(words)-1])) ||
		strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isTestWord)
}

// isPublic goes by the convention that the headers which get installed lie in a folder named include.
func isPublic(d eval.Def) bool {
	return kindOf(d.Unit.Source) == header && strings.Contains("/"+d.Unit.Source.Path, "/include/")
}
