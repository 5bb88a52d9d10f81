package csharp

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, dotnetTest)
}

func dotnetTest(p runner.Project) [][]string {
	return runner.Command("dotnet test --filter", []string{strings.Join(runner.Filters(p.Tests, "FullyQualifiedName~", "."), "|")})
}
