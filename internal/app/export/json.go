package export

import (
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

// FindingsJSON is the JSON form of a list of findings.
type FindingsJSON struct {
	Version  int           `json:"version"`
	Findings []FindingJSON `json:"findings"`
}

// FindingJSON is the JSON form of a finding.
type FindingJSON struct {
	ID         string            `json:"id"`
	File       string            `json:"file"`
	Line       int               `json:"line"`
	EndLine    int               `json:"end_line"`
	Side       change.Side       `json:"side"`
	Severity   finding.Severity  `json:"severity"`
	Title      string            `json:"title"`
	Body       string            `json:"body"`
	Source     finding.Source    `json:"source"`
	State      finding.State     `json:"state"`
	Quote      string            `json:"quote"`
	Suggestion string            `json:"suggestion"`
	Rule       string            `json:"rule"`
	Evidence   []EvidenceJSON    `json:"evidence"`
	Unverified bool              `json:"unverified"`
	Reason     string            `json:"reason"`
	Dropped    DroppedJSON       `json:"dropped_suggestion,omitzero"`
	Since      finding.CodeSince `json:"code_since,omitzero"`
}

// DroppedJSON says why a finding has no suggestion. Code is there if the user typed it.
type DroppedJSON struct {
	Reason string `json:"reason"`
	Code   string `json:"code"`
}

// EvidenceJSON is the JSON form of a place that supports a finding.
type EvidenceJSON struct {
	File string      `json:"file"`
	Line int         `json:"line"`
	Side change.Side `json:"side"`
	Note string      `json:"note"`
}

// JSON returns findings in their JSON form.
func JSON(findings []finding.Finding) FindingsJSON {
	out := FindingsJSON{Version: jsonVersion, Findings: make([]FindingJSON, len(findings))}
	for i, f := range findings {
		evidence := make([]EvidenceJSON, len(f.Evidence))
		for j, e := range f.Evidence {
			evidence[j] = EvidenceJSON(e)
		}
		out.Findings[i] = FindingJSON{
			ID: f.ID, File: f.File, Line: f.Line, EndLine: f.EndLine, Side: f.Side,
			Severity: f.Severity, Title: f.Title, Body: f.Body, Source: f.Source, State: f.State,
			Quote: f.Quote, Suggestion: f.Suggestion, Rule: f.Rule, Evidence: evidence,
			Unverified: f.Unverified, Reason: f.Reason, Dropped: DroppedJSON{Reason: f.Dropped.Reason}, Since: f.Since,
		}
		if f.Source == finding.User {
			out.Findings[i].Dropped.Code = f.Dropped.Code
		}
	}
	return out
}
