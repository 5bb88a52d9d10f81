package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/data/text"
)

// maxPatchSize is the size in bytes above which a patch is refused.
const maxPatchSize = 64 << 20

// targetFlags holds the flags that choose a change. A command may set KeepEmpty or Quick before it opens one.
type targetFlags struct {
	diff.Target
	patchFile, base string
	pr, mr          string
	sinceReview     bool
	round           int
	// stdinTaken is true if standard input serves something else, or has been searched for a patch already.
	stdinTaken bool
	// headOnly is true for a question about the code, to which the base does not matter.
	headOnly bool
}

func addTargetFlags(cmd *cobra.Command) *targetFlags {
	t, flags := &targetFlags{}, cmd.Flags()
	flags.StringVar(&t.Commit, "commit", "", "compare the commit `REV` with its first parent")
	flags.BoolVar(&t.Staged, "staged", false, "take only the staged changes")
	flags.BoolVar(&t.Staged, "cached", false, "the same as --staged")
	flags.Lookup("cached").Hidden = true
	flags.BoolVar(&t.Unstaged, "unstaged", false, "take only the unstaged changes")
	flags.StringVar(&t.patchFile, "patch", "", "read the change from the patch in `FILE`; - is standard input")
	flags.StringVar(&t.pr, "pr", "", "open pull request `N`, with no checkout")
	flags.StringVar(&t.mr, "mr", "", "open merge request `N`, with no checkout")
	flags.StringVar(&t.base, "base", "", "compare this branch with `REV` from now on; \"\" resets it")
	flags.BoolVar(&t.sinceReview, "since-review", false, "take only what is new since you last reviewed the change")
	flags.IntVar(&t.round, "since-round", 0, "take only what is new since round `N` of your review")
	return t
}

// open loads the change that the flags and the arguments ([TARGET] [-- PATH...]) name, and prints its notes.
func (t *targetFlags) open(cmd *cobra.Command, args []string) (*app.Session, error) {
	session, err := t.load(cmd, args)
	if err != nil {
		return nil, err
	}
	printNotes(cmd, session.Change.Notes)
	return session, nil
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(note))
	}
}

// isGate reports whether the command's exit status is to vouch for the change.
func isGate(cmd *cobra.Command) bool { return cmd.Flags().Changed("fail-on") }

// load is like open, but prints nothing.
func (t *targetFlags) load(cmd *cobra.Command, args []string) (*app.Session, error) {
	whole, err := t.loadWhole(cmd, args)
	if err != nil {
		return nil, err
	}
	return t.narrowToNew(cmd, whole)
}

func (t *targetFlags) loadWhole(cmd *cobra.Command, args []string) (*app.Session, error) {
	if err := t.readPipe(cmd, args); err != nil {
		return nil, err
	}
	target, err := t.parse(cmd, args)
	if err != nil {
		return nil, err
	}
	request, err := t.request(&target)
	if err != nil {
		return nil, err
	}
	repo, err := diff.Open(directory(cmd))
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("base") {
		if err := repo.RememberBase(cmd.Context(), t.base); err != nil {
			return nil, err
		}
	}
	if request != nil {
		return app.LoadRequest(cmd.Context(), repo, *request, target)
	}
	session, err := app.Load(cmd.Context(), repo, target)
	if err != nil && target.Revision != "" && cmd.HasSubCommands() {
		cmd.SuggestionsMinimumDistance = 2
		if near := cmd.SuggestionsFor(target.Revision); len(near) > 0 {
			err = fmt.Errorf("%w (for the command, write `ripple %s`)", err, near[0])
		}
	}
	return session, err
}

func (t *targetFlags) parse(cmd *cobra.Command, args []string) (target diff.Target, err error) {
	target = t.Target
	// The arguments may be the tail of the command's own, so the paths are counted from the end.
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		split := max(len(args)-(cmd.Flags().NArg()-dash), 0)
		args, target.Paths = args[:split], args[split:]
	}
	switch len(args) {
	case 0:
	case 1:
		target.Revision = args[0]
	default:
		return target, fmt.Errorf("%q is one target too many; write a range as A..B, and paths after `--`", args[1])
	}
	if isGate(cmd) {
		target.KeepEmpty, target.WholeBranch = true, !cmd.Flags().Changed("base")
	}
	for _, name := range []string{"commit", "patch", "pr", "mr"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return target, fmt.Errorf("--%s is empty; give it a value", name)
		}
	}
	if t.patchFile != "" {
		target.Patch, err = readPatch(cmd, t.patchFile)
	}
	return target, err
}

func readPatch(cmd *cobra.Command, name string) ([]byte, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(directory(cmd), path)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, unreadablePatch(name, err)
		}
		defer file.Close() //nolint:errcheck // only read
		in = file
	}
	patch, err := io.ReadAll(io.LimitReader(in, maxPatchSize+1))
	if err != nil {
		return nil, unreadablePatch(name, err)
	}
	if len(patch) > maxPatchSize {
		return nil, fmt.Errorf("the patch is larger than %d MB; apply it, and run ripple on the working tree", maxPatchSize>>20)
	}
	return patch, nil
}

func unreadablePatch(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot read the patch %q: %w; give --patch a file, or - for standard input", name, err)
}
