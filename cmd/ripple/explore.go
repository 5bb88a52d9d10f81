package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/internal/app"
	"ripple/internal/app/coverage"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui"
	"ripple/tui/quietterm"
)

// Every imported package has been initialised by now, so TERM may tell the truth again.
func init() { quietterm.Restore() }

func newExplore() *cobra.Command {
	build, _ := debug.ReadBuildInfo()
	cmd := &cobra.Command{
		Use:   "ripple [TARGET] [-- PATH...]",
		Short: "Explore what a change touches",
		Long: `Explore what a change touches: its hunks, their callers, what it breaks, and a model's review.

With no TARGET, ripple shows your branch: all that changed since it left its parent. TARGET may be REV, A..B,
A...B or the address of a pull or merge request; a patch may come on standard input.
Press ? in the explorer for its keys. Without a terminal, ripple prints the change's impact.`,
		Example: "  ripple\n  ripple main -- src/\n  ripple --commit HEAD\n  git diff | ripple",
		Args:    cobra.ArbitraryArgs,
		Version: version(build),
	}
	target := addTargetFlags(cmd)
	addModelFlags(cmd)
	depth := cmd.Flags().Int("depth", app.DefaultDepth, "show callers `N` levels deep")
	theme := cmd.Flags().String("theme", "", "use the theme `NAME` (default: dark or light, to match the terminal)")
	split := cmd.Flags().Bool("split", false, "show the old and the new code side by side")
	profiles := cmd.Flags().StringArray("coverage", nil, "mark the changed lines that no test ran, using a Go coverprofile or lcov `FILE`")
	addWithFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *depth < 1 {
			return fmt.Errorf("--depth %d shows no callers; give 1 or more", *depth)
		}
		if !term.IsTerminal(int(os.Stdout.Fd())) {
			session, err := target.open(cmd, args)
			if err != nil {
				return err
			}
			return impactFlags{depth: *depth, coverage: *profiles, json: new(false)}.run(cmd, session)
		}
		target.Quick = true
		session, err := target.load(cmd, args)
		if err != nil {
			return err
		}
		settings, err := readSettings(cmd, session)
		if err == nil && *theme != "" {
			err = settings.Set("theme", *theme, "--theme")
		}
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("split") {
			settings.Split = *split
		}
		options := tui.Options{Settings: settings, Depth: *depth, Arguments: typedTarget(cmd, args, target)}
		if options.With, err = otherRepositories(cmd); err != nil {
			return err
		}
		if len(*profiles) > 0 {
			options.Coverage = func(report *impact.Report, head change.Snapshot) error { // read afresh, as tests may run again
				profile, err := coverage.Read(session.Repo, directory(cmd), *profiles...)
				if err == nil {
					profile.Mark(report, head)
				}
				return err
			}
		}
		return tui.Run(cmd.Context(), session, options)
	}
	return cmd
}

// typedTarget returns the arguments that name the same change to another command.
func typedTarget(cmd *cobra.Command, args []string, target *targetFlags) string {
	var words []string
	for _, name := range []string{"directory", "commit", "pr", "mr", "patch", "staged", "cached", "unstaged"} {
		switch flag := cmd.Flag(name); {
		case !flag.Changed:
		case flag.Value.Type() == "bool":
			words = append(words, "--"+name)
		default:
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	if target.Patch != nil {
		words = append(words, "--patch", "-")
	}
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		words = append(words, args[0])
	}
	for i, word := range words {
		if strings.ContainsAny(word, " \t\"'$&;|<>()*?#!`") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}
