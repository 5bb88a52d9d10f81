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
	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// maxNamed is the number of tests in one group above which the command names the group and not each test.
const maxNamed = 40

// Project is the tests that one manifest governs. A file or a class stands for all the tests in it.
type Project struct {
	*eval.World
	Dir, ManifestName string
	Tests             []eval.Def
}

// Commands returns the commands that run some tests of a world, in the order of the languages.
func Commands(w *eval.World, languages []*eval.Language, tests []eval.Def) (lines []string) {
	tests = slices.SortedFunc(slices.Values(tests), func(a, b eval.Def) int {
		return cmp.Or(strings.Compare(a.Unit.Source.Path, b.Unit.Source.Path), cmp.Compare(a.Decl().Pos, b.Decl().Pos))
	})
	tests = slices.CompactFunc(tests, eval.Def.Same)
	for _, l := range languages {
		// One command runs the tests of a whole family, as Gradle does for Java and Kotlin.
		inFamily := func(d eval.Def) bool { return l.Sees(d.Language()) }
		if l.TestCommands != nil {
			lines = append(lines, l.TestCommands(w, eval.Keep(tests, inFamily))...)
			tests = slices.DeleteFunc(tests, inFamily)
		}
	}
	return lines
}

// Spell splits tests into projects by their nearest manifest, and quotes the commands that tool gives for each.
func Spell(w *eval.World, tests []eval.Def, tool func(Project) [][]string, manifests ...string) (lines []string) {
	for manifest, tests := range Groups(tests, func(d eval.Def) string { return nearest(w, d.Unit.Source.Dir(), manifests...) }) {
		p := Project{w, path.Dir(manifest), path.Base(manifest), tests}
		for _, words := range tool(p) {
			// A line break or an escape in a name cannot be shown as it would have to be typed.
			if line := p.spell(words); text.Line(line) == line {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Nearest returns the path of a file in the project's folder or above it, or "".
func (p Project) Nearest(name string) string { return nearest(p.World, p.Dir, name) }

// Groups yields the tests that share a key, in the order of the keys.
func Groups(tests []eval.Def, key func(eval.Def) string) func(func(string, []eval.Def) bool) {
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

// nearest returns the path of the first of some files in a folder or above it, or "". A name may be like "*.csproj".
func nearest(w *eval.World, dir string, names ...string) string {
	for ; ; dir = path.Dir(dir) {
		for _, name := range names {
			if found := lookUp(w, dir, name); found != "" {
				return found
			}
		}
		if dir == "." {
			return ""
		}
	}
}

func lookUp(w *eval.World, dir, name string) string {
	extension, isPattern := strings.CutPrefix(name, "*")
	if !isPattern {
		entry, _ := w.Snapshot.Lookup(path.Join(dir, name))
		return entry.Path
	}
	prefix, entries := strings.TrimPrefix(dir+"/", "./"), w.Entries()
	first, _ := slices.BinarySearchFunc(entries, prefix, func(e change.Entry, prefix string) int { return strings.Compare(e.Path, prefix) })
	for _, e := range entries[first:] {
		if !strings.HasPrefix(e.Path, prefix) {
			break
		}
		if strings.HasSuffix(e.Path, extension) && path.Dir(e.Path) == dir {
			return e.Path
		}
	}
	return ""
}

func (p Project) spell(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	if p.Dir == "." {
		return strings.Join(quoted, " ")
	}
	return "(cd " + quote(Operand(p.Dir)) + " && " + strings.Join(quoted, " ") + ")"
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

// Operand keeps a path from being read as a flag, or as a file of flags.
func Operand(file string) string {
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "./" + file
	}
	return file
}

// File returns the path of a test's file from the project's folder.
func (p Project) File(d eval.Def) string {
	return Operand(strings.TrimPrefix(d.Unit.Source.Path, p.Dir+"/"))
}

// Mentions reports whether a file of the repository holds a word.
func (p Project) Mentions(file, word string) bool {
	return strings.Contains(string(p.Manifest(file)), word)
}

// Each returns what spell says of each test, without repeats.
func Each(tests []eval.Def, spell func(eval.Def) string) (words []string) {
	seen := map[string]bool{"": true}
	for _, d := range tests {
		if word := spell(d); !seen[word] {
			seen[word], words = true, append(words, word)
		}
	}
	return words
}

func isFile(d eval.Def) bool { return d.ID == 0 }

// IsClass reports whether a test stands for a class, which inherits some of its tests.
func IsClass(d eval.Def) bool { return d.Kind() == facts.Type }

// Nameable reports whether a command can list a group's tests one by one.
func Nameable(tests []eval.Def) bool {
	return len(tests) <= maxNamed && !slices.ContainsFunc(tests, isFile) && !slices.ContainsFunc(tests, IsClass)
}

// Names returns the names of the types around a test, outermost first, and then its own.
func Names(d eval.Def) (names []string) {
	for ; d.ID != 0; d = d.Parent() {
		if d.Name() != "" {
			names = slices.Insert(names, 0, d.Name())
		}
	}
	return names
}

// Stem returns the name of a test's file, less its extension.
func Stem(d eval.Def) string {
	return strings.TrimSuffix(path.Base(d.Unit.Source.Path), path.Ext(d.Unit.Source.Path))
}

// HoldsTests tells a file of tests from a helper that only lies among them.
func HoldsTests(d eval.Def) bool {
	name := Stem(d)
	return !isFile(d) || strings.HasSuffix(name, ".test") || strings.HasSuffix(name, ".spec") || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test")
}

// Command returns a tool with its operands, or nothing if there are none: the tool would then run every test.
func Command(tool string, operands []string) [][]string {
	if len(operands) == 0 {
		return nil
	}
	return [][]string{append(strings.Fields(tool), operands...)}
}

// ClassOf returns the types around a test, joined as the JVM does. A file stands for the class of its name.
func ClassOf(d eval.Def) string {
	names := Names(d)
	if !IsClass(d) {
		names = names[:max(len(names)-1, 0)]
	}
	return cmp.Or(strings.Join(names, "$"), Stem(d))
}

// Filters returns a pattern for each test, or for each class if there are too many tests.
func Filters(tests []eval.Def, prefix, separator string) []string {
	named := Nameable(tests)
	return Each(tests, func(d eval.Def) string {
		class := ClassOf(d)
		if class = prefix + class[strings.LastIndexByte(class, '$')+1:]; named {
			return class + separator + d.Name()
		}
		return class
	})
}
