package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each subcommand. A command's file adds its own with register.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

func newRoot() *cobra.Command {
	root := newExplore()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().StringP("directory", "C", ".", "run as if started in `DIR`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// directory returns the folder that -C names.
func directory(cmd *cobra.Command) string { return cmd.Flag("directory").Value.String() }

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}

func printJSON(cmd *cobra.Command, value any) error {
	out := json.NewEncoder(cmd.OutOrStdout())
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(value)
}
