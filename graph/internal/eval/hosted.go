package eval

import (
	"slices"

	"ripple/graph/internal/source"
)

// Dialect returns how the file is read.
func (f *File) Dialect() *source.Dialect { return f.dialect }

type templatesKey string

// Templates lists the files in template languages that can use the declarations of a language's family.
func (w *World) Templates(language *Language) []*File {
	return Memo(w, templatesKey(language.family()), func() (files []*File) {
		for _, f := range w.Files() {
			if served := f.Language.Serves; served != nil && served.Sees(language) {
				files = append(files, f)
			}
		}
		return slices.Clip(files)
	})
}

// Given binds a free name whose value another file gives, as a view does for a template.
// It runs compute once, and safely if files give each other values in a circle.
func (e *Eval) Given(name Site, compute func() *Value) Binding {
	return Is(e.memo(name.slot(), compute))
}
