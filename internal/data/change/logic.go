package change

import (
	"path"
	"slices"
	"strings"
)

// What holds no logic. It is a list of exceptions, so that a language that nobody thought of counts as logic.
const (
	proseExtensions = ".md .markdown .rst .adoc .asciidoc .txt .rdoc .textile .org .tex .pod .1 .pdf"
	dataExtensions  = ".json .jsonl .csv .tsv .po .pot .xlf .xliff .arb .resx .strings .snap .golden .log .map .pem .crt .svg .css .scss .sass .less"
	plainNames      = "readme license licence copying notice authors contributors changelog changes history news version codeowners " +
		".gitignore .gitkeep .keep .mailmap .editorconfig .dockerignore .npmignore .prettierignore"
	translationFolders = "locale locales i18n l10n translations"
	// These are exceptions to the exceptions: scripts and dependencies in the guise of data, and compiled code.
	logicNames         = "package.json composer.json cmakelists.txt requirements.txt"
	compiledExtensions = ".jar .class .so .dll .dylib .exe .wasm .pyc .a .o"
)

func listed(list, item string) bool { return slices.Contains(strings.Fields(list), item) }

// MayHoldLogic reports whether the change to a file could alter what a program does, unlike one to prose, data or a picture.
func (f *File) MayHoldLogic() bool {
	name := strings.ToLower(path.Base(f.Path))
	extension := path.Ext(name)
	switch {
	case listed(logicNames, name), listed(compiledExtensions, extension):
		return true
	case listed(plainNames, name), listed(proseExtensions, extension), listed(dataExtensions, extension), isTranslation(f.Path):
		return false
	}
	d, err := f.Diff()
	return err != nil || !d.Binary && d.Folded != "lock file"
}

func isTranslation(file string) bool {
	inFolder := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return listed(translationFolders, dir) })
	return inFolder && listed(".yml .yaml .properties .toml .xml .ini", path.Ext(file))
}
