package main

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Two commands let a script run what the manual tells its readers to:
//
//	examples             runs each ripple command in the code blocks of the README and docs/
//	snippet HEADING FILE saves the first code block under a heading of docs/sharing.md as a program
func init() {
	scriptCommands["examples"], scriptCommands["snippet"] = scriptExamples, scriptSnippet
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\\n(.*?)^```$")
	// rippleStage matches a command line up to the end of its ripple command, and captures what follows "ripple".
	rippleStage = regexp.MustCompile(`(?m)^(?:\$ )?(?:[A-Z_]+=\S+ +)*((?:[a-z][^|\n]*\| )?ripple)((?: +(?:'[^'\n]*'|"[^"\n]*"|[^\s#|>&;'"]+))*)`)
)

// standIns turns the names in an example into those of the script's repository, forge and model.
var standIns = [][2]string{
	{`--(model|base-url)[ =]\S+`, ""},
	{`https://\S+`, "$$REQUEST"},
	{`--(pr|mr) \d+`, "--$1 7"},
	{`\b[\w/-]+\.\w+:\d+(-\d+)?`, "price.go:4"},
	{`^ (callers|callees|references|hierarchy) [\w.]+( |$)`, " $1 Cart.Total "},
	{`^ (accept|reject|reopen) .*`, " $1 $$(cat ../id)"},
	{`^ (reply|resolve) \S+`, " $1 $$(ripple threads --pr 7 | grep -o '^7-[0-9a-f]*' | head -1)"},
	{`^ edit \w+`, " edit $$(cat ../id)"},
	{`^ delete \w+`, " delete $$(ripple comment price.go:4 Needless)"},
	{`--(id|finding) \w+`, "--$1 $$(cat ../id)"},
	{`\S+\.patch`, "../fix.patch"},
	{`^ post\b`, " post --yes"},
	{`^ (eval|mcp --http)\b.*`, "$0 --help"}, // these clone repositories, or never end
}

func manualPages() (pages map[string]string, err error) {
	top, _ := filepath.Glob("../../*.md") // only a bad pattern is an error
	docs, _ := filepath.Glob("../../docs/*.md")
	pages = map[string]string{}
	for _, path := range append(top, docs...) {
		data, readErr := os.ReadFile(path)
		pages[filepath.Base(path)], err = string(data), errors.Join(err, readErr)
	}
	return pages, err
}

// shellCode returns a page's blocks of commands, fenced or indented. A whole program is left to snippet.
func shellCode(page string) string {
	var code strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if slices.Contains([]string{"sh", "bash", "console"}, block[1]) && !strings.HasPrefix(block[2], "#!") {
			code.WriteString(block[2])
		}
	}
	for line := range strings.Lines(fencedBlock.ReplaceAllString(page, "")) {
		if rest, ok := strings.CutPrefix(line, "    "); ok {
			code.WriteString(rest)
		}
	}
	return strings.ReplaceAll(code.String(), "\\\n", " ")
}

func scriptExamples(ts *testscript.TestScript, _ bool, _ []string) {
	pages, err := manualPages()
	ts.Check(err)
	ran := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, example := range rippleStage.FindAllStringSubmatch(shellCode(pages[name]), -1) {
			arguments := example[2]
			for _, standIn := range standIns {
				arguments = regexp.MustCompile(standIn[0]).ReplaceAllString(arguments, standIn[1])
			}
			if line := example[1] + arguments; !ran[line] {
				ran[line] = true
				err := ts.Exec("sh", "-c", line)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitGate && strings.Contains(line, "--fail-on") {
					continue
				} else if err != nil {
					ts.Fatalf("%s: `%s`, run as `%s`: %v", name, example[0], line, err)
				}
			}
		}
	}
	if len(ran) < 20 {
		ts.Fatalf("only %d examples were found", len(ran))
	}
}

func blockUnder(ts *testscript.TestScript, heading string) string {
	pages, err := manualPages()
	ts.Check(err)
	_, section, _ := strings.Cut(pages["sharing.md"], "# "+heading+"\n")
	block := fencedBlock.FindStringSubmatch(section)
	if block == nil {
		ts.Fatalf("no code stands under %q", heading)
	}
	return block[2]
}

func scriptSnippet(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(blockUnder(ts, args[0])), 0o777))
}

// A command that stands in a sentence is often only part of one, so it is not run.
func TestTheManualsProseNamesRealCommands(t *testing.T) {
	pages, err := manualPages()
	if err != nil {
		t.Fatal(err)
	}
	root := newRoot()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	for name, page := range pages {
		for _, span := range regexp.MustCompile("`ripple ([^`]+)`").FindAllStringSubmatch(page, -1) {
			words := strings.Fields(span[1])
			cmd, _, _ := root.Find(words[:1])
			cmd.InitDefaultHelpFlag()
			if cmd == root && regexp.MustCompile(`^[a-z]+$`).MatchString(words[0]) && !slices.Contains([]string{"main", "develop"}, words[0]) {
				t.Errorf("%s: %s names no command", name, span[0])
			}
			for _, flag := range regexp.MustCompile(`--([a-z][a-z-]*)`).FindAllStringSubmatch(span[1], -1) {
				if cmd.Flag(flag[1]) == nil {
					t.Errorf("%s: %s has no flag %s", name, span[0], flag[0])
				}
			}
		}
	}
}
