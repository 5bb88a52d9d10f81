package java

import (
	"path"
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
	if parent := path.Join(path.Dir(p.Dir), "pom.xml"); p.Dir != "." && p.Mentions(parent, "<module>"+path.Base(p.Dir)+"</module>") {
		words = append(words, "-f", "..", "-pl", runner.Operand(path.Base(p.Dir)), "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
	}
	return [][]string{words}
}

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
