package main

import (
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["save"] = scriptSave }

// scriptSave is `save NAME`: it puts the first word that the last command printed into a variable.
func scriptSave(ts *testscript.TestScript, neg bool, args []string) {
	words := strings.Fields(ts.ReadFile("stdout"))
	if neg || len(args) != 1 || len(words) == 0 {
		ts.Fatalf("usage: save NAME, after a command that prints something")
	}
	ts.Setenv(args[0], words[0])
}
