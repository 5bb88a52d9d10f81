package java

import (
	"path"
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, jvmTest, "pom.xml", "build.gradle", "build.gradle.kts")
}

// jvmTest runs Maven or Gradle from the top of the build, which alone knows the module's siblings.
func jvmTest(p runner.Project) [][]string {
	var maven, gradle []string
	for class, tests := range runner.Groups(p.Tests, runner.ClassOf) {
		if !runner.Nameable(tests) {
			maven, gradle = append(maven, class), append(gradle, "--tests", "*"+class)
			continue
		}
		maven = append(maven, class+"#"+strings.Join(runner.Each(tests, eval.Def.Name), "+"))
		for _, name := range runner.Each(tests, eval.Def.Name) {
			gradle = append(gradle, "--tests", "*"+class+"."+name)
		}
	}
	if strings.HasPrefix(p.ManifestName, "build.gradle") {
		return runner.Command(wrapper(p, "gradlew", "gradle")+" test", gradle)
	}
	words := []string{wrapper(p, "mvnw", "mvn"), "test", "-Dtest=" + strings.Join(maven, ",")}
	if top := topOfBuild(p); top != p.Dir {
		module := strings.TrimPrefix(p.Dir, top+"/")
		up := strings.TrimSuffix(strings.Repeat("../", strings.Count(module, "/")+1), "/")
		words = append(words, "-f", up, "-pl", runner.Operand(module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
	}
	return [][]string{words}
}

// topOfBuild returns the outermost folder whose pom.xml holds the project as a module, at any depth.
// A pom may skip a level, as in <module>services/billing</module>.
func topOfBuild(p runner.Project) string {
	top := p.Dir
	for dir := top; dir != "."; {
		dir = path.Dir(dir)
		for _, listed := range moduleTag.FindAllSubmatch(p.Manifest(path.Join(dir, "pom.xml")), -1) {
			if path.Join(dir, strings.TrimSuffix(string(listed[1]), "pom.xml")) == top {
				top = dir
			}
		}
	}
	return top
}

var moduleTag = regexp.MustCompile(`<module>\s*([^<\s]+)\s*</module>`)

// wrapper returns the path to a build tool's wrapper script from the project's folder, or else the tool's own name.
func wrapper(p runner.Project, script, tool string) string {
	found := p.Nearest(script)
	switch {
	case found == "":
		return tool
	case path.Dir(found) == p.Dir:
		return "./" + script
	}
	return strings.Repeat("../", strings.Count(p.Dir, "/")+1-strings.Count(found, "/")) + script
}
