package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ripple/diff"
)

// addCompletions lets a shell offer branches for a target, and a flag's choices for its value.
func addCompletions(root *cobra.Command) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if strings.HasPrefix(cmd.Use, cmd.Name()+" [TARGET]") {
			cmd.ValidArgsFunction = completeTarget
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			complete := completeChoices(flag)
			if name, _ := pflag.UnquoteUsage(flag); name == "REV" {
				complete = completeRevision
			}
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails only for a flag that has its own
		})
	}
}

func completeTarget(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeRevision(cmd, args, typed)
}

// completeRevision offers branches, for either end of a range too. If none fits, the shell offers files.
func completeRevision(cmd *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	repo, err := diff.Open(directory(cmd))
	if err != nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	defer func() { _ = repo.Close() }()
	others, _ := repo.Bases(cmd.Context())
	current, _ := repo.Branch(cmd.Context())
	from := ""
	if dots := strings.LastIndex(typed, ".."); dots >= 0 {
		from = typed[:dots+len("..")]
	}
	for _, name := range append(others, current, "HEAD") {
		if name != "" && strings.HasPrefix(from+name, typed) {
			offers = append(offers, from+name)
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

// completeChoices offers what a flag's help lists after a colon, as in "the `SIDE`: new or old", or else files.
func completeChoices(flag *pflag.Flag) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		listed := regexp.MustCompile(`: ((?:[a-z+]+,? )+or [a-z+]+)`).FindStringSubmatch(flag.Usage)
		if listed == nil {
			return nil, cobra.ShellCompDirectiveDefault
		}
		words := strings.Fields(strings.ReplaceAll(listed[1], ",", ""))
		return slices.Delete(words, len(words)-2, len(words)-1), cobra.ShellCompDirectiveNoFileComp
	}
}
