package export

import (
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// GitHubReview is the body of POST /repos/OWNER/REPO/pulls/N/reviews.
type GitHubReview struct {
	CommitID string `json:"commit_id,omitempty"`
	Body     string `json:"body"`
	// Event is empty for a draft.
	Event    string          `json:"event,omitempty"`
	Comments []GitHubComment `json:"comments"`
	// Left lists the findings that the body had no room for.
	Left []finding.Finding `json:"-"`
}

// GitHubComment is an inline comment of a review.
type GitHubComment struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	StartSide string `json:"start_side,omitempty"`
	Line      int    `json:"line"`
	Side      string `json:"side"`
	Body      string `json:"body"`
}

// mostInline is the number of inline comments in one review. With many more, GitHub answers 502 or limits the rate.
const mostInline = 30

// GitHubBatch splits findings into those that one review can put at their lines, and the rest.
func (d Diffs) GitHubBatch(findings []finding.Finding) (batch, rest []finding.Finding) {
	inline := 0
	for _, f := range d.byCause(findings) {
		_, hasLine := d.place(f)
		if hasLine {
			inline++
		}
		if hasLine && inline > mostInline {
			rest = append(rest, f)
		} else {
			batch = append(batch, f)
		}
	}
	return batch, rest
}

// GitHubReview makes one review of findings, on the commit head. Those past its limit on comments go in its body.
func (s Style) GitHubReview(findings []finding.Finding, diffs Diffs, head string, submission Submission) (GitHubReview, error) {
	s.Dialect = GitHub
	review := GitHubReview{CommitID: head, Event: GitHubEvent(submission.Verdict), Comments: []GitHubComment{}}
	var loose []finding.Finding
	for _, f := range diffs.byCause(findings) {
		at, ok := diffs.place(f)
		if !ok || len(review.Comments) == mostInline {
			loose = append(loose, f)
			continue
		}
		comment := GitHubComment{Path: at.file.Path, Body: s.comment(f, at)}
		comment.Line, comment.Side = gitHubLine(at.hunk.Lines[at.last])
		if at.first < at.last {
			comment.StartLine, comment.StartSide = gitHubLine(at.hunk.Lines[at.first])
		}
		if comment.StartSide != comment.Side && at.first < at.last {
			// Only a range of the old side mixes them. All its lines have an old number.
			comment.StartLine, comment.StartSide = at.hunk.Lines[at.first].Old, "LEFT"
			comment.Line, comment.Side = at.hunk.Lines[at.last].Old, "LEFT"
		}
		review.Comments = append(review.Comments, comment)
	}
	var err error
	review.Body, review.Left, err = s.overview(submission, loose)
	if review.Body == "" { // GitHub demands one
		review.Body = marked("Reviewed with ripple.", ReviewKey)
	}
	return review, err
}

func gitHubLine(l change.Line) (number int, side string) {
	if l.Op == change.Delete {
		return l.Old, "LEFT"
	}
	return l.New, "RIGHT"
}

// GitHubEvent returns GitHub's name for a verdict.
func GitHubEvent(verdict finding.Verdict) string {
	switch verdict {
	case finding.Approve:
		return "APPROVE"
	case finding.RequestChanges:
		return "REQUEST_CHANGES"
	case finding.Draft:
		return ""
	}
	return "COMMENT"
}
