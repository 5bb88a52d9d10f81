package graph

import (
	"fmt"
	"slices"

	"ripple/internal/data/impact"
)

// contain runs a step of an analysis. If it panics, the answer is partial, and all that the other steps find still stands.
func (a *Analysis) contain(step func() error) (err error) {
	a.Head.query.NewEval().Contain("", func() { err = step() })
	return err
}

// noteFaults tells a report where ripple itself has failed.
func (a *Analysis) noteFaults(report *impact.Report) {
	for _, fault := range slices.Concat(a.Head.query.Faults(), a.Base.query.Faults()) {
		note := fmt.Sprintf("ripple failed on %s (%s), so that file is unread; please report it.", fault.Path, fault.Cause)
		if fault.Path == "" {
			note, report.Partial = fmt.Sprintf("ripple failed on a part of this change (%s); please report it.", fault.Cause), true
		}
		if !slices.Contains(report.Notes, note) {
			report.Notes = append(report.Notes, note)
		}
	}
}
