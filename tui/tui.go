// Package tui is the explorer: the screen on which a change is read, traced and reviewed.
//
// Invariant: no key press waits for slow work, and however the explorer ends, the terminal is left as it was found.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/explorer"
	"ripple/tui/internal/terminal"
)

// Options is how the explorer is to run.
type Options struct {
	Settings *config.Config
	// Depth is how many levels of callers show before any is expanded.
	Depth int
	// With lists the other repositories in which to find callers and breaks.
	With []app.Other
	// Arguments is the target as it was typed, for the commands that the explorer names.
	Arguments string
	// Coverage, if it is not nil, marks in a report the added lines that no test ran.
	Coverage func(report *impact.Report, head change.Snapshot) error
}

// Run shows a change until the user quits, and then prints what was accepted. Standard output must be a
// terminal. When standard input is not, keys are read from the terminal all the same.
func Run(ctx context.Context, session *app.Session, options Options) error {
	// Ctrl-C in the user's editor signals this process too, and must not end it. Bubble Tea handles signals.
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	out := terminal.NewOutput(os.Stdout)
	guarded := make(chan func(), 1)
	go func() { guarded <- terminal.Guard(out.File) }()

	width, height, err := term.GetSize(int(out.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	model, err := explorer.New(ctx, session, explorer.Options{
		Settings: options.Settings, Depth: options.Depth, With: options.With, Arguments: options.Arguments, Coverage: options.Coverage,
		Width: width, Height: height, LayoutFile: config.LayoutFile(),
		Colors: terminal.Depth(os.Getenv), Dark: terminal.SeemsDark(os.Getenv), Terminal: out.File, Painted: out.Painted, Watch: true,
	})
	release := <-guarded
	defer release()
	if err != nil {
		return err
	}
	_, err = tea.NewProgram(model, tea.WithOutput(out), tea.WithAltScreen(), tea.WithFPS(120)).Run()
	fmt.Fprint(out, model.ExitMessage())
	switch {
	case errors.Is(err, tea.ErrProgramPanic):
		return errors.New("the explorer crashed, but every decision was saved; please report the text above")
	case err != nil && !errors.Is(err, tea.ErrInterrupted):
		return fmt.Errorf("cannot use this terminal: %w; `ripple impact` needs none", err)
	}
	return nil
}
