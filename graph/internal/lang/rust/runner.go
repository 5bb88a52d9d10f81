package rust

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, cargoTest, "Cargo.toml")
}

func cargoTest(p runner.Project) [][]string {
	if !runner.Nameable(p.Tests) {
		return [][]string{{"cargo", "test"}}
	}
	return runner.Command("cargo test --", runner.Each(p.Tests, eval.Def.Name))
}
