package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagWidth keeps the man page, which is made from the reference, within 80 columns.
const flagWidth = 73

const referenceStart = `# Commands

<!-- Generated from the help of each command: UPDATE_GOLDEN=1 go test ./cmd/ripple -run CommandReference -->

## Conventions

Results go to standard output; progress and warnings go to standard error. The exit status is 0 when done, 1 when a
'--fail-on' gate trips, 2 on an error and 130 on an interrupt. 'ripple completion SHELL' prints the completions for
bash, zsh, fish or powershell.

SYMBOL is 'Name', 'Type.Name' or 'FILE:LINE'. TARGET is 'REV', 'A..B', 'A...B' or the address of a request; see
[choosing the change](changes.md). Every command takes '-C DIR', as git does, and each that reads a change takes these:

`

func TestCommandReference(t *testing.T) {
	const path = "../../docs/commands.md"
	shared := new(cobra.Command)
	addTargetFlags(shared)
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceStart, "'", "`") + flagList(shared.Flags(), new(pflag.FlagSet)))
	root := newRoot()
	root.InitDefaultVersionFlag()
	describe(&page, root, shared.Flags())
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if saved, _ := os.ReadFile(path); string(saved) != page.String() {
		t.Error("docs/commands.md is out of date; run UPDATE_GOLDEN=1 go test ./cmd/ripple -run CommandReference")
	}
}

func describe(page *strings.Builder, cmd *cobra.Command, shared *pflag.FlagSet) {
	cmd.DisableFlagsInUseLine = true
	about := strings.TrimSuffix(cmp.Or(cmd.Long, cmd.Short), ".") + "."
	fmt.Fprintf(page, "\n## %s\n\n`%s`\n\n%s\n", cmd.CommandPath(), cmd.UseLine(), about)
	if flags := flagList(cmd.LocalNonPersistentFlags(), shared); flags != "" {
		page.WriteString("\n" + flags)
	}
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			describe(page, sub, shared)
		}
	}
}

// flagList prints flags as the help does, less those that are listed already.
func flagList(flags, listed *pflag.FlagSet) string {
	own := new(pflag.FlagSet)
	own.SortFlags = true
	flags.VisitAll(func(f *pflag.Flag) {
		if twin := listed.Lookup(f.Name); twin == nil || twin.Usage != f.Usage {
			own.AddFlag(f)
		}
	})
	if !own.HasAvailableFlags() {
		return ""
	}
	return "```text\n" + own.FlagUsagesWrapped(flagWidth) + "```\n"
}
