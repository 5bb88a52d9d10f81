// Package host lets the graph read files that hold code among other text, such as a component or a template.
//
// A host only says where the code lies. The file is then read once for each language that it holds, by that language's
// own extractor, with all else blanked. To add one, write host/NAME and list it in graph/languages.go.
//
// Invariant: blanking moves nothing, so every fact has the offset and the line that it has in the file.
package host

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// Host is one kind of file that holds code.
type Host struct {
	Name       string
	Extensions []string
	// Holds names each language that such a file may hold, by the extension of its usual dialect.
	// A path finds the file as the first of them that graph/languages.go lists.
	Holds []string
	// Isolated says that the code shares no top-level names with other files, even if it has no import or export.
	Isolated bool
	// Regions finds the code in a file, in order.
	Regions func(src []byte) []Region
}

// Region is a range of code.
type Region struct {
	syntax.Span
	// As is the extension that the code would have in a file of its own, such as ".ts".
	As string
}

// Install gives each language a dialect for each host that may hold it, and returns the languages.
func Install(languages []*eval.Language, hosts ...Host) []*eval.Language {
	for _, h := range hosts {
		for _, extension := range h.Holds {
			language, usual := eval.Recognise(languages, extension)
			language.Dialects = append(language.Dialects, h.dialect(language, usual))
		}
	}
	return languages
}

func (h Host) dialect(language *eval.Language, usual *source.Dialect) *source.Dialect {
	extract := func(src []byte, _ []syntax.Span) *facts.File {
		code, chosen := blanked(src), usual
		for _, r := range h.Regions(src) {
			_, dialect := eval.Recognise([]*eval.Language{language}, r.As)
			if dialect == nil {
				continue
			}
			copy(code[r.Start:r.End], src[r.Start:r.End])
			// One grammar reads all regions. With <script> beside <script lang="ts">, that is TypeScript's.
			if dialect != usual {
				chosen = dialect
			}
		}
		f := chosen.Extract(code, nil)
		if f == nil {
			return nil
		}
		f.Open++ // the host's compiler adds names, as Vue adds a default export to <script setup>
		if h.Isolated {
			f.Package = 0
		}
		return f
	}
	return &source.Dialect{Name: h.Name + " " + usual.Name, Extensions: h.Extensions, Extract: extract, Hosted: true}
}

// blanked returns as many spaces as src has bytes, with its line breaks.
func blanked(src []byte) []byte {
	code := slices.Clone(src)
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
	return code
}
