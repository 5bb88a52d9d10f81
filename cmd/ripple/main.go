// Command ripple is a terminal explorer for code review: it shows what a change touches.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"

	"ripple/internal/data/heap"
	"ripple/internal/data/text"
)

// The exit statuses.
const (
	exitDone        = 0
	exitGate        = 1
	exitError       = 2
	exitInterrupted = 130
)

// errGate is what a command returns when its --fail-on gate trips. The command has already said why.
var errGate = errors.New("a gate tripped")

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heap.Percent)
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	root := newRoot()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errGate):
		return exitGate
	case ctx.Err() != nil:
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "ripple:", text.Line(err.Error()))
	return exitError
}
