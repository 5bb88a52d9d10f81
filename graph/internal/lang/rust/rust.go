// Package rust teaches the graph Rust.
//
// A reference is the same as what it refers to. An impl block is a nameless namespace with a receiver, a variant
// is a static member of its enum, and a trait's associated types are further type parameters of it.
//
// Invariant: the items of a module are in no lexical scope, since a module does not see into the one around it.
package rust

import (
	"bytes"
	"embed"
	"path"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/rust"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

//go:embed stubs
var stubs embed.FS

// macros is the space of the names of macros. Functions of a type are in Methods, apart from its fields.
const macros = facts.Methods << 1

// unusual marks an item under a cfg that an ordinary build leaves out. Its variant is preferred.
const unusual = facts.Optional

// sharesMacros marks a module whose macros the code after it can use.
const sharesMacros = facts.Open

// Language returns the description of Rust.
func Language() *eval.Language {
	g := &syntax.Grammar{
		Language: grammar.GetLanguage,
		Strings:  []string{"string_literal", "raw_string_literal", "char_literal"},
		// (a,) is not (a), [0; 3] is not [0, 3], and a last statement with no semicolon is a value.
		Punctuated: []string{"token_tree", "tuple_pattern", "tuple_type", "array_expression", "expression_statement"},
		Rewrite:    rewriteNewer,
	}
	extract := func(src []byte, skip []syntax.Span) *facts.File {
		return lower.Extract(g, src, skip, func(b *lower.Builder, root syntax.Node) {
			(&extractor{Builder: b, excerpts: root.Excerpts()}).statements(root)
		})
	}
	return &eval.Language{
		Name:     "Rust",
		Dialects: []*source.Dialect{{Name: "rust", Extensions: []string{".rs"}, Extract: extract, Parse: g.Whole, Skim: skim}},
		Stubs:    stubs,
		Names:    eval.Names{String: "str", Sequence: "slice", Call: "deref"},
		Rules:    eval.Rules{OverridesSaid: true, CallConstructs: true},
		Shapes:   shapes,
		Checks: eval.Checks{
			SeesPrivate: seesPrivate, SiblingsVisible: true, IndexFile: "mod", PlainBases: []string{"Any"}, CalledImplicitly: calledImplicitly,
			LazyFutures: true, Futures: "Future BoxFuture", Settlers: "boxed* then instrument fuse", Form: form,
		},
		TestCommands: testCommands,
		Manifests:    []*eval.Manifest{{Patterns: []string{"Cargo.toml"}, Readable: isTOML}},
		IsTest:       isTest,
		Global:       global,
		Import:       importModule,
		ModuleMember: moduleMember,
		Members:      members,
		Supers:       traits,
		Extension:    extension,
		Doubts:       doubts,
		Special:      special,
		Visible:      visible,
		Public:       isPublic,
	}
}

func isTest(file string) bool {
	name := path.Base(file)
	return strings.Contains("/"+file, "/tests/") || strings.Contains("/"+file, "/benches/") ||
		name == "tests.rs" || strings.HasSuffix(name, "_tests.rs")
}

func isUpper(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// doubts allows that a deleted method has given way to that of a standard trait, or of what its type points to.
func doubts(e *eval.Eval, at eval.Site, was eval.Def) bool {
	if was.ID == 0 || e.Resolve(at.Head()).Status == eval.Missing {
		return false
	}
	content, _ := was.Unit.Source.Read(nil)
	return lower.OneOf(was.Name(), standardMethods+"clone default from next to_string ") || bytes.Contains(content, []byte("Deref for "+was.Parent().Name()))
}

// calledImplicitly knows the methods that a for loop and a derived Clone call.
func calledImplicitly(fn eval.Def) bool { return fn.Name() == "next" || fn.Name() == "clone" }

// seesPrivate reports whether a file is a module's own, or that of a module inside it, as its tests are.
func seesPrivate(user, home *eval.File) bool {
	folder := strings.TrimSuffix(home.Path, ".rs")
	if lower.OneOf(path.Base(folder), " mod lib main ") {
		folder = home.Dir()
	}
	return user == home || folder == "." || strings.HasPrefix(user.Path, folder+"/")
}
