package runner

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ripple/graph/internal/eval"
)

// goTest names the tests of all packages in one pattern, since go test takes but one.
func goTest(p project) (commands [][]string) {
	var whole, packages, names []string
	tests := eval.Keep(p.tests, func(d eval.Def) bool {
		return strings.HasSuffix(d.Unit.Source.Path, "_test.go") && !strings.HasPrefix(d.Name(), "Benchmark") && !strings.Contains("/"+p.file(d), "/testdata/")
	})
	for dir, tests := range groups(tests, func(d eval.Def) string { return strings.TrimSuffix("./"+path.Dir(p.file(d)), "/.") }) {
		// A suite's method runs under a test of another name, and TestMain around all of them.
		if !nameable(tests) || slices.ContainsFunc(tests, func(d eval.Def) bool { return d.Decl().Receiver != 0 || d.Name() == "TestMain" }) {
			whole = append(whole, dir)
			continue
		}
		packages, names = append(packages, dir), append(names, each(tests, eval.Def.Name)...)
	}
	if len(names) > 0 {
		slices.Sort(names)
		commands = append(commands, slices.Concat([]string{"go", "test"}, packages, []string{"-run", "^(" + strings.Join(slices.Compact(names), "|") + ")$"}))
	}
	if len(whole) > 0 {
		commands = append(commands, append([]string{"go", "test"}, whole...))
	}
	return commands
}

// nodeTest runs whole files: a title is often computed, and each tool matches titles in its own way.
func nodeTest(p project) (commands [][]string) {
	for tool, tests := range groups(eval.Keep(p.tests, holdsTests), p.nodeTool) {
		commands = append(commands, append(strings.Fields(tool), each(tests, p.file)...))
	}
	return commands
}

// holdsTests tells a file of tests from a helper that only lies among them.
func holdsTests(d eval.Def) bool {
	name := stem(d)
	return !isFile(d) || strings.HasSuffix(name, ".test") || strings.HasSuffix(name, ".spec") || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test")
}

// nodeTool goes by what a test imports, then by the script "test" of the nearest package that has one, then by what is installed.
func (p project) nodeTool(d eval.Def) string {
	tools := [][3]string{
		{"vitest", "vitest", "npx vitest run"}, {"@jest/globals", "jest", "npx jest"}, {"mocha", "mocha", "npx mocha"},
		{"node:test", "node --test", "node --test"}, {"bun:test", "bun test", "bun test"}, {"ava", "ava", "npx ava"},
		{"@playwright/test", "playwright test", "npx playwright test"}, {"jasmine", "jasmine", "npx jasmine"},
	}
	source, _ := d.Unit.Source.Read(nil)
	for _, tool := range tools {
		if strings.Contains(string(source), `from "`+tool[0]+`"`) || strings.Contains(string(source), "from '"+tool[0]+"'") {
			return tool[2]
		}
	}
	if strings.Contains(string(source), "Deno.test(") {
		return "deno test"
	}
	for dir := p.dir; ; dir = path.Dir(dir) {
		var manifest struct{ Scripts, DevDependencies map[string]string }
		_ = json.Unmarshal(p.Manifest(path.Join(dir, "package.json")), &manifest) // a folder with none, or a broken one, says nothing
		script := " " + manifest.Scripts["test"] + " "
		if i := slices.IndexFunc(tools, func(tool [3]string) bool { return strings.Contains(script, " "+tool[1]+" ") }); i >= 0 {
			return tools[i][2] + strings.Join(preloads.FindAllString(script, -1), "")
		}
		if i := slices.IndexFunc(tools, func(tool [3]string) bool { return manifest.DevDependencies[tool[1]] != "" }); i >= 0 {
			return tools[i][2]
		}
		if dir == "." {
			return "npm test --"
		}
	}
}

// preloads matches the flags of a script that its tests cannot run without.
var preloads = regexp.MustCompile(` --(?:require|import|config) [\w@./-]+`)

func pythonTest(p project) [][]string {
	_, django := p.Snapshot.Lookup(path.Join(p.dir, "manage.py"))
	django = django && !slices.ContainsFunc([]string{"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py", "requirements.txt"},
		func(name string) bool { return p.mentions(path.Join(p.dir, name), "pytest") })
	var ids []string
	for file, tests := range groups(eval.Keep(p.tests, holdsTests), p.file) {
		separator := "::"
		if django {
			file, separator = strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."), "."
		}
		if !nameable(tests) {
			ids = append(ids, file)
			continue
		}
		ids = append(ids, each(tests, func(d eval.Def) string { return file + separator + strings.Join(lineage(d), separator) })...)
	}
	if django {
		return command("python manage.py test", ids)
	}
	return command("python -m pytest", ids)
}

// command returns a tool with its operands, or nothing if there are none: the tool would then run every test.
func command(tool string, operands []string) [][]string {
	if len(operands) == 0 {
		return nil
	}
	return [][]string{append(strings.Fields(tool), operands...)}
}

// classOf returns the types around a test, joined as the JVM does. A file stands for the class of its name.
func classOf(d eval.Def) string {
	names := lineage(d)
	return cmp.Or(strings.Join(names[:max(len(names)-1, 0)], "$"), stem(d))
}

// jvmTest runs Maven or Gradle from the top of the build, which alone knows the module's siblings.
func jvmTest(p project) [][]string {
	var maven, gradle []string
	for class, tests := range groups(p.tests, classOf) {
		if !nameable(tests) {
			maven, gradle = append(maven, class), append(gradle, "--tests", "*"+class)
			continue
		}
		maven = append(maven, class+"#"+strings.Join(each(tests, eval.Def.Name), "+"))
		for _, name := range each(tests, eval.Def.Name) {
			gradle = append(gradle, "--tests", "*"+class+"."+name)
		}
	}
	if strings.HasPrefix(p.manifest, "build.gradle") {
		return command(p.wrapper("gradlew", "gradle")+" test", gradle)
	}
	words := []string{p.wrapper("mvnw", "mvn"), "test", "-Dtest=" + strings.Join(maven, ",")}
	if parent := path.Join(path.Dir(p.dir), "pom.xml"); p.dir != "." && p.mentions(parent, "<module>"+path.Base(p.dir)+"</module>") {
		words = append(words, "-f", "..", "-pl", operand(path.Base(p.dir)), "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
	}
	return [][]string{words}
}

// wrapper returns the path to a build tool's wrapper script from the project's folder, or else the tool's own name.
func (p project) wrapper(script, tool string) string {
	found := nearest(p.World, p.dir, script)
	switch {
	case found == "":
		return tool
	case path.Dir(found) == p.dir:
		return "./" + script
	}
	return strings.Repeat("../", strings.Count(p.dir, "/")+1-strings.Count(found, "/")) + script
}

func cargoTest(p project) [][]string {
	if !nameable(p.tests) {
		return [][]string{{"cargo", "test"}}
	}
	return command("cargo test --", each(p.tests, eval.Def.Name))
}

// filters returns a pattern for each test, or for each class if there are too many tests.
func filters(tests []eval.Def, prefix, separator string) []string {
	named := nameable(tests)
	return each(tests, func(d eval.Def) string {
		class := classOf(d)
		if class = prefix + class[strings.LastIndexByte(class, '$')+1:]; named {
			return class + separator + d.Name()
		}
		return class
	})
}

func dotnetTest(p project) [][]string {
	return command("dotnet test --filter", []string{strings.Join(filters(p.tests, "FullyQualifiedName~", "."), "|")})
}

func phpTest(p project) [][]string {
	if p.mentions(path.Join(p.dir, "composer.json"), `"pestphp/pest"`) {
		return command("vendor/bin/pest", each(p.tests, p.file))
	}
	return command("vendor/bin/phpunit --filter", []string{"/(" + strings.Join(filters(p.tests, "", "::"), "|") + `)\b/`})
}

func rubyTest(p project) [][]string {
	prefix := ""
	if p.manifest == "Gemfile" {
		prefix = "bundle exec "
	}
	var specs []string
	var commands [][]string
	for file, tests := range groups(p.tests, p.file) {
		switch {
		case !strings.HasSuffix(file, "_spec.rb"):
			if slices.ContainsFunc(tests, holdsTests) {
				commands = append(commands, command(prefix+"ruby -Ilib -Itest", []string{file})...)
			}
		case nameable(tests):
			specs = append(specs, file+":"+strings.Join(each(tests, func(d eval.Def) string { return strconv.Itoa(d.Unit.Line(d.Decl().Pos)) }), ":"))
		default:
			specs = append(specs, file)
		}
	}
	return append(commands, command(prefix+"rspec", specs)...)
}

// cTest serves CMake alone, whose tests go by the name of a case or of the file that is built into them.
func cTest(p project) [][]string {
	if p.Manifest("CMakeLists.txt") == nil {
		return nil
	}
	names := each(p.tests, func(d eval.Def) string { return regexp.QuoteMeta(stem(d)) })
	if nameable(p.tests) {
		names = append(names, each(p.tests, func(d eval.Def) string { return regexp.QuoteMeta(d.Name()) })...)
	}
	return command("ctest --test-dir build -R", []string{"(" + strings.Join(names, "|") + ")"})
}
