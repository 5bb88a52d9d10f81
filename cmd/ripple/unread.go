package main

import (
	"fmt"
	"io"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// printUnread lists the places that may use a symbol too: all of them, or else the first few.
func printUnread(out io.Writer, depth int, places []impact.Unread, all bool) {
	for i, u := range places {
		if i == fewNames && !all {
			fmt.Fprintf(out, "%sand %d more unread; --all lists them\n", strings.Repeat("  ", depth), len(places)-i)
			return
		}
		notes := []string{string(u.Why)}
		if u.Side == change.Old {
			notes = append(notes, "removed")
		}
		printRow(out, depth, "unread", u.File, u.Line, notes...)
	}
}

// warnOfBlindSpots says what a gate could not see.
func warnOfBlindSpots(out io.Writer, report *impact.Report) {
	if unscored := report.Unscored(); len(unscored) > 0 {
		fmt.Fprintf(out, "Warning: %s not analysed, so --fail-on could miss a break in: %s\n", text.Count(len(unscored), "file"), firstFew(unscored))
	}
	var places []string
	for _, u := range report.UnreadAtRisk() {
		places = append(places, fmt.Sprintf("%s:%d (%s)", u.File, u.Line, u.Why))
	}
	if len(places) > 0 {
		fmt.Fprintf(out, "Warning: --fail-on could not check %s that may use what changed: %s\n", text.Count(len(places), "unread place"), firstFew(places))
	}
}
