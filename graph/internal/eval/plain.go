package eval

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
)

// plain is the language of a file that is read as mere text. Its facts hold only its lines.
var plain = &Language{
	Name:     "Text",
	Dialects: []*source.Dialect{{Name: "text", Extract: extractLines}},
	Global:   func(*Eval, Site, string, facts.Space) Binding { return Unsure() },
	IsTest: func(path string) bool {
		return slices.ContainsFunc(strings.Split(path, "/"), func(folder string) bool {
			return slices.Contains([]string{"test", "tests", "spec", "testdata", "__tests__", "e2e"}, folder)
		})
	},
}

func extractLines(src []byte, _ []syntax.Span) *facts.File {
	lines := []uint32{0}
	for i, c := range src {
		if c == '\n' {
			lines = append(lines, uint32(i+1))
		}
	}
	return &facts.File{
		Header: facts.Header{Interpreted: true}, Decls: []facts.Decl{{End: uint32(len(src))}},
		Exprs: make([]facts.Expr, 1), Lists: []int32{0}, Ends: []uint32{0}, Lines: lines,
	}
}

type plainKey string

// Plain returns any file of the snapshot as mere text, so that a place in it can be named, or nil if there is none.
// Such a file is not among [World.Files].
func (w *World) Plain(path string) *File {
	return Memo(w, plainKey(path), func() *File {
		entries := w.Entries()
		i, found := slices.BinarySearchFunc(entries, path, func(e change.Entry, path string) int { return strings.Compare(e.Path, path) })
		if !found || !entries[i].Mode.IsFile() {
			return nil
		}
		return &File{Entry: entries[i], Language: plain, world: w, dialect: plain.Dialects[0]}
	})
}

// IsPlain reports whether the file came from [World.Plain].
func (f *File) IsPlain() bool { return f.Language == plain }
