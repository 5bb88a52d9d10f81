package mention

import (
	"path"

	"ripple/graph/internal/eval"
)

// relatives lists, by the extension of a language that is read, those of the languages that are not and can call it directly.
var relatives = map[string]string{
	".java .kt .kts":                        ".groovy .scala .sc .clj .cljc .aj .xtend .jsp",
	".cs":                                   ".fs .fsx .vb .csx .ps1 .cshtml .razor .aspx .ascx .xaml",
	".c .h .cc .cpp .cxx .hh .hpp .hxx":     ".m .mm .swift .cu .cuh .zig .d .nim .s .S .asm .inc .inl .ipp .tcc .ino .y .l .pyx .pxd .f .f90 .lua",
	".ts .tsx .js .jsx .mjs .cjs .mts .cts": ".coffee .astro .mdx .cljs .elm .res .gjs .gts .marko .vue .svelte",
	".py .pyi":                              ".pyx .pxd .pyw .ipynb .mojo .hy .robot",
	".rb .rake":                             ".rake .ru .gemspec .jbuilder .builder .thor .rabl .erb .haml .slim",
	".php .phtml":                           ".inc .module .install .theme .hack .ctp",
	".go":                                   ".s .templ .y",
}

// otherCode lists the extensions of all other code that may name a definition, through a bridge or a command line.
const otherCode = ".lua .dart .ex .exs .heex .erl .hs .ml .pl .pm .r .R .jl .cr .v .sol .tcl .lisp .el .scm .rkt .pas .adb .vala .gd .hx " +
	".qml .sh .bash .zsh .fish .bat .gradle .cmake .nix .bzl .wat"

// isUnsupportedCode reports whether a file in no known language holds code, unlike docs, data, styles and translations.
func isUnsupportedCode(file string) bool {
	if isVendored(file) || isDocsOrData(file) {
		return false
	}
	for _, extensions := range relatives {
		if hasExtension(file, extensions) {
			return true
		}
	}
	return hasExtension(file, otherCode) || isTemplate(file) || path.Base(file) == "Rakefile" || path.Base(file) == "Jenkinsfile"
}

// isRelative reports whether a file's language can call a definition's directly.
func isRelative(file string, d eval.Def) bool {
	for read, unread := range relatives {
		if hasExtension(d.Unit.Source.Path, read) && hasExtension(file, unread) {
			return true
		}
	}
	return false
}

// isVendored reports whether a file is a copy of a library, which uses nothing of the repository.
func isVendored(file string) bool {
	return liesIn(file, "vendor", "node_modules", "third_party", "bower_components")
}
