// Package finding describes a remark on a change, whoever made it.
package finding

import "ripple/internal/data/change"

// Severity is how much a finding matters.
type Severity string

// The severities, gravest first.
const (
	Critical Severity = "critical"
	Major    Severity = "major"
	Minor    Severity = "minor"
	Nit      Severity = "nit"
)

// Source is who made a finding.
type Source string

// The sources of findings.
const (
	Model Source = "model"
	Graph Source = "graph"
	User  Source = "user"
)

// State is what has been decided about a finding.
type State string

// The states of a finding.
const (
	Open      State = "open"
	Accepted  State = "accepted"
	Rejected  State = "rejected"
	Dismissed State = "dismissed" // verification found it false
	Outdated  State = "outdated"  // its code is gone
)

// Finding is one remark on some lines of a change, or on a whole file when Line is 0.
type Finding struct {
	// ID is unique in the repository, and the same after a rerun or a rebase.
	ID            string
	File          string
	Line, EndLine int
	Side          change.Side
	Severity      Severity
	// Title is one line of plain text; Body is Markdown. Both are untrusted.
	Title, Body string
	// RunOn is true when Title is only the first line of a paragraph, which goes on in Body.
	RunOn bool
	// Mentions are the names, such as @ada, that the user typed in Title or Body. Only these may notify anyone.
	Mentions []string
	// Quote is the code that the finding speaks of.
	Quote string
	// Suggestion, if not empty, replaces the lines from Line to EndLine.
	Suggestion string
	// Dropped is set in place of Suggestion when applying that would do harm.
	Dropped Dropped
	Source  Source
	State   State
	// Rule names the check behind a finding of the graph.
	Rule string
	// Evidence lists the places that support it. For a finding outside the diff, the first is its cause.
	Evidence []Evidence
	// Unverified is true when the second pass did not run to a clear verdict.
	Unverified bool
	// Reason says why verification confirmed or dismissed it.
	Reason string
	// Since is zero unless the finding was made on an earlier state of the change.
	Since CodeSince
	// Others are the further places that the same cause breaks. Only [ByCause] sets it.
	Others []Finding
}

// CodeStatus says what has become of the code that a finding speaks of.
type CodeStatus string

// The statuses of a finding's code.
const (
	Unchanged CodeStatus = "unchanged"
	Changed   CodeStatus = "changed"
	Removed   CodeStatus = "removed"
)

// CodeSince compares a finding's code with what stands in its place. For Unchanged, only Status is set.
type CodeSince struct {
	Status CodeStatus `json:"status"`
	// File and Line name the last line of Now or, if the code was removed, the line before it.
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Before string `json:"before,omitempty"`
	Now    string `json:"now,omitempty"`
}

// Differs reports whether the code was changed or removed.
func (c CodeSince) Differs() bool { return c.Status == Changed || c.Status == Removed }

// Words returns the title and the body as one text, as it was typed.
func (f Finding) Words() string {
	switch {
	case f.Body == "":
		return f.Title
	case f.RunOn:
		return f.Title + "\n" + f.Body
	}
	return f.Title + "\n\n" + f.Body
}

// Verdict is what a review says of the whole change.
type Verdict string

// The verdicts. A Draft is seen only by its author.
const (
	Comment        Verdict = "comment"
	Approve        Verdict = "approve"
	RequestChanges Verdict = "request-changes"
	Draft          Verdict = "draft"
)

// Verdicts lists those that a review can be saved with.
func Verdicts() []Verdict { return []Verdict{Comment, Approve, RequestChanges} }

// Dropped is a suggestion that is kept, but neither applied nor shared.
type Dropped struct {
	// Code is the suggestion as it was given.
	Code string
	// Reason is a clause, such as "the file would no longer parse".
	Reason string
}

// Note returns a sentence that says why, or "" if nothing was dropped.
func (d Dropped) Note() string {
	if d.Reason == "" {
		return ""
	}
	return "The suggestion is dropped: " + d.Reason + "."
}

// Evidence is a place in the code that supports a finding.
type Evidence struct {
	File string
	Line int
	Side change.Side
	Note string
}
