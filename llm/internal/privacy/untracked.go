package privacy

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// sourceExtensions and sourceNames are those of files that hold a program, a style or a template, and never data.
const (
	sourceExtensions = " .go .ts .tsx .mts .cts .js .jsx .mjs .cjs .py .pyi .java .kt .kts .cs .rs .php .rb .rake" +
		" .c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .swift .scala .groovy .gradle .dart .lua .pl .pm .r .jl .ex .exs .erl" +
		" .hs .ml .fs .vb .clj .elm .zig .nim .sol .cu .sh .bash .zsh .fish .ps1 .bat .cmake .tf .nix .proto .graphql .prisma" +
		" .vue .svelte .astro .css .scss .sass .less .erb .haml .twig .hbs .j2 .jinja .tmpl .gohtml .cshtml .razor "
	sourceNames = " makefile dockerfile containerfile rakefile gemfile jenkinsfile justfile cmakelists.txt go.mod "
)

var (
	sqlRows = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(insert|replace)\s+(\w+\s+)*into\b|\bfrom\s+stdin\b`)
	})
	templateTags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{|\{%|<%|\sth:\w+=`) })
)

// isSource reports whether a file is source code. Exports, notes, logs and local settings are not.
func isSource(head change.Snapshot, file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	if extension != "" && strings.Contains(sourceExtensions, " "+extension+" ") || strings.Contains(sourceNames, " "+name+" ") {
		return true
	}
	content := func() []byte {
		data, _ := change.ReadFile(head, file) // what cannot be read cannot be sent
		return text.Decode(data)
	}
	switch extension {
	case "": // bin/deploy is a script, and `out` is not
		return bytes.HasPrefix(content(), []byte("#!"))
	case ".sql": // a migration is code, and dump.sql is the customers
		return !sqlRows().Match(content())
	case ".html": // a template is code, and report.html is not
		return templateTags().Match(content())
	}
	return false
}
