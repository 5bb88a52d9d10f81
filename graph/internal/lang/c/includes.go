package c

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
)

// standardHeaders lists those of the system that a repository often has a namesake of.
const standardHeaders = " assert.h ctype.h dirent.h errno.h error.h fcntl.h float.h getopt.h glob.h inttypes.h limits.h link.h locale.h malloc.h math.h" +
	" memory.h poll.h pthread.h regex.h sched.h search.h semaphore.h signal.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h" +
	" stdlib.h string.h strings.h syslog.h time.h unistd.h wchar.h windows.h io.h process.h "

type baseNamesKey struct{}

// locate finds the file that an #include names. With no list of folders to go by, any will do, the nearest first.
func locate(w *eval.World, from *eval.File, spec string, quoted bool) *eval.File {
	if f := w.File(path.Join(from.Dir(), spec)); f != nil && f != from && quoted {
		return f
	}
	byName := eval.Memo(w, baseNamesKey{}, func() map[string][]*eval.File {
		byName := map[string][]*eval.File{}
		for _, f := range w.All(from.Language) {
			byName[path.Base(f.Path)] = append(byName[path.Base(f.Path)], f)
		}
		return byName
	})
	suffix := "/" + strings.TrimLeft(path.Clean(spec), "./")
	var best *eval.File
	for _, f := range byName[path.Base(spec)] {
		root, fits := strings.CutSuffix("/"+f.Path, suffix)
		system := lower.OneOf(spec, standardHeaders) || strings.HasPrefix(spec, "sys/")
		if fits && f != from && (quoted || !system || root == "/include") && (best == nil || compareFiles(from, f, best) < 0) {
			best = f
		}
	}
	return best
}

// compareFiles orders files by how likely the build of another is to take them.
func compareFiles(from, a, b *eval.File) int {
	test := func(f *eval.File) int { return count(f.IsTest() && !from.IsTest()) }
	return cmp.Or(count(b == from)-count(a == from), foreignness(from, a)-foreignness(from, b), test(a)-test(b), nearness(from, b)-nearness(from, a))
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// nearness counts the folders that two files share.
func nearness(a, b *eval.File) (folders int) {
	for i := 0; i < min(len(a.Path), len(b.Path)) && a.Path[i] == b.Path[i]; i++ {
		folders += count(a.Path[i] == '/')
	}
	return folders
}

// platformOf returns the system that a file's path says it is for, or "".
func platformOf(f *eval.File) (platform string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(f.Path), func(r rune) bool { return strings.ContainsRune("/_-.", r) }) {
		switch {
		case lower.OneOf(word, " win win32 win64 windows msvc mingw "):
			return "windows"
		case lower.OneOf(word, " unix posix ") && platform == "":
			platform = "unix"
		case lower.OneOf(word, " linux darwin macos osx mac apple ios bsd freebsd netbsd openbsd dragonfly aix sunos solaris hpux os390 zos ibmi haiku hurd"+
			" qnx cygwin android fuchsia wasm wasi emscripten vms os2 dos "):
			platform = word
		}
	}
	return platform
}

// foreignness is 0 for a file of the platform that another is built for, and more the less likely they are built together.
func foreignness(from, f *eval.File) int {
	own, other := platformOf(from), platformOf(f)
	if own == "" || own == "unix" {
		own = "linux"
	}
	switch {
	case other == own:
		return 0
	case other == "", other == "unix" && own != "windows":
		return 1
	}
	return 2
}

// inclusions is what a file includes.
type inclusions struct {
	files []*eval.File
	// outside lists the names of what the repository does not hold.
	outside []string
}

type directKey struct{ file *eval.File }

// direct returns what a file itself includes. It reads the lines and parses nothing, since most are only passed through.
func direct(w *eval.World, f *eval.File) inclusions {
	return eval.Memo(w, directKey{f}, func() (in inclusions) {
		content, _ := f.Read(nil)
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimLeft(line, " \t"); !strings.HasPrefix(line, "#") || !strings.Contains(line, "include") {
				continue
			}
			_, directives := lex([]byte(line))
			spec, quoted := directives[0].included()
			if spec == "" {
				continue
			}
			if found := locate(w, f, spec, quoted); found != nil {
				in.files = append(in.files, found)
			} else {
				in.outside = append(in.outside, spec)
			}
		}
		return in
	})
}

type closureKey struct{ file *eval.File }

// closure returns a file and all that it includes, however indirectly, sorted by path.
func closure(w *eval.World, f *eval.File) []*eval.File {
	return eval.Memo(w, closureKey{f}, func() []*eval.File {
		files, seen := []*eval.File{f}, map[*eval.File]bool{f: true}
		for i := 0; i < len(files); i++ {
			for _, next := range direct(w, files[i]).files {
				if !seen[next] {
					files, seen[next] = append(files, next), true
				}
			}
		}
		slices.SortFunc(files, byPath)
		return files
	})
}

func byPath(a, b *eval.File) int { return strings.Compare(a.Path, b.Path) }

func includes(w *eval.World, from, f *eval.File) bool {
	_, found := slices.BinarySearchFunc(closure(w, from), f, byPath)
	return found
}

// importModule binds an #include, or the namespace that a spec with "::" before it names.
func importModule(e *eval.Eval, at eval.Site, spec string) eval.Binding {
	if name, ok := strings.CutPrefix(spec, "::"); ok {
		return namespace(at, namespaceNamed(e.World, at.In(), name))
	}
	name := strings.Trim(spec, "<>")
	if f := locate(e.World, at.Unit.Source, name, name == spec); f != nil {
		return eval.Is(&eval.Value{Kind: eval.KindModule, File: f, Language: f.Language})
	}
	if name != spec {
		return eval.Is(eval.Outside(name))
	}
	return eval.Binding{Status: eval.Missing}
}

type declaringKey string

// declaring lists the files whose prescan has a key. They all hold its last word.
func declaring(w *eval.World, language *eval.Language, key string) []*eval.File {
	return eval.Memo(w, declaringKey(key), func() (files []*eval.File) {
		words := []source.Word{source.NewWord(key[strings.LastIndexAny(key, " :")+1:])}
		if key == pastesKey || key == macroNamespaceKey {
			words[0] = source.NewWord("")
		}
		for _, f := range w.All(language) {
			if len(f.MayHold(words)) > 0 && f.MayDeclare(key) {
				files = append(files, f)
			}
		}
		return files
	})
}

// declared returns the declarations of a name in the files that have a key.
func declared(w *eval.World, language *eval.Language, key, name string) (defs []eval.Def) {
	for _, f := range declaring(w, language, key) {
		defs = append(defs, f.DeclaredAs(key, name)...)
	}
	return defs
}

// visible keeps the search for what is static inside its file, unless another includes that.
func visible(w *eval.World, d eval.Def) []*eval.File {
	f := d.Unit.Source
	if kindOf(f) == header || !d.Is(facts.Private) || d.Parent().Kind() == facts.Type || len(declaring(w, f.Language, includeKey(f.Path))) > 0 {
		return nil
	}
	return []*eval.File{f}
}
