package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"ripple/graph"
	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/text"
)

func addWithFlag(cmd *cobra.Command) {
	cmd.Flags().StringArray("with", nil, "also find callers and breaks in the repository at `DIR`; can be repeated")
}

// otherRepositories returns those that --with and the user's settings name.
func otherRepositories(cmd *cobra.Command) (others []app.Other, err error) {
	typed, _ := cmd.Flags().GetStringArray("with") // each command that asks has the flag
	if cmd.Flags().Changed("with") && len(typed) == 0 {
		typed = []string{""}
	}
	for _, name := range typed {
		if name == "" {
			return nil, errors.New("--with is empty; give it the folder of a repository")
		}
		dir := name
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(directory(cmd), dir)
		}
		others = append(others, app.Other{Name: name, Dir: dir, Source: "--with"})
	}
	listed, place, err := config.With()
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line("The other repositories in your settings are not searched: "+err.Error()))
	}
	for _, dir := range listed {
		others = append(others, app.Other{Name: dir, Dir: dir, Source: place})
	}
	return others, nil
}

// analysisWithOthers returns the session's analysis, widened to the other repositories.
func analysisWithOthers(cmd *cobra.Command, session *app.Session) (*graph.Analysis, error) {
	others, err := otherRepositories(cmd)
	if err != nil {
		return nil, err
	}
	return session.AnalysisWith(cmd.Context(), others)
}
