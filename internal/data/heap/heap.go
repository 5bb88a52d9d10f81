// Package heap keeps the garbage collector idle while the heap is small.
//
// Go first collects at 4 MB, which the libraries' tables pass before main starts, and again at each doubling.
// A run that takes 100 ms would collect five times, and free little.
//
// Invariant: it imports nothing, so that it is initialised before the libraries are.
package heap

// Percent is the GOGC that goes with the ballast. The heap then grows by 24 MB and 25% of what is in use
// between collections. Most of a large heap is facts, which hold no pointers and cost the collector little.
const Percent = 25

// Ballast counts as in use. It is never touched, so the system gives it no memory.
var Ballast = make([]byte, 96<<20)
