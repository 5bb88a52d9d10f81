// Package script finds the files, modules and classes that Dockerfiles, scripts, workflows and manifests name.
//
// Invariant: it reads words and no grammar, so what it finds counts only where the repository has such a file.
package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Name is a word that may stand for a file or a folder.
type Name struct {
	Text string
	Line int
	// Needed is true if a build fails without the file, as with the source of a COPY.
	Needed bool
}

var (
	manifest = regexp.MustCompile(`(?i)(?:Dockerfile[^/]*|Containerfile|Makefile|justfile|Procfile[^/]*|Jenkinsfile|CMakeLists\.txt|MANIFEST\.in|` +
		`/(?:package|composer|angular|nest-cli|devcontainer|manifest|app)\.json|META-INF/.*|` +
		`\.(?:sh|bash|ps1|bat|mk|ya?ml|toml|cfg|ini|conf|service|gradle|kts|xml|properties|csproj|sln|tf))$`)
	elsewhere = regexp.MustCompile(`/(?:docs?|testdata|fixtures|node_modules|vendor|locales?|dist|\.idea)/|lock|baseline|_todo|/messages[^/]*$`)
	word      = regexp.MustCompile(`[\pL\w@.$/\\{}*+-]+`)
	variable  = regexp.MustCompile(`^\$\{?\w+\}?/|^\}*/?\$?\{+|^\}+/`)
	copying   = regexp.MustCompile(`^\s*(?:COPY|ADD)\s`)
	// These name a file that need not be there.
	passing = regexp.MustCompile(`^\s*(?:#|//|<!--|rem\s)|\b(?:rm|echo|test)\s|\[\s+!?\s*-[a-z]\s`)
)

// Reads reports whether a file is of a kind that names others.
func Reads(file string) bool {
	return manifest.MatchString("/"+file) && !elsewhere.MatchString("/"+file)
}

// Names returns the words of one line that look like paths, or like dotted names.
func Names(file, text string, line int) (all []Name) {
	if passing.MatchString(text) {
		return nil
	}
	isCopy := strings.Contains(strings.ToLower(path.Base(file)), "erfile") && copying.MatchString(text)
	words := word.FindAllString(text, -1)
	if isCopy {
		if len(words) < 2 {
			return nil
		}
		words = words[1 : len(words)-1] // the last is where it goes
		if strings.Contains(text, "--from") {
			return fromStage(words, line)
		}
	}
	for _, w := range words {
		w = strings.TrimRight(strings.ReplaceAll(variable.ReplaceAllString(w, ""), `\`, "/"), "/")
		if isCopy || strings.ContainsAny(w, "./") {
			all = append(all, Name{w, line, isCopy})
		}
	}
	return all
}

// fromStage reads what is copied from an earlier stage, which often holds the repository in one folder. It may also have been built there.
//
//	COPY --from=builder /app/scripts/start.sh ./
func fromStage(words []string, line int) (all []Name) {
	for _, w := range words {
		if parts := strings.SplitN(w, "/", 3); len(parts) == 3 && parts[0] == "" {
			all = append(all, Name{parts[2], line, false})
		}
	}
	return all
}

var dotted = regexp.MustCompile(`^\w+(?:\.\w+)+$`)

// Paths returns where a name may lie: below the folder of the file that has it, or below any folder above that.
func (n Name) Paths(file string) (paths []string) {
	for folder := path.Dir(file); !strings.HasPrefix(n.Text, "/"); folder = path.Dir(folder) {
		if paths = append(paths, path.Join(folder, n.Text)); folder == "." {
			break
		}
	}
	return paths
}

// Stem returns the wsgi of shop.wsgi.
func (n Name) Stem() string { return n.Text[strings.LastIndexByte(n.Text, '.')+1:] }

// Ends reports whether a path is that of the module or the class that a dotted name stands for, as in
// "gunicorn shop.wsgi" or class="shop.Cart". It may lie below any root of sources.
func (n Name) Ends(file string) bool {
	extension := path.Ext(file)
	if !slices.Contains([]string{".py", ".java", ".kt"}, extension) || !strings.HasSuffix(strings.TrimSuffix(file, extension), n.Stem()) {
		return false
	}
	return dotted.MatchString(n.Text) && strings.HasSuffix("/"+file, "/"+strings.ReplaceAll(n.Text, ".", "/")+extension)
}
