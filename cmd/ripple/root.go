package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each subcommand. A command's file adds its own with register.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

// newRoot builds the tree of commands. It sets none of cobra's templates: text/template calls methods by name,
// so the linker would keep every method of every library, which makes the binary a third larger.
func newRoot() *cobra.Command {
	root := newExplore()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().VarP(new(folder(".")), "directory", "C", "run as if started in `DIR`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command())
	}
	groupCommands(root)
	addCompletions(root)
	return root
}

// groups are the headings of --help, each with its commands.
var groups = []struct{ title, commands string }{
	{"Read a change:", "impact diff collisions flows graph"},
	{"Look up code:", "callers callees references hierarchy search"},
	{"Review:", "review context findings accept reject reopen comment edit delete summary rounds"},
	{"Share:", "export post requests threads reply resolve"},
	{"Set up and measure:", "doctor hook mcp eval"},
}

func groupCommands(root *cobra.Command) {
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(strings.Fields(group.commands), cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
	last := groups[len(groups)-1].title
	root.SetHelpCommandGroupID(last)
	root.SetCompletionCommandGroupID(last)
}

// folder is the value of -C. As in git, each relative one starts from the one before it.
type folder string

func (f *folder) String() string { return string(*f) }
func (*folder) Type() string     { return "string" }

func (f *folder) Set(next string) error {
	if *f != "." && !filepath.IsAbs(next) {
		next = string(*f) + string(filepath.Separator) + next // not cleaned, as ".." may follow a link
	}
	*f = folder(cmp.Or(next, "."))
	return nil
}

// directory returns the folder that -C names.
func directory(cmd *cobra.Command) string { return cmd.Flag("directory").Value.String() }

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}

func printJSON(cmd *cobra.Command, value any) error {
	out := json.NewEncoder(exactOutput(cmd))
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(value)
}
