package review

import (
	"fmt"
	"strings"

	"ripple/internal/data/finding"
)

// Conclusion is what the user says of the whole change.
type Conclusion struct {
	// Verdict is "" until the user gives one.
	Verdict finding.Verdict `json:"verdict,omitempty"`
	// Summary is Markdown.
	Summary string `json:"summary,omitempty"`
	// Head is the commit at which the verdict was given.
	Head string `json:"head,omitempty"`
}

// Conclusion returns the user's summary and verdict. An approval covers only the commit that it was given at:
// once the head has moved, the verdict is "" and lapsed is true.
func (r *Review) Conclusion() (c Conclusion, lapsed bool) {
	c = r.view.Load().conclusion
	if lapsed = c.Verdict == finding.Approve && c.Head != r.change.HeadCommit; lapsed {
		c.Verdict = ""
	}
	return c, lapsed
}

// Conclude saves the user's verdict and summary, as a step that can be undone.
func (r *Review) Conclude(verdict finding.Verdict, summary string) error {
	if len(summary) > maxText {
		return fmt.Errorf("the summary has %d bytes; keep it under %d", len(summary), maxText)
	}
	var before Conclusion
	return r.undoable("summary or verdict", func(doc *document) error {
		before, doc.Conclusion = doc.Conclusion, Conclusion{Verdict: verdict, Summary: strings.TrimSpace(valid(summary))}
		if verdict != "" {
			doc.Conclusion.Head = r.change.HeadCommit
		}
		return nil
	}, func(doc *document) { doc.Conclusion = before })
}
