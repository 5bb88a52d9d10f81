package c

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, cTest)
}

// cTest serves CMake alone, whose tests go by the name of a case or of the file that is built into them.
func cTest(p runner.Project) [][]string {
	p.Tests = eval.Keep(p.Tests, func(d eval.Def) bool { return kindOf(d.Unit.Source) != header })
	if len(p.Tests) == 0 || p.Manifest("CMakeLists.txt") == nil {
		return nil
	}
	names := runner.Each(p.Tests, func(d eval.Def) string { return regexp.QuoteMeta(runner.Stem(d)) })
	if runner.Nameable(p.Tests) {
		names = append(names, runner.Each(p.Tests, func(d eval.Def) string { return regexp.QuoteMeta(d.Name()) })...)
	}
	return runner.Command("ctest --test-dir build -R", []string{"(" + strings.Join(names, "|") + ")"})
}
