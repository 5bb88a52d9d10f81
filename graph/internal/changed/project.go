package changed

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// NewlyIgnores reports whether the change tells git to ignore a path, as it does for a file that a build will now make.
func (s *Set) NewlyIgnores(file string) bool {
	for _, f := range s.all {
		if path.Base(f.Path) != ".gitignore" {
			continue
		}
		for i, line := range f.New().Lines {
			pattern := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "**"), "/")
			if f.New().Across(i+1) == 0 && matchesPart(pattern, file) {
				return true
			}
		}
	}
	return false
}

// matchesPart reports whether a pattern matches some run of a path's parts, as gen/*.py does in src/gen/api.py.
func matchesPart(pattern, file string) bool {
	parts, length := strings.Split(file, "/"), strings.Count(pattern, "/")+1
	for i := 0; i+length <= len(parts); i++ {
		if matched, _ := path.Match(pattern, strings.Join(parts[i:i+length], "/")); matched {
			return true
		}
	}
	return false
}

// AddsDependency reports whether the change adds a module's package to one of a language's manifests,
// as when a copy of six.py gives way to a line in requirements.txt.
func (s *Set) AddsDependency(language *eval.Language, module string) bool {
	parts := strings.FieldsFunc(module, func(r rune) bool { return r == '.' || r == '/' || r == '@' })
	return len(parts) > 0 && slices.ContainsFunc(s.all, func(f *File) bool {
		isManifest := func(pattern string) bool { return matchesPart(pattern, path.Base(f.Path)) }
		word := source.NewWord(parts[0])
		namesIt := func(line string) bool { // typing-extensions supplies typing_extensions
			return word.In([]byte(strings.ReplaceAll(line, "-", "_"))) || word.In([]byte(line))
		}
		return slices.ContainsFunc(language.Checks.Manifests, isManifest) &&
			slices.ContainsFunc(f.On(change.New).Lines, namesIt) && !slices.ContainsFunc(f.On(change.Old).Lines, namesIt)
	})
}

// IsMadeByTool reports whether the file is generated, vendored, minified or a lock file.
func (f *File) IsMadeByTool() bool {
	d, err := f.Diff()
	return err == nil && d.Folded != ""
}

var (
	migrationFile   = regexp.MustCompile(`(?i)(?:^|/)(?:migrations?|migrate|alembic/versions|db/changelog)/|(?:^|/)db/schema\.rb$`)
	translationFile = regexp.MustCompile(`(?i)\.(?:pot?|mo|xlf|xliff|arb|resx)$|(?:^|/)(?:locales?|i18n|l10n|lang|translations|messages)/.*\.(?:json|ya?ml|properties|toml|xml)$|^(?:resources/)?lang/`)
)

// IsMigration reports whether a file is a step in the history of a database.
func IsMigration(file string) bool { return migrationFile.MatchString(file) }

// IsTranslation reports whether the file holds the texts of one human language.
func (f *File) IsTranslation() bool { return translationFile.MatchString(f.Path) }
