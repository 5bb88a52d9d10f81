package golang

import (
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, goTest, "go.mod")
}

// goTest gives one command for each set of build tags that the tests need.
func goTest(p runner.Project) (commands [][]string) {
	for tool, tests := range runner.Groups(eval.Keep(p.Tests, func(d eval.Def) bool { return isRun(p, d) }), toolFor) {
		if tool != "" {
			commands = append(commands, goTestWith(strings.Fields(tool), p, tests)...)
		}
	}
	return commands
}

func isRun(p runner.Project, d eval.Def) bool {
	return strings.HasSuffix(d.Unit.Source.Path, "_test.go") && !strings.HasPrefix(d.Name(), "Benchmark") && !strings.Contains("/"+p.File(d), "/testdata/")
}

// toolFor returns "go test" with the fewest tags that bring a test's file into the build, or "" if none do on this system.
// Without them go test passes, having run nothing:
//
//	//go:build integration && !short
func toolFor(d eval.Def) string {
	condition, err := constraint.Parse(d.Unit.String(d.Unit.Condition))
	if err != nil { // it has none
		return "go test"
	}
	isSet := func(tag string) bool {
		if tag == "unix" {
			return runtime.GOOS != "windows"
		}
		return slices.Contains([]string{runtime.GOOS, runtime.GOARCH, "cgo", "gc"}, tag) || strings.HasPrefix(tag, "go1.")
	}
	var own []string
	condition.Eval(func(tag string) bool { // Eval asks about every tag
		if tagged(tag) == 0 && !isSet(tag) && tag != "ignore" && !slices.Contains(own, tag) {
			own = append(own, tag)
		}
		return false
	})
	const mostTags = 8
	own = own[:min(len(own), mostTags)]
	best := ""
	for subset := range 1 << len(own) {
		tags := slices.DeleteFunc(slices.Clone(own), func(tag string) bool { return subset>>slices.Index(own, tag)&1 == 0 })
		tool := strings.TrimSuffix("go test -tags "+strings.Join(tags, ","), " -tags ")
		isShorter := best == "" || len(tool) < len(best)
		if isShorter && condition.Eval(func(tag string) bool { return isSet(tag) || slices.Contains(tags, tag) }) {
			best = tool
		}
	}
	return best
}

// goTestWith names the tests of all packages in one pattern, since go test takes but one.
func goTestWith(tool []string, p runner.Project, tests []eval.Def) (commands [][]string) {
	var whole, packages, names []string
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
		commands = append(commands, slices.Concat(tool, packages, []string{"-run", "^(" + strings.Join(slices.Compact(names), "|") + ")$"}))
	}
	if len(whole) > 0 {
		commands = append(commands, slices.Concat(tool, whole))
	}
	return commands
}
