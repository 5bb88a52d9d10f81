package main

import (
	"os"
	"os/exec"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["needs"] = scriptNeeds
	scriptSetups = append(scriptSetups, func(env *testscript.Env) error { env.Values["T"] = env.T(); return nil })
}

// scriptNeeds is `needs PROGRAM`: without the program it skips the script or, in CI, fails.
func scriptNeeds(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: needs PROGRAM")
	}
	if _, err := exec.LookPath(args[0]); err != nil && os.Getenv("CI") != "" {
		ts.Fatalf("%v; .ci/install installs it", err)
	} else if err != nil {
		ts.Value("T").(testscript.T).Skip("needs " + args[0])
	}
}
