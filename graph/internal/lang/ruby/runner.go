package ruby

import (
	"slices"
	"strconv"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, rubyTest, "Gemfile")
}

func rubyTest(p runner.Project) [][]string {
	prefix := ""
	if p.ManifestName == "Gemfile" {
		prefix = "bundle exec "
	}
	var specs []string
	var commands [][]string
	for file, tests := range runner.Groups(p.Tests, p.File) {
		switch {
		case !strings.HasSuffix(file, "_spec.rb"):
			if slices.ContainsFunc(tests, runner.HoldsTests) {
				commands = append(commands, runner.Command(prefix+"ruby -Ilib -Itest", []string{file})...)
			}
		case runner.Nameable(tests):
			specs = append(specs, file+":"+strings.Join(runner.Each(tests, func(d eval.Def) string { return strconv.Itoa(d.Unit.Line(d.Decl().Pos)) }), ":"))
		default:
			specs = append(specs, file)
		}
	}
	return append(commands, runner.Command(prefix+"rspec", specs)...)
}
