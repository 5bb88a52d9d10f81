package php

import (
	"path"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, phpTest, "phpunit.xml", "phpunit.xml.dist", "composer.json")
}

func phpTest(p runner.Project) [][]string {
	if p.Mentions(path.Join(p.Dir, "composer.json"), `"pestphp/pest"`) {
		return runner.Command("vendor/bin/pest", runner.Each(p.Tests, p.File))
	}
	return runner.Command("vendor/bin/phpunit --filter", []string{"/(" + strings.Join(runner.Filters(p.Tests, "", "::"), "|") + `)\b/`})
}
