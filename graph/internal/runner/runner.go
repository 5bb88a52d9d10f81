// Package runner spells the commands that run some tests, and no more of the others than it must.
//
// Invariant: a command is one line for a POSIX shell at the repository's root. Paths and names are
// untrusted, so each is quoted, and none can pass for a flag.
package runner

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/internal/data/text"
)

// maxNamed is the number of tests in one group above which the command names the group and not each test.
const maxNamed = 40

// runner knows the test tools of one language.
type runner struct {
	// extensions lists the extensions of its files, and manifests the files that mark a project's folder.
	extensions, manifests string
	commands              func(project) [][]string
}

func runners() []runner {
	return []runner{
		{".go", "go.mod", goTest},
		{".ts .tsx .mts .cts .js .jsx .mjs .cjs", "package.json", nodeTest},
		{".py", "pytest.ini pyproject.toml setup.cfg tox.ini setup.py manage.py", pythonTest},
		{".java .kt", "pom.xml build.gradle build.gradle.kts", jvmTest},
		{".rs", "Cargo.toml", cargoTest},
		{".cs", "", dotnetTest},
		{".php", "phpunit.xml phpunit.xml.dist composer.json", phpTest},
		{".rb", "Gemfile", rubyTest},
		{".c .cc .cpp .cxx", "", cTest},
	}
}

// project is the tests that one manifest governs. A file stands for all the tests in it.
type project struct {
	*eval.World
	dir, manifest string
	tests         []eval.Def
}

// Commands returns the commands that run some tests of a world.
func Commands(w *eval.World, tests []eval.Def) (lines []string) {
	tests = slices.SortedFunc(slices.Values(tests), func(a, b eval.Def) int {
		return cmp.Or(strings.Compare(a.Unit.Source.Path, b.Unit.Source.Path), cmp.Compare(a.Decl().Pos, b.Decl().Pos))
	})
	tests = slices.CompactFunc(tests, eval.Def.Same)
	for _, r := range runners() {
		own := eval.Keep(tests, func(d eval.Def) bool {
			return slices.Contains(strings.Fields(r.extensions), path.Ext(d.Unit.Source.Path))
		})
		for manifest, tests := range groups(own, func(d eval.Def) string { return nearest(w, d.Unit.Source.Dir(), r.manifests) }) {
			p := project{w, path.Dir(manifest), path.Base(manifest), tests}
			for _, words := range r.commands(p) {
				// A line break or an escape in a name cannot be shown as it would have to be typed.
				if line := p.spell(words); text.Line(line) == line {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

// groups yields the tests that share a key, in the order of the keys.
func groups(tests []eval.Def, key func(eval.Def) string) func(func(string, []eval.Def) bool) {
	byKey := map[string][]eval.Def{}
	for _, d := range tests {
		byKey[key(d)] = append(byKey[key(d)], d)
	}
	return func(yield func(string, []eval.Def) bool) {
		for _, k := range slices.Sorted(maps.Keys(byKey)) {
			if !yield(k, byKey[k]) {
				return
			}
		}
	}
}

// nearest returns the path of the first of some files in a folder or above it, or "".
func nearest(w *eval.World, dir, names string) string {
	for ; ; dir = path.Dir(dir) {
		for name := range strings.FieldsSeq(names) {
			if _, ok := w.Snapshot.Lookup(path.Join(dir, name)); ok {
				return path.Join(dir, name)
			}
		}
		if dir == "." {
			return ""
		}
	}
}

func (p project) spell(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	if p.dir == "." {
		return strings.Join(quoted, " ")
	}
	return "(cd " + quote(operand(p.dir)) + " && " + strings.Join(quoted, " ") + ")"
}

func quote(word string) string {
	plain := func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-./:=,+", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// operand keeps a path from being read as a flag, or as a file of flags.
func operand(file string) string {
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "./" + file
	}
	return file
}

// file returns the path of a test's file from the project's folder.
func (p project) file(d eval.Def) string {
	return operand(strings.TrimPrefix(d.Unit.Source.Path, p.dir+"/"))
}

// mentions reports whether a file of the repository holds a word.
func (p project) mentions(file, word string) bool {
	return strings.Contains(string(p.Manifest(file)), word)
}

// each returns what spell says of each test, without repeats.
func each(tests []eval.Def, spell func(eval.Def) string) (words []string) {
	seen := map[string]bool{"": true}
	for _, d := range tests {
		if word := spell(d); !seen[word] {
			seen[word], words = true, append(words, word)
		}
	}
	return words
}

func isFile(d eval.Def) bool { return d.ID == 0 }

// nameable reports whether a command can list a group's tests one by one.
func nameable(tests []eval.Def) bool {
	return len(tests) <= maxNamed && !slices.ContainsFunc(tests, isFile)
}

// lineage returns the names of the types around a test, outermost first, and then its own.
func lineage(d eval.Def) (names []string) {
	for ; d.ID != 0; d = d.Parent() {
		if d.Name() != "" {
			names = slices.Insert(names, 0, d.Name())
		}
	}
	return names
}

func stem(d eval.Def) string {
	return strings.TrimSuffix(path.Base(d.Unit.Source.Path), path.Ext(d.Unit.Source.Path))
}
