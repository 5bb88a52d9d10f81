// Package manifest reads what a project says of itself: what it depends on, and whether it is a library.
//
// Invariant: a manifest that cannot be parsed says nothing, which is not the same as having no dependencies.
package manifest

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
)

// Versions holds the version that is asked of each dependency, as written. It may be "".
type Versions map[string]string

// Lists reports whether a file is one that lists dependencies.
func Lists(file string) bool { return readerOf(file) != nil }

// Dependencies returns the direct dependencies that a file lists. It reports false if it cannot tell.
func Dependencies(file, content string) (Versions, bool) {
	read, found := readerOf(file), Versions{}
	if read == nil {
		return nil, false
	}
	return found, strings.TrimSpace(content) == "" || read(content, found) == nil
}

func readerOf(file string) func(content string, into Versions) error {
	name := path.Base(file)
	switch extension := path.Ext(name); {
	case name == "package.json", name == "composer.json":
		return readJSON
	case name == "go.mod":
		return readGoMod
	case name == "Cargo.toml", name == "pyproject.toml", name == "Pipfile", name == "libs.versions.toml":
		return readTOML
	case name == "pom.xml":
		return readMaven
	case extension == ".csproj", name == "Directory.Packages.props":
		return readNuGet
	case name == "Gemfile", extension == ".gemspec":
		return byPattern(gem)
	case name == "build.gradle", name == "build.gradle.kts":
		return byPattern(coordinates, plugin)
	case extension == ".txt" && strings.Contains(name+path.Base(path.Dir(file)), "requirements"):
		return byPattern(requirement)
	}
	return nil
}

// Each pattern finds a name and then a version.
var (
	gem         = regexp.MustCompile(`(?m)^\s*(?:gem|\w+\.add_\w*dependency)[ (]+['"]([\w.-]+)['"](?:,\s*['"]([^'"]+)['"])?`)
	coordinates = regexp.MustCompile(`(?m)^\s*\w+[ (]+(?:platform\()?['"]([\w.-]+:[\w.-]+)(?::([^'"]+))?['"]`)
	plugin      = regexp.MustCompile(`(?m)^\s*id[ (]+['"]([\w.-]+)['"]\)?\s+version\s+['"]([^'"]+)['"]`)
	requirement = regexp.MustCompile(`(?m)^([A-Za-z0-9][\w.-]*)(?:\[[^\]]*\])?[ \t]*(?:==)?([<>=!~@\d][^;#\\\r\n]*)?(?:[;#\\\r]|$)`)
)

func byPattern(patterns ...*regexp.Regexp) func(string, Versions) error {
	return func(content string, into Versions) error {
		for _, pattern := range patterns {
			into.addMatches(pattern, content)
		}
		return nil
	}
}

func (v Versions) addMatches(pattern *regexp.Regexp, content string) {
	for _, m := range pattern.FindAllStringSubmatch(content, -1) {
		v[m[1]] = strings.TrimSpace(m[2])
	}
}

func readJSON(content string, into Versions) error {
	var file map[string]any
	err := json.Unmarshal([]byte(content), &file)
	for _, key := range []string{"require-dev", "require", "devDependencies", "peerDependencies", "optionalDependencies", "dependencies"} {
		into.add(file[key])
	}
	return err
}

func readGoMod(content string, into Versions) error {
	file, err := modfile.ParseLax("go.mod", []byte(content), nil)
	if err != nil {
		return err
	}
	for _, r := range file.Require {
		if !r.Indirect {
			into[r.Mod.Path] = r.Mod.Version
		}
	}
	return nil
}

// tables lists where Cargo, Python's tools and Gradle keep dependencies. A * stands for any key.
var tables = strings.Fields(`dev-dependencies build-dependencies target.*.dependencies dependencies workspace.dependencies
	dependency-groups.* tool.uv.dev-dependencies project.optional-dependencies.* project.dependencies
	tool.poetry.group.*.dependencies tool.poetry.dev-dependencies tool.poetry.dependencies dev-packages packages versions libraries`)

func readTOML(content string, into Versions) error {
	var file map[string]any
	err := toml.Unmarshal([]byte(content), &file)
	for _, table := range tables {
		into.addBelow(file, strings.Split(table, "."))
	}
	return err
}

func (v Versions) addBelow(value any, keys []string) {
	if len(keys) == 0 {
		v.add(value)
		return
	}
	table, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if keys[0] == "*" || keys[0] == key {
			v.addBelow(table[key], keys[1:])
		}
	}
}

// add takes ["flask>=3"], {flask = "3"} or {flask = {version = "3"}}.
func (v Versions) add(dependencies any) {
	switch all := dependencies.(type) {
	case []any:
		for _, item := range all {
			line, _ := item.(string)
			v.addMatches(requirement, line)
		}
	case map[string]any:
		for name, wanted := range all {
			if table, ok := wanted.(map[string]any); ok {
				wanted = table["version"]
			}
			v[name], _ = wanted.(string)
		}
	}
}

func readMaven(content string, into Versions) error {
	type dependency struct {
		Artifact string `xml:"artifactId"`
		Version  string `xml:"version"`
	}
	var pom struct {
		Parent     []dependency `xml:"parent"`
		Managed    []dependency `xml:"dependencyManagement>dependencies>dependency"`
		Direct     []dependency `xml:"dependencies>dependency"`
		Properties struct {
			All []struct {
				XMLName xml.Name
				Value   string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"properties"`
	}
	err := xml.Unmarshal([]byte(content), &pom)
	for _, d := range slices.Concat(pom.Parent, pom.Direct, pom.Managed) {
		into[d.Artifact] = d.Version
		for _, property := range pom.Properties.All {
			if d.Version == "${"+property.XMLName.Local+"}" {
				into[d.Artifact] = property.Value
			}
		}
	}
	return err
}

func readNuGet(content string, into Versions) error {
	type reference struct {
		Name    string `xml:"Include,attr"`
		Version string `xml:"Version,attr"`
	}
	var project struct {
		References []reference `xml:"ItemGroup>PackageReference"`
		Versions   []reference `xml:"ItemGroup>PackageVersion"`
	}
	err := xml.Unmarshal([]byte(content), &project)
	for _, r := range slices.Concat(project.References, project.Versions) {
		if r.Name != "" {
			into[r.Name] = r.Version
		}
	}
	return err
}
