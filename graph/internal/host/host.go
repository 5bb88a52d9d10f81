// Package host lets the graph read files that hold the code of a known language among other text,
// such as a component, an ERB template or a notebook.
//
// A host translates its file into that language, as the framework's own compiler does. The language's extractor reads
// the result, and the facts are moved back to where the file has them. To add one, write host/NAME and list it in
// graph/languages.go. Templates with expressions of their own are in package template.
//
// Invariant: every fact has an offset in the file, and what a translation adds is no symbol and no reference.
package host

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// Host is one kind of file that holds code. The functions after Translate may be nil.
type Host struct {
	Name       string
	Extensions []string
	// Holds names its language by the extension of the usual dialect, such as ".js".
	Holds string
	// Isolated says that the code shares no top-level names with other files, even if it has no import or export.
	Isolated  bool
	Translate func(*Code)

	// Amend adjusts the facts of a file, once they have their places in it.
	Amend func(f *facts.File, src string)
	// Global and Member bind what the framework supplies, given what the language found.
	Global func(e *eval.Eval, at eval.Site, name string, found eval.Binding) eval.Binding
	Member func(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding
}

// Install gives each host's language a dialect for it, and returns the languages.
func Install(languages []*eval.Language, hosts ...Host) []*eval.Language {
	byLanguage := map[*eval.Language]map[*source.Dialect]Host{}
	for _, h := range hosts {
		language, usual := eval.Recognise(languages, h.Holds)
		if byLanguage[language] == nil {
			byLanguage[language] = map[*source.Dialect]Host{}
		}
		dialect := h.dialect(language, usual)
		language.Dialects, byLanguage[language][dialect] = append(language.Dialects, dialect), h
	}
	for language, hosts := range byLanguage {
		hook(language, hosts)
	}
	return languages
}

// hook lets hosts have the last word on the names in their files.
func hook(language *eval.Language, hosts map[*source.Dialect]Host) {
	global, extension, hasMembers := language.Global, language.Extension, false
	language.Global = func(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
		found := global(e, at, name, space)
		if file := at.Unit.Source; file.Hosted() && hosts[file.Dialect()].Global != nil {
			return hosts[file.Dialect()].Global(e, at, name, found)
		}
		return found
	}
	for _, h := range hosts {
		hasMembers = hasMembers || h.Member != nil
	}
	if !hasMembers {
		return
	}
	language.Extension = func(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
		if extension != nil {
			found = extension(e, at, receiver, name, found)
		}
		file := at.Unit.Source
		if isWritten := file.Hosted() && at.Expr().Op == facts.OpMember && at.Name() == name; isWritten && hosts[file.Dialect()].Member != nil {
			return hosts[file.Dialect()].Member(e, at, receiver, name, found)
		}
		return found
	}
}

func (h Host) dialect(language *eval.Language, usual *source.Dialect) *source.Dialect {
	d := &source.Dialect{Name: h.Name, Extensions: h.Extensions, Hosted: true}
	if usual.Skim != nil { // it declares nothing that other files look up by a key
		d.Skim, d.KeysOnly = func([]byte) source.Outline { return source.Outline{} }, true
	}
	translate := func(src []byte) (*Code, *source.Dialect) {
		code, chosen := &Code{Source: string(src)}, usual
		h.Translate(code)
		if _, asked := eval.Recognise([]*eval.Language{language}, code.As); asked != nil && !asked.Hosted {
			chosen = asked
		}
		return code, chosen
	}
	d.Parse = func(src []byte) *syntax.Tree {
		code, chosen := translate(src)
		tree := chosen.Parse(code.text)
		if tree != nil {
			tree.Move(src, code.place)
		}
		return tree
	}
	d.Extract = func(src []byte, _ []syntax.Span) *facts.File {
		code, chosen := translate(src)
		f := chosen.Extract(code.text, nil)
		if f == nil {
			return nil
		}
		code.moveBack(f, src)
		f.Open++ // the host's compiler adds names, as Vue adds a default export to <script setup>
		if h.Isolated {
			f.Package = 0
		}
		if h.Amend != nil {
			h.Amend(f, code.Source)
		}
		return f
	}
	return d
}
