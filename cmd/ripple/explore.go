package main

import "github.com/spf13/cobra"

func newExplore() *cobra.Command {
	return &cobra.Command{
		Use:   "ripple [TARGET] [-- PATH...]",
		Short: "Explore what a change touches",
	}
}
