package manifest

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
)

// ecosystem tells libraries from applications, for the source files with some extensions.
type ecosystem struct {
	extensions string
	// manifests lists patterns for the file that makes a folder a project.
	manifests []string
	isLibrary func(project) bool
}

var ecosystems = []ecosystem{
	{".go", []string{"go.mod"}, isGoLibrary},
	{".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte", []string{"package.json"}, isNodeLibrary},
	{".py .pyi", []string{"pyproject.toml", "setup.py", "setup.cfg"}, isPythonLibrary},
	{".php", []string{"composer.json"}, isComposerLibrary},
	{".rb", []string{"*.gemspec"}, func(project) bool { return true }},
	{".rs", []string{"Cargo.toml"}, isCrateLibrary},
	{".java .kt", []string{"pom.xml", "build.gradle", "build.gradle.kts"}, isJVMLibrary},
	{".cs", []string{"*.csproj"}, isNuGetLibrary},
}

// project is a folder with a manifest.
type project struct {
	*eval.World
	dir string
	// text holds its manifests, and above those of the folders that it lies in.
	text, above string
}

type projectKey struct {
	ecosystem int
	dir       string
}

var aside = regexp.MustCompile(`(?:^|/)_?(?:examples?|samples?|demos?|docs?|tools|scripts|hack|xtask|fuzz|bench\w*|testdata|tests?)/`)

// Publishes reports whether a file is part of a library, so that code elsewhere may use its names. An application has none.
func Publishes(w *eval.World, file string) bool {
	extension := path.Ext(file)
	i := slices.IndexFunc(ecosystems, func(e ecosystem) bool { return slices.Contains(strings.Fields(e.extensions), extension) })
	if i < 0 { // C and C++ have no manifest, and put what they publish in include/
		return strings.Contains("/"+file, "/include/")
	}
	// Below src/, a folder is a package's name: src/main/java/com/example/.
	if outer, _, _ := strings.Cut(file, "src/"); aside.MatchString(outer) {
		return false
	}
	return eval.Memo(w, projectKey{i, path.Dir(file)}, func() bool {
		p, found := ecosystems[i].around(w, path.Dir(file))
		return found && ecosystems[i].isLibrary(p)
	})
}

// around returns the nearest project that holds a folder.
func (e ecosystem) around(w *eval.World, dir string) (p project, found bool) {
	for ; ; dir = path.Dir(dir) {
		text, isProject := project{World: w, dir: dir}.read(e.manifests...)
		if isProject && !found {
			p, found = project{World: w, dir: dir, text: text}, true
		} else {
			shared, _ := project{World: w, dir: dir}.read("Directory.Build.props")
			p.above += text + shared
		}
		if dir == "." {
			return p, found
		}
	}
}

type namesKey struct{}

// files returns the names of the files directly in the project's folder.
func (p project) files() []string {
	return eval.Memo(p.World, namesKey{}, func() map[string][]string {
		byDir := map[string][]string{}
		for _, entry := range p.Entries() {
			dir, name := path.Split(entry.Path)
			byDir[dir] = append(byDir[dir], name)
		}
		return byDir
	})[strings.TrimPrefix(p.dir+"/", "./")]
}

// read joins the files of the folder whose names match some patterns.
func (p project) read(patterns ...string) (text string, found bool) {
	for _, name := range p.files() {
		for _, pattern := range patterns {
			if matches, _ := path.Match(pattern, name); matches {
				text, found = text+string(p.Manifest(path.Join(p.dir, name))), true
			}
		}
	}
	return text, found
}

func (p project) has(files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		_, found := p.Snapshot.Lookup(path.Join(p.dir, file))
		return found
	})
}

func holds(text string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

type programKey struct {
	dir   string
	entry *regexp.Regexp
}

// buildsProgram reports whether a folder holds the entry of a program that is no example or tool.
func buildsProgram(w *eval.World, dir string, entry *regexp.Regexp) bool {
	return eval.Memo(w, programKey{dir, entry}, func() bool {
		return slices.ContainsFunc(w.Files(), func(f *eval.File) bool {
			below, inside := strings.CutPrefix(f.Path, strings.TrimPrefix(dir+"/", "./"))
			return inside && entry.MatchString(below) && !aside.MatchString(below)
		})
	})
}

var (
	goProgram   = regexp.MustCompile(`^cmd/.*\.go$|(?:^|/)main\.go$`)
	rustProgram = regexp.MustCompile(`(?:^|/)src/main\.rs$`)
)

// isGoLibrary goes by the module's root package, since a library may ship a command too. With none, any command decides.
func isGoLibrary(p project) bool {
	for _, name := range p.files() {
		if f := p.File(path.Join(p.dir, name)); f != nil && path.Ext(name) == ".go" && !f.IsTest() {
			if u := f.Outline(); u != nil && u.Condition == 0 { // tools.go and gen.go are never built
				return u.String(u.Package) != "main"
			}
		}
	}
	return !buildsProgram(p.World, p.dir, goProgram)
}

// isNodeLibrary does not trust "main" beside a start script, since `npm init` writes one for every server.
func isNodeLibrary(p project) bool {
	var m struct {
		Private, Main, Exports, Module, Types, Files any
		PublishConfig                                any
		Version                                      string
		Scripts                                      struct{ Start string }
	}
	if json.Unmarshal([]byte(p.text), &m) != nil || m.Private == true {
		return false
	}
	// The packages that an application's workspace only shares among its parts have no real version, and are never built.
	entry, _ := m.Main.(string)
	isUnreleased := m.Version == "" || m.Version == "0.0.0" || strings.HasSuffix(entry, ".ts")
	if p.above != "" && isUnreleased && m.PublishConfig == nil && !holds(p.text, "dist/") {
		return false
	}
	isPackaged := m.Exports != nil || m.Module != nil || m.Types != nil || m.Files != nil
	return isPackaged || m.Main != nil && m.Scripts.Start == ""
}

func isPythonLibrary(p project) bool {
	switch {
	case p.has("manage.py", "src/manage.py"), holds(p.text, "Private ::", "package = false", "package-mode = false"):
		return false
	case holds(p.text, "classifiers"):
		return true
	}
	isDeployed := p.has("Dockerfile", "Procfile", "docker-compose.yml", "compose.yml", "compose.yaml", "alembic.ini")
	return !isDeployed && holds(p.text, "[project]", "[tool.poetry]", "setup(", "[metadata]")
}

func isComposerLibrary(p project) bool {
	var m struct{ Name, Type string }
	return json.Unmarshal([]byte(p.text), &m) == nil && m.Name != "" && m.Type != "project" && !p.has("artisan", "public/index.php", "index.php")
}

// isCrateLibrary takes the crates of a workspace that builds a program for parts of that program.
func isCrateLibrary(p project) bool {
	root := p.dir
	if holds(p.above, "[workspace") {
		root = "."
	}
	return !holds(p.text, "publish = false") && !buildsProgram(p.World, root, rustProgram)
}

func isJVMLibrary(p project) bool {
	all := p.text + p.above
	if holds(all, "spring-boot-maven-plugin", "spring-boot-starter-parent", "quarkus-maven-plugin", "<packaging>war") || holds(p.text, "mainClass") {
		return false
	}
	return p.has("pom.xml") || holds(all, "maven-publish", "maven.publish", "mavenPublish", "java-library")
}

func isNuGetLibrary(p project) bool {
	isProgram := holds(p.text, "Sdk.Web", "Exe</OutputType>", "<IsPackable>false")
	return !isProgram && holds(p.text+p.above, "<PackageId>", "<IsPackable>true", "<GeneratePackageOnBuild>", "<PackageTags>", "<PackageLicense")
}
