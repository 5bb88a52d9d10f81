package csharp

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, dotnetTest, "*.csproj")
}

// dotnetTest names the tests' own project, since dotnet refuses a folder with no solution, or with several.
func dotnetTest(p runner.Project) [][]string {
	words := []string{"dotnet", "test"}
	if strings.HasSuffix(p.ManifestName, ".csproj") {
		words = append(words, runner.Operand(p.ManifestName))
	}
	return [][]string{append(words, "--filter", strings.Join(runner.Filters(p.Tests, "FullyQualifiedName~", "."), "|"))}
}
