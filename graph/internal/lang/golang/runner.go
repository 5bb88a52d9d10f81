package golang

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, goTest, "go.mod")
}

// goTest names the tests of all packages in one pattern, since go test takes but one.
func goTest(p runner.Project) (commands [][]string) {
	var whole, packages, names []string
	tests := eval.Keep(p.Tests, func(d eval.Def) bool {
		return strings.HasSuffix(d.Unit.Source.Path, "_test.go") && !strings.HasPrefix(d.Name(), "Benchmark") && !strings.Contains("/"+p.File(d), "/testdata/")
	})
	for dir, tests := range runner.Groups(tests, func(d eval.Def) string { return strings.TrimSuffix("./"+path.Dir(p.File(d)), "/.") }) {
		// A suite's method runs under a test of another name, and TestMain around all of them.
		if !runner.Nameable(tests) || slices.ContainsFunc(tests, func(d eval.Def) bool { return d.Decl().Receiver != 0 || d.Name() == "TestMain" }) {
			whole = append(whole, dir)
			continue
		}
		packages, names = append(packages, dir), append(names, runner.Each(tests, eval.Def.Name)...)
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
