package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app"
)

// maxTails is how many of a push's newest commits are each compared with its tip.
const maxTails = 50

// runPush checks each reference that git lists on a pre-push hook's standard input.
func (f impactFlags) runPush(cmd *cobra.Command, args []string, t *targetFlags) error {
	if t.named(cmd, args) || t.onlyNew(cmd) || *f.json {
		return errors.New("--pre-push gets its commits from git and prints only text; leave out the target and --json")
	}
	target, err := t.parse(cmd, args)
	if err != nil {
		return err
	}
	repo, err := diff.Open(directory(cmd))
	if err != nil {
		return err
	}
	checked := map[string]bool{} // a branch and its tag are often pushed together
	lines := bufio.NewScanner(cmd.InOrStdin())
	for lines.Scan() {
		// LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID, where the first is as typed, and may hold spaces.
		fields := strings.Fields(lines.Text())
		if len(fields) == 0 {
			continue
		}
		if len(fields) < 4 {
			return errors.New("standard input is not what git gives to a pre-push hook; `ripple hook install` sets one up")
		}
		push, err := repo.Push(cmd.Context(), f.prePush, fields[len(fields)-1], fields[len(fields)-3])
		if err != nil {
			return err
		}
		if push != nil && !checked[push.Whole.Revision] {
			checked[push.Whole.Revision] = true
			if err := f.checkPush(cmd, repo, push, target.Paths); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// checkPush reports on the whole of a push, and then on the first of its tails that has a break.
func (f impactFlags) checkPush(cmd *cobra.Command, repo *diff.Repo, push *diff.Push, paths []string) error {
	load := func(t diff.Target) (*app.Session, error) {
		t.Paths = paths
		return app.Load(cmd.Context(), repo, t)
	}
	whole, err := load(push.Whole)
	if err != nil {
		return err
	}
	printNotes(cmd, whole.Change.Notes)
	if err := f.run(cmd, whole); err != nil {
		return err
	}
	for _, target := range push.Tails[:min(len(push.Tails), maxTails)] {
		tail, err := load(target)
		if err != nil {
			return err
		}
		breaks, err := whole.Analysis().Another(tail.Change).Breaks(cmd.Context())
		if err != nil {
			return err
		}
		if len(breaks) > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "\nCode that this push adds is broken by a later commit in it:")
			return f.run(cmd, tail)
		}
	}
	if len(push.Tails) > maxTails {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: only the last %d commits were checked for breaking code that this same push adds.\n", maxTails)
	}
	return nil
}
