// Package headroom puts off the first garbage collection until the heap holds 16 MB.
//
// The libraries allocate about 4 MB before main runs, which is just what starts a collection. That would add a
// sixth to the time of a short command, to free memory that its exit frees anyway.
//
// Invariant: it imports only runtime, so Go initialises it before those libraries. Importing runtime/debug would
// put it after them, which is why it names that package's function by a link.
package headroom

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// The first collection starts at 4 MB times the percentage.
const (
	usual = 100
	roomy = 400
)

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) (previous int32)

func init() {
	replace(usual, roomy)
	runtime.AddCleanup(new(*int), func(struct{}) { replace(roomy, usual) }, struct{}{})
}

// replace leaves alone a percentage that GOGC or a command has chosen.
func replace(from, to int32) {
	if was := setGCPercent(to); was != from {
		setGCPercent(was)
	}
}
