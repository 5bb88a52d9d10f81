package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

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
	addCompletions(root)
	return root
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
