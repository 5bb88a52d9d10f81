//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/testkit/testrepo"
)

// sceneSteps review the scene's branch, from the briefing to the finished comments.
var sceneSteps = []step{
	{caption: "This branch compiles, and its tests pass. Each hunk has its callers beside it."},
	{keys: []string{"o"}, caption: "[o] The briefing says what breaks, and where to start reading."},
	{keys: []string{"o", "."}, caption: "[.] A route was renamed. No compiler sees that a page still requests it."},
	{keys: []string{"\r"}, caption: "[Enter] Here is the broken line, in a file that the diff does not show."},
	{keys: []string{"\x1b", "a", "}", "\t"}, caption: "[a] Accept the finding.  [Tab] Read each caller of a changed function."},
	{keys: []string{"Q"}, caption: "[Q] Finish: copy the review, save it, or post it to the pull request."},
}

//go:embed scene.txtar
var scene []byte

// stage builds ripple and commits the scene in dir. It returns the command that explores the scene's branch.
func stage(dir string) (*exec.Cmd, error) {
	binary, repo := filepath.Join(dir, "bin", "ripple"), filepath.Join(dir, "shop")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/ripple").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	env := append(testrepo.Env(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "XDG_CACHE_HOME="+dir, "TERM=xterm-256color", "COLORTERM=truecolor")
	for i, branch := range []string{"main", "regional-tax"} {
		if err := writeBranch(repo, branch); err != nil {
			return nil, err
		}
		message := [...]string{"Open the shop", "Charge tax by region"}[i]
		start := [...][]string{{"init", "--initial-branch", branch}, {"checkout", "-b", branch}}[i]
		for _, args := range [][]string{start, {"add", "."}, {"commit", "--message", message}} {
			git := exec.Command("git", args...)
			git.Dir, git.Env = repo, env
			if out, err := git.CombinedOutput(); err != nil {
				return nil, fmt.Errorf("git %s: %w: %s", args[0], err, out)
			}
		}
	}
	command := exec.Command(binary)
	command.Dir, command.Env = repo, env
	return command, nil
}

// writeBranch writes the scene's files that lie in the folder named for a branch.
func writeBranch(repo, branch string) error {
	for _, file := range txtar.Parse(scene).Files {
		name, ok := strings.CutPrefix(file.Name, branch+"/")
		if !ok {
			continue
		}
		path := filepath.Join(repo, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
