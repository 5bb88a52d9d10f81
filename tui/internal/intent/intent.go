// Package intent holds what a pane asks the root model to do.
//
// Invariant: panes never touch each other, the session or a job. They return one of these instead.
package intent

import (
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Intent is one of this package's types, or nil for nothing.
type Intent interface{ intent() }

// Show asks for the code at a place, in a view of its own.
type Show struct {
	impact.Place
	// Name is the word to mark on that line, and Note says why the place matters.
	Name, Note string
}

// Reveal asks to go to a changed file in the diff.
type Reveal struct{ File string }

// Callers asks for the callers of a symbol, to be handed to Deliver on the UI loop.
type Callers struct {
	Of      symbol.Symbol
	Side    change.Side
	Deliver func(callers []impact.Caller, partial bool, err error)
}

// Close asks to close the dialog or page on top, and then to run Then, if there is one.
type Close struct{ Then func() }

// Do asks to run what the root model gave the pane.
type Do func()

func (Show) intent()    {}
func (Reveal) intent()  {}
func (Callers) intent() {}
func (Close) intent()   {}
func (Do) intent()      {}
