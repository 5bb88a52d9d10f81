package typescript

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, nodeTest, "package.json")
}

// nodeTest runs whole files: a title is often computed, and each tool matches titles in its own way.
func nodeTest(p runner.Project) (commands [][]string) {
	for tool, tests := range runner.Groups(eval.Keep(p.Tests, runner.HoldsTests), func(d eval.Def) string { return nodeTool(p, d) }) {
		var files []string
		for _, file := range runner.Each(tests, p.File) {
			// Node 22 takes a path for a glob, and Node 20 takes no escape. A file that is run by itself suits both.
			if strings.HasPrefix(tool, "node --test") && globSyntax.MatchString(file) {
				commands = append(commands, runner.Command(strings.Replace(tool, " --test", "", 1), []string{file})...)
			} else {
				files = append(files, operand(tool, file))
			}
		}
		commands = append(commands, runner.Command(tool, files)...)
	}
	return commands
}

// operand spells a path for a tool that would take it for a pattern. It would then skip app/(shop)/[id].test.js, and may pass.
func operand(tool, file string) string {
	switch {
	case strings.HasPrefix(tool, "npx playwright"):
		return regexp.QuoteMeta(file)
	case strings.HasPrefix(tool, "npx ava"), strings.HasPrefix(tool, "npx jasmine"):
		return globSyntax.ReplaceAllString(file, "[$0]")
	case tool == "bun test":
		return "./" + strings.TrimPrefix(file, "./")
	}
	return file
}

var globSyntax = regexp.MustCompile(`[\[*?()]`)

// nodeTool goes by what a test imports, then by the script "test" of the nearest package that has one, then by what is installed.
func nodeTool(p runner.Project, d eval.Def) string {
	tools := [][3]string{
		{"vitest", "vitest", "npx vitest run"}, {"@jest/globals", "jest", "npx jest --runTestsByPath"}, {"mocha", "mocha", "npx mocha"},
		{"node:test", "node --test", "node --test"}, {"bun:test", "bun test", "bun test"}, {"ava", "ava", "npx ava"},
		{"@playwright/test", "playwright test", "npx playwright test"}, {"jasmine", "jasmine", "npx jasmine"},
		{"react-scripts", "react-scripts test", "npx react-scripts test --watchAll=false --runTestsByPath"},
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
	for dir := p.Dir; ; dir = path.Dir(dir) {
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
