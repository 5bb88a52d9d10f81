package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

func init() { scriptCommands["job"] = scriptJob }

type step struct{ Name, Run string }

// pipeline holds the shell code of an action, a workflow or the GitLab template.
type pipeline struct {
	Runs   struct{ Steps []step }
	Jobs   map[string]struct{ Steps []step }
	Ripple struct{ Script []string }
}

func readPipeline(path string) (p pipeline, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, &p)
	}
	return p, err
}

// scriptJob saves, as a program, what a CI job runs once ripple is installed.
//
//	job github|gitlab FILE
func scriptJob(ts *testscript.TestScript, _ bool, args []string) {
	p, err := readPipeline(map[string]string{"github": "../../action.yml", "gitlab": "../../.gitlab/ripple.yml"}[args[0]])
	ts.Check(err)
	lines := append([]string{"#!/usr/bin/env bash", "set -eo pipefail"}, p.Ripple.Script...)
	for _, step := range p.Runs.Steps {
		if step.Name == "Check" {
			lines = append(lines, step.Run)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(strings.Join(lines, "\n")+"\n"), 0o777))
}

// GitHub pastes an expression's value into the script, where a branch's name would run as code.
func TestNoExpressionReachesAShell(t *testing.T) {
	workflows, _ := filepath.Glob("../../.github/workflows/*.yml") // only a bad pattern is an error
	for _, path := range append(workflows, "../../action.yml") {
		p, err := readPipeline(path)
		steps := p.Runs.Steps
		for _, job := range p.Jobs {
			steps = append(steps, job.Steps...)
		}
		if err != nil || len(steps) == 0 {
			t.Fatalf("%s has no steps (%v)", path, err)
		}
		for _, step := range steps {
			if strings.Contains(step.Run, "${{") {
				t.Errorf("%s: pass the value through env, in:\n%s", path, step.Run)
			}
		}
	}
}
