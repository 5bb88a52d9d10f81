package eval

import (
	"fmt"
	"slices"
	"strings"
)

// Fault is a failure of ripple itself. It leaves one file unread, and spares the rest.
type Fault struct {
	// Path is "" if no one file is to blame.
	Path, Cause string
}

// NoteFault records a failure on a file. The first on each is kept.
func (w *World) NoteFault(path string, cause any) { w.faults.LoadOrStore(path, fmt.Sprint(cause)) }

// HasFault reports whether ripple has failed on a file.
func (w *World) HasFault(path string) bool {
	_, found := w.faults.Load(path)
	return found
}

// Faults lists the failures so far, sorted by path.
func (w *World) Faults() (faults []Fault) {
	for path, cause := range w.faults.Range {
		faults = append(faults, Fault{path.(string), cause.(string)})
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Path, b.Path) })
	return faults
}

// Contain runs work on a file, and reports whether it ended. If it panics, that is a fault of the file, and e can be used again.
// It must not be called from inside an evaluation.
func (e *Eval) Contain(path string, work func()) (ended bool) {
	defer func() {
		if cause := recover(); cause != nil {
			e.NoteFault(path, cause)
			*e = *e.NewEval()
		}
	}()
	work()
	return true
}
